/* Most kernels need nothing of the OpenMP runtime but to be started: their
 * threads work out their own iterations, and at most wait for each other. Such
 * a kernel does without the team's state in shared memory, without the barriers
 * of the fork and the join, and without waiting threads. Only the link can
 * tell, because a routine of another file may ask the runtime. */
#include "runtime/lean.h"
#include "tools/link/link.h"

#include <string.h>

#define BLOCK_SIZE "__kmpc_get_hardware_num_threads_in_block"

enum { FORK_THREADS = 3, FORK_REGION = 5 };

typedef struct {
  Program *program;
  Table stateful; /* what leads to the team's state, or may */
} Survey;

static bool is_state(LLVMValueRef global) {
  return LLVMIsAGlobalVariable(global) &&
         LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_SHARED &&
         ferry_starts_with(ferry_name(global), "__ferry_");
}

static bool calls_by_pointer(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) &&
         !LLVMIsAConstant(LLVMGetCalledValue(instruction)) &&
         !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

static void find_stateful(Survey *s) {
  Program *program = s->program;
  Values globals = ferry_globals(program, program->module), pending = {0};
  for (size_t i = 0; i < globals.count; i++) {
    LLVMValueRef global = globals.items[i];
    bool is_source = is_state(global) ||
                     ferry_table_get(&program->defined_by_objects,
                                     ferry_symbol(program, ferry_name(global)));
    Values code = LLVMIsAFunction(global)
                      ? ferry_instructions(&program->arena, global)
                      : (Values){0};
    for (size_t n = 0; n < code.count; n++)
      is_source |= calls_by_pointer(code.items[n]);
    if (is_source)
      *FERRY_PUSH(&program->arena, pending) = global;
  }
  while (pending.count) {
    LLVMValueRef value = pending.items[--pending.count];
    if (LLVMIsAInstruction(value))
      value = ferry_function_of(value);
    if (ferry_table_get(&s->stateful, value))
      continue;
    ferry_table_set(&program->arena, &s->stateful, value, value);
    for (LLVMUseRef use = LLVMGetFirstUse(value); use;
         use = LLVMGetNextUse(use))
      *FERRY_PUSH(&program->arena, pending) = LLVMGetUser(use);
  }
}

static bool needs_state(const Survey *s, LLVMValueRef instruction) {
  for (int n = 0; n < LLVMGetNumOperands(instruction); n++)
    if (ferry_table_get(&s->stateful, LLVMGetOperand(instruction, (unsigned)n)))
      return true;
  return calls_by_pointer(instruction);
}

/* A call, and the entry point with the same parameters that replaces it. */
typedef struct {
  LLVMValueRef call;
  const char *replacement;
} Change;
typedef FERRY_LIST(Change) Changes;

/* What an entry point comes to in a kernel's outermost parallel region. */
static const char *in_region(const char *callee, bool is_whole_block) {
  if (IS_ONE_OF(callee, "omp_get_thread_num"))
    return "__kmpc_get_hardware_thread_id_in_block";
  if (IS_ONE_OF(callee, "omp_get_thread_limit") ||
      (is_whole_block && IS_ONE_OF(callee, "omp_get_num_threads")))
    return BLOCK_SIZE;
  if (is_whole_block && IS_ONE_OF(callee, "__kmpc_barrier"))
    return "__kmpc_barrier_simple_spmd";
  return NULL;
}

static bool survey_region(const Survey *s, LLVMValueRef fork,
                          Changes *changes) {
  Arena *arena = &s->program->arena;
  LLVMValueRef region = LLVMIsAFunction(LLVMGetOperand(fork, FORK_REGION));
  LLVMValueRef threads = LLVMIsAConstantInt(LLVMGetOperand(fork, FORK_THREADS));
  if (!region || LLVMGetNextUse(LLVMGetFirstUse(region)) ||
      !LLVMGetCallSiteStringAttribute(fork, LLVMAttributeFunctionIndex,
                                      FERRY_SELF_CONTAINED,
                                      strlen(FERRY_SELF_CONTAINED)))
    return false;
  Values code = ferry_instructions(arena, region);
  for (size_t i = 0; i < code.count; i++) {
    if (!needs_state(s, code.items[i]))
      continue;
    const char *replacement =
        in_region(ferry_callee_name(code.items[i]),
                  threads && LLVMConstIntGetSExtValue(threads) < 0);
    if (!replacement || !ferry_find(s->program->module, replacement))
      return false;
    *FERRY_PUSH(arena, *changes) = (Change){code.items[i], replacement};
  }
  return true;
}

static void make_lean(const Survey *s, LLVMValueRef kernel) {
  Arena *arena = &s->program->arena;
  Changes changes = {0};
  Values code = ferry_instructions(arena, kernel);
  bool forks = false;
  for (size_t i = 0; i < code.count; i++)
    forks |= IS_ONE_OF(ferry_callee_name(code.items[i]), "__kmpc_parallel_60");
  for (size_t i = 0; i < code.count; i++) {
    LLVMValueRef call = code.items[i];
    if (!needs_state(s, call))
      continue;
    const char *callee = ferry_callee_name(call), *replacement = NULL;
    if (IS_ONE_OF(callee, "__kmpc_target_init"))
      replacement = "__ferry_lean_init";
    else if (IS_ONE_OF(callee, "__kmpc_target_deinit"))
      replacement = "__ferry_lean_deinit";
    else if (IS_ONE_OF(callee, "__kmpc_parallel_60") &&
             survey_region(s, call, &changes))
      replacement = "__ferry_lean_parallel";
    else if (forks && IS_ONE_OF(callee, "omp_get_thread_limit"))
      replacement = BLOCK_SIZE;
    else
      return;
    *FERRY_PUSH(arena, changes) = (Change){call, replacement};
  }
  for (size_t i = 0; i < changes.count; i++)
    LLVMSetOperand(
        changes.items[i].call, LLVMGetNumArgOperands(changes.items[i].call),
        ferry_find(s->program->module, changes.items[i].replacement));
}

void ferry_make_kernels_lean(Program *program) {
  if (program->has_llvms_runtime)
    return;
  Survey survey = {.program = program};
  find_stateful(&survey);
  for (LLVMValueRef function = LLVMGetFirstFunction(program->module); function;
       function = LLVMGetNextFunction(function))
    if (ferry_is_kernel(function))
      make_lean(&survey, function);
}
