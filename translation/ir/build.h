/* Making and changing ops through MLIR's C API, which knows them only by name.
 * A new op goes before a `place`, and takes that op's location. */
#ifndef FERRY_IR_BUILD_H
#define FERRY_IR_BUILD_H

#include "translation/ir/ir.h"

MlirOperationState ferry_begin_op(const char *name, MlirOperation place);
void ferry_add_attribute(MlirOperationState *state, const char *name,
                         MlirAttribute value);
/* The same for an attribute that is given as MLIR prints it. */
void ferry_add_parsed(MlirOperationState *state, const char *name,
                      const char *text);
MlirOperation ferry_insert_op(MlirOperationState *state, MlirOperation place);

/* An op with one result and no attribute. */
MlirValue ferry_insert_plain(const char *name, MlirType result, size_t count,
                             const MlirValue *operands, MlirOperation place);
/* An op with no result, and so many empty regions. */
MlirOperation ferry_insert_statement(const char *name, size_t count,
                                     const MlirValue *operands, size_t regions,
                                     MlirOperation place);
/* The `count` and the `operands` of those two. */
#define FERRY_VALUES(...)                                                      \
  sizeof((MlirValue[]){__VA_ARGS__}) / sizeof(MlirValue), (MlirValue[]) {      \
    __VA_ARGS__                                                                \
  }

/* The same bits, in the llvm dialect's type for them or back. */
MlirValue ferry_cast(MlirValue value, MlirType type, MlirOperation place);
/* An op of `arith` on two values of its result's type. */
MlirValue ferry_compute(const char *name, MlirValue a, MlirValue b,
                        MlirOperation place);
/* Names the field of an llvm.extractvalue or an llvm.insertvalue. */
void ferry_set_position(MlirValue access, size_t depth, const int64_t *path);

MlirValue ferry_insert_constant(MlirAttribute value, MlirOperation place);
MlirValue ferry_insert_i64(int64_t number, MlirOperation place);
/* A constant of the type `index`. */
MlirValue ferry_insert_bound(int64_t number, MlirOperation place);
MlirOperation ferry_insert_clone(MlirOperation op, MlirOperation place);

/* Gives one of an op's regions a block that holds an op of the name `end`, and
 * returns that. */
MlirOperation ferry_add_block(MlirOperation owner, intptr_t region,
                              const char *end);
MlirValue ferry_add_argument(MlirBlock block, MlirType type);
/* Moves all the ops of a block but its last. */
void ferry_move_body(MlirBlock block, MlirOperation place);
/* Replaces an op by those ops, and its results by what the block yields. */
void ferry_replace_by_body(MlirOperation op, MlirBlock block);
/* Adds a symbol from its source text, unless the table has one of that name.
 * All of it gets the location of `user`. */
void ferry_define(MlirSymbolTable symbols, const char *name, const char *source,
                  MlirOperation user);
MlirAttribute ferry_new_string(MlirOperation near, const char *text);

/* An omp op with so many empty groups, and a region that only ends. */
MlirOperation ferry_insert_construct(const char *name, size_t groups,
                                     MlirOperation place);
static inline MlirOperation ferry_end_of(MlirOperation op) {
  return mlirBlockGetTerminator(ferry_entry_block(op, 0));
}
/* A `distribute parallel do` with no clause, whose last op is still empty. */
typedef struct {
  MlirOperation parallel, wsloop;
} Composite;
Composite ferry_insert_composite(MlirOperation place);
/* Where it, and the teams around it, take some of their clauses. */
enum {
  TEAMS_REDUCTION = 6,
  TEAMS_GROUPS = 8,
  PARALLEL_PRIVATE = 4,
  WSLOOP_REDUCTION = 5
};

typedef FERRY_LIST(MlirValue) Values;
/* A list of one, which must not grow. */
static inline Values ferry_only(MlirValue *value) {
  return (Values){value, 1, 1};
}
Values ferry_group_values(Arena *arena, Operands group);
Values ferry_operands_from(Arena *arena, MlirOperation op, intptr_t first);
/* Gives a new op so many empty groups of operands. */
void ferry_clear_groups(MlirOperation op, size_t count);
/* Replaces one group of an op's operands. */
void ferry_replace_group(Arena *arena, MlirOperation op, int group,
                         Values values);
/* Removes the operands of a group for which `is_gone` is set. */
void ferry_erase_operands(Arena *arena, Operands group, const bool *is_gone);

#endif
