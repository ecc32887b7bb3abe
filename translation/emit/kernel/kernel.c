/* A target's region as a function: the host's fallback, or the device's kernel.
 * The region is isolated from above, so it is translated straight into it. A
 * kernel for the CPU device is an ordinary function. One for a GPU begins and
 * ends with calls to the device runtime, which reads its environment. */
#include "translation/emit/construct/emitter.h"

#include "llvm-c/DebugInfo.h"

#include <string.h>

enum { MOST_THREADS = 1024 };

/* The runtime gives each argument the room of a generic pointer. */
static LLVMTypeRef parameter_type(const Emitter *e, const Param *param,
                                  bool is_fallback) {
  Unit *unit = e->unit;
  if ((param->kind == PARAM_WORD || param->kind == PARAM_DATA) && !is_fallback)
    return unit->size;
  if (param->kind != PARAM_ADDRESS)
    return unit->ptr;
  LLVMTypeRef type = ferry_shim_type(
      unit->shim, mlirValueGetType(ferry_as_value(param->map->address.handle)));
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
  return LLVMABISizeOfType(layout, type) == LLVMPointerSize(layout) ? type
                                                                    : unit->ptr;
}

static LLVMValueRef add_function(Emitter *e, const char *name,
                                 bool is_fallback) {
  const Construct *c = e->construct;
  LLVMTypeRef *types = FERRY_NEW(
      &e->arena, LLVMTypeRef, 2 + c->host_value_count + e->plan.argument_count);
  unsigned count = 0;
  if (!is_fallback)
    types[count++] = e->unit->ptr; /* dyn_ptr */
  for (size_t i = 0; i < c->host_value_count && is_fallback; ++i)
    if (!c->host_values[i].value.is_constant)
      types[count++] = ferry_shim_type(
          e->unit->shim,
          mlirValueGetType(ferry_as_value(c->host_values[i].argument)));
  size_t arguments =
      is_fallback ? e->plan.params.count : e->plan.argument_count;
  for (size_t i = 0; i < arguments; ++i)
    types[count + i] = e->unit->ptr;
  for (size_t i = 0; i < e->plan.params.count; ++i) {
    const Param *param = &e->plan.params.items[i];
    types[count + (is_fallback ? i : param->position)] =
        parameter_type(e, param, is_fallback);
  }
  count += arguments;
  /* AMD's runtime puts the implicit arguments right after all that it is given,
   * so the spare argument of the newer rules needs a parameter too. */
  if (!is_fallback && c->generation->reserves_argument &&
      ferry_gpu_of(e->unit->reader.triple.data) == GPU_AMDGCN)
    types[count++] = e->unit->ptr;
  return ferry_add_region_function(e->unit, name, types, count);
}

/* Flang gives a target the subprogram of its kernel. Any other gets a new one
 * if the function around it has debug information. */
static LLVMMetadataRef choose_subprogram(Emitter *e, LLVMValueRef function) {
  Unit *unit = e->unit;
  MlirLocation loc = mlirOperationGetLocation(e->op);
  LLVMMetadataRef parent = LLVMGetSubprogram(ferry_current_function(unit));
  LLVMMetadataRef own =
      mlirLocationIsAFused(loc) ? ferry_shim_subprogram(unit->shim, loc) : NULL;
  if (own && own != parent && !ferry_table_get(&unit->subprograms, own)) {
    ferry_table_set(&unit->arena, &unit->subprograms, own, own);
    return own;
  }
  if (!own && !parent)
    return NULL;
  return ferry_shim_new_subprogram(function, own ? own : parent,
                                   e->construct->source.line);
}

/* The first thread of a generic kernel has a warp to itself. */
static int32_t most_threads(const Emitter *e, const Kernel *kernel) {
  int32_t threads = e->construct->launch.max_threads;
  if (threads > 0 && threads < MOST_THREADS && kernel->mode == MODE_GENERIC)
    threads +=
        ferry_gpu_of(e->unit->reader.triple.data) == GPU_AMDGCN ? 64 : 32;
  return threads < MOST_THREADS ? threads : MOST_THREADS;
}

static void publish_mode(Emitter *e, LLVMValueRef function, KernelMode mode) {
  Unit *unit = e->unit;
  size_t length = 0;
  LLVMValueRef global =
      ferry_add_global(unit,
                       ferry_format(&e->arena, "%s_exec_mode",
                                    LLVMGetValueName2(function, &length)),
                       LLVMConstInt(unit->i8, mode, false), LLVMWeakAnyLinkage);
  LLVMSetGlobalConstant(global, true);
  LLVMSetVisibility(global, LLVMProtectedVisibility);
  *FERRY_PUSH(&unit->arena, unit->exec_modes) = global;
}

/* The mode depends on how the arguments were bound, and the call that starts
 * the runtime goes before that code. */
static void start_gpu_kernel(Emitter *e, Kernel *kernel) {
  Unit *unit = e->unit;
  const Launch *launch = &e->construct->launch;
  LLVMValueRef function = ferry_current_function(unit);
  ferry_choose_mode(unit, kernel, e->construct);
  publish_mode(e, function, kernel->mode);
  if (kernel->mode == MODE_BARE) {
    ferry_shim_bound_kernel(unit->shim, function, launch->max_teams,
                            most_threads(e, kernel));
  } else {
    LLVMBasicBlockRef block = LLVMGetInsertBlock(unit->builder);
    LLVMBasicBlockRef region = ferry_new_block(unit, "omp.region");
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(unit->builder);
    LLVMBuildBr(unit->builder, region);
    LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(block));
    LLVMSetCurrentDebugLocation2(unit->builder, location);
    ferry_shim_kernel_init(
        unit->shim,
        (FerryKernelEnvironment){.mode = (int)kernel->mode,
                                 .min_teams = launch->min_teams,
                                 .max_teams = launch->max_teams,
                                 .max_threads = most_threads(e, kernel)});
    if (kernel->mode == MODE_GENERIC)
      ferry_table_set(&unit->arena, &unit->generic_kernels, function,
                      LLVMGetInsertBlock(unit->builder));
    ferry_start_block(unit, region);
  }
  if (kernel->mode != MODE_GENERIC)
    ferry_table_set(&unit->arena, &unit->team_functions, function, function);
}

static LLVMValueRef inherited_limit(Emitter *e, const Bindings *bindings) {
  const Launch *launch = &e->construct->launch;
  if (!launch->teams_inherit_limit)
    return NULL;
  LLVMValueRef limit =
      launch->target_limit.is_constant
          ? ferry_operand_value(e, launch->target_limit)
          : ferry_table_get(&bindings->operands, launch->target_limit.handle);
  return ferry_convert(e->unit, limit, e->unit->i32);
}

static bool emit_region(Emitter *e, Kernel *kernel, bool is_fallback) {
  Unit *unit = e->unit;
  MlirRegion region = mlirOperationGetRegion(e->op, 0);
  Bindings bindings;
  ferry_bind_arguments(e, ferry_current_function(unit), is_fallback, &bindings);
  ferry_find_local_arguments(unit, kernel);
  if (kernel->is_on_gpu)
    start_gpu_kernel(e, kernel);
  else
    kernel->inherited_limit = inherited_limit(e, &bindings);
  PrivateCopy *privates = ferry_begin_privates(e, &bindings);
  if (!privates ||
      !(is_fallback ? ferry_shim_function_body(unit->shim, region)
                    : ferry_emit_vectorizable(e, &bindings)) ||
      !ferry_end_privates(e, privates))
    return false;
  if (kernel->is_on_gpu && kernel->mode != MODE_BARE)
    ferry_shim_kernel_deinit(unit->shim);
  LLVMBuildRetVoid(unit->builder);
  ferry_shim_forget_region(unit->shim, region);
  return true;
}

static bool emit_body(Emitter *e, LLVMValueRef function, bool is_fallback) {
  Unit *unit = e->unit;
  LLVMMetadataRef subprogram = choose_subprogram(e, function);
  if (subprogram)
    LLVMSetSubprogram(function, subprogram);
  LLVMMetadataRef home = ferry_location_in(e, subprogram);
  Kernel kernel = {.target = e->op,
                   .is_on_gpu = !is_fallback && unit->reader.is_gpu,
                   .has_condition = e->construct->condition.handle != NULL,
                   .arena = &e->arena};
  Kernel *outer_kernel = unit->kernel;
  Nested *outer_construct = unit->nested;
  unit->kernel = &kernel;
  unit->nested = NULL;
  Outside outside = ferry_enter_function(e, function);
  LLVMSetCurrentDebugLocation2(unit->builder, home);
  bool ok = emit_region(e, &kernel, is_fallback);
  if (ok && home)
    ferry_shim_adopt_locations(function, home);
  ferry_leave_function(e, outside);
  unit->kernel = outer_kernel;
  unit->nested = outer_construct;
  return ok;
}

LLVMValueRef ferry_emit_fallback(Emitter *e, const char *name) {
  LLVMValueRef function = add_function(e, name, true);
  return emit_body(e, function, true) ? function : NULL;
}

static void add_attribute(Unit *unit, LLVMValueRef function, const char *name,
                          const char *value) {
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(unit->context, name, (unsigned)strlen(name),
                                value, (unsigned)strlen(value)));
}

static void mark_gpu_kernel(Emitter *e, LLVMValueRef function) {
  Unit *unit = e->unit;
  static const LLVMCallConv conventions[] = {
      [GPU_NONE] = LLVMCCallConv,
      [GPU_NVPTX] = LLVMPTXKernelCallConv,
      [GPU_AMDGCN] = LLVMAMDGPUKERNELCallConv,
      [GPU_SPIRV] = LLVMSPIRKERNELCallConv};
  Gpu gpu = ferry_gpu_of(unit->reader.triple.data);
  LLVMSetFunctionCallConv(function, conventions[gpu]);
  if (gpu == GPU_AMDGCN)
    add_attribute(unit, function, "uniform-work-group-size", "true");
  add_attribute(unit, function, "kernel", "");
  ferry_add_enum_attribute(unit, function, "mustprogress");
}

LLVMValueRef ferry_emit_kernel(Emitter *e, const char *name) {
  LLVMValueRef function = add_function(e, name, false);
  LLVMSetLinkage(function, LLVMWeakODRLinkage);
  LLVMSetVisibility(function, LLVMProtectedVisibility);
  if (e->unit->reader.is_gpu)
    mark_gpu_kernel(e, function);
  return emit_body(e, function, false) ? function : NULL;
}
