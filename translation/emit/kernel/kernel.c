/* A target's region as a function: the host's fallback, or the device's kernel.
 * The region is isolated from above, so it is translated straight into it. A
 * kernel for the CPU device is an ordinary function. One for a GPU begins and
 * ends with calls to the device runtime, which reads its environment. */
#include "translation/emit/construct/emitter.h"

#include "llvm-c/DebugInfo.h"

#include <string.h>

/* How many teams can leave a reduction's result at one time. */
enum { REDUCTION_SLOTS = 1024 };

static LLVMTypeRef parameter_type(const Emitter *e, const Param *param) {
  if (param->kind != PARAM_ADDRESS)
    return e->unit->ptr;
  return ferry_shim_type(e->unit->shim, mlirValueGetType(ferry_as_value(
                                            param->map->address.handle)));
}

static LLVMValueRef add_function(Emitter *e, const char *name,
                                 bool is_fallback) {
  const Construct *c = e->construct;
  LLVMTypeRef *types = FERRY_NEW(
      &e->arena, LLVMTypeRef, 1 + c->host_value_count + e->plan.params.count);
  unsigned count = 0;
  if (!is_fallback)
    types[count++] = e->unit->ptr; /* dyn_ptr */
  for (size_t i = 0; i < c->host_value_count && is_fallback; ++i)
    if (!c->host_values[i].value.is_constant)
      types[count++] = ferry_shim_type(
          e->unit->shim,
          mlirValueGetType(ferry_as_value(c->host_values[i].argument)));
  for (size_t i = 0; i < e->plan.params.count; ++i)
    types[count++] = parameter_type(e, &e->plan.params.items[i]);
  return ferry_add_function(
      e, name,
      LLVMFunctionType(LLVMVoidTypeInContext(e->unit->context), types, count,
                       false));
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

static void emit_prologue(Emitter *e) {
  const Launch *launch = &e->construct->launch;
  ferry_shim_kernel_init(
      e->unit->shim,
      (FerryKernelEnvironment){
          .mode = (int)launch->mode,
          .min_teams = launch->min_teams,
          .max_teams = launch->max_teams,
          .max_threads = launch->max_threads,
          .reduction_size = (int32_t)launch->reduction_size,
          .reduction_length = launch->reduction_size ? REDUCTION_SLOTS : 0});
}

static bool emit_body(Emitter *e, LLVMValueRef function, bool is_fallback) {
  Unit *unit = e->unit;
  bool has_prologue = !is_fallback && unit->reader.is_gpu &&
                      e->construct->launch.mode != MODE_BARE;
  MlirRegion region = mlirOperationGetRegion(e->op, 0);
  LLVMValueRef parent = ferry_current_function(unit);
  if (LLVMHasPersonalityFn(parent))
    LLVMSetPersonalityFn(function, LLVMGetPersonalityFn(parent));
  LLVMMetadataRef subprogram = choose_subprogram(e, function);
  if (subprogram)
    LLVMSetSubprogram(function, subprogram);
  LLVMMetadataRef home = ferry_location_in(e, subprogram);
  if (unit->reader.is_device)
    ferry_table_set(&unit->arena, &unit->device_functions, function, function);

  Outside outside = ferry_enter_function(e, function);
  LLVMSetCurrentDebugLocation2(unit->builder, home);
  if (has_prologue)
    emit_prologue(e);
  Bindings bindings;
  ferry_bind_arguments(e, function, is_fallback, &bindings);
  if (!unit->reader.is_gpu)
    ferry_limit_teams(e, &bindings);
  PrivateCopy *privates = ferry_begin_privates(e, &bindings);
  bool ok = privates &&
            (is_fallback ? ferry_shim_function_body(unit->shim, region)
                         : ferry_emit_vectorizable(e, &bindings)) &&
            ferry_end_privates(e, privates);
  if (ok) {
    if (has_prologue)
      ferry_shim_kernel_deinit(unit->shim);
    LLVMBuildRetVoid(unit->builder);
    if (home)
      ferry_shim_adopt_locations(function, home);
    ferry_shim_hoist_allocas(unit->shim, function);
    ferry_shim_forget_region(unit->shim, region);
  }
  ferry_leave_function(e, outside);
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

static void mark_gpu_kernel(Emitter *e, LLVMValueRef function,
                            const char *name) {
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
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(
          unit->context, LLVMGetEnumAttributeKindForName("mustprogress", 12),
          0));

  LLVMValueRef mode =
      ferry_add_global(unit, ferry_format(&e->arena, "%s_exec_mode", name),
                       LLVMConstInt(unit->i8, e->construct->launch.mode, false),
                       LLVMWeakAnyLinkage);
  LLVMSetGlobalConstant(mode, true);
  LLVMSetVisibility(mode, LLVMProtectedVisibility);
  *FERRY_PUSH(&unit->arena, unit->exec_modes) = mode;
}

LLVMValueRef ferry_emit_kernel(Emitter *e, const char *name) {
  const Launch *launch = &e->construct->launch;
  LLVMValueRef function = add_function(e, name, false);
  LLVMSetLinkage(function, LLVMWeakODRLinkage);
  LLVMSetVisibility(function, LLVMProtectedVisibility);
  if (e->unit->reader.is_gpu)
    mark_gpu_kernel(e, function, name);
  /* The prologue, which states the bounds of other kernels, is missing here. */
  if (e->unit->reader.is_gpu && launch->mode == MODE_BARE)
    ferry_shim_bound_kernel(e->unit->shim, function, launch->max_teams,
                            launch->max_threads);
  return emit_body(e, function, false) ? function : NULL;
}
