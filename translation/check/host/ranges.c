/* Bounds on integers, from the arithmetic that front ends use for subscripts
 * and sections. */
#include "translation/check/host/host.h"

#include "mlir-c/BuiltinTypes.h"

/* The ops between a value and the constants that it is made from. */
enum { MAX_DEPTH = 128 };

static bool is_bounded(Range range) {
  return range.low != INT64_MIN && range.high != INT64_MAX;
}

static int64_t add_bounds(int64_t a, int64_t b, int64_t unknown) {
  int64_t sum = 0;
  return a == unknown || b == unknown || __builtin_add_overflow(a, b, &sum)
             ? unknown
             : sum;
}

Range ferry_add_ranges(Range a, Range b) {
  return (Range){add_bounds(a.low, b.low, INT64_MIN),
                 add_bounds(a.high, b.high, INT64_MAX)};
}

static Range join(Range a, Range b) {
  return (Range){a.low < b.low ? a.low : b.low,
                 a.high > b.high ? a.high : b.high};
}

static int64_t scale_bound(int64_t bound, int64_t factor, int64_t unknown) {
  int64_t product = 0;
  return factor && (bound == INT64_MIN || bound == INT64_MAX ||
                    __builtin_mul_overflow(bound, factor, &product))
             ? unknown
             : product;
}

static Range scale(Range range, int64_t factor) {
  return (Range){
      scale_bound(factor < 0 ? range.high : range.low, factor, INT64_MIN),
      scale_bound(factor < 0 ? range.low : range.high, factor, INT64_MAX)};
}

Range ferry_multiply_ranges(Range a, Range b) {
  if (ferry_is_exact(a) || ferry_is_exact(b))
    return ferry_is_exact(b) ? scale(a, b.low) : scale(b, a.low);
  Range result = {INT64_MAX, INT64_MIN};
  for (int corner = 0; corner < 4; ++corner) {
    int64_t product = 0;
    if (!is_bounded(a) || !is_bounded(b) ||
        __builtin_mul_overflow(corner & 1 ? a.low : a.high,
                               corner & 2 ? b.low : b.high, &product))
      return ANY_RANGE;
    result = join(result, ferry_exactly(product));
  }
  return result;
}

static Range operand_range(Host *host, MlirOperation op, intptr_t index) {
  return ferry_range(host, mlirOperationGetOperand(op, index));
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

static Range evaluate_binary(Host *host, MlirOperation op) {
  Range a = operand_range(host, op, 0), b = operand_range(host, op, 1);
  if (ferry_op_is(op, "llvm.add"))
    return ferry_add_ranges(a, b);
  if (ferry_op_is(op, "llvm.sub"))
    return ferry_add_ranges(a, ferry_multiply_ranges(b, ferry_exactly(-1)));
  if (ferry_op_is(op, "llvm.mul"))
    return ferry_multiply_ranges(a, b);
  if (ferry_op_is(op, "llvm.icmp"))
    return compare(op, a, b);
  if (ferry_op_is(op, "llvm.sdiv") && is_bounded(a) && ferry_is_exact(b) &&
      b.low > 0)
    return (Range){a.low / b.low, a.high / b.low};
  return ANY_RANGE;
}

static Range evaluate(Host *host, MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  if (!op.ptr)
    return ferry_counter_range(host, value);
  if (ferry_op_is(op, "llvm.load")) {
    MlirValue stored = ferry_loaded_content(host, op).value;
    return stored.ptr ? ferry_range(host, stored) : ANY_RANGE;
  }
  if (ferry_op_is(op, "llvm.sext") || ferry_op_is(op, "llvm.trunc"))
    return operand_range(host, op, 0);
  if (ferry_op_is(op, "llvm.zext")) {
    Range range = operand_range(host, op, 0);
    return range.low >= 0 ? range : ANY_RANGE;
  }
  if (ferry_op_is(op, "llvm.select")) {
    Range condition = operand_range(host, op, 0);
    if (ferry_is_exact(condition))
      return operand_range(host, op, condition.low ? 1 : 2);
    return join(operand_range(host, op, 1), operand_range(host, op, 2));
  }
  return mlirOperationGetNumOperands(op) == 2 ? evaluate_binary(host, op)
                                              : ANY_RANGE;
}

/* A result that is seen to wrap could be anything. A counter whose limit is
 * unknown is taken not to. */
static Range fit(Range range, unsigned width) {
  if (width >= 64 || !width)
    return range;
  int64_t limit = INT64_C(1) << (width - 1);
  bool fits = (range.low == INT64_MIN || range.low >= -limit) &&
              (range.high == INT64_MAX || range.high < limit);
  return fits ? range : ANY_RANGE;
}

Range ferry_range(Host *host, MlirValue value) {
  int64_t constant = 0;
  if (ferry_constant_integer(value, &constant))
    return ferry_exactly(constant);
  MlirType type = mlirValueGetType(value);
  Range *range = ferry_table_get(&host->ranges, value.ptr);
  if (range || !mlirTypeIsAInteger(type) || host->depth >= MAX_DEPTH)
    return range ? *range : ANY_RANGE;
  /* A value that depends on itself finds this. */
  range = FERRY_NEW(host->arena, Range, 1);
  *range = ANY_RANGE;
  ferry_table_set(host->arena, &host->ranges, value.ptr, range);
  ++host->depth;
  *range = fit(evaluate(host, value), mlirIntegerTypeGetWidth(type));
  --host->depth;
  return *range;
}
