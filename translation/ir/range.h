/* Intervals of integers and of bytes. A bound that is unknown is INT64_MIN or
 * INT64_MAX, and so is one that would overflow. */
#ifndef FERRY_IR_RANGE_H
#define FERRY_IR_RANGE_H

#include <stdbool.h>
#include <stdint.h>

/* The values that an integer can have, from `low` to `high` inclusive. */
typedef struct {
  int64_t low, high;
} Range;

/* Bytes from `begin` up to `end`. An all-zero Extent is empty. */
typedef struct {
  int64_t begin, end;
} Extent;

#define ANY_RANGE ((Range){INT64_MIN, INT64_MAX})
#define EVERYWHERE ((Extent){INT64_MIN, INT64_MAX})

static inline Range ferry_exactly(int64_t n) { return (Range){n, n}; }

static inline bool ferry_is_exact(Range a) {
  return a.low == a.high && a.low != INT64_MIN && a.low != INT64_MAX;
}

static inline bool ferry_is_empty(Extent a) { return a.begin >= a.end; }

Range ferry_add_ranges(Range a, Range b);
Range ferry_subtract_ranges(Range a, Range b);
Range ferry_multiply_ranges(Range a, Range b);
Range ferry_join_ranges(Range a, Range b);

/* All that the bytes can cover when they are moved by some distance. */
Extent ferry_move(Extent bytes, Range distance);
Extent ferry_hull(Extent a, Extent b);
Extent ferry_intersect(Extent a, Extent b);

static inline bool ferry_overlaps(Extent a, Extent b) {
  return !ferry_is_empty(ferry_intersect(a, b));
}

#endif
