/* The arithmetic and the spelling of formulas. Factors wrap, as the plan's
 * integers do. */
#include "translation/explain/formula.h"

#include <inttypes.h>
#include <string.h>

/* Enough for a section of an array of Fortran's highest rank. */
enum { MOST_TERMS = 24, MOST_DEGREE = 16, LONGEST_QUOTIENT = 80 };

/* Starts the name of an address. No spelling is made from such a name. */
#define UNSPOKEN '\1'

/* A formula while terms are added to it. */
typedef struct {
  Term terms[MOST_TERMS];
  size_t count;
} Sum;

static bool have_same_names(const Term *a, const Term *b) {
  if (a->degree != b->degree)
    return false;
  for (size_t i = 0; i < a->degree; ++i)
    if (strcmp(a->names[i], b->names[i]) != 0)
      return false;
  return true;
}

static bool add_term(Sum *sum, Term term) {
  for (Term *like = sum->terms; like < sum->terms + sum->count; ++like) {
    if (!have_same_names(like, &term))
      continue;
    like->factor = (int64_t)((uint64_t)like->factor + (uint64_t)term.factor);
    if (!like->factor)
      *like = sum->terms[--sum->count];
    return true;
  }
  if (sum->count == MOST_TERMS)
    return false;
  if (term.factor)
    sum->terms[sum->count++] = term;
  return true;
}

static const Formula *make(Arena *arena, const Term *terms, size_t count,
                           unsigned assumes) {
  Term *kept = FERRY_NEW(arena, Term, count);
  memcpy(kept, terms, count * sizeof(Term));
  Formula *f = FERRY_NEW(arena, Formula, 1);
  *f = (Formula){kept, count, assumes};
  return f;
}

const Formula *ferry_number(Arena *arena, int64_t number) {
  return make(arena, &(Term){.factor = number}, number != 0, 0);
}

const Formula *ferry_name(Arena *arena, const char *name) {
  const char **names = FERRY_NEW(arena, const char *, 1);
  names[0] = name;
  return make(arena, &(Term){1, names, 1}, 1, 0);
}

const Formula *ferry_unspoken(Arena *arena, const void *identity) {
  return ferry_name(arena, ferry_format(arena, "%c%p", UNSPOKEN, identity));
}

const Formula *ferry_assuming(Arena *arena, const Formula *f,
                              unsigned assumes) {
  if (!f || !(assumes & ~f->assumes))
    return f;
  return make(arena, f->terms, f->count, f->assumes | assumes);
}

static int64_t times(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a * (uint64_t)b);
}

static const Formula *combine(Arena *arena, const Formula *a, int64_t sign,
                              const Formula *b) {
  if (!a || !b)
    return NULL;
  Sum sum;
  sum.count = a->count;
  memcpy(sum.terms, a->terms, a->count * sizeof(Term));
  for (size_t i = 0; i < b->count; ++i) {
    Term term = b->terms[i];
    term.factor = times(term.factor, sign);
    if (!add_term(&sum, term))
      return NULL;
  }
  return make(arena, sum.terms, sum.count, a->assumes | b->assumes);
}

const Formula *ferry_sum(Arena *arena, const Formula *a, const Formula *b) {
  return combine(arena, a, 1, b);
}

const Formula *ferry_difference(Arena *arena, const Formula *a,
                                const Formula *b) {
  return combine(arena, a, -1, b);
}

static Term multiply_terms(Arena *arena, const Term *a, const Term *b) {
  Term term = {.factor = times(a->factor, b->factor),
               .names = FERRY_NEW(arena, const char *, a->degree + b->degree)};
  for (size_t i = 0, j = 0; i < a->degree || j < b->degree;) {
    bool from_a = j == b->degree ||
                  (i < a->degree && strverscmp(a->names[i], b->names[j]) < 0);
    term.names[term.degree++] = from_a ? a->names[i++] : b->names[j++];
  }
  return term;
}

const Formula *ferry_product(Arena *arena, const Formula *a, const Formula *b) {
  if (!a || !b)
    return NULL;
  Sum sum;
  sum.count = 0;
  for (const Term *x = a->terms; x < a->terms + a->count; ++x)
    for (const Term *y = b->terms; y < b->terms + b->count; ++y)
      if (x->degree + y->degree > MOST_DEGREE ||
          !add_term(&sum, multiply_terms(arena, x, y)))
        return NULL;
  return make(arena, sum.terms, sum.count, a->assumes | b->assumes);
}

bool ferry_is_number(const Formula *f, int64_t *number) {
  if (!f || f->count > 1 || (f->count && f->terms[0].degree))
    return false;
  *number = f->count ? f->terms[0].factor : 0;
  return true;
}

bool ferry_is_negative(const Formula *f) {
  for (size_t i = 0; f && i < f->count; ++i)
    if (f->terms[i].factor > 0)
      return false;
  return f && f->count;
}

static const char *spell_operand(Arena *arena, const Formula *f) {
  const char *text = ferry_spell_formula(arena, f);
  return text && strchr(text, ' ') ? ferry_format(arena, "(%s)", text) : text;
}

const Formula *ferry_quotient(Arena *arena, const Formula *a,
                              const Formula *b) {
  if (!a || !b)
    return NULL;
  unsigned assumes = a->assumes | b->assumes;
  int64_t dividend = 0, divisor = 0;
  if (ferry_is_number(b, &divisor) && divisor == 1)
    return ferry_assuming(arena, a, assumes);
  if (divisor > 0 && ferry_is_number(a, &dividend))
    return ferry_assuming(arena, ferry_number(arena, dividend / divisor),
                          assumes);
  const char *above = spell_operand(arena, a), *below = spell_operand(arena, b);
  if (!above || !below || strlen(above) + strlen(below) > LONGEST_QUOTIENT)
    return NULL;
  const char *name = ferry_format(arena, "(%s / %s)", above, below);
  return ferry_assuming(arena, ferry_name(arena, name), assumes);
}

static uint64_t magnitude(int64_t number) {
  return number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
}

static uint64_t greatest_divisor(uint64_t a, uint64_t b) {
  return b ? greatest_divisor(b, a % b) : a;
}

static size_t find_name(const Term *term, const char *name) {
  size_t i = 0;
  while (i < term->degree && strcmp(term->names[i], name) != 0)
    ++i;
  return i;
}

/* Divides every term by a name, if each has it. */
static bool take_out(Arena *arena, Sum *sum, const char *name) {
  for (size_t i = 0; i < sum->count; ++i)
    if (find_name(&sum->terms[i], name) == sum->terms[i].degree)
      return false;
  for (Term *term = sum->terms; term < sum->terms + sum->count; ++term) {
    size_t skipped = find_name(term, name);
    const char **names = FERRY_NEW(arena, const char *, --term->degree);
    for (size_t i = 0; i < term->degree; ++i)
      names[i] = term->names[i + (i >= skipped)];
    term->names = names;
  }
  return true;
}

static const char *join(Arena *arena, const char *a, const char *b) {
  return a ? ferry_format(arena, "%s * %s", a, b) : b;
}

static const char *spell_term(Arena *arena, const Term *term,
                              uint64_t divisor) {
  uint64_t factor = magnitude(term->factor) / divisor;
  const char *text = factor == 1 && term->degree
                         ? NULL
                         : ferry_format(arena, "%" PRIu64, factor);
  for (size_t i = 0; i < term->degree; ++i)
    text = join(arena, text, term->names[i]);
  return text;
}

/* What is added comes first, and the number last: hi - lo + 1, but 9 - lo. */
static int turn_of(const Term *term, bool adds_names) {
  if (!term->degree)
    return adds_names || term->factor < 0 ? 2 : 0;
  return term->factor < 0;
}

static const char *spell_sum(Arena *arena, const Sum *sum, uint64_t divisor) {
  bool adds_names = false;
  for (size_t i = 0; i < sum->count; ++i)
    adds_names |= sum->terms[i].degree && sum->terms[i].factor > 0;
  const char *text = NULL;
  for (int turn = 0; turn <= 2; ++turn) {
    for (const Term *t = sum->terms; t < sum->terms + sum->count; ++t) {
      if (turn_of(t, adds_names) != turn)
        continue;
      const char *minus = text ? " - " : "-", *plus = text ? " + " : "";
      text = ferry_format(arena, "%s%s%s", text ? text : "",
                          t->factor < 0 ? minus : plus,
                          spell_term(arena, t, divisor));
    }
  }
  return text ? text : "0";
}

const char *ferry_spell_formula(Arena *arena, const Formula *f) {
  if (!f)
    return NULL;
  Sum sum;
  sum.count = f->count;
  uint64_t divisor = 0;
  for (size_t i = 0; i < f->count; ++i) {
    sum.terms[i] = f->terms[i];
    divisor = greatest_divisor(divisor, magnitude(f->terms[i].factor));
    if (f->terms[i].degree && f->terms[i].names[0][0] == UNSPOKEN)
      return NULL;
  }
  if (f->count < 2 || !divisor)
    return spell_sum(arena, &sum, 1);
  const char *common =
      divisor > 1 ? ferry_format(arena, "%" PRIu64, divisor) : NULL;
  for (size_t i = 0; i < f->terms[0].degree; ++i)
    if (take_out(arena, &sum, f->terms[0].names[i]))
      common = join(arena, common, f->terms[0].names[i]);
  const char *rest = spell_sum(arena, &sum, divisor);
  return common ? ferry_format(arena, "%s * (%s)", common, rest) : rest;
}
