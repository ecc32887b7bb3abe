/* The index of a sequential loop is private in the innermost parallel, teams or
 * task-generating construct around it. Flang forgets `teams`. It also turns a
 * `loop` in teams into a parallel loop, whose threads then share the index. So
 * each of these two scopes gets its own copy of the indices that it steps.
 *
 * A `shared` clause leaves no mark in the HLFIR. For its sake a copy starts
 * with the original's value, and a team hands a changed one back if a map
 * clause lets the host see it. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/support/table.h"

#include "mlir-c/BuiltinTypes.h"

#include <string.h>

typedef struct {
  MlirOperation original, copy; /* each an hlfir.declare */
  MlirType type;
  MlirValue initial;
} Index;

typedef struct {
  Arena *arena;
  MlirOperation op; /* omp.teams, or the omp.loop_nest of a `loop` in it */
  FERRY_LIST(Index) indices;
  Table copies; /* from an original to its copy */
} Scope;

/* An assignment is an hlfir.assign, so few things are a fir.store to a
 * variable. A structured loop stores its region's argument. One that can be
 * left early stores a sum, just before it branches back. */
static bool steps_an_index(MlirOperation store) {
  MlirValue value = mlirOperationGetOperand(store, 0);
  MlirOperation source = ferry_defining_op(value);
  if (ferry_op_is(source, "arith.addi"))
    return ferry_op_is(mlirOperationGetNextInBlock(store), "cf.br");
  if (ferry_op_is(source, "fir.convert"))
    value = mlirOperationGetOperand(source, 0);
  MlirOperation loop = ferry_argument_owner(value);
  return ferry_op_is(loop, "fir.do_loop") ||
         ferry_op_is(loop, "fir.iterate_while");
}

static MlirOperation insert_variable(MlirOperation original, MlirType type,
                                     MlirOperation place) {
  MlirType address = mlirValueGetType(mlirOperationGetResult(original, 0));
  MlirValue storage = ferry_insert_alloca(type, address, place);
  MlirOperationState state = ferry_begin_op("hlfir.declare", place);
  ferry_add_attribute(&state, "uniq_name",
                      ferry_attribute(original, "uniq_name"));
  ferry_add_parsed(&state, "operandSegmentSizes", "array<i32: 1, 0, 0, 0, 0>");
  mlirOperationStateAddOperands(&state, 1, &storage);
  mlirOperationStateAddResults(&state, 2, (MlirType[]){address, address});
  return ferry_insert_op(&state, place);
}

/* A volatile variable, or one in an equivalence, has another type. */
static bool is_plain_integer(Arena *arena, MlirValue address, MlirType type) {
  return mlirTypeIsAInteger(type) &&
         strcmp(ferry_type_text(arena, mlirValueGetType(address)),
                ferry_format(arena, "!fir.ref<i%u>",
                             mlirIntegerTypeGetWidth(type))) == 0;
}

static MlirWalkResult find_index(MlirOperation op, void *data) {
  Scope *scope = data;
  if (!ferry_op_is(op, "fir.store") || !steps_an_index(op))
    return MlirWalkResultAdvance;
  MlirType type = mlirValueGetType(mlirOperationGetOperand(op, 0));
  MlirValue address = mlirOperationGetOperand(op, 1);
  MlirOperation original = ferry_defining_op(address);
  if (!ferry_op_is(original, "hlfir.declare") ||
      ferry_is_within(original, scope->op) ||
      ferry_table_get(&scope->copies, original.ptr) ||
      !is_plain_integer(scope->arena, address, type))
    return MlirWalkResultAdvance;
  MlirOperation copy = insert_variable(
      original, type,
      mlirBlockGetFirstOperation(ferry_entry_block(scope->op, 0)));
  ferry_table_set(scope->arena, &scope->copies, original.ptr, copy.ptr);
  *FERRY_PUSH(scope->arena, scope->indices) =
      (Index){.original = original, .copy = copy, .type = type};
  return MlirWalkResultAdvance;
}

static MlirWalkResult use_copies(MlirOperation op, void *data) {
  const Scope *scope = data;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i) {
    MlirOperation source = ferry_defining_op(mlirOperationGetOperand(op, i));
    void *copy =
        source.ptr ? ferry_table_get(&scope->copies, source.ptr) : NULL;
    if (copy)
      mlirOperationSetOperand(op, i,
                              mlirOperationGetResult(ferry_as_op(copy), 0));
  }
  return MlirWalkResultAdvance;
}

/* The scope's own operands, such as num_teams, are evaluated outside it. */
static void walk_body(Scope *scope, MlirOperationWalkCallback visit) {
  for (MlirBlock block = ferry_entry_block(scope->op, 0); block.ptr;
       block = mlirBlockGetNextInRegion(block))
    for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
         op = mlirOperationGetNextInBlock(op))
      mlirOperationWalk(op, visit, scope, MlirWalkPreOrder);
}

static void copy_in(Index *index) {
  MlirOperation place = mlirOperationGetNextInBlock(index->copy);
  index->initial = ferry_insert_load(mlirOperationGetResult(index->original, 0),
                                     index->type, place);
  ferry_insert_store(index->initial, mlirOperationGetResult(index->copy, 0),
                     place);
}

static bool host_asks_for(Arena *arena, const Index *index) {
  MlirOperation map =
      ferry_map_of_argument(mlirOperationGetOperand(index->original, 0));
  return map.ptr && ferry_map_says(arena, map, "from") &&
         !ferry_map_says(arena, map, "implicit");
}

/* A team that ran no loop must not undo the store of one that did. */
static void copy_out_if_changed(const Index *index, MlirOperation place) {
  MlirValue last = ferry_insert_load(mlirOperationGetResult(index->copy, 0),
                                     index->type, place);
  MlirValue changed = ferry_insert_differs(last, index->initial, place);
  ferry_insert_store(last, mlirOperationGetResult(index->original, 0),
                     ferry_insert_branch(changed, place));
}

static void privatize_in(Arena *arena, MlirOperation op) {
  Scope scope = {.arena = arena, .op = op};
  walk_body(&scope, find_index);
  if (!scope.indices.count)
    return;
  walk_body(&scope, use_copies);
  for (size_t i = 0; i < scope.indices.count; ++i) {
    Index *index = &scope.indices.items[i];
    if (ferry_declares(arena, index->original, "optional"))
      continue;
    copy_in(index);
    if (!host_asks_for(arena, index))
      continue;
    /* Only teams end in omp.terminator; a loop's iteration has no last
     * value. */
    for (MlirBlock block = ferry_entry_block(op, 0); block.ptr;
         block = mlirBlockGetNextInRegion(block))
      if (ferry_op_is(mlirBlockGetTerminator(block), "omp.terminator"))
        copy_out_if_changed(index, mlirBlockGetTerminator(block));
  }
}

static bool is_loop_of_teams(MlirOperation op) {
  if (!ferry_op_is(op, "omp.loop_nest"))
    return false;
  op = mlirOperationGetParentOperation(op);
  if (!ferry_op_is(op, "omp.loop"))
    return false;
  do
    op = mlirOperationGetParentOperation(op);
  while (!ferry_op_begins(op, "omp."));
  return ferry_op_is(op, "omp.teams");
}

static MlirWalkResult visit_scope(MlirOperation op, void *arena) {
  if (ferry_op_is(op, "omp.teams") || is_loop_of_teams(op))
    privatize_in(arena, op);
  return MlirWalkResultAdvance;
}

void ferry_privatize_loop_indices(const Site *site) {
  mlirOperationWalk(site->op, visit_scope, site->arena, MlirWalkPostOrder);
}
