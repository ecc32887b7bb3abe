/* The values that a loop's counter takes. */
#include "translation/analysis/analysis.h"

static Range nest_range(Program *p, MlirOperation nest, intptr_t index) {
  intptr_t depth = mlirOperationGetNumOperands(nest) / 3;
  Range lower = ferry_range(p, mlirOperationGetOperand(nest, index));
  Range upper = ferry_range(p, mlirOperationGetOperand(nest, depth + index));
  Range step = ferry_range(p, mlirOperationGetOperand(nest, 2 * depth + index));
  if (!ferry_is_exact(step))
    return ANY_RANGE;
  if (!ferry_has_attribute(nest, "loop_inclusive"))
    upper = ferry_add_ranges(upper, ferry_exactly(step.low > 0 ? -1 : 1));
  Range range = step.low > 0 ? (Range){lower.low, upper.high}
                             : (Range){upper.low, lower.high};
  return range.low <= range.high ? range : ANY_RANGE;
}

/* What a branch passes to one argument of `block`. */
static MlirValue passed(MlirOperation branch, MlirBlock block, intptr_t index) {
  intptr_t operand = mlirOperationGetNumOperands(branch);
  for (intptr_t s = mlirOperationGetNumSuccessors(branch); s-- > 0;) {
    MlirBlock successor = mlirOperationGetSuccessor(branch, s);
    operand -= mlirBlockGetNumArguments(successor);
    if (successor.ptr == block.ptr && operand >= 0)
      return mlirOperationGetOperand(branch, operand + index);
  }
  return (MlirValue){0};
}

bool ferry_read_join(MlirValue argument, MlirValue values[2]) {
  if (!mlirValueIsABlockArgument(argument))
    return false;
  MlirBlock block = mlirBlockArgumentGetOwner(argument);
  if (mlirBlockGetNumPredecessors(block) != 2)
    return false;
  for (intptr_t i = 0; i < 2; ++i)
    values[i] =
        passed(mlirBlockGetTerminator(mlirBlockGetPredecessor(block, i)), block,
               mlirBlockArgumentGetArgNumber(argument));
  return values[0].ptr && values[1].ptr;
}

/* Flang steps a copy of the counter that it keeps in the loop's variable. */
static int64_t step_of(Program *p, MlirValue next, MlirValue argument) {
  MlirOperation op = next.ptr ? ferry_defining_op(next) : (MlirOperation){0};
  bool adds = ferry_op_is(op, "llvm.add");
  if (!adds && !ferry_op_is(op, "llvm.sub"))
    return 0;
  MlirValue previous = mlirOperationGetOperand(op, 0);
  if (ferry_op_is(ferry_defining_op(previous), "llvm.load"))
    previous = ferry_content_of(p, previous).value;
  Range step = ferry_range(p, mlirOperationGetOperand(op, 1));
  if (previous.ptr != argument.ptr || !ferry_is_exact(step))
    return 0;
  return adds ? step.low : -step.low;
}

Counter ferry_read_counter(Program *p, MlirBlock header, MlirValue argument) {
  MlirValue values[2];
  if (!ferry_read_join(argument, values) ||
      mlirBlockArgumentGetOwner(argument).ptr != header.ptr)
    return (Counter){0};
  for (size_t i = 0; i < 2; ++i) {
    int64_t step = step_of(p, values[i], argument);
    if (step)
      return (Counter){values[1 - i], step};
  }
  return (Counter){0};
}

LoopTest ferry_read_loop_test(Program *p, MlirBlock header) {
  enum { SLT = 2, SLE, SGT };
  MlirOperation branch = mlirBlockGetTerminator(header);
  if (!ferry_op_is(branch, "llvm.cond_br"))
    return (LoopTest){0};
  MlirOperation test = ferry_defining_op(mlirOperationGetOperand(branch, 0));
  if (!ferry_op_is(test, "llvm.icmp"))
    return (LoopTest){0};
  int64_t predicate =
      mlirIntegerAttrGetValueInt(ferry_attribute(test, "predicate"));
  Counter tested =
      ferry_read_counter(p, header, mlirOperationGetOperand(test, 0));
  bool ascends = predicate == SLT || predicate == SLE;
  if (ascends ? tested.step <= 0 : predicate != SGT || tested.step >= 0)
    return (LoopTest){0};
  return (LoopTest){tested, mlirOperationGetOperand(test, 1), predicate == SLE};
}

/* The most steps that the header's test lets the body see, or INT64_MAX. */
static int64_t most_steps(Program *p, MlirBlock header) {
  LoopTest test = ferry_read_loop_test(p, header);
  int64_t step = test.counter.step;
  if (!step)
    return INT64_MAX;
  Range start = ferry_range(p, test.counter.start);
  Range limit = ferry_range(p, test.limit);
  Range distance = step > 0 ? ferry_subtract_ranges(limit, start)
                            : ferry_subtract_ranges(start, limit);
  if (distance.high == INT64_MAX || distance.high < 1)
    return INT64_MAX;
  return (distance.high - !test.is_inclusive) / (step > 0 ? step : -step);
}

bool ferry_sees_loop_end(Program *p, MlirValue value, MlirOperation user) {
  if (!mlirValueIsABlockArgument(value))
    return false;
  const Run *header =
      ferry_table_get(&p->blocks, mlirBlockArgumentGetOwner(value).ptr);
  const Run *run = ferry_table_get(&p->blocks, mlirOperationGetBlock(user).ptr);
  return header && header->latch &&
         (!run || run->index <= header->index ||
          run->index > header->latch->index);
}

/* The header's test does not count, and contents.c answers for stores. */
static bool is_used_after_loop(Program *p, MlirValue counter) {
  for (MlirOpOperand use = mlirValueGetFirstUse(counter);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    MlirOperation end =
        mlirBlockGetTerminator(mlirBlockArgumentGetOwner(counter));
    bool is_test =
        ferry_op_is(end, "llvm.cond_br") &&
        ferry_defining_op(mlirOperationGetOperand(end, 0)).ptr == user.ptr;
    if (!is_test && !ferry_op_is(user, "llvm.store") &&
        ferry_sees_loop_end(p, counter, user))
      return true;
  }
  return false;
}

int64_t ferry_counter_step(Program *p, MlirValue argument) {
  MlirBlock block = mlirBlockArgumentGetOwner(argument);
  MlirOperation owner = mlirBlockGetParentOperation(block);
  Range step;
  if (ferry_op_is(owner, "omp.loop_nest") &&
      block.ptr == ferry_entry_block(owner, 0).ptr)
    step =
        ferry_range(p, mlirOperationGetOperand(
                           owner, mlirOperationGetNumOperands(owner) / 3 * 2 +
                                      mlirBlockArgumentGetArgNumber(argument)));
  else
    step = ferry_exactly(ferry_read_counter(p, block, argument).step);
  if (!ferry_is_exact(step))
    return INT64_MAX;
  return step.low < 0 ? -step.low : step.low;
}

Range ferry_counter_range(Program *p, MlirValue argument) {
  MlirBlock block = mlirBlockArgumentGetOwner(argument);
  MlirOperation owner = mlirBlockGetParentOperation(block);
  intptr_t index = mlirBlockArgumentGetArgNumber(argument);
  Handle evaluated = ferry_table_get(&p->host_values, argument.ptr);
  if (evaluated)
    return ferry_range(p, ferry_as_value(evaluated));
  if (ferry_op_is(owner, "omp.loop_nest") &&
      block.ptr == ferry_entry_block(owner, 0).ptr)
    return nest_range(p, owner, index);
  Counter counter = ferry_read_counter(p, block, argument);
  if (!counter.step)
    return ANY_RANGE;
  Range steps = ferry_add_ranges((Range){0, most_steps(p, block)},
                                 (Range){0, is_used_after_loop(p, argument)});
  return ferry_add_ranges(
      ferry_range(p, counter.start),
      ferry_multiply_ranges(steps, ferry_exactly(counter.step)));
}
