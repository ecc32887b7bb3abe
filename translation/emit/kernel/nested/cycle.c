/* A counted loop in LLVM IR. Its index is unsigned and does not wrap. */
#include "translation/emit/kernel/nested/nested.h"

LLVMValueRef ferry_counter_at(const Unit *unit, const Counter *counter,
                              LLVMValueRef index) {
  LLVMBuilderRef b = unit->builder;
  index = LLVMBuildIntCast2(b, index, LLVMTypeOf(counter->step), false, "");
  if (counter->step != LLVMConstInt(LLVMTypeOf(index), 1, false))
    index = LLVMBuildMul(b, index, counter->step, "");
  return LLVMBuildAdd(b, counter->lower, index, "");
}

Cycle ferry_open_cycle(Unit *unit, Iterations range) {
  LLVMBuilderRef b = unit->builder;
  LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
  Cycle cycle = {.head = ferry_new_block(unit, "omp.loop"),
                 .step = range.step ? range.step : ferry_i64(unit, 1)};
  ferry_fall_into(unit, cycle.head);
  cycle.index = LLVMBuildPhi(b, unit->i64, "");
  LLVMAddIncoming(cycle.index, &range.first, &before, 1);
  cycle.exit = ferry_begin_if(
      unit, LLVMBuildICmp(b, LLVMIntULT, cycle.index, range.end, ""));
  return cycle;
}

LLVMValueRef ferry_close_cycle(Unit *unit, const Cycle *cycle) {
  LLVMBuilderRef b = unit->builder;
  LLVMBasicBlockRef latch = LLVMGetInsertBlock(b);
  if (cycle->index) {
    LLVMValueRef next = LLVMBuildNUWAdd(b, cycle->index, cycle->step, "");
    LLVMAddIncoming(cycle->index, &next, &latch, 1);
  }
  /* Only the value after the last iteration can overflow, and none uses it. */
  if (cycle->variable) {
    LLVMValueRef next =
        LLVMBuildNSWAdd(b, cycle->variable, cycle->variable_step, "");
    LLVMAddIncoming(cycle->variable, &next, &latch, 1);
  }
  LLVMValueRef branch = LLVMBuildBr(b, cycle->head);
  ferry_start_block(unit, cycle->exit);
  return branch;
}
