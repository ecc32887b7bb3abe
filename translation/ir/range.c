/* See range.h. */
#include "translation/ir/range.h"

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

static int64_t add(int64_t a, int64_t b, int64_t unknown) {
  int64_t sum = 0;
  return a == unknown || b == unknown || __builtin_add_overflow(a, b, &sum)
             ? unknown
             : sum;
}

Range ferry_add_ranges(Range a, Range b) {
  return (Range){add(a.low, b.low, INT64_MIN), add(a.high, b.high, INT64_MAX)};
}

Range ferry_join_ranges(Range a, Range b) {
  return (Range){least(a.low, b.low), most(a.high, b.high)};
}

/* An unknown bound is infinite, and so is a product that overflows. */
static int64_t multiply(int64_t a, int64_t b) {
  int64_t product = 0;
  if (a && b &&
      (!ferry_is_exact(ferry_exactly(a)) || !ferry_is_exact(ferry_exactly(b)) ||
       __builtin_mul_overflow(a, b, &product)))
    return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
  return product;
}

Range ferry_multiply_ranges(Range a, Range b) {
  int64_t w = multiply(a.low, b.low), x = multiply(a.low, b.high);
  int64_t y = multiply(a.high, b.low), z = multiply(a.high, b.high);
  Range all = {least(least(w, x), least(y, z)), most(most(w, x), most(y, z))};
  return all.low == INT64_MAX || all.high == INT64_MIN ? ANY_RANGE : all;
}

Range ferry_subtract_ranges(Range a, Range b) {
  return ferry_add_ranges(a, ferry_multiply_ranges(b, ferry_exactly(-1)));
}

Extent ferry_move(Extent bytes, Range distance) {
  Range moved = ferry_add_ranges((Range){bytes.begin, bytes.end}, distance);
  return ferry_is_empty(bytes) ? (Extent){0} : (Extent){moved.low, moved.high};
}

Extent ferry_hull(Extent a, Extent b) {
  if (ferry_is_empty(a) || ferry_is_empty(b))
    return ferry_is_empty(a) ? b : a;
  return (Extent){least(a.begin, b.begin), most(a.end, b.end)};
}

Extent ferry_intersect(Extent a, Extent b) {
  return (Extent){most(a.begin, b.begin), least(a.end, b.end)};
}
