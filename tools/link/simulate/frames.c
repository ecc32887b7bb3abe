/* A function's variables move to the thread's simulated stack, where the
 * simulator can tell whose they are and no stray write reaches a return
 * address. A scalar that is only loaded and stored cannot be at fault, so it
 * stays on the host's stack, which keeps unoptimised code fast. */
#include "tools/link/simulate/image.h"

static uint64_t size_of(const Image *image, LLVMTypeRef type) {
  return LLVMABISizeOfType(image->layout, type);
}

/* The host would copy such an argument itself, from a device address. Instead
 * the function copies it, with the checks that any copy gets. */
static void copy_arguments_passed_by_value(Body *body) {
  Image *image = body->image;
  unsigned byval = ferry_attribute_kind("byval");
  for (unsigned i = 0; i < LLVMCountParams(body->function); i++) {
    LLVMAttributeRef attribute =
        LLVMGetEnumAttributeAtIndex(body->function, i + 1, byval);
    if (!attribute)
      continue;
    LLVMTypeRef type = LLVMGetTypeAttributeValue(attribute);
    LLVMValueRef argument = LLVMGetParam(body->function, i);
    LLVMRemoveEnumAttributeAtIndex(body->function, i + 1, byval);
    LLVMValueRef copy = LLVMBuildAlloca(image->builder, type, "");
    LLVMAttributeRef alignment = LLVMGetEnumAttributeAtIndex(
        body->function, i + 1, ferry_attribute_kind("align"));
    if (alignment)
      LLVMSetAlignment(copy, LLVMGetEnumAttributeValue(alignment));
    LLVMReplaceAllUsesWith(
        argument,
        LLVMBuildPointerCast(image->builder, copy, LLVMTypeOf(argument), ""));
    LLVMBuildMemCpy(image->builder, copy, 1, argument, 1,
                    ferry_sim_i64(image, size_of(image, type)));
  }
}

static bool is_plain_scalar(const Image *image, LLVMValueRef alloca,
                            uint64_t size) {
  if (!size || size > sizeof(uint64_t) ||
      size != size_of(image, LLVMGetAllocatedType(alloca)))
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(alloca); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMValueRef value = LLVMIsAStoreInst(user)  ? LLVMGetOperand(user, 0)
                         : LLVMIsALoadInst(user) ? user
                                                 : NULL;
    if (!value || value == alloca || size_of(image, LLVMTypeOf(value)) > size ||
        LLVMGetAlignment(user) > LLVMGetAlignment(alloca) ||
        LLVMGetOrdering(user) != LLVMAtomicOrderingNotAtomic)
      return false;
  }
  return true;
}

static void keep_on_host(Body *body, LLVMValueRef alloca, uint64_t size) {
  Image *image = body->image;
  LLVMTypeRef type = LLVMIntTypeInContext(image->context, 8 * size);
  LLVMValueRef garbage = LLVMConstInt(
      type, SIM_GARBAGE * (UINT64_MAX / 0xff) >> (64 - 8 * size), false);
  LLVMPositionBuilderBefore(image->builder, LLVMGetNextInstruction(alloca));
  LLVMSetAlignment(LLVMBuildStore(image->builder, garbage, alloca), 1);
  ferry_table_set(&image->arena, &body->unchecked, alloca, alloca);
}

void ferry_sim_build_frame(Body *body) {
  Image *image = body->image;
  LLVMBuilderRef builder = image->builder;
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(body->function);
  LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(entry));
  copy_arguments_passed_by_value(body);

  LLVMValueRef next = LLVMGetFirstInstruction(entry);
  LLVMValueRef site = ferry_sim_site(image, next);
  LLVMPositionBuilderBefore(builder, next);
  body->frame = LLVMBuildAlloca(
      builder, LLVMArrayType2(image->i64, sizeof(SimFrame) / sizeof(uint64_t)),
      "");
  LLVMValueRef zero = ferry_sim_i64(image, 0);
  LLVMValueRef base = ferry_sim_call(image, "ferry_sim_enter", image->pointer,
                                     VALUES(body->frame, zero, zero, site));
  body->start = base;

  uint64_t end = 0, strictest = 1;
  while (next) {
    LLVMValueRef alloca = next;
    next = LLVMGetNextInstruction(alloca);
    if (!LLVMIsAAllocaInst(alloca) ||
        !LLVMIsAConstantInt(LLVMGetOperand(alloca, 0)))
      continue;
    uint64_t size = size_of(image, LLVMGetAllocatedType(alloca)) *
                    LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0));
    if (is_plain_scalar(image, alloca, size)) {
      keep_on_host(body, alloca, size);
      continue;
    }
    uint64_t alignment = LLVMGetAlignment(alloca);
    uint64_t offset = (end + alignment - 1) & -alignment;
    end = offset + size;
    strictest = alignment > strictest ? alignment : strictest;
    LLVMPositionBuilderBefore(builder, alloca);
    LLVMValueRef address = ferry_sim_offset(image, base, offset);
    ferry_sim_replace(
        alloca, LLVMBuildPointerCast(builder, address, LLVMTypeOf(alloca), ""));
  }
  LLVMSetOperand(base, 1, ferry_sim_i64(image, end));
  LLVMSetOperand(base, 2, ferry_sim_i64(image, strictest));
}

void ferry_sim_lower_alloca(Body *body, LLVMValueRef alloca) {
  Image *image = body->image;
  if (alloca == body->frame || ferry_table_get(&body->unchecked, alloca))
    return;
  LLVMValueRef count = LLVMBuildIntCast2(
      image->builder, LLVMGetOperand(alloca, 0), image->i64, false, "");
  LLVMValueRef size = LLVMBuildMul(
      image->builder, count,
      ferry_sim_i64(image, size_of(image, LLVMGetAllocatedType(alloca))), "");
  ferry_sim_replace(
      alloca, ferry_sim_call(
                  image, "ferry_sim_alloca", LLVMTypeOf(alloca),
                  VALUES(size, ferry_sim_i64(image, LLVMGetAlignment(alloca)),
                         ferry_sim_site(image, alloca))));
}
