/* Rewriting a function so that the simulator sees what it does. Each access to
 * memory asks the simulator for the bytes behind its device address, and then
 * goes ahead on those as it was written. */
#include "tools/link/simulate/image.h"

#include <stddef.h>
#include <string.h>

static void check_pointer(Body *body, LLVMValueRef user, unsigned operand,
                          LLVMValueRef size, uint64_t alignment,
                          uint32_t access) {
  Image *image = body->image;
  LLVMValueRef pointer = LLVMGetOperand(user, operand);
  if (ferry_table_get(&body->unchecked, pointer))
    return;
  LLVMTypeRef type = LLVMTypeOf(pointer);
  unsigned space = LLVMGetPointerAddressSpace(type);
  if (space > SIM_LOCAL)
    ferry_sim_refuse(image, user, "the simulator has no address space %u",
                     space);
  access |= space << SIM_SPACE_SHIFT | __builtin_ctzll(alignment)
                                           << SIM_ALIGNMENT_SHIFT;
  LLVMSetOperand(
      user, operand,
      ferry_sim_call(image, "ferry_sim_access", type,
                     VALUES(pointer, size, ferry_sim_i32(image, access),
                            ferry_sim_site(image, user))));
}

/* An atomic that is not a plain store may be one round of a wait. */
static void check_access(Body *body, LLVMValueRef user, unsigned operand,
                         LLVMValueRef value, uint32_t access) {
  Image *image = body->image;
  uint64_t size = LLVMStoreSizeOfType(image->layout, LLVMTypeOf(value));
  if (LLVMIsAtomic(user)) {
    access |= SIM_ATOMIC;
    LLVMSetAtomicSingleThread(user, false);
  }
  if (LLVMIsAtomic(user) && !LLVMIsAStoreInst(user) &&
      size <= sizeof(uint64_t)) {
    access |= SIM_POLLS;
    LLVMPositionBuilderBefore(image->builder, LLVMGetNextInstruction(user));
    ferry_sim_call(image, "ferry_sim_polled", image->nothing, NULL, 0);
    LLVMPositionBuilderBefore(image->builder, user);
  }
  check_pointer(body, user, operand, ferry_sim_i64(image, size),
                LLVMGetAlignment(user), access);
}

static void check_range(Body *body, LLVMValueRef call, unsigned operand,
                        uint32_t access) {
  Image *image = body->image;
  LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(
      call, operand + 1, ferry_attribute_kind("align"));
  LLVMValueRef size = LLVMBuildIntCast2(image->builder, LLVMGetOperand(call, 2),
                                        image->i64, false, "");
  check_pointer(body, call, operand, size,
                alignment ? LLVMGetEnumAttributeValue(alignment) : 1, access);
}

/* For a fault that is found where the site is not at hand. */
static void leave_trace(Body *body, LLVMValueRef site) {
  _Static_assert(offsetof(SimFrame, site) == 0, "the site is stored first");
  LLVMBuildStore(body->image->builder, site, body->frame);
}

static void rewrite_call(Body *body, LLVMValueRef call) {
  Image *image = body->image;
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (LLVMIsAMemIntrinsic(call)) {
    if (!LLVMIsAMemSetInst(call))
      check_range(body, call, 1, 0);
    check_range(body, call, 0, SIM_WRITES);
    return;
  }
  if (LLVMIsAInlineAsm(callee) ||
      (LLVMIsAFunction(callee) && LLVMIsDeclaration(callee))) {
    ferry_sim_lower_call(image, call);
    return;
  }
  LLVMValueRef site = ferry_sim_site(image, call);
  leave_trace(body, site);
  if (!LLVMIsAFunction(callee))
    ferry_sim_call(image, "ferry_sim_check_callee", image->nothing,
                   VALUES(callee, site));
  LLVMSetInstructionCallConv(call, LLVMCCallConv);
  LLVMSetTailCallKind(call, LLVMTailCallKindNone);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    LLVMRemoveCallSiteEnumAttribute(call, i + 1, ferry_attribute_kind("byval"));
}

static void rewrite(Body *body, LLVMValueRef instruction) {
  Image *image = body->image;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
    check_access(body, instruction, 0, instruction, 0);
    break;
  case LLVMStore:
    check_access(body, instruction, 1, LLVMGetOperand(instruction, 0),
                 SIM_WRITES);
    break;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    check_access(body, instruction, 0, LLVMGetOperand(instruction, 1),
                 SIM_WRITES);
    break;
  case LLVMFence:
    LLVMSetAtomicSingleThread(instruction, false);
    break;
  case LLVMAlloca:
    ferry_sim_lower_alloca(body, instruction);
    break;
  case LLVMCall:
    rewrite_call(body, instruction);
    break;
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
    leave_trace(body, ferry_sim_site(image, instruction));
    break;
  case LLVMRet:
    ferry_sim_call(image, "ferry_sim_leave", image->nothing, NULL, 0);
    break;
  case LLVMUnreachable:
    ferry_sim_call(image, "ferry_sim_stop", image->nothing,
                   VALUES(ferry_sim_site(image, instruction),
                          ferry_sim_i32(image, SIM_UNREACHABLE)));
    break;
  case LLVMInvoke:
  case LLVMCallBr:
  case LLVMVAArg:
    ferry_sim_refuse(image, instruction,
                     "the simulator has no exceptions, asm goto or va_arg");
    break;
  default:
    break;
  }
}

/* Every cycle has a branch to a block that does not come later. */
static void mark_loops(Body *body) {
  Image *image = body->image;
  Table passed = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(body->function); block;
       block = LLVMGetNextBasicBlock(block)) {
    ferry_table_set(&image->arena, &passed, block, block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    bool goes_back = false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
      goes_back |=
          ferry_table_get(&passed, LLVMGetSuccessor(branch, i)) != NULL;
    if (!goes_back)
      continue;
    LLVMPositionBuilderBefore(image->builder, branch);
    ferry_sim_call(image, "ferry_sim_loop", image->nothing,
                   VALUES(ferry_sim_site(image, branch)));
  }
}

/* They would count as uses of a variable, and they demand an alloca. */
static void erase_lifetimes(Image *image, LLVMValueRef function) {
  static const char prefix[] = "llvm.lifetime.";
  Values all = ferry_instructions(&image->arena, function);
  for (size_t i = 0; i < all.count; i++)
    if (LLVMIsAIntrinsicInst(all.items[i]) &&
        !strncmp(ferry_name(LLVMGetCalledValue(all.items[i])), prefix,
                 strlen(prefix)))
      LLVMInstructionEraseFromParent(all.items[i]);
}

void ferry_sim_rewrite_function(Image *image, LLVMValueRef function) {
  Body body = {.image = image, .function = function};
  erase_lifetimes(image, function);
  ferry_sim_build_frame(&body);
  Values all = ferry_instructions(&image->arena, function);
  for (size_t i = 0; i < all.count; i++) {
    if (all.items[i] == body.start)
      continue;
    ferry_sim_relocate_operands(&body, all.items[i]);
    LLVMPositionBuilderBefore(image->builder, all.items[i]);
    rewrite(&body, all.items[i]);
  }
  mark_loops(&body);
}
