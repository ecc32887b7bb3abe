/* Evaluates a plan's expressions over formulas, each once. A test that the
 * formulas cannot decide goes the ordinary way, and is noted as an assumption:
 * the pointer is not null, the section is not empty. A truth value is the
 * formula 0 or 1. */
#include "translation/explain/report.h"

typedef struct {
  const Formula *formula;
  bool is_done, is_address;
} Result;

typedef struct {
  Program *p;
  Arena *arena;
  Result *results;    /* by Expr.index */
  const Terms *terms; /* of the map whose section is being evaluated, or null */
} Evaluation;

static const Formula *evaluate(Evaluation *e, const Expr *expr);

/* Whether an expression that has been evaluated is an address. */
static bool is_address(const Evaluation *e, const Expr *expr) {
  return !ferry_is_constant(expr) && e->results[expr->index].is_address;
}

static const Formula *truth(Evaluation *e, bool holds, unsigned assumes) {
  return ferry_assuming(e->arena, ferry_number(e->arena, holds), assumes);
}

static const Formula *compare(Evaluation *e, const Expr *expr) {
  if (expr->b->kind == EXPR_NULL)
    return truth(e, false,
                 expr->a->kind == EXPR_LOAD ? ASSUME_NOT_NULL : ASSUME_PRESENT);
  const Formula *a = evaluate(e, expr->a), *b = evaluate(e, expr->b);
  const Formula *excess = ferry_difference(e->arena, a, b);
  int64_t number = 0;
  if (ferry_is_number(excess, &number))
    return truth(e, expr->kind == EXPR_LESS ? number < 0 : number == 0,
                 excess->assumes);
  if (!excess || is_address(e, expr->a) ||
      !ferry_spell_formula(e->arena, excess))
    return NULL;
  return truth(e, false, excess->assumes | ASSUME_NOT_EMPTY);
}

static const Formula *connect(Evaluation *e, const Expr *expr) {
  const Formula *a = evaluate(e, expr->a), *b = evaluate(e, expr->b);
  int64_t left = 0, right = 0;
  if (!ferry_is_number(a, &left) || !ferry_is_number(b, &right))
    return NULL;
  /* An operand that settles it alone brings only its own assumptions. */
  bool settling = expr->kind == EXPR_OR;
  if (left == settling && (right != settling || !a->assumes))
    return a;
  return right == settling ? b : truth(e, !settling, a->assumes | b->assumes);
}

/* The planner takes the least of a dimension's reach and 0, and the greatest of
 * that reach and its negation. Which it is goes by the sign of the stride. */
static const Expr *find_reach(const Expr *select, bool *holds_if_negative) {
  const Expr *test = select->a;
  if (test->kind != EXPR_LESS)
    return NULL;
  *holds_if_negative = select->b == test->b;
  if (select->b == test->a && select->c == test->b && ferry_equals(test->a, 0))
    return test->b;
  bool is_magnitude = select->b == test->b && select->c == test->a &&
                      test->b->kind == EXPR_SUB && test->b->b == test->a;
  return is_magnitude ? test->a : NULL;
}

static const Formula *choose(Evaluation *e, const Expr *expr) {
  const Formula *test = evaluate(e, expr->a);
  const Formula *if_true = evaluate(e, expr->b),
                *if_false = evaluate(e, expr->c);
  int64_t holds = 0, number = 0;
  if (!ferry_is_number(test, &holds))
    return NULL;
  bool holds_if_negative = false;
  const Expr *reach = find_reach(expr, &holds_if_negative);
  if (reach && !ferry_is_number(evaluate(e, reach), &number)) {
    const Expr *stride = reach->kind == EXPR_MUL ? reach->b : reach;
    holds = ferry_is_negative(evaluate(e, stride)) == holds_if_negative;
  }
  return ferry_assuming(e->arena, holds ? if_true : if_false, test->assumes);
}

static const Formula *locate(Evaluation *e, Handle address) {
  Trace trace = ferry_trace_address(&e->p->reader, ferry_as_value(address));
  return ferry_sum(e->arena, ferry_unspoken(e->arena, trace.base),
                   ferry_number(e->arena, trace.offset));
}

static const Formula *apply(Evaluation *e, Operation *operation,
                            const Expr *expr) {
  const Formula *a = evaluate(e, expr->a), *b = evaluate(e, expr->b);
  return operation(e->arena, a, b);
}

static const Formula *compute(Evaluation *e, const Expr *expr) {
  Arena *arena = e->arena;
  switch (expr->kind) {
  case EXPR_INTEGER:
    return e->terms ? ferry_table_get(&e->terms->known, expr->handle) : NULL;
  case EXPR_READ:
    return e->terms && expr->a->kind == EXPR_OFFSET
               ? ferry_own_field(e->terms, expr->a->b->number)
               : NULL;
  case EXPR_ADD:
  case EXPR_OFFSET:
    return apply(e, ferry_sum, expr);
  case EXPR_SUB:
  case EXPR_DISTANCE:
    return apply(e, ferry_difference, expr);
  case EXPR_MUL:
    return apply(e, ferry_product, expr);
  case EXPR_DIV:
    return apply(e, ferry_quotient, expr);
  case EXPR_LESS:
  case EXPR_EQUAL:
    return compare(e, expr);
  case EXPR_AND:
  case EXPR_OR:
    return connect(e, expr);
  case EXPR_SELECT:
    return choose(e, expr);
  case EXPR_ADDRESS:
    return locate(e, expr->handle);
  case EXPR_ELEMENT:
    return ferry_sum(arena, evaluate(e, expr->a),
                     ferry_product(arena, evaluate(e, expr->b),
                                   ferry_number(arena, expr->number)));
  case EXPR_PAST:
    return ferry_sum(arena, evaluate(e, expr->a),
                     ferry_number(arena, expr->number));
  default:
    return ferry_unspoken(arena, expr);
  }
}

static const Formula *evaluate(Evaluation *e, const Expr *expr) {
  if (ferry_is_constant(expr))
    return ferry_number(e->arena, expr->number);
  Result *result = &e->results[expr->index];
  if (!result->is_done) {
    result->formula = compute(e, expr);
    result->is_done = true;
    result->is_address = expr->kind == EXPR_SELECT ? is_address(e, expr->b)
                                                   : expr->kind >= EXPR_NULL;
  }
  return result->formula;
}

/* A section's expressions are evaluated while its map can name their
 * operands. */
static void evaluate_section(Evaluation *e, const Map *map,
                             const Place *place) {
  if (!map->rank && !map->array.layout.handle)
    return;
  Terms terms = ferry_name_bounds(e->p, e->arena, map);
  e->terms = &terms;
  evaluate(e, place->begin);
  evaluate(e, place->size);
  if (place->runs) {
    evaluate(e, place->runs->size);
    evaluate(e, place->runs->count);
  }
  e->terms = NULL;
}

static Size describe(Evaluation *e, const Expr *whole, const Runs *runs) {
  Size size = {0};
  const Formula *bytes = evaluate(e, whole);
  const Formula *pieces = runs ? evaluate(e, runs->count) : NULL;
  if (pieces && pieces->count) {
    bytes = ferry_product(e->arena, evaluate(e, runs->size), pieces);
    size.pieces = ferry_spell_formula(e->arena, pieces);
  }
  size.formula = ferry_spell_formula(e->arena, bytes);
  size.is_number = ferry_is_number(bytes, &size.number);
  size.assumes = size.formula ? bytes->assumes : 0;
  return size;
}

static Evaluation evaluate_plan(Program *p, Arena *arena, const Plan *plan) {
  const Construct *construct = plan->construct;
  Evaluation e = {.p = p,
                  .arena = arena,
                  .results = FERRY_NEW(arena, Result, plan->exprs.all.count)};
  for (size_t i = 0; i < construct->map_count; ++i)
    evaluate_section(&e, construct->maps[i], &plan->places[i]);
  /* In their order, so that a long chain of members needs no deep recursion. */
  for (size_t i = 0; i < plan->exprs.all.count; ++i)
    evaluate(&e, plan->exprs.all.items[i]);
  return e;
}

const Size *ferry_entry_sizes(Program *p, Arena *arena, const Plan *plan) {
  Evaluation e = evaluate_plan(p, arena, plan);
  const Entry *entries = plan->entries.items;
  Size *sizes = FERRY_NEW(arena, Size, plan->entries.count);
  for (size_t i = 0; i < plan->entries.count; ++i)
    sizes[i] = describe(&e, entries[i].size, entries[i].runs);
  return sizes;
}

const Size *ferry_map_sizes(Program *p, Arena *arena, const Plan *plan) {
  Evaluation e = evaluate_plan(p, arena, plan);
  Size *sizes = FERRY_NEW(arena, Size, plan->construct->map_count);
  for (size_t i = 0; i < plan->construct->map_count; ++i)
    if (plan->places[i].size)
      sizes[i] = describe(&e, plan->places[i].size, plan->places[i].runs);
  return sizes;
}
