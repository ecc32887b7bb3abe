/* Numbers as decimal digits. A real gets the fewest that identify it, found
 * exactly with long integers: digits are taken from the fraction value/scale
 * until what is left lies within the gap to a neighbouring real. */
#include "runtime/device/fortran/fortran.h"

char *__ferry_spell_integer(int64_t value, char *end) {
  uint64_t left = value < 0 ? -(uint64_t)value : (uint64_t)value;
  do
    *--end = (char)('0' + (left % 10));
  while (left /= 10);
  if (value < 0)
    *--end = '-';
  return end;
}

/* Room for 2^1076 and a few factors of ten. */
enum { WORDS = 35 };
typedef struct {
  uint32_t words[WORDS]; /* The lowest first. */
} Long;

/* Kept as loops and calls: unrolled they would dwarf any kernel. */
#define HELPER __attribute__((noinline, minsize)) static

HELPER void set(Long *x, uint64_t value, int shift) {
  *x = (Long){0};
  for (; value; value >>= 1, shift++)
    x->words[shift / 32] |= (uint32_t)(value & 1) << shift % 32;
}

HELPER void times_ten(Long *x) {
  uint64_t carry = 0;
  for (int i = 0; i < WORDS; i++) {
    carry += (uint64_t)x->words[i] * 10;
    x->words[i] = (uint32_t)carry;
    carry >>= 32;
  }
}

/* The sign of a + b - c, where b may be null. Stores a sum that is not negative
 * in `result`, unless that is null. */
HELPER int combine(const Long *a, const Long *b, const Long *c, Long *result) {
  int64_t carry = 0;
  uint32_t any = 0;
  for (int i = 0; i < WORDS; i++) {
    carry += (int64_t)a->words[i] + (b ? b->words[i] : 0) - c->words[i];
    any |= (uint32_t)carry;
    if (result)
      result->words[i] = (uint32_t)carry;
    carry >>= 32;
  }
  return carry ? (int)carry : any != 0;
}

/* The number is value/scale, and half of each gap is in the same units. */
typedef struct {
  Long value, scale, above, below;
} Fraction;

static void split(double number, bool is_single, Fraction *f) {
  float single = (float)number;
  uint64_t bits = 0;
  if (is_single)
    __builtin_memcpy(&bits, &single, sizeof single);
  else
    __builtin_memcpy(&bits, &number, sizeof number);
  int width = is_single ? 23 : 52, bias = is_single ? 127 : 1023;
  int biased = (int)(bits >> width);
  uint64_t stored = bits & ((1ULL << width) - 1);
  int exponent = (biased ? biased : 1) - bias - width;
  int up = exponent > 0 ? exponent : 0, down = up - exponent;
  set(&f->value, stored | (uint64_t)(biased > 0) << width, up + 2);
  set(&f->scale, 1, down + 2);
  set(&f->above, 1, up + 1);
  /* Below a power of two the reals are twice as dense. */
  set(&f->below, 1, up + (stored || biased <= 1));
}

static void shift_digit(Fraction *f) {
  times_ten(&f->value);
  times_ten(&f->above);
  times_ten(&f->below);
}

__attribute__((noinline)) void
__ferry_shortest_decimal(double value, bool is_single, Decimal *result) {
  Fraction f;
  split(value, is_single, &f);
  *result = (Decimal){0};
  for (; combine(&f.value, &f.above, &f.scale, NULL) > 0; result->exponent++)
    times_ten(&f.scale);
  for (bool is_done = false; !is_done;) {
    shift_digit(&f);
    int digit = 0;
    for (; combine(&f.value, NULL, &f.scale, NULL) >= 0; digit++)
      combine(&f.value, NULL, &f.scale, &f.value);
    bool may_round_down = combine(&f.value, NULL, &f.below, NULL) < 0;
    bool may_round_up = combine(&f.value, &f.above, &f.scale, NULL) > 0;
    is_done = may_round_down || may_round_up;
    digit += may_round_up && (!may_round_down ||
                              combine(&f.value, &f.value, &f.scale, NULL) > 0);
    if (digit || result->count)
      result->digits[result->count++] = (char)('0' + digit);
    else
      result->exponent--;
  }
}
