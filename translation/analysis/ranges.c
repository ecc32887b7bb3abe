/* Bounds on integers, from the arithmetic that front ends use for subscripts
 * and sections. */
#include "translation/analysis/analysis.h"

#include "mlir-c/BuiltinTypes.h"

/* The ops between a value and the constants that it is made from. */
enum { MAX_OPERATIONS = 128 };

static Range operand_range(Program *p, MlirOperation op, intptr_t index) {
  return ferry_range(p, mlirOperationGetOperand(op, index));
}

/* True is -1, as a signed bit. */
static Range compare(MlirOperation op, Range a, Range b) {
  enum { EQ, NE, SLT, SLE, SGT, SGE };
  const Range either = {-1, 0};
  if (!ferry_is_exact(a) || !ferry_is_exact(b))
    return either;
  const bool answers[] = {
      [EQ] = a.low == b.low,
      [NE] = a.low != b.low,
      [SLT] = a.low<b.low, [SLE] = a.low <= b.low, [SGT] = a.low> b.low,
      [SGE] = a.low >= b.low};
  int64_t predicate =
      mlirIntegerAttrGetValueInt(ferry_attribute(op, "predicate"));
  return predicate > SGE ? either : ferry_exactly(answers[predicate] ? -1 : 0);
}

Range ferry_binary_range(MlirOperation op, Range a, Range b) {
  if (ferry_op_is(op, "llvm.add"))
    return ferry_add_ranges(a, b);
  if (ferry_op_is(op, "llvm.sub"))
    return ferry_subtract_ranges(a, b);
  if (ferry_op_is(op, "llvm.mul"))
    return ferry_multiply_ranges(a, b);
  if (ferry_op_is(op, "llvm.icmp"))
    return compare(op, a, b);
  if (ferry_op_is(op, "llvm.sdiv") && a.low != INT64_MIN &&
      a.high != INT64_MAX && ferry_is_exact(b) && b.low > 0)
    return (Range){a.low / b.low, a.high / b.low};
  return ANY_RANGE;
}

static MlirValue stored_value(Program *p, MlirValue loaded) {
  Content content = ferry_content_of(p, loaded);
  if (content.value.ptr || !p->context || !content.at.root.ptr)
    return content.value;
  Data passed =
      ferry_through_calls(p, (Data){.at = content.at}, p->context->frame);
  int64_t size = (int64_t)ferry_value_shape(&p->reader, loaded)->size;
  return passed.at.root.ptr ? ferry_content_passed(p, passed.at, size).value
                            : content.value;
}

static Range evaluate(Program *p, MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  if (!op.ptr) {
    MlirValue actual =
        ferry_actual_argument(value, p->context ? p->context->frame : NULL);
    return actual.ptr ? ferry_range(p, actual) : ferry_counter_range(p, value);
  }
  if (ferry_op_is(op, "llvm.load") || ferry_op_is(op, "llvm.extractvalue")) {
    MlirValue stored = stored_value(p, value);
    return stored.ptr && mlirTypeEqual(mlirValueGetType(stored),
                                       mlirValueGetType(value))
               ? ferry_range(p, stored)
               : ANY_RANGE;
  }
  if (ferry_op_is(op, "llvm.sext") || ferry_op_is(op, "llvm.trunc"))
    return operand_range(p, op, 0);
  if (ferry_op_is(op, "llvm.zext")) {
    Range range = operand_range(p, op, 0);
    return range.low >= 0 ? range : ANY_RANGE;
  }
  if (ferry_op_is(op, "llvm.select")) {
    Range condition = operand_range(p, op, 0);
    if (ferry_is_exact(condition))
      return operand_range(p, op, condition.low ? 1 : 2);
    return ferry_join_ranges(operand_range(p, op, 1), operand_range(p, op, 2));
  }
  if (mlirOperationGetNumOperands(op) != 2)
    return ANY_RANGE;
  Range a = operand_range(p, op, 0), b = operand_range(p, op, 1);
  return ferry_binary_range(op, a, b);
}

/* A result that is seen to wrap could be anything. A counter whose limit is
 * unknown is taken not to. */
Range ferry_fit(Range range, unsigned width) {
  if (width >= 64 || !width)
    return range;
  int64_t limit = INT64_C(1) << (width - 1);
  bool fits = (range.low == INT64_MIN || range.low >= -limit) &&
              (range.high == INT64_MAX || range.high < limit);
  return fits ? range : ANY_RANGE;
}

Range ferry_range(Program *p, MlirValue value) {
  int64_t constant = 0;
  if (ferry_constant_integer(value, &constant))
    return ferry_exactly(constant);
  MlirType type = mlirValueGetType(value);
  Arena *arena = p->context ? p->context->arena : p->arena;
  Table *ranges = p->context ? &p->context->ranges : &p->ranges;
  Range *range = ferry_table_get(ranges, value.ptr);
  if (range || !mlirTypeIsAInteger(type) ||
      p->operations_deep >= MAX_OPERATIONS)
    return range ? *range : ANY_RANGE;
  /* A value that depends on itself finds this. */
  range = FERRY_NEW(arena, Range, 1);
  *range = ANY_RANGE;
  ferry_table_set(arena, ranges, value.ptr, range);
  ++p->operations_deep;
  *range = ferry_fit(evaluate(p, value), mlirIntegerTypeGetWidth(type));
  --p->operations_deep;
  return *range;
}
