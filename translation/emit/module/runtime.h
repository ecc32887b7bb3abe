/* Calls to libomptarget, libomp, a GPU's runtime and libc. */
#ifndef FERRY_EMIT_RUNTIME_H
#define FERRY_EMIT_RUNTIME_H

#include "llvm-c/Types.h"

typedef struct Unit Unit;

typedef enum {
  RUNTIME_KERNEL,
  RUNTIME_BEGIN,
  RUNTIME_END,
  RUNTIME_UPDATE,
  RUNTIME_BEGIN_NOWAIT,
  RUNTIME_END_NOWAIT,
  RUNTIME_UPDATE_NOWAIT,
  RUNTIME_COMPONENT_COUNT,
  RUNTIME_PUSH_COMPONENT,
  RUNTIME_MAPPED_POINTER,
  RUNTIME_DEFAULT_DEVICE,
  RUNTIME_DEVICE_COUNT,
  RUNTIME_THREAD_ID,
  RUNTIME_TASK_ALLOC,
  RUNTIME_TARGET_TASK_ALLOC,
  RUNTIME_TASK,
  RUNTIME_TASK_WITH_DEPS,
  RUNTIME_WAIT_DEPS,
  RUNTIME_TASK_BEGIN,
  RUNTIME_TASK_COMPLETE,
  RUNTIME_SET_THREAD_LIMIT,
  RUNTIME_REDUCTION_COPY,
  RUNTIME_CRITICAL,
  RUNTIME_END_CRITICAL,
  RUNTIME_PUSH_NUM_TEAMS,
  RUNTIME_PUSH_NUM_THREADS,
  RUNTIME_PUSH_PROC_BIND,
  RUNTIME_FORK_TEAMS,
  RUNTIME_FORK_CALL,
  RUNTIME_BARRIER,
  RUNTIME_TASKWAIT,
  RUNTIME_CANCEL,
  RUNTIME_CANCELLATION_POINT,
  RUNTIME_CANCEL_BARRIER,
  RUNTIME_SINGLE,
  RUNTIME_END_SINGLE,
  RUNTIME_COPYPRIVATE,
  RUNTIME_DISPATCH_INIT,
  RUNTIME_DISPATCH_NEXT,
  RUNTIME_DISPATCH_FINISH,
  RUNTIME_PARALLEL,
  RUNTIME_SHARED_VARIABLES,
  RUNTIME_ALLOC_SHARED,
  RUNTIME_FREE_SHARED,
  RUNTIME_HARDWARE_THREAD,
  RUNTIME_THREAD_LIMIT,
  RUNTIME_BLOCK_BARRIER,
  RUNTIME_WARP_SIZE,
  RUNTIME_ACTIVE_LANES,
  RUNTIME_SYNC_LANES,
  RUNTIME_LEVEL,
  RUNTIME_TEAM_NUMBER,
  RUNTIME_TEAM_COUNT,
  RUNTIME_THREAD_NUMBER,
  RUNTIME_THREAD_COUNT,
  RUNTIME_OMP_ALLOC,
  RUNTIME_OMP_FREE,
  RUNTIME_MALLOC,
  RUNTIME_FREE,
  /* The rest are in runtime/embedded. */
  RUNTIME_IS_PART,
  RUNTIME_START_KEEPING,
  RUNTIME_KEEP,
  RUNTIME_KEEP_AROUND,
  RUNTIME_RESTORE,
  RUNTIME_SANITIZER_DEFER,
  RUNTIME_SANITIZER_RESUME,
  RUNTIME_FUNCTIONS
} RuntimeFunction;

/* Calls a function at the builder. Integer and pointer arguments are converted
 * to the parameters' types, and parameters past `count` get zeros. */
LLVMValueRef ferry_call_runtime(Unit *unit, RuntimeFunction function,
                                const LLVMValueRef *arguments, unsigned count);

#define FERRY_CALL(unit, function, ...)                                        \
  ferry_call_runtime((unit), (function), (LLVMValueRef[]){__VA_ARGS__},        \
                     sizeof((LLVMValueRef[]){__VA_ARGS__}) /                   \
                         sizeof(LLVMValueRef))

/* A construct's device as the omp_ routines take it: -1 becomes the default. */
LLVMValueRef ferry_device_number(Unit *unit, LLVMValueRef device);
/* Whether the byte at an address is on the device of that number. */
LLVMValueRef ferry_is_on_device(Unit *unit, LLVMValueRef address,
                                LLVMValueRef device);

#endif
