/* omp.sections: the sections are dealt out to the team's threads in turn. */
#include "translation/emit/kernel/nested/nested.h"

/* A section has the same arguments as the region that holds it. */
static bool emit_section(Nested *n, MlirOperation section) {
  FerryShim *shim = n->unit->shim;
  MlirBlock outer = ferry_entry_block(n->directive.op, 0);
  MlirBlock block = ferry_entry_block(section, 0);
  if (!block.ptr)
    return true;
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(block) &&
                       i < mlirBlockGetNumArguments(outer);
       ++i)
    ferry_shim_bind(shim, mlirBlockGetArgument(block, i),
                    ferry_shim_value(shim, mlirBlockGetArgument(outer, i)));
  return ferry_shim_inline_region(shim, mlirOperationGetRegion(section, 0),
                                  NULL);
}

bool ferry_emit_sections(Nested *n) {
  Unit *unit = n->unit;
  LLVMBuilderRef b = unit->builder;
  ferry_expect_cancellation(n);
  if (!ferry_begin_copies(n))
    return false;
  Sharer thread = ferry_this_thread(n);
  int64_t index = 0;
  for (MlirOperation op = ferry_wrapped_op(n->directive.op);
       ferry_op_is(op, "omp.section"); op = mlirOperationGetNextInBlock(op)) {
    LLVMValueRef owner =
        LLVMBuildURem(b, ferry_i64(unit, index++), thread.count, "");
    LLVMBasicBlockRef next = ferry_begin_if(
        unit, LLVMBuildICmp(b, LLVMIntEQ, owner, thread.number, ""));
    if (!emit_section(n, op))
      return false;
    ferry_fall_into(unit, next);
  }
  if (n->cancelled)
    ferry_fall_into(unit, n->cancelled);
  if (!ferry_end_copies(n))
    return false;
  ferry_closing_barrier(n);
  return true;
}
