/* Finding what a kernel needs and its GPU lacks, before a back end aborts on it
 * or a linker names a symbol. Each is an error at the statement that needs it:
 * Ferry has GPU code carry its source positions even without -g. */

#include "tools/link/link.h"

#include "llvm-c/DebugInfo.h"

#include <stdio.h>
#include <unistd.h>

static bool is_wide(LLVMValueRef value, LLVMTypeKind kind) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == kind;
}

static bool touches(LLVMValueRef instruction, LLVMTypeKind kind) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (is_wide(LLVMGetOperand(instruction, (unsigned)i), kind))
      return true;
  return is_wide(instruction, kind);
}

/* A real(16) can be moved about, as 128 bits. */
static bool computes(LLVMValueRef instruction) {
  if (LLVMIsACallInst(instruction)) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
    return callee && LLVMIsDeclaration(callee);
  }
  return LLVMIsABinaryOperator(instruction) || LLVMIsAFCmpInst(instruction) ||
         (LLVMIsACastInst(instruction) && !LLVMIsABitCastInst(instruction));
}

static bool is_from_driver(const Program *program, LLVMValueRef global) {
  if (IS_ONE_OF(ferry_name(global), "ferry_sanitizer_check"))
    return true;
  return program->request->is_nvidia &&
         IS_ONE_OF(ferry_name(global), "malloc", "free", "vprintf",
                   "__assertfail");
}

static LLVMValueRef undefined_in(const Program *program, LLVMValueRef value) {
  if (LLVMIsAGlobalValue(value))
    return ferry_is_undefined(program, value) && !is_from_driver(program, value)
               ? value
               : NULL;
  if (!LLVMIsAConstant(value))
    return NULL;
  LLVMValueRef found = NULL;
  for (int i = 0; i < LLVMGetNumOperands(value) && !found; i++)
    found = undefined_in(program, LLVMGetOperand(value, (unsigned)i));
  return found;
}

static const char *problem_of(const Program *program,
                              LLVMValueRef instruction) {
  if (touches(instruction, LLVMX86_FP80TypeKind))
    return "real(10) is not available on a GPU; use real(8)";
  if (touches(instruction, LLVMFP128TypeKind) && computes(instruction))
    return "real(16) arithmetic is not available on a GPU; use real(8)";
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef global =
        undefined_in(program, LLVMGetOperand(instruction, (unsigned)i));
    if (global)
      return ferry_explain_undefined(ferry_name(global),
                                     LLVMIsAFunction(global) != NULL);
  }
  return NULL;
}

/* As FILE:LINE:COLUMN, or null. An instruction that the optimiser merged or
 * moved has no line, so that of one before it, or of its function, must do. */
static const char *position_of(LLVMValueRef instruction,
                               LLVMValueRef function) {
  while (instruction && !LLVMGetDebugLocLine(instruction))
    instruction = LLVMGetPreviousInstruction(instruction);
  LLVMValueRef located = instruction ? instruction : function;
  unsigned length = 0;
  const char *file = LLVMGetDebugLocFilename(located, &length);
  if (!length)
    return NULL;
  const char *path = ferry_text("%.*s", (int)length, file);
  const char *folder = LLVMGetDebugLocDirectory(located, &length);
  if (*path != '/' && length && access(path, F_OK) != 0)
    path = ferry_text("%.*s/%s", (int)length, folder, path);
  unsigned column = instruction ? LLVMGetDebugLocColumn(instruction) : 0;
  return ferry_text("%s:%u:%u", path, LLVMGetDebugLocLine(located),
                    column ? column : 1);
}

/* A statement is many calls, and inlining repeats it. It gets one error. */
static void report(Program *program, Table *reported, LLVMValueRef instruction,
                   const char *problem) {
  LLVMValueRef function = ferry_function_of(instruction);
  const char *position = position_of(instruction, function);
  const void *key = ferry_symbol(program, position ? position : problem);
  if (ferry_table_get(reported, key))
    return;
  ferry_table_set(&program->arena, reported, key, key);
  if (position)
    fprintf(stderr, "%s: error: %s\n", position, problem);
  else
    fprintf(stderr, "ferry: error: in '%s': %s (-g would show the line)\n",
            ferry_name(function), problem);
}

bool ferry_check_whole(Program *program) {
  Table reported = {0};
  Values globals = ferry_globals(program, program->module);
  for (size_t i = 0; i < globals.count; i++) {
    if (!LLVMIsAFunction(globals.items[i]))
      continue;
    Values body = ferry_instructions(&program->arena, globals.items[i]);
    for (size_t j = 0; j < body.count; j++) {
      const char *problem = problem_of(program, body.items[j]);
      if (problem)
        report(program, &reported, body.items[j], problem);
    }
  }
  if (reported.count)
    return false;
  /* What is left is named only by tables, such as a type's list of procedures,
   * which also lists those that only the host calls. */
  for (size_t i = 0; i < globals.count; i++)
    if (LLVMGetFirstUse(globals.items[i]) &&
        undefined_in(program, globals.items[i]))
      ferry_drop(globals.items[i]);
  return true;
}
