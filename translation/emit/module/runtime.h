/* Calls to libomptarget, libomp and libc. */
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
  RUNTIME_STATIC_INIT_4,
  RUNTIME_STATIC_INIT_8,
  RUNTIME_TEAM_NUMBER,
  RUNTIME_TEAM_COUNT,
  RUNTIME_THREAD_NUMBER,
  RUNTIME_THREAD_COUNT,
  RUNTIME_OMP_ALLOC,
  RUNTIME_OMP_FREE,
  RUNTIME_MALLOC,
  RUNTIME_FREE,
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

#endif
