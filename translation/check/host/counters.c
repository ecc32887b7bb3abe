/* The values that a loop's counter takes in the loop's body. */
#include "translation/check/host/host.h"

static Range nest_range(Host *host, MlirOperation nest, intptr_t index) {
  intptr_t depth = mlirOperationGetNumOperands(nest) / 3;
  Range lower = ferry_range(host, mlirOperationGetOperand(nest, index));
  Range upper = ferry_range(host, mlirOperationGetOperand(nest, depth + index));
  Range step =
      ferry_range(host, mlirOperationGetOperand(nest, 2 * depth + index));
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

/* An argument of a loop's header that goes from `start` in constant steps. */
typedef struct {
  Range start;
  int64_t step; /* 0 for any other argument */
} Counter;

/* Flang steps a copy of the counter that it keeps in the loop's variable. */
static int64_t step_of(Host *host, MlirValue next, MlirValue argument) {
  MlirOperation op = next.ptr ? ferry_defining_op(next) : (MlirOperation){0};
  bool adds = ferry_op_is(op, "llvm.add");
  if (!adds && !ferry_op_is(op, "llvm.sub"))
    return 0;
  MlirValue previous = mlirOperationGetOperand(op, 0);
  if (ferry_op_is(ferry_defining_op(previous), "llvm.load"))
    previous = ferry_loaded_content(host, ferry_defining_op(previous)).value;
  Range step = ferry_range(host, mlirOperationGetOperand(op, 1));
  if (previous.ptr != argument.ptr || !ferry_is_exact(step))
    return 0;
  return adds ? step.low : -step.low;
}

static Counter read_counter(Host *host, MlirBlock header, MlirValue argument) {
  if (!mlirValueIsABlockArgument(argument) ||
      mlirBlockArgumentGetOwner(argument).ptr != header.ptr)
    return (Counter){0};
  MlirValue values[2];
  for (intptr_t i = 0; i < 2; ++i)
    values[i] =
        passed(mlirBlockGetTerminator(mlirBlockGetPredecessor(header, i)),
               header, mlirBlockArgumentGetArgNumber(argument));
  for (size_t i = 0; i < 2; ++i) {
    int64_t step = step_of(host, values[i], argument);
    if (step && values[1 - i].ptr)
      return (Counter){ferry_range(host, values[1 - i]), step};
  }
  return (Counter){0};
}

/* The most steps that the header's test lets the body see, or INT64_MAX. */
static int64_t most_steps(Host *host, MlirBlock header) {
  enum { SLT = 2, SLE, SGT };
  MlirOperation branch = mlirBlockGetTerminator(header);
  if (!ferry_op_is(branch, "llvm.cond_br"))
    return INT64_MAX;
  MlirOperation test = ferry_defining_op(mlirOperationGetOperand(branch, 0));
  if (!ferry_op_is(test, "llvm.icmp"))
    return INT64_MAX;
  int64_t predicate =
      mlirIntegerAttrGetValueInt(ferry_attribute(test, "predicate"));
  Counter tested = read_counter(host, header, mlirOperationGetOperand(test, 0));
  bool ascends = predicate == SLT || predicate == SLE;
  if (ascends ? tested.step <= 0 : predicate != SGT || tested.step >= 0)
    return INT64_MAX;
  Range limit = ferry_range(host, mlirOperationGetOperand(test, 1));
  Range distance = ferry_add_ranges(
      ascends ? limit : tested.start,
      ferry_multiply_ranges(ascends ? tested.start : limit, ferry_exactly(-1)));
  if (distance.high == INT64_MAX || distance.high < 1)
    return INT64_MAX;
  return (distance.high - (predicate != SLE)) /
         (ascends ? tested.step : -tested.step);
}

Range ferry_counter_range(Host *host, MlirValue argument) {
  MlirBlock block = mlirBlockArgumentGetOwner(argument);
  MlirOperation owner = mlirBlockGetParentOperation(block);
  intptr_t index = mlirBlockArgumentGetArgNumber(argument);
  intptr_t predecessors = mlirBlockGetNumPredecessors(block);
  Handle evaluated = ferry_table_get(&host->arguments, argument.ptr);
  if (evaluated)
    return ferry_range(host, ferry_as_value(evaluated));
  if (ferry_op_is(owner, "omp.loop_nest") &&
      block.ptr == ferry_entry_block(owner, 0).ptr)
    return nest_range(host, owner, index);
  Counter counter =
      predecessors == 2 ? read_counter(host, block, argument) : (Counter){0};
  if (!counter.step)
    return ANY_RANGE;
  Range steps = {0, most_steps(host, block)};
  return ferry_add_ranges(
      counter.start, ferry_multiply_ranges(steps, ferry_exactly(counter.step)));
}
