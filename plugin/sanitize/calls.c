/* Calls of functions that the module does not define. Whether such a function
 * is instrumented shows only at run time, so the host tells the sanitizer of
 * each that is not known here. */
#include "plugin/sanitize/instrumenter.h"

#include "translation/flang/entry_points.h"

#include <string.h>

/* These touch none of the program's data, or are observed in another way. */
static const char harmless[] =
    "llvm. ferry. ferry_sanitizer_ __kmpc_ __tgt_ omp_ llvm_omp_ __atomic_ "
    "__cxa_ __mul __div ";

static bool is_one_of(const char *name, const char *words) {
  for (; *words; words += strcspn(words, " ") + 1)
    if (strlen(name) == strcspn(words, " ") &&
        strncmp(name, words, strlen(name)) == 0)
      return true;
  return false;
}

void ferry_announce_frees(Instrumenter *in, LLVMValueRef call) {
  if (in->is_device || !LLVMIsACallInst(call))
    return;
  /* Flang frees a routine's allocatables at the line of its heading. */
  LLVMValueRef function =
      LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
  bool is_implied = LLVMGetDebugLocLine(call) == LLVMGetDebugLocLine(function);
  ferry_work_at(in, call, false);
  ferry_emit_check(in, is_implied ? SITE_FREES_LOCALS : SITE_FREES, NULL,
                   LLVMConstInt(in->i64, 1, false), NULL);
  ferry_work_at(in, call, true);
  ferry_emit_check(in, SITE_FREES, NULL, NULL, NULL);
}

static LLVMValueRef add_variable(Instrumenter *in, LLVMValueRef call,
                                 LLVMTypeRef type) {
  LLVMValueRef function =
      LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
  LLVMPositionBuilderBefore(
      in->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  return LLVMBuildAlloca(in->builder, type, "");
}

/* In C, MPI_IN_PLACE is a number. In Fortran it is a variable of the
 * library's. */
static bool is_placeholder(LLVMValueRef argument) {
  LLVMValueRef base = ferry_base_of(argument);
  if (!LLVMIsAGlobalVariable(base))
    return ferry_is_address(base) && LLVMIsAConstantExpr(base);
  const char *name = ferry_name_of(base);
  return ferry_begins_with_any(name, "mpipriv mpifcmb ") ||
         strcasestr(name, "in_place");
}

static char kind_of(Instrumenter *in, LLVMValueRef argument) {
  if (is_placeholder(argument))
    return ARGUMENT_PLACEHOLDER;
  if (ferry_is_descriptor_variable(argument))
    return ARGUMENT_DESCRIPTOR;
  return ferry_is_address(argument) &&
                 ferry_may_be_mapped(in, ferry_base_of(argument))
             ? ARGUMENT_ADDRESS
             : ARGUMENT_OTHER;
}

void ferry_expose_arguments(Instrumenter *in, LLVMValueRef call,
                            const char *name) {
  if (in->is_device || !LLVMIsACallInst(call) ||
      LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail)
    return;
  unsigned count = LLVMGetNumArgOperands(call);
  size_t start = strlen(name) + 1;
  char *more = ferry_allocate(&in->arena, start + count + 1);
  memcpy(more, name, start);
  LLVMValueRef list =
      add_variable(in, call, LLVMArrayType2(in->ptr, count + 1));
  ferry_work_at(in, call, false);
  for (unsigned i = 0; i < count; ++i) {
    LLVMValueRef value = LLVMGetOperand(call, i);
    more[start + i] = kind_of(in, value);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind)
      value = LLVMBuildIntToPtr(in->builder, value, in->ptr, "");
    LLVMValueRef index = LLVMConstInt(in->i64, i, false);
    if (LLVMTypeOf(value) == in->ptr)
      LLVMBuildStore(in->builder, value,
                     LLVMBuildGEP2(in->builder, in->ptr, list, &index, 1, ""));
  }
  LLVMValueRef site = ferry_site(in, SITE_CALLS, more, start + count + 1);
  ferry_call_hook(in, "ferry_sanitizer_call",
                  (LLVMValueRef[]){LLVMGetCalledValue(call), list, site}, 3);
  ferry_work_at(in, call, true);
  ferry_call_hook(in, "ferry_sanitizer_return", &site, 1);
}

static bool instrument_copy(Instrumenter *in, LLVMValueRef call,
                            const char *name) {
  bool sets = LLVMIsAMemSetInst(call) || is_one_of(name, "memset ");
  if (!sets && !LLVMIsAMemIntrinsic(call) &&
      !is_one_of(name, "memcpy memmove "))
    return false;
  if (LLVMGetNumArgOperands(call) < 3 ||
      !ferry_is_address(LLVMGetOperand(call, 0)) ||
      sets == ferry_is_address(LLVMGetOperand(call, 1)) ||
      LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 2))) !=
          LLVMIntegerTypeKind)
    return false;
  ferry_work_at(in, call, false);
  LLVMValueRef size = LLVMGetOperand(call, 2);
  if (!sets)
    ferry_check_bytes(in, SITE_COPIES, LLVMGetOperand(call, 1), size);
  ferry_check_bytes(in, SITE_WRITES, LLVMGetOperand(call, 0), size);
  return true;
}

/* Such as the functions of libm. */
static bool is_arithmetic(LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); ++i)
    if (ferry_is_address(LLVMGetOperand(call, i)))
      return false;
  return LLVMGetNumArgOperands(call) &&
         LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind;
}

void ferry_instrument_call(Instrumenter *in, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  bool is_direct = LLVMIsAFunction(callee);
  const char *name = is_direct ? ferry_name_of(callee) : "";
  if (LLVMIsAInlineAsm(callee) || (is_direct && !LLVMIsDeclaration(callee)) ||
      instrument_copy(in, call, name))
    return;
  if (ferry_begins_with_any(
          name, "__tgt_target_ omp_target_memcpy omp_target_alloc ")) {
    ferry_work_at(in, call, false);
    ferry_emit_check(in, SITE_OFFLOADS, NULL, NULL, NULL);
  } else if (ferry_begins_with_any(name, FERRY_ENTRY_PREFIX " ")) {
    ferry_instrument_entry(in, call, name);
  } else if (is_one_of(name, "free realloc ")) {
    ferry_announce_frees(in, call);
  } else if (!ferry_begins_with_any(name, harmless) && !is_arithmetic(call)) {
    ferry_expose_arguments(in, call, name);
    if (in->is_device && !in->is_gpu && !is_one_of(name, "malloc ")) {
      ferry_work_at(in, call, false);
      ferry_emit_check(in, SITE_CALLS, callee, NULL, NULL);
    }
  }
}
