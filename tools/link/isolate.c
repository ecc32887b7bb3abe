/* A kernel's code does not depend on the other kernels of its program. LLVM
 * specialises and inlines a local function by what all its callers do, and
 * removes a local variable that nobody reads, so one new kernel could slow the
 * rest. While the module is optimised, whatever kernels may share is therefore
 * external. Which of the program's calls are inlined follows from the caller
 * and its callees alone. */
#include "tools/link/link.h"

/* The instructions that all calls of one routine may add to one caller. A call
 * costs a GPU's thread its registers and a stack, so this is far above LLVM's
 * own limit. */
enum { MOST_INLINED = 8000 };

typedef struct {
  size_t size; /* with the calls that are inlined */
  bool is_measured;
  LLVMValueRef caller; /* the last one, and its number of calls */
  size_t calls;
} Routine;

typedef struct {
  Program *program;
  Table routines;
} Inliner;

/* Later steps look for the calls of the OpenMP runtime. */
static LLVMValueRef inlinable_callee(LLVMValueRef instruction) {
  LLVMValueRef callee = ferry_callee(instruction);
  return callee && !LLVMIsDeclaration(callee) &&
                 !ferry_starts_with(ferry_name(callee), "__kmpc_") &&
                 !ferry_function_has(callee, "noinline")
             ? callee
             : NULL;
}

/* A routine that is still being measured is recursive. */
static Routine *measure(Inliner *inliner, LLVMValueRef function) {
  Program *program = inliner->program;
  Routine *routine = ferry_table_get(&inliner->routines, function);
  if (routine)
    return routine;
  routine = FERRY_NEW(&program->arena, Routine, 1);
  ferry_table_set(&program->arena, &inliner->routines, function, routine);
  Values code = ferry_instructions(&program->arena, function), calls = {0};
  for (size_t i = 0; i < code.count; i++) {
    LLVMValueRef callee = inlinable_callee(code.items[i]);
    if (callee && measure(inliner, callee)->is_measured)
      *FERRY_PUSH(&program->arena, calls) = code.items[i];
  }
  for (size_t i = 0; i < calls.count; i++) {
    Routine *callee = measure(inliner, LLVMGetCalledValue(calls.items[i]));
    callee->calls = callee->caller == function ? callee->calls + 1 : 1;
    callee->caller = function;
  }
  routine->size = code.count;
  for (size_t i = 0; i < calls.count; i++) {
    const Routine *callee =
        measure(inliner, LLVMGetCalledValue(calls.items[i]));
    if (callee->calls * callee->size > MOST_INLINED)
      continue;
    routine->size += callee->size;
    LLVMAddCallSiteAttribute(
        calls.items[i], LLVMAttributeFunctionIndex,
        LLVMCreateEnumAttribute(program->context,
                                ferry_attribute_kind("alwaysinline"), 0));
  }
  routine->is_measured = true;
  return routine;
}

void ferry_choose_inlined_calls(Program *program) {
  Inliner inliner = {.program = program};
  for (LLVMValueRef function = LLVMGetFirstFunction(program->module);
       function && program->request->level > 1;
       function = LLVMGetNextFunction(function))
    measure(&inliner, function);
}

/* A kernel's regions have its name before their own. */
static bool may_be_shared(LLVMValueRef global) {
  const char *name = ferry_name(global);
  if (!ferry_is_local(global) || !*name)
    return false;
  return LLVMIsAFunction(global)
             ? !ferry_starts_with(name, "__omp_offloading_")
             : LLVMIsAGlobalVariable(global) && !LLVMIsGlobalConstant(global);
}

Values ferry_expose_shared(Program *program) {
  Values globals = ferry_globals(program, program->module), shared = {0};
  for (size_t i = 0; i < globals.count; i++)
    if (may_be_shared(globals.items[i])) {
      LLVMSetLinkage(globals.items[i], LLVMExternalLinkage);
      *FERRY_PUSH(&program->arena, shared) = globals.items[i];
    }
  return shared;
}

void ferry_hide_again(Values shared) {
  for (size_t i = 0; i < shared.count; i++)
    LLVMSetLinkage(shared.items[i], LLVMInternalLinkage);
}
