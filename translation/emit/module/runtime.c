/* The one table of the functions that emitted code calls. */
#include "translation/emit/module/unit.h"

#include <string.h>

enum { MOST_PARAMETERS = 13 };

/* A signature is the result's letter and then the parameters': v for void, i
 * for i32, l for i64, p for a pointer, z for size_t, and last * for a
 * pointer that is passed as a variable argument. */
static const struct {
  const char *name, *signature;
} functions[RUNTIME_FUNCTIONS] = {
    [RUNTIME_KERNEL] = {"__tgt_target_kernel", "ipliipp"},
    [RUNTIME_BEGIN] = {"__tgt_target_data_begin_mapper", "vplipppppp"},
    [RUNTIME_END] = {"__tgt_target_data_end_mapper", "vplipppppp"},
    [RUNTIME_UPDATE] = {"__tgt_target_data_update_mapper", "vplipppppp"},
    [RUNTIME_BEGIN_NOWAIT] = {"__tgt_target_data_begin_nowait_mapper",
                              "vplippppppipip"},
    [RUNTIME_END_NOWAIT] = {"__tgt_target_data_end_nowait_mapper",
                            "vplippppppipip"},
    [RUNTIME_UPDATE_NOWAIT] = {"__tgt_target_data_update_nowait_mapper",
                               "vplippppppipip"},
    [RUNTIME_COMPONENT_COUNT] = {"__tgt_mapper_num_components", "lp"},
    [RUNTIME_PUSH_COMPONENT] = {"__tgt_push_mapper_component", "vpppllp"},
    [RUNTIME_MAPPED_POINTER] = {"omp_get_mapped_ptr", "ppi"},
    [RUNTIME_DEFAULT_DEVICE] = {"omp_get_default_device", "i"},
    [RUNTIME_DEVICE_COUNT] = {"omp_get_num_devices", "i"},
    [RUNTIME_THREAD_ID] = {"__kmpc_global_thread_num", "ip"},
    [RUNTIME_TASK_ALLOC] = {"__kmpc_omp_task_alloc", "ppiizzp"},
    [RUNTIME_TARGET_TASK_ALLOC] = {"__kmpc_omp_target_task_alloc", "ppiizzpl"},
    [RUNTIME_TASK] = {"__kmpc_omp_task", "ipip"},
    [RUNTIME_TASK_WITH_DEPS] = {"__kmpc_omp_task_with_deps", "ipipipip"},
    [RUNTIME_WAIT_DEPS] = {"__kmpc_omp_wait_deps", "vpiipip"},
    [RUNTIME_TASK_BEGIN] = {"__kmpc_omp_task_begin_if0", "vpip"},
    [RUNTIME_TASK_COMPLETE] = {"__kmpc_omp_task_complete_if0", "vpip"},
    [RUNTIME_SET_THREAD_LIMIT] = {"__kmpc_set_thread_limit", "vpii"},
    [RUNTIME_REDUCTION_COPY] = {"__kmpc_task_reduction_get_th_data", "pipp"},
    [RUNTIME_CRITICAL] = {"__kmpc_critical", "vpip"},
    [RUNTIME_END_CRITICAL] = {"__kmpc_end_critical", "vpip"},
    [RUNTIME_PUSH_NUM_TEAMS] = {"__kmpc_push_num_teams_51", "vpiiii"},
    [RUNTIME_PUSH_NUM_THREADS] = {"__kmpc_push_num_threads", "vpii"},
    [RUNTIME_PUSH_PROC_BIND] = {"__kmpc_push_proc_bind", "vpii"},
    [RUNTIME_FORK_TEAMS] = {"__kmpc_fork_teams", "vpip*"},
    [RUNTIME_FORK_CALL] = {"__kmpc_fork_call", "vpip*"},
    [RUNTIME_BARRIER] = {"__kmpc_barrier", "vpi"},
    [RUNTIME_TASKWAIT] = {"__kmpc_omp_taskwait", "ipi"},
    [RUNTIME_CANCEL] = {"__kmpc_cancel", "ipii"},
    [RUNTIME_CANCELLATION_POINT] = {"__kmpc_cancellationpoint", "ipii"},
    [RUNTIME_CANCEL_BARRIER] = {"__kmpc_cancel_barrier", "ipi"},
    [RUNTIME_SINGLE] = {"__kmpc_single", "ipi"},
    [RUNTIME_END_SINGLE] = {"__kmpc_end_single", "vpi"},
    [RUNTIME_COPYPRIVATE] = {"__kmpc_copyprivate", "vpizppi"},
    [RUNTIME_DISPATCH_INIT] = {"__kmpc_dispatch_init_8", "vpiillll"},
    [RUNTIME_DISPATCH_NEXT] = {"__kmpc_dispatch_next_8", "ipipppp"},
    [RUNTIME_DISPATCH_FINISH] = {"__kmpc_dispatch_fini_8", "vpi"},
    [RUNTIME_PARALLEL] = {"__kmpc_parallel_60", "vpiiiipppzi"},
    [RUNTIME_SHARED_VARIABLES] = {"__kmpc_get_shared_variables", "vp"},
    [RUNTIME_ALLOC_SHARED] = {"__kmpc_alloc_shared", "pz"},
    [RUNTIME_FREE_SHARED] = {"__kmpc_free_shared", "vpz"},
    [RUNTIME_HARDWARE_THREAD] = {"__kmpc_get_hardware_thread_id_in_block", "i"},
    [RUNTIME_THREAD_LIMIT] = {"omp_get_thread_limit", "i"},
    [RUNTIME_BLOCK_BARRIER] = {"__kmpc_barrier_simple_spmd", "vpi"},
    [RUNTIME_WARP_SIZE] = {"__kmpc_get_warp_size", "i"},
    [RUNTIME_ACTIVE_LANES] = {"__kmpc_warp_active_thread_mask", "l"},
    [RUNTIME_SYNC_LANES] = {"__kmpc_syncwarp", "vl"},
    [RUNTIME_LEVEL] = {"omp_get_level", "i"},
    [RUNTIME_TEAM_NUMBER] = {"omp_get_team_num", "i"},
    [RUNTIME_TEAM_COUNT] = {"omp_get_num_teams", "i"},
    [RUNTIME_THREAD_NUMBER] = {"omp_get_thread_num", "i"},
    [RUNTIME_THREAD_COUNT] = {"omp_get_num_threads", "i"},
    [RUNTIME_OMP_ALLOC] = {"omp_alloc", "pzz"},
    [RUNTIME_OMP_FREE] = {"omp_free", "vpz"},
    [RUNTIME_MALLOC] = {"malloc", "pz"},
    [RUNTIME_FREE] = {"free", "vp"},
    [RUNTIME_IS_PART] = {"__ferry_is_part", "ipll"},
    [RUNTIME_START_KEEPING] = {"__ferry_start_keeping", "ppli"},
    [RUNTIME_KEEP] = {"__ferry_keep", "vppz"},
    [RUNTIME_KEEP_AROUND] = {"__ferry_keep_around", "vppl"},
    [RUNTIME_RESTORE] = {"__ferry_restore", "vp"},
    [RUNTIME_SANITIZER_DEFER] = {"ferry_sanitizer_defer", "v"},
    [RUNTIME_SANITIZER_RESUME] = {"ferry_sanitizer_resume", "v"},
};

static LLVMTypeRef type_of(const Unit *unit, char letter) {
  switch (letter) {
  case 'i':
    return unit->i32;
  case 'l':
    return unit->i64;
  case 'p':
  case '*':
    return unit->ptr;
  case 'z':
    return unit->size;
  default:
    return LLVMVoidTypeInContext(unit->context);
  }
}

/* Upstream declares some of these too, with attributes, so it is asked first.
 * The module may have its own declaration, of any type. */
static void declare(Unit *unit, RuntimeFunction id) {
  const char *name = functions[id].name, *signature = functions[id].signature;
  LLVMTypeRef parameters[MOST_PARAMETERS];
  unsigned count = (unsigned)strlen(signature) - 1;
  for (unsigned i = 0; i < count; ++i)
    parameters[i] = type_of(unit, signature[i + 1]);
  bool is_variadic = signature[count] == '*';
  LLVMTypeRef type = LLVMFunctionType(type_of(unit, signature[0]), parameters,
                                      count - is_variadic, is_variadic);
  if (id >= RUNTIME_IS_PART && !LLVMGetNamedFunction(unit->module, name))
    ferry_link_embedded(unit);
  LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
  if (!function)
    function = ferry_shim_runtime_function(unit->shim, name);
  unit->runtime[id].type = type;
  unit->runtime[id].function =
      function ? function : LLVMAddFunction(unit->module, name, type);
}

LLVMValueRef ferry_call_runtime(Unit *unit, RuntimeFunction function,
                                const LLVMValueRef *arguments, unsigned count) {
  if (!unit->runtime[function].function)
    declare(unit, function);
  const char *letters = functions[function].signature + 1;
  LLVMValueRef converted[MOST_PARAMETERS];
  unsigned total = 0;
  for (; letters[total]; ++total) {
    LLVMTypeRef type = type_of(unit, letters[total]);
    converted[total] = total < count
                           ? ferry_convert(unit, arguments[total], type)
                           : LLVMConstNull(type);
  }
  LLVMValueRef callee = unit->runtime[function].function;
  LLVMValueRef call =
      LLVMBuildCall2(unit->builder, unit->runtime[function].type, callee,
                     converted, total, "");
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callee));
  return call;
}

LLVMValueRef ferry_device_number(Unit *unit, LLVMValueRef device) {
  if (LLVMIsAConstantInt(device) && LLVMConstIntGetSExtValue(device) >= 0)
    return device;
  LLVMValueRef usual = ferry_convert(
      unit, ferry_call_runtime(unit, RUNTIME_DEFAULT_DEVICE, NULL, 0),
      unit->i64);
  if (LLVMIsAConstantInt(device))
    return usual;
  LLVMValueRef is_default =
      LLVMBuildICmp(unit->builder, LLVMIntEQ, device, ferry_i64(unit, -1), "");
  return LLVMBuildSelect(unit->builder, is_default, usual, device, "");
}

LLVMValueRef ferry_is_on_device(Unit *unit, LLVMValueRef address,
                                LLVMValueRef device) {
  return LLVMBuildIsNotNull(
      unit->builder, FERRY_CALL(unit, RUNTIME_MAPPED_POINTER, address, device),
      "");
}
