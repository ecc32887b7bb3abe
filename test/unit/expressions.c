/* Folding: it leaves less to evaluate, and never changes a value. */
#include "test/unit/constructs.h"

static Exprs exprs = {.arena = &arena};
static Exprs *const x = &exprs;

static bool folds(ExprKind kind, int64_t a, int64_t b, int64_t result) {
  return ferry_equals(ferry_with(x, kind, ferry_constant(x, a), b), result);
}

static void constants(void) {
  CHECK(folds(EXPR_ADD, 2, 3, 5));
  CHECK(folds(EXPR_SUB, 2, 3, -1));
  CHECK(folds(EXPR_MUL, -2, 3, -6));
  CHECK(folds(EXPR_DIV, -7, 2, -3));
  CHECK(folds(EXPR_LESS, -1, 0, 1));
  CHECK(folds(EXPR_LESS, 4, 4, 0));
  CHECK(folds(EXPR_EQUAL, 4, 4, 1));
  CHECK(folds(EXPR_AND, 1, 0, 0));
  CHECK(folds(EXPR_OR, 1, 0, 1));
  CHECK(folds(EXPR_ADD, INT64_MAX, 1, INT64_MIN));
  CHECK(folds(EXPR_MUL, INT64_MIN, -1, INT64_MIN));
  CHECK(ferry_equals(ferry_integer(x, constant(9)), 9));
  CHECK(exprs.all.count == 0);
}

static void identities(void) {
  const Expr *n = ferry_integer(x, dynamic(7));
  const Expr *one = ferry_constant(x, 1);
  CHECK(ferry_with(x, EXPR_ADD, n, 0) == n);
  CHECK(ferry_with(x, EXPR_SUB, n, 0) == n);
  CHECK(ferry_with(x, EXPR_DIV, n, 1) == n);
  CHECK(ferry_binary(x, EXPR_MUL, one, n) == n);
  CHECK(ferry_equals(ferry_with(x, EXPR_MUL, n, 0), 0));
  CHECK(ferry_equals(ferry_binary(x, EXPR_SUB, n, n), 0));
  CHECK(ferry_equals(ferry_binary(x, EXPR_EQUAL, n, n), 1));
  CHECK(ferry_equals(ferry_binary(x, EXPR_LESS, n, n), 0));
  CHECK(ferry_select(x, one, n, one) == n);
  CHECK(ferry_min(x, n, n) == n);
  CHECK(ferry_equals(
      ferry_select(x, n, ferry_constant(x, 5), ferry_constant(x, 5)), 5));
  CHECK(exprs.all.count == 1);
}

/* Each way of knowing the operands gives what an unfolded expression does. */
static void agree(ExprKind kind, int64_t a, int64_t b) {
  const Expr *left[] = {ferry_integer(x, dynamic(a)), ferry_constant(x, a)};
  const Expr *right[] = {ferry_integer(x, dynamic(b)), ferry_constant(x, b)};
  const Expr *plain =
      ferry_expr(x, (Expr){.kind = kind, .a = left[0], .b = right[0]});
  const Expr *folded[4];
  for (int i = 0; i < 4; ++i)
    folded[i] = ferry_binary(x, kind, left[i / 2], right[i % 2]);
  values = interpret(x);
  for (int i = 0; i < 4; ++i)
    CHECK(value(folded[i]) == value(plain));
  exprs.all.count = 0;
}

static void folding_keeps_values(void) {
  static const ExprKind kinds[] = {EXPR_ADD, EXPR_SUB, EXPR_MUL, EXPR_LESS,
                                   EXPR_EQUAL};
  for (int64_t a = -3; a <= 3; ++a) {
    for (int64_t b = -3; b <= 3; ++b) {
      for (size_t k = 0; k < sizeof kinds / sizeof *kinds; ++k)
        agree(kinds[k], a, b);
      if (b > 0)
        agree(EXPR_DIV, a, b);
    }
  }
  for (int i = 0; i < 4; ++i) {
    agree(EXPR_AND, i / 2, i % 2);
    agree(EXPR_OR, i / 2, i % 2);
  }
}

static void extremes(void) {
  const Expr *low = ferry_integer(x, dynamic(-4));
  const Expr *high = ferry_integer(x, dynamic(3));
  const Expr *least = ferry_min(x, high, low), *most = ferry_max(x, low, high);
  values = interpret(x);
  CHECK(value(least) == -4);
  CHECK(value(most) == 3);
}

int main(void) {
  constants();
  identities();
  folding_keeps_values();
  extremes();
  return verdict();
}
