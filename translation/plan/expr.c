/* Builds expressions, folding constants and identities on the way. */
#include "translation/plan/expr.h"

const Expr *ferry_expr(Exprs *x, Expr expr) {
  Expr *made = FERRY_NEW(x->arena, Expr, 1);
  *made = expr;
  /* A constant needs no evaluating, so it has no place in the order. */
  if (expr.kind != EXPR_CONSTANT) {
    made->index = (uint32_t)x->all.count;
    *FERRY_PUSH(x->arena, x->all) = made;
  }
  return made;
}

const Expr *ferry_constant(Exprs *x, int64_t number) {
  enum { KEPT = sizeof x->constants / sizeof(const Expr *) };
  const Expr **recent = &x->constants[(uint64_t)number % KEPT];
  if (!*recent || (*recent)->number != number)
    *recent = ferry_expr(x, (Expr){.kind = EXPR_CONSTANT, .number = number});
  return *recent;
}

const Expr *ferry_integer(Exprs *x, Value value) {
  if (value.is_constant)
    return ferry_constant(x, value.constant);
  const Expr *made = ferry_table_get(&x->integers, value.handle);
  if (!made) {
    made = ferry_expr(x, (Expr){.kind = EXPR_INTEGER, .handle = value.handle});
    ferry_table_set(x->arena, &x->integers, value.handle, made);
  }
  return made;
}

const Expr *ferry_address(Exprs *x, Value value) {
  return ferry_expr(x, (Expr){.kind = EXPR_ADDRESS, .handle = value.handle});
}

const Expr *ferry_leaf(Exprs *x, ExprKind kind) {
  return ferry_expr(x, (Expr){.kind = kind});
}

const Expr *ferry_unary(Exprs *x, ExprKind kind, const Expr *a) {
  return ferry_expr(x, (Expr){.kind = kind, .a = a});
}

static int64_t fold(ExprKind kind, int64_t a, int64_t b) {
  switch (kind) {
  case EXPR_ADD:
    return (int64_t)((uint64_t)a + (uint64_t)b);
  case EXPR_SUB:
    return (int64_t)((uint64_t)a - (uint64_t)b);
  case EXPR_MUL:
    return (int64_t)((uint64_t)a * (uint64_t)b);
  case EXPR_DIV:
    return b > 0 ? a / b : 0;
  case EXPR_LESS:
    return a < b;
  case EXPR_EQUAL:
    return a == b;
  case EXPR_AND:
    return a && b;
  default:
    return a || b;
  }
}

/* The result, if it is one of the operands or a constant; else null. */
static const Expr *simplify(Exprs *x, ExprKind kind, const Expr *a,
                            const Expr *b) {
  switch (kind) {
  case EXPR_ADD:
    return ferry_equals(a, 0) ? b : ferry_equals(b, 0) ? a : NULL;
  case EXPR_SUB:
  case EXPR_DISTANCE:
    return a == b ? ferry_constant(x, 0) : ferry_equals(b, 0) ? a : NULL;
  case EXPR_OFFSET:
    return ferry_equals(b, 0) ? a : NULL;
  case EXPR_DIV:
    return ferry_equals(b, 1) ? a : NULL;
  case EXPR_MUL:
  case EXPR_AND:
    if (ferry_equals(a, 0) || ferry_equals(b, 1))
      return a;
    return ferry_equals(b, 0) || ferry_equals(a, 1) ? b : NULL;
  case EXPR_OR:
    if (ferry_equals(a, 1) || ferry_equals(b, 0))
      return a;
    return ferry_equals(b, 1) || ferry_equals(a, 0) ? b : NULL;
  default:
    return a == b ? ferry_constant(x, kind == EXPR_EQUAL) : NULL;
  }
}

/* No address goes into the choice of a cell, so the output never varies. */
static uint64_t identity(const Expr *expr) {
  return ferry_is_constant(expr) ? ~(uint64_t)expr->number : expr->index;
}

/* The maps of a construct mostly have the same bounds. */
static const Expr *arithmetic(Exprs *x, ExprKind kind, const Expr *a,
                              const Expr *b) {
  enum { KEPT = sizeof x->results / sizeof(const Expr *) };
  const Expr **recent =
      &x->results[(kind + 7 * identity(a) + 13 * identity(b)) % KEPT];
  if (!*recent || (*recent)->kind != kind || (*recent)->a != a ||
      (*recent)->b != b)
    *recent = ferry_expr(x, (Expr){.kind = kind, .a = a, .b = b});
  return *recent;
}

const Expr *ferry_binary(Exprs *x, ExprKind kind, const Expr *a,
                         const Expr *b) {
  if (ferry_is_constant(a) && ferry_is_constant(b))
    return ferry_constant(x, fold(kind, a->number, b->number));
  const Expr *simple = simplify(x, kind, a, b);
  if (simple)
    return simple;
  if (kind == EXPR_ADD || kind == EXPR_SUB || kind == EXPR_MUL ||
      kind == EXPR_LESS)
    return arithmetic(x, kind, a, b);
  return ferry_expr(x, (Expr){.kind = kind, .a = a, .b = b});
}

const Expr *ferry_with(Exprs *x, ExprKind kind, const Expr *a, int64_t number) {
  return ferry_binary(x, kind, a, ferry_constant(x, number));
}

const Expr *ferry_select(Exprs *x, const Expr *condition, const Expr *if_true,
                         const Expr *if_false) {
  if (ferry_is_constant(condition))
    return condition->number ? if_true : if_false;
  if (if_true == if_false ||
      (ferry_is_constant(if_true) && ferry_equals(if_false, if_true->number)))
    return if_true;
  return ferry_expr(
      x,
      (Expr){.kind = EXPR_SELECT, .a = condition, .b = if_true, .c = if_false});
}

const Expr *ferry_is_null(Exprs *x, const Expr *pointer) {
  return ferry_binary(x, EXPR_EQUAL, pointer, ferry_leaf(x, EXPR_NULL));
}

const Expr *ferry_zero_if(Exprs *x, const Expr *condition,
                          const Expr *integer) {
  return ferry_select(x, condition, ferry_constant(x, 0), integer);
}

const Expr *ferry_min(Exprs *x, const Expr *a, const Expr *b) {
  return ferry_select(x, ferry_binary(x, EXPR_LESS, b, a), b, a);
}

const Expr *ferry_max(Exprs *x, const Expr *a, const Expr *b) {
  return ferry_select(x, ferry_binary(x, EXPR_LESS, a, b), b, a);
}
