/* Run-time values of a plan, as small expressions. They are made in the order
 * in which they are evaluated, each after its operands, and what is constant is
 * folded as it is made. Integers have 64 bits and wrap. */
#ifndef FERRY_PLAN_EXPR_H
#define FERRY_PLAN_EXPR_H

#include "translation/plan/model.h"
#include "translation/support/arena.h"
#include "translation/support/table.h"

typedef enum {
  /* Integers. */
  EXPR_CONSTANT,
  EXPR_INTEGER,  /* the operand `handle`, sign-extended */
  EXPR_READ,     /* the integer at address a */
  EXPR_DISTANCE, /* address a less address b */
  EXPR_ADD,
  EXPR_SUB,
  EXPR_MUL,
  EXPR_DIV, /* b is positive */
  EXPR_GCD, /* their greatest common divisor, which is not negative */
  /* Truth values. A constant one is EXPR_CONSTANT. */
  EXPR_LESS, /* of signed integers, or of addresses */
  EXPR_EQUAL,
  /* These two ask the runtime only if b does not settle the answer. */
  EXPR_UNMAPPED, /* b, if given, holds; or the byte at a is not on the device */
  EXPR_MAPPED_IF, /* b holds, and the byte at a is on the device */
  EXPR_IS_PART,   /* the b bytes at a are there within a larger allocation */
  EXPR_AND,
  EXPR_OR,
  /* Addresses. */
  EXPR_NULL,
  EXPR_ADDRESS,   /* the operand `handle` */
  EXPR_LOAD,      /* the pointer at a */
  EXPR_BITS,      /* the object of type `handle` at a, in a pointer's bits */
  EXPR_AS_BITS,   /* the operand `handle` itself, in a pointer's bits */
  EXPR_OFFSET,    /* a, plus b bytes */
  EXPR_ELEMENT,   /* element b of the array of type `handle` at a */
  EXPR_PAST,      /* the end of the object of type `handle` at a */
  EXPR_REFERENCE, /* the reference pointer of the global `handle` */
  EXPR_ZEROS,     /* some zero bytes, to read in place of an absent variable */
  EXPR_STAND_IN,  /* one byte, to map in place of an empty array */
  /* Either. */
  EXPR_SELECT, /* b if a, else c */
} ExprKind;

typedef struct Expr Expr;
struct Expr {
  ExprKind kind : 8;
  bool narrow_index; /* EXPR_PAST steps by an i32, as IR by convention does */
  uint32_t index;    /* in the order of evaluation */
  const Expr *a, *b, *c;
  Handle handle;
  /* The value of a constant; the size of the type `handle`, or of its elements
   * for EXPR_ELEMENT. */
  int64_t number;
};

typedef struct {
  Arena *arena;
  FERRY_LIST(const Expr *) all;
  const Expr *constants[31]; /* recent ones, which mostly recur */
  const Expr *results[61];   /* likewise, of arithmetic */
  Table integers;            /* by handle */
} Exprs;

static inline bool ferry_is_constant(const Expr *expr) {
  return expr->kind == EXPR_CONSTANT;
}

static inline bool ferry_equals(const Expr *expr, int64_t number) {
  return ferry_is_constant(expr) && expr->number == number;
}

/* An expression exactly as given, with no folding. */
const Expr *ferry_expr(Exprs *x, Expr expr);
const Expr *ferry_constant(Exprs *x, int64_t number);
const Expr *ferry_integer(Exprs *x, Value value);
const Expr *ferry_address(Exprs *x, Value value);
const Expr *ferry_leaf(Exprs *x, ExprKind kind);
const Expr *ferry_unary(Exprs *x, ExprKind kind, const Expr *a);
const Expr *ferry_binary(Exprs *x, ExprKind kind, const Expr *a, const Expr *b);
/* A binary expression whose second operand is a constant. */
const Expr *ferry_with(Exprs *x, ExprKind kind, const Expr *a, int64_t number);
const Expr *ferry_select(Exprs *x, const Expr *condition, const Expr *if_true,
                         const Expr *if_false);
const Expr *ferry_is_null(Exprs *x, const Expr *pointer);
const Expr *ferry_zero_if(Exprs *x, const Expr *condition, const Expr *integer);
const Expr *ferry_min(Exprs *x, const Expr *a, const Expr *b);
const Expr *ferry_max(Exprs *x, const Expr *a, const Expr *b);

#endif
