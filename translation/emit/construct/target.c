/* omp.target. The host launches the kernel, and runs the region itself if that
 * fails or the `if` is false. Code that is on the device already, or within
 * another target, always runs the region itself. */
#include "translation/emit/construct/emitter.h"

#include "llvm-c/DebugInfo.h"

#include <string.h>

typedef struct {
  LLVMValueRef fallback;
  LLVMValueRef *host_values;
  LaunchValues launch;
  Snapshots *snapshots;
  bool failed;
} Target;

/* A deferred task has a by-copy variable's value, and not the variable. */
static const Expr *fallback_argument(const Emitter *e, const Param *param) {
  return e->is_deferred && param->kind == PARAM_BITS ? param->device
                                                     : param->fallback;
}

static void call_fallback(Emitter *e, const Target *target) {
  Unit *unit = e->unit;
  LLVMValueRef *arguments =
      FERRY_NEW(&e->arena, LLVMValueRef, LLVMCountParams(target->fallback));
  unsigned count = 0;
  for (size_t i = 0; i < e->construct->host_value_count; ++i)
    if (target->host_values[i])
      arguments[count++] = target->host_values[i];
  for (size_t i = 0; i < e->plan.params.count; ++i, ++count) {
    const Param *param = &e->plan.params.items[i];
    LLVMValueRef value = ferry_value(e, fallback_argument(e, param));
    if (e->is_deferred && param->kind == PARAM_BITS)
      value = ferry_spill(e, value);
    arguments[count] = ferry_convert(
        unit, value, LLVMTypeOf(LLVMGetParam(target->fallback, count)));
  }
  ferry_call_function(unit, target->fallback, arguments);
}

/* in_reduction works on the copy of the thread that runs the task. Addresses
 * within the variable move with it. */
static void use_reduction_copies(Emitter *e) {
  Unit *unit = e->unit;
  if (!e->construct->reduction_count || unit->reader.is_gpu)
    return;
  LLVMValueRef *shifts =
      FERRY_NEW(&e->arena, LLVMValueRef, e->construct->map_count);
  LLVMValueRef thread = ferry_thread_id(e);
  for (size_t i = 0; i < e->construct->reduction_count; ++i) {
    const Map *map = e->construct->reductions[i].map;
    LLVMValueRef *address =
        &e->values[ferry_place(&e->plan, map)->address->index];
    LLVMValueRef copy = FERRY_CALL(unit, RUNTIME_REDUCTION_COPY, thread,
                                   LLVMConstNull(unit->ptr), *address);
    shifts[map->index] =
        LLVMBuildPtrDiff2(unit->builder, unit->i8, copy, *address, "");
    *address = copy;
  }
  for (size_t i = 0; i < e->plan.entries.count; ++i) {
    const Entry *entry = &e->plan.entries.items[i];
    LLVMValueRef *begin = &e->values[entry->begin->index];
    if (entry->map && shifts[entry->map->index] &&
        entry->begin != entry->base && *begin)
      *begin = ferry_offset(unit, *begin, shifts[entry->map->index]);
  }
}

static void run_on_host(Emitter *e, void *data) {
  Target *target = data;
  use_reduction_copies(e);
  call_fallback(e, target);
  target->failed |= !ferry_release_snapshots(e, target->snapshots);
}

static void run_on_device(Emitter *e, void *data) {
  Unit *unit = e->unit;
  Target *target = data;
  use_reduction_copies(e);
  LLVMValueRef saved = ferry_save_descriptors(e);
  LLVMValueRef status = ferry_emit_launch(e, &target->launch);
  ferry_restore_descriptors(e, saved);
  LLVMBasicBlockRef failed = ferry_new_block(unit, "omp_offload.failed");
  LLVMBasicBlockRef done = ferry_new_block(unit, "omp_offload.cont");
  LLVMBuildCondBr(unit->builder, LLVMBuildIsNotNull(unit->builder, status, ""),
                  failed, done);
  ferry_start_block(unit, failed);
  call_fallback(e, target);
  ferry_fall_into(unit, done);
  target->failed |= !ferry_release_snapshots(e, target->snapshots);
}

static void want_fallback_arguments(Emitter *e) {
  for (size_t i = 0; i < e->plan.params.count; ++i)
    ferry_want(e, fallback_argument(e, &e->plan.params.items[i]));
}

static void stay_on_host(Emitter *e, void *data) {
  want_fallback_arguments(e);
  ferry_evaluate(e);
  ferry_emit_in_task(e, false, run_on_host, data);
}

static void offload(Emitter *e, void *data) {
  Target *target = data;
  want_fallback_arguments(e);
  ferry_want_entries(e);
  ferry_evaluate(e);
  ferry_evaluate_launch(e, &target->launch);
  /* The runtime's helper threads have no copies of a reduction's variable. */
  ferry_emit_in_task(e, !e->construct->reduction_count, run_on_device, data);
}

static bool emit_dispatch(Emitter *e, Target *target) {
  Unit *unit = e->unit;
  const Construct *c = e->construct;
  /* The op's own location is in the scope of its kernel. */
  LLVMSetCurrentDebugLocation2(
      unit->builder,
      ferry_location_in(e, LLVMGetSubprogram(ferry_current_function(unit))));
  if (unit->reader.has_devices)
    ferry_count_iterations(e, &target->launch);
  /* libomp runs the region in the fallback and on the CPU device, and takes the
   * limit from the task that it runs in. For teams, see ferry_limit_teams. */
  if (c->launch.target_limit.handle && !c->launch.teams) {
    e->thread_limit = ferry_operand_value(e, c->launch.target_limit);
    ferry_keep(e, &e->thread_limit);
  }
  ferry_begin_construct(e);

  target->host_values = FERRY_NEW(&e->arena, LLVMValueRef, c->host_value_count);
  for (size_t i = 0; i < c->host_value_count; ++i) {
    if (!c->host_values[i].value.is_constant)
      target->host_values[i] = ferry_operand_value(e, c->host_values[i].value);
    ferry_keep(e, &target->host_values[i]);
  }
  /* Running a task at once is always allowed. */
  e->is_deferred = ferry_may_defer(e) && ferry_can_defer(c);
  target->snapshots = ferry_take_snapshots(e);
  if (!target->snapshots)
    return false;
  /* Snapshots are freed and descriptors restored after the call, and a
   * reduction's copy goes to the next task, so it must not return early. */
  target->launch.nowait = e->is_deferred && !c->reduction_count &&
                          !ferry_has_snapshots(target->snapshots) &&
                          !e->plan.kept.count;
  ferry_emit_if(e, offload, stay_on_host, target);
  return !target->failed;
}

static bool check_name_is_free(const Emitter *e, const char *name) {
  if (!LLVMGetNamedFunction(e->unit->module, name) &&
      !LLVMGetNamedGlobal(e->unit->module, name))
    return true;
  return ferry_error(mlirOperationGetLocation(e->op),
                     "the name of this kernel, %s, is taken; rename the symbol "
                     "that has it",
                     name);
}

/* Without it, allocas land in an address space that LLVM refuses for AMD
 * GPUs. */
static bool check_stack_is_known(const Emitter *e) {
  Unit *unit = e->unit;
  if (ferry_gpu_of(unit->reader.triple.data) != GPU_AMDGCN ||
      !e->plan.params.count || strstr(LLVMGetDataLayoutStr(unit->module), "A5"))
    return true;
  return ferry_error(mlirOperationGetLocation(e->op),
                     "a kernel for amdgcn needs its stack in address space 5; "
                     "give the module that target's llvm.data_layout");
}

static bool emit_device_kernel(Emitter *e) {
  KernelName name = ferry_name_kernel(e->unit, &e->arena, &e->plan);
  if (name.is_of_host && !ferry_follow_signature(&e->unit->reader, &e->arena,
                                                 &e->plan, &name.signature))
    return false;
  ferry_forget_values(e);
  if (!check_name_is_free(e, name.symbol) || !check_stack_is_known(e))
    return false;
  LLVMValueRef kernel = ferry_emit_kernel(e, name.symbol);
  if (kernel)
    ferry_register_kernel(e->unit, &name, kernel);
  return kernel != NULL;
}

/* The host knows a kernel by the address of a byte of its own. */
static bool emit_on_host(Emitter *e) {
  Unit *unit = e->unit;
  KernelName name = ferry_name_kernel(unit, &e->arena, &e->plan);
  Target target = {0};
  if (unit->reader.has_devices) {
    target.launch.region_id = ferry_add_global(
        unit, ferry_format(&e->arena, ".%s.region_id", name.symbol),
        LLVMConstNull(unit->i8), LLVMWeakAnyLinkage);
    LLVMSetGlobalConstant(target.launch.region_id, true);
  }
  target.fallback = ferry_emit_fallback(e, name.symbol);
  if (!target.fallback || !emit_dispatch(e, &target))
    return false;
  if (target.launch.region_id) {
    ferry_register_kernel(unit, &name, target.launch.region_id);
    ferry_record_signature(unit, &e->arena, &name);
  }
  return true;
}

static bool emit_in_place(Emitter *e) {
  Target target = {.fallback = ferry_emit_fallback(e, "__omp_nested_target")};
  return target.fallback && emit_dispatch(e, &target);
}

static bool emit_target(Emitter *e) {
  if (ferry_ancestor(e->op, "omp.target").ptr)
    return emit_in_place(e);
  /* The host can call a function of the device's too, and launch from it. */
  if (e->unit->reader.is_device)
    return emit_device_kernel(e) && emit_in_place(e);
  return emit_on_host(e);
}

bool ferry_emit_target(Unit *unit, MlirOperation op) {
  return ferry_with_emitter(unit, op, emit_target);
}

bool ferry_emit_device_kernel(Unit *unit, MlirOperation op) {
  return ferry_with_emitter(unit, op, emit_device_kernel);
}
