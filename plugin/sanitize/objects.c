/* What an address leads to, as far as one function shows. */
#include "plugin/sanitize/instrumenter.h"

#include "translation/flang/descriptor.h"

static bool is_derived(LLVMValueRef value) {
  LLVMOpcode opcode = LLVMIsAInstruction(value)
                          ? LLVMGetInstructionOpcode(value)
                      : LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value)
                                                   : LLVMRet;
  return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast;
}

LLVMValueRef ferry_base_of(LLVMValueRef address) {
  while (is_derived(address))
    address = LLVMGetOperand(address, 0);
  return address;
}

static bool escapes(Instrumenter *in, LLVMValueRef variable) {
  FERRY_LIST(LLVMValueRef) addresses = {0};
  *FERRY_PUSH(&in->arena, addresses) = variable;
  while (addresses.count) {
    LLVMValueRef address = addresses.items[--addresses.count];
    for (LLVMUseRef use = LLVMGetFirstUse(address); use;
         use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (is_derived(user))
        *FERRY_PUSH(&in->arena, addresses) = user;
      else if (LLVMIsAStoreInst(user)
                   ? LLVMGetOperand(user, 0) == address
                   : !LLVMIsALoadInst(user) && !LLVMIsAIntrinsicInst(user))
        return true;
    }
  }
  return false;
}

bool ferry_may_be_mapped(Instrumenter *in, LLVMValueRef base) {
  if (LLVMIsAGlobalVariable(base))
    return !LLVMIsGlobalConstant(base) && !LLVMIsThreadLocal(base);
  if (!LLVMIsAAllocaInst(base))
    return !LLVMIsAConstant(base);
  if (in->is_device)
    return false;
  void *known = ferry_table_get(&in->escapes, base);
  if (!known) {
    known = escapes(in, base) ? (void *)base : (void *)in;
    ferry_table_set(&in->arena, &in->escapes, base, known);
  }
  return known == base;
}

bool ferry_is_descriptor_variable(LLVMValueRef value) {
  static const unsigned widths[] = {64, 32, 8, 8, 8, 8};
  LLVMTypeRef type = LLVMIsAAllocaInst(value) ? LLVMGetAllocatedType(value)
                     : LLVMIsAGlobalVariable(value)
                         ? LLVMGlobalGetValueType(value)
                         : NULL;
  if (!type || LLVMGetTypeKind(type) != LLVMStructTypeKind ||
      LLVMCountStructElementTypes(type) < DESCRIPTOR_DIMENSIONS_FIELD ||
      LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 0)) != LLVMPointerTypeKind)
    return false;
  for (unsigned i = 1; i < DESCRIPTOR_DIMENSIONS_FIELD; ++i)
    if (LLVMStructGetTypeAtIndex(type, i) !=
        LLVMIntTypeInContext(LLVMGetTypeContext(type), widths[i - 1]))
      return false;
  return LLVMIsLiteralStruct(type);
}
