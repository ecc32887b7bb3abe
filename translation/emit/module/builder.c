/* Short forms of LLVM's builder, for the small pieces of IR that every emitter
 * needs: constants, conversions, blocks and branches. */
#include "translation/emit/module/unit.h"

#include <string.h>

LLVMValueRef ferry_i32(const Unit *unit, int64_t number) {
  return LLVMConstInt(unit->i32, (uint32_t)number, false);
}

LLVMValueRef ferry_i64(const Unit *unit, int64_t number) {
  return LLVMConstInt(unit->i64, (uint64_t)number, false);
}

LLVMTypeRef ferry_named_struct(Unit *unit, const char *name,
                               LLVMTypeRef *fields, unsigned count) {
  LLVMTypeRef type = LLVMGetTypeByName2(unit->context, name);
  bool fits = type && LLVMCountStructElementTypes(type) == count;
  for (unsigned i = 0; fits && i < count; ++i)
    fits = LLVMStructGetTypeAtIndex(type, i) == fields[i];
  if (fits)
    return type;
  type = LLVMStructCreateNamed(unit->context, name);
  LLVMStructSetBody(type, fields, count, false);
  return type;
}

LLVMValueRef ferry_add_global(Unit *unit, const char *name, LLVMValueRef value,
                              LLVMLinkage linkage) {
  LLVMValueRef global = LLVMAddGlobal(unit->module, LLVMTypeOf(value), name);
  LLVMSetInitializer(global, value);
  LLVMSetLinkage(global, linkage);
  return global;
}

LLVMValueRef ferry_add_constant(Unit *unit, const char *name,
                                LLVMValueRef value) {
  LLVMValueRef global = ferry_add_global(unit, name, value, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(global, true);
  LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
  return global;
}

LLVMValueRef ferry_convert(Unit *unit, LLVMValueRef value, LLVMTypeRef type) {
  LLVMTypeRef from = LLVMTypeOf(value);
  if (from == type)
    return value;
  bool to_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
  if (LLVMGetTypeKind(from) == LLVMPointerTypeKind)
    return to_pointer ? LLVMBuildAddrSpaceCast(unit->builder, value, type, "")
                      : LLVMBuildPtrToInt(unit->builder, value, type, "");
  if (to_pointer)
    return LLVMBuildIntToPtr(unit->builder, value, type, "");
  return LLVMBuildIntCast2(unit->builder, value, type, true, "");
}

LLVMValueRef ferry_current_function(const Unit *unit) {
  return LLVMGetBasicBlockParent(LLVMGetInsertBlock(unit->builder));
}

LLVMBasicBlockRef ferry_new_block(Unit *unit, const char *name) {
  return LLVMAppendBasicBlockInContext(unit->context,
                                       ferry_current_function(unit), name);
}

void ferry_start_block(Unit *unit, LLVMBasicBlockRef block) {
  LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(unit->builder));
  LLVMPositionBuilderAtEnd(unit->builder, block);
}

void ferry_fall_into(Unit *unit, LLVMBasicBlockRef block) {
  LLVMBuildBr(unit->builder, block);
  ferry_start_block(unit, block);
}

LLVMValueRef ferry_offset(Unit *unit, LLVMValueRef address,
                          LLVMValueRef bytes) {
  if (LLVMIsNull(bytes))
    return address;
  return LLVMBuildGEP2(unit->builder, unit->i8, address, &bytes, 1, "");
}

LLVMValueRef ferry_change_bits(const Unit *unit, LLVMValueRef bits,
                               uint64_t keep, uint64_t set) {
  if (~keep)
    bits =
        LLVMBuildAnd(unit->builder, bits, ferry_i64(unit, (int64_t)keep), "");
  return set ? LLVMBuildOr(unit->builder, bits, ferry_i64(unit, (int64_t)set),
                           "")
             : bits;
}

LLVMValueRef ferry_least(const Unit *unit, LLVMValueRef a, LLVMValueRef b) {
  LLVMValueRef is_less = LLVMBuildICmp(unit->builder, LLVMIntULT, a, b, "");
  return LLVMBuildSelect(unit->builder, is_less, a, b, "");
}

LLVMBasicBlockRef ferry_begin_if(Unit *unit, LLVMValueRef condition) {
  LLVMBasicBlockRef then = ferry_new_block(unit, "omp.then");
  LLVMBasicBlockRef otherwise = ferry_new_block(unit, "omp.next");
  LLVMBuildCondBr(unit->builder, condition, then, otherwise);
  ferry_start_block(unit, then);
  return otherwise;
}

Elements ferry_begin_elements(Unit *unit, LLVMValueRef first,
                              LLVMValueRef bytes, uint64_t size,
                              LLVMValueRef step) {
  LLVMBuilderRef builder = unit->builder;
  LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
  ferry_fall_into(unit, ferry_new_block(unit, "omp.arraymap.head"));
  LLVMValueRef offset = LLVMBuildPhi(builder, unit->i64, "");
  LLVMAddIncoming(offset, (LLVMValueRef[]){ferry_i64(unit, 0)}, &before, 1);
  LLVMValueRef end =
      LLVMBuildAdd(builder, offset, ferry_i64(unit, (int64_t)size), "");
  LLVMBasicBlockRef body = ferry_new_block(unit, "omp.arraymap.body");
  LLVMBasicBlockRef done = ferry_new_block(unit, "omp.done");
  LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntSLE, end, bytes, ""),
                  body, done);
  ferry_start_block(unit, body);
  return (Elements){ferry_offset(unit, first, offset), offset, step, done};
}

void ferry_end_elements(Unit *unit, const Elements *elements) {
  LLVMValueRef next =
      LLVMBuildAdd(unit->builder, elements->offset, elements->step, "");
  LLVMBasicBlockRef last = LLVMGetInsertBlock(unit->builder);
  LLVMAddIncoming(elements->offset, &next, &last, 1);
  LLVMBuildBr(unit->builder, LLVMGetInstructionParent(elements->offset));
  ferry_start_block(unit, elements->done);
}

LLVMValueRef ferry_copy_bytes(Unit *unit, LLVMValueRef to, LLVMValueRef from,
                              LLVMValueRef size) {
  /* LLVMBuildMemCpy would look the intrinsic up by name each time. */
  if (!unit->memcpy) {
    LLVMTypeRef types[] = {unit->ptr, unit->ptr, unit->i64};
    unit->memcpy = LLVMGetIntrinsicDeclaration(
        unit->module, LLVMLookupIntrinsicID("llvm.memcpy", 11), types, 3);
  }
  LLVMValueRef arguments[] = {
      ferry_convert(unit, to, unit->ptr), ferry_convert(unit, from, unit->ptr),
      size, LLVMConstNull(LLVMInt1TypeInContext(unit->context))};
  ferry_call_function(unit, unit->memcpy, arguments);
  return to;
}

LLVMValueRef ferry_call_function(Unit *unit, LLVMValueRef function,
                                 LLVMValueRef *arguments) {
  return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function),
                        function, arguments, LLVMCountParams(function), "");
}

LLVMValueRef ferry_call_intrinsic(Unit *unit, const char *name,
                                  LLVMValueRef *arguments, unsigned count) {
  LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
      unit->module, LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
  return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(intrinsic),
                        intrinsic, arguments, count, "");
}

LLVMValueRef ferry_trip_count(Unit *unit, LLVMValueRef lower,
                              LLVMValueRef upper, LLVMValueRef step,
                              bool is_inclusive, LLVMTypeRef type) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(step));
  LLVMValueRef one = LLVMConstInt(LLVMTypeOf(step), 1, false);
  if (!LLVMIsAConstantInt(step) || LLVMConstIntGetSExtValue(step) < 0) {
    LLVMValueRef descends = LLVMBuildICmp(b, LLVMIntSLT, step, zero, "");
    LLVMValueRef first = lower, negated = LLVMBuildNeg(b, step, "");
    step = LLVMBuildSelect(b, descends, negated, step, "");
    lower = LLVMBuildSelect(b, descends, upper, first, "");
    upper = LLVMBuildSelect(b, descends, first, upper, "");
  }
  LLVMValueRef empty = LLVMBuildICmp(b, is_inclusive ? LLVMIntSLT : LLVMIntSLE,
                                     upper, lower, "");
  LLVMValueRef span = LLVMBuildSub(b, upper, lower, "");
  if (!is_inclusive)
    span = LLVMBuildSub(b, span, one, "");
  if (step != one)
    span = LLVMBuildUDiv(b, span, step, "");
  LLVMValueRef count =
      LLVMBuildAdd(b, LLVMBuildIntCast2(b, span, type, false, ""),
                   LLVMConstInt(type, 1, false), "");
  return LLVMBuildSelect(b, empty, LLVMConstNull(type), count,
                         "omp_loop.tripcount");
}
