/* A pointer that a kernel loads, such as the one in an array's descriptor, is
 * generic: each access through it has to find out which memory it means. But
 * an address of a stack or of a team's memory is valid only within its kernel.
 * So if a kernel lets none get into memory, all that it loads are global. */
#include "tools/link/link.h"

static unsigned space_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind
             ? LLVMGetPointerAddressSpace(type)
             : SPACE_GLOBAL;
}

static bool is_special_space(const Program *program, unsigned space) {
  return space != SPACE_GENERIC && space != SPACE_GLOBAL &&
         (space != SPACE_CONSTANT || program->request->is_nvidia);
}

/* Whether it is, or is made of, an address that is not global. */
static bool is_special(const Program *program, LLVMValueRef value) {
  if (LLVMIsAAllocaInst(value) || is_special_space(program, space_of(value)))
    return true;
  bool has_parts = LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value);
  for (int n = 0; has_parts && n < LLVMGetNumOperands(value); n++)
    if (is_special(program, LLVMGetOperand(value, (unsigned)n)))
      return true;
  return false;
}

/* A callee could store such an address, unless it writes no memory at all. One
 * that does not return ends the program. */
static bool is_harmless_call(LLVMValueRef call) {
  const uint64_t writes = UINT64_C(0xAAAAAAAAAAAAAAAA); /* two bits a kind */
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  if (!callee)
    return false;
  LLVMAttributeRef effects = LLVMGetEnumAttributeAtIndex(
      callee, LLVMAttributeFunctionIndex, ferry_attribute_kind("memory"));
  return LLVMIsAIntrinsicInst(call) || ferry_function_has(callee, "noreturn") ||
         (effects && !(LLVMGetEnumAttributeValue(effects) & writes) &&
          space_of(call) != SPACE_GENERIC);
}

typedef enum { ENDS, PASSES_ON, ESCAPES } Fate;

static Fate fate_of_operand(LLVMValueRef user, int operand) {
  switch (LLVMGetInstructionOpcode(user)) {
  case LLVMLoad:
  case LLVMICmp:
    return ENDS;
  case LLVMStore:
    return operand == 1 ? ENDS : ESCAPES;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return operand == 0 ? ENDS : ESCAPES;
  case LLVMGetElementPtr:
  case LLVMAddrSpaceCast:
  case LLVMSelect:
  case LLVMPHI:
  case LLVMFreeze:
  case LLVMCall:
    return PASSES_ON;
  default:
    return ESCAPES;
  }
}

static bool keeps_addresses(Program *program, Values code) {
  Table seen = {0};
  Values pending = {0};
  for (size_t i = 0; i < code.count; i++) {
    if (LLVMIsACallInst(code.items[i]) && !is_harmless_call(code.items[i]))
      return false;
    *FERRY_PUSH(&program->arena, pending) = code.items[i];
  }
  while (pending.count) {
    LLVMValueRef user = pending.items[--pending.count];
    Fate fate = ENDS;
    for (int n = 0; n < LLVMGetNumOperands(user) && fate == ENDS; n++) {
      LLVMValueRef operand = LLVMGetOperand(user, (unsigned)n);
      if (ferry_table_get(&seen, operand) || is_special(program, operand))
        fate = fate_of_operand(user, n);
    }
    if (fate == ESCAPES)
      return false;
    if (fate == ENDS || ferry_table_get(&seen, user) ||
        LLVMGetTypeKind(LLVMTypeOf(user)) != LLVMPointerTypeKind)
      continue;
    ferry_table_set(&program->arena, &seen, user, user);
    for (LLVMUseRef use = LLVMGetFirstUse(user); use; use = LLVMGetNextUse(use))
      *FERRY_PUSH(&program->arena, pending) = LLVMGetUser(use);
  }
  return true;
}

/* The back end carries such a pair of casts on to the accesses. */
static void mark_global(const Program *program, LLVMBuilderRef builder,
                        LLVMValueRef pointer) {
  LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(pointer));
  LLVMValueRef global = LLVMBuildAddrSpaceCast(
      builder, pointer,
      LLVMPointerTypeInContext(program->context, SPACE_GLOBAL), "");
  LLVMReplaceAllUsesWith(
      pointer,
      LLVMBuildAddrSpaceCast(builder, global, LLVMTypeOf(pointer), ""));
  LLVMSetOperand(global, 0, pointer);
}

/* The address of a program's own variable in constant memory lasts from one
 * kernel to the next. */
static bool has_lasting_address(const Program *program) {
  for (LLVMValueRef variable = LLVMGetFirstGlobal(program->module); variable;
       variable = LLVMGetNextGlobal(variable))
    if (space_of(variable) == SPACE_CONSTANT && program->request->is_nvidia &&
        !ferry_is_local(variable) &&
        !ferry_starts_with(ferry_name(variable), "__"))
      return true;
  return false;
}

void ferry_mark_global_memory(Program *program) {
  if (has_lasting_address(program))
    return;
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(program->context);
  for (LLVMValueRef kernel = LLVMGetFirstFunction(program->module); kernel;
       kernel = LLVMGetNextFunction(kernel)) {
    if (!ferry_is_kernel(kernel))
      continue;
    Values code = ferry_instructions(&program->arena, kernel);
    if (!keeps_addresses(program, code))
      continue;
    for (size_t i = 0; i < code.count; i++)
      if ((LLVMIsALoadInst(code.items[i]) ||
           LLVMIsAIntToPtrInst(code.items[i])) &&
          space_of(code.items[i]) == SPACE_GENERIC)
        mark_global(program, builder, code.items[i]);
  }
  LLVMDisposeBuilder(builder);
}
