/* Updates a section that has gaps, one contiguous run at a time. The runtime's
 * own non-contiguous entries lose data when two dimensions happen to adjoin,
 * and cannot go through a mapper. */
#include "translation/emit/construct/emitter.h"

/* A run's number has one digit for each dimension, the fastest lowest. */
static LLVMValueRef run_address(Emitter *e, const Runs *runs,
                                LLVMValueRef number) {
  LLVMBuilderRef builder = e->unit->builder;
  LLVMValueRef address = ferry_value(e, runs->first);
  for (size_t d = 0; d < runs->rank; ++d) {
    if (ferry_equals(runs->steps[d].count, 1))
      continue;
    LLVMValueRef count = ferry_value(e, runs->steps[d].count);
    LLVMValueRef digit = number;
    if (d + 1 < runs->rank) {
      digit = LLVMBuildURem(builder, number, count, "");
      number = LLVMBuildUDiv(builder, number, count, "");
    }
    LLVMValueRef bytes =
        LLVMBuildMul(builder, digit, ferry_value(e, runs->steps[d].stride), "");
    address = ferry_offset(e->unit, address, bytes);
  }
  return address;
}

void ferry_emit_runs(Emitter *e, const Entry *entry) {
  Unit *unit = e->unit;
  const Runs *runs = entry->runs;
  LLVMBasicBlockRef before = LLVMGetInsertBlock(unit->builder);
  LLVMBasicBlockRef test = ferry_new_block(unit, "omp.update.test");
  LLVMBasicBlockRef body = ferry_new_block(unit, "omp.update.run");
  LLVMBasicBlockRef done = ferry_new_block(unit, "omp.update.done");
  ferry_fall_into(unit, test);
  LLVMValueRef number = LLVMBuildPhi(unit->builder, unit->i64, "run");
  LLVMValueRef more = LLVMBuildICmp(unit->builder, LLVMIntSLT, number,
                                    ferry_value(e, runs->count), "");
  LLVMBuildCondBr(unit->builder, more, body, done);

  ferry_start_block(unit, body);
  LLVMValueRef address = run_address(e, runs, number);
  Row row = {address, address, ferry_value(e, runs->size), entry,
             entry->flags & (MAP_MOTION | MAP_PRESENT)};
  Arrays arrays = ferry_emit_rows(e, &row, 1);
  ferry_call_with_arrays(e, RUNTIME_UPDATE, &arrays);
  LLVMValueRef next =
      LLVMBuildAdd(unit->builder, number, ferry_i64(unit, 1), "");
  LLVMBuildBr(unit->builder, test);
  LLVMAddIncoming(number, (LLVMValueRef[]){ferry_i64(unit, 0), next},
                  (LLVMBasicBlockRef[]){before, body}, 2);
  ferry_start_block(unit, done);
}
