/* Runs a plan's expressions on real memory. The handle of an address operand is
 * that address, and the handle of an integer operand points to its value. Every
 * expression runs, in its order, so a load that is not guarded would crash. */
#ifndef FERRY_TEST_UNIT_INTERPRETER_H
#define FERRY_TEST_UNIT_INTERPRETER_H

#include "translation/plan/expr.h"

#include <assert.h>
#include <string.h>

static const char zeros[512];
static char stand_in;
/* Its address is the handle of an operand that is null at run time. */
static char absent;

static inline int64_t at(const void *address) {
  return (int64_t)(intptr_t)address;
}

static inline int64_t fetch(int64_t address, int64_t bytes) {
  int64_t value = 0;
  assert(address);
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  memcpy(&value, (const void *)(intptr_t)address, (size_t)bytes);
  return value;
}

static inline int64_t value_in(const int64_t *values, const Expr *expr) {
  return ferry_is_constant(expr) ? expr->number : values[expr->index];
}

static inline int64_t operand(const int64_t *values, const Expr *user,
                              const Expr *expr) {
  assert(!expr || ferry_is_constant(expr) || expr->index < user->index);
  return expr ? value_in(values, expr) : 0;
}

static inline int64_t step(const int64_t *values, const Expr *expr) {
  int64_t a = operand(values, expr, expr->a),
          b = operand(values, expr, expr->b);
  switch (expr->kind) {
  case EXPR_CONSTANT:
    return expr->number;
  case EXPR_INTEGER:
  case EXPR_AS_BITS:
    return fetch(at(expr->handle), 8);
  case EXPR_READ:
  case EXPR_LOAD:
    return fetch(a, 8);
  case EXPR_BITS:
    return fetch(a, expr->number);
  case EXPR_ADD:
  case EXPR_OFFSET:
    return a + b;
  case EXPR_SUB:
  case EXPR_DISTANCE:
    return a - b;
  case EXPR_MUL:
    return a * b;
  case EXPR_DIV:
    assert(b > 0);
    return a / b;
  case EXPR_GCD:
    while (b) {
      int64_t rest = a % b;
      a = b;
      b = rest;
    }
    return a < 0 ? -a : a;
  case EXPR_UNMAPPED:
    return 1;
  case EXPR_MAPPED_IF:
    return 0;
  case EXPR_LESS:
    return a < b;
  case EXPR_EQUAL:
    return a == b;
  case EXPR_AND:
    return a && b;
  case EXPR_OR:
    return a || b;
  case EXPR_ADDRESS:
    return expr->handle == &absent ? 0 : at(expr->handle);
  case EXPR_REFERENCE:
    return at(expr->handle);
  case EXPR_ELEMENT:
    return a + b * expr->number;
  case EXPR_PAST:
    return a + expr->number;
  case EXPR_ZEROS:
    return at(zeros);
  case EXPR_STAND_IN:
    return at(&stand_in);
  case EXPR_SELECT:
    return a ? b : operand(values, expr, expr->c);
  case EXPR_IS_PART:
  case EXPR_NULL:
    break;
  }
  return 0;
}

/* The value of each expression, for value_in. */
static inline const int64_t *interpret(const Exprs *exprs) {
  int64_t *values = FERRY_NEW(exprs->arena, int64_t, exprs->all.count);
  for (size_t i = 0; i < exprs->all.count; ++i)
    values[i] = step(values, exprs->all.items[i]);
  return values;
}

#endif
