/* Formulas for people: sums of products of names. Multiplying them out is what
 * cancels the planner's arithmetic, so that 8 + ((n - 1) - 0) * 8 is 8 * n.
 * Their size is bounded. One that would outgrow the bound, or that depends on
 * something with no name, is null, and so is whatever is made from it. */
#ifndef FERRY_EXPLAIN_FORMULA_H
#define FERRY_EXPLAIN_FORMULA_H

#include "translation/support/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* A formula describes the ordinary case. These say what that takes. */
enum {
  ASSUME_NOT_NULL = 1,
  ASSUME_PRESENT = 2,
  ASSUME_NOT_EMPTY = 4,
  ASSUME_CONTIGUOUS = 8,
  ASSUME_DECLARED_TYPE = 16,
};

typedef struct {
  int64_t factor;     /* not 0 */
  const char **names; /* sorted */
  size_t degree;
} Term;

typedef struct {
  const Term *terms; /* no two with the same names */
  size_t count;
  unsigned assumes;
} Formula;

const Formula *ferry_number(Arena *arena, int64_t number);
const Formula *ferry_name(Arena *arena, const char *name);
/* An address. It has no spelling, so it is of use only where it cancels. */
const Formula *ferry_unspoken(Arena *arena, const void *identity);
const Formula *ferry_assuming(Arena *arena, const Formula *f, unsigned assumes);

typedef const Formula *Operation(Arena *, const Formula *, const Formula *);
const Formula *ferry_sum(Arena *arena, const Formula *a, const Formula *b);
const Formula *ferry_difference(Arena *arena, const Formula *a,
                                const Formula *b);
const Formula *ferry_product(Arena *arena, const Formula *a, const Formula *b);
/* Rounds toward zero. */
const Formula *ferry_quotient(Arena *arena, const Formula *a, const Formula *b);

bool ferry_is_number(const Formula *f, int64_t *number);
/* Whether it is negative whenever its names are positive. */
bool ferry_is_negative(const Formula *f);
/* With common factors taken out, as in "4 * (n - 1)". Null if it has none. */
const char *ferry_spell_formula(Arena *arena, const Formula *f);

#endif
