/* From a loop of any kind to one scf.parallel. Upstream's conversions run on
 * the loop alone, in a function of its own, so the host's code stays as it is.
 *
 * A GPU wants as many iterations as there are, so parallel loops that are
 * perfectly nested become one. The loops of a linalg op can be taken in any
 * order: its parallel ones move outside the others, and if it has none, they
 * may all be one reduction. */
#include "translation/offload/offloader.h"

typedef struct {
  Arena arena;
  MlirBlock block;
  Table arguments; /* by the value that each stands for */
  Values captured;
  Operations globals;
} Isolation;

static void pass_as_argument(MlirOpOperand use, void *data) {
  Isolation *x = data;
  MlirValue value = mlirOpOperandGetValue(use);
  MlirValue argument = {ferry_table_get(&x->arguments, value.ptr)};
  if (!argument.ptr) {
    argument = ferry_add_argument(x->block, mlirValueGetType(value));
    ferry_table_set(&x->arena, &x->arguments, value.ptr, argument.ptr);
    *FERRY_PUSH(&x->arena, x->captured) = value;
  }
  mlirOperationSetOperand(mlirOpOperandGetOwner(use),
                          mlirOpOperandGetOperandNumber(use), argument);
}

static MlirWalkResult find_globals(MlirOperation op, void *data) {
  Isolation *x = data;
  if (ferry_op_is(op, "memref.get_global"))
    *FERRY_PUSH(&x->arena, x->globals) = op;
  return MlirWalkResultAdvance;
}

/* Puts an op with the same results in the loop's place. */
static MlirOperation stand_in_for(Arena *arena, MlirOperation loop,
                                  MlirOperation end) {
  intptr_t count = mlirOperationGetNumResults(loop);
  MlirValue *results = FERRY_NEW(arena, MlirValue, (size_t)count);
  MlirOperationState state =
      ferry_begin_op("builtin.unrealized_conversion_cast", loop);
  for (intptr_t i = 0; i < count; ++i) {
    results[i] = mlirOperationGetResult(loop, i);
    mlirOperationStateAddResults(&state, 1,
                                 (MlirType[]){mlirValueGetType(results[i])});
  }
  MlirOperation stand_in = ferry_insert_op(&state, loop);
  for (intptr_t i = 0; i < count; ++i)
    mlirValueReplaceAllUsesOfWith(results[i],
                                  mlirOperationGetResult(stand_in, i));
  mlirOperationMoveBefore(loop, end);
  mlirOperationSetOperands(end, count, results);
  return stand_in;
}

/* Gives the outermost loop that has come of it. There may be none. */
static MlirOperation convert(Offloader *o, MlirOperation loop, bool *failed) {
  Isolation x = {0};
  mlirOperationWalk(loop, find_globals, &x, MlirWalkPreOrder);
  for (size_t i = 0; i < x.globals.count; ++i)
    mlirOperationMoveBefore(x.globals.items[i], loop);
  MlirOperation function =
      ferry_insert_statement("func.func", 0, NULL, 1, loop);
  mlirOperationRemoveFromParent(function);
  ferry_set_parsed(function, "sym_name", "\"loop\"");
  ferry_set_parsed(function, "function_type", "() -> ()");
  MlirOperation end = ferry_add_block(function, 0, "func.return");
  x.block = mlirOperationGetBlock(end);
  ferry_shim_visit_outer_uses(loop, pass_as_argument, &x);
  MlirOperation stand_in = stand_in_for(&x.arena, loop, end);

  *failed = mlirLogicalResultIsFailure(
      mlirPassManagerRunOnOp(o->conversions, function));

  MlirOperation result = {0};
  for (MlirOperation op = mlirBlockGetFirstOperation(x.block); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    if (ferry_op_is(op, "scf.parallel") || ferry_op_is(op, "scf.for"))
      result = op;
  for (size_t i = 0; i < x.captured.count; ++i)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(x.block, (intptr_t)i),
                                  x.captured.items[i]);
  ferry_replace_by_body(stand_in, x.block);
  mlirOperationDestroy(function);
  ferry_free_arena(&x.arena);
  return *failed ? (MlirOperation){0} : result;
}

/* Moves the computation of a value out of the nest, if it can be. */
static bool hoist(MlirValue value, MlirOperation nest, int depth) {
  enum { DEEPEST = 8 };
  MlirOperation op = ferry_defining_op(value);
  if (!ferry_is_within(ferry_owner_of(value), nest))
    return true;
  if (depth > DEEPEST ||
      !ferry_op_is_among(op, FERRY_NAMES("arith.constant", "arith.addi",
                                         "arith.subi", "arith.muli",
                                         "arith.minsi", "arith.maxsi",
                                         "arith.index_cast", "memref.dim")))
    return false;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    if (!hoist(mlirOperationGetOperand(op, i), nest, depth + 1))
      return false;
  mlirOperationMoveBefore(op, nest);
  return true;
}

static bool hoist_operands(MlirOperation op, intptr_t first,
                           MlirOperation nest) {
  for (intptr_t i = first; i < mlirOperationGetNumOperands(op); ++i)
    if (!hoist(mlirOperationGetOperand(op, i), nest, 0))
      return false;
  return true;
}

/* The loop that is all that another does, and has the same bounds each time. */
static MlirOperation inner_loop(MlirOperation outer, MlirOperation nest,
                                bool is_linalg) {
  MlirOperation inner = {0}, none = {0};
  for (MlirOperation op =
           mlirBlockGetFirstOperation(ferry_entry_block(outer, 0));
       op.ptr; op = mlirOperationGetNextInBlock(op)) {
    if (ferry_shim_has_no_effect(op))
      continue;
    if (inner.ptr || mlirOperationGetNumResults(op) ||
        !(ferry_op_is(op, "scf.parallel") ||
          (is_linalg && ferry_op_is(op, "scf.for"))))
      return none;
    inner = op;
  }
  return inner.ptr && hoist_operands(inner, 0, nest) ? inner : none;
}

/* `element = combiner(element, term)`, where nothing else has the element. */
typedef struct {
  MlirOperation load, combiner, store;
  MlirValue term;
} Update;
typedef FERRY_LIST(Update) Updates;

static bool has_one_use(MlirValue value) {
  return !mlirOpOperandGetNextUse(mlirValueGetFirstUse(value)).ptr;
}

static bool loads_from(MlirValue value, MlirOperation store) {
  MlirOperation load = ferry_defining_op(value);
  if (!ferry_op_is(load, "memref.load") || !has_one_use(value) ||
      mlirOperationGetNumOperands(load) + 1 !=
          mlirOperationGetNumOperands(store))
    return false;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(load); ++i)
    if (mlirOperationGetOperand(load, i).ptr !=
        mlirOperationGetOperand(store, i + 1).ptr)
      return false;
  return true;
}

static size_t count_accesses(MlirBlock body, MlirValue memref) {
  size_t count = 0;
  for (MlirOperation op = mlirBlockGetFirstOperation(body); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
      count += mlirOperationGetOperand(op, i).ptr == memref.ptr;
  return count;
}

/* Whether all that the innermost loop writes are such updates. */
static bool find_updates(Arena *arena, MlirOperation innermost,
                         MlirOperation nest, Updates *updates) {
  MlirBlock body = ferry_entry_block(innermost, 0);
  for (MlirOperation op = mlirBlockGetFirstOperation(body); op.ptr;
       op = mlirOperationGetNextInBlock(op)) {
    if (ferry_op_is(op, "memref.load") || ferry_shim_has_no_effect(op))
      continue;
    if (!ferry_op_is(op, "memref.store"))
      return false;
    MlirValue sum = mlirOperationGetOperand(op, 0);
    MlirOperation combiner = ferry_defining_op(sum);
    if (!ferry_is_combiner(combiner) || !has_one_use(sum) ||
        count_accesses(body, mlirOperationGetOperand(op, 1)) != 2 ||
        !hoist_operands(op, 1, nest))
      return false;
    intptr_t old = loads_from(mlirOperationGetOperand(combiner, 0), op) ? 0 : 1;
    if (!loads_from(mlirOperationGetOperand(combiner, old), op))
      return false;
    *FERRY_PUSH(arena, *updates) =
        (Update){ferry_defining_op(mlirOperationGetOperand(combiner, old)),
                 combiner, op, mlirOperationGetOperand(combiner, 1 - old)};
  }
  return updates->count;
}

static void reduce_instead(const Update *update, MlirOperation flat,
                           MlirOperation reduce, intptr_t index) {
  MlirValue sum = mlirOperationGetResult(update->combiner, 0);
  MlirOperation end = ferry_add_block(reduce, index, "scf.reduce.return");
  mlirOperationSetOperands(end, 1, &sum);
  mlirOperationMoveBefore(update->combiner, end);
  for (intptr_t i = 0; i < 2; ++i)
    mlirOperationSetOperand(
        update->combiner, i,
        ferry_add_argument(mlirOperationGetBlock(end), mlirValueGetType(sum)));
  mlirOperationMoveBefore(update->load, flat);
  mlirOperationMoveAfter(update->store, flat);
  mlirOperationSetOperand(update->store, 0,
                          mlirOperationGetResult(flat, index));
}

/* Makes one scf.parallel of some of a nest's loops. The others stay within
 * it. */
static MlirOperation merge(Arena *arena, MlirOperation nest, Operations loops,
                           Updates updates) {
  Values groups[LOOP_GROUPS] = {0}, indices = {0};
  for (size_t i = 0; i < loops.count; ++i) {
    MlirBlock body = ferry_entry_block(loops.items[i], 0);
    intptr_t rank = mlirBlockGetNumArguments(body);
    for (intptr_t d = 0; d < rank; ++d) {
      *FERRY_PUSH(arena, indices) = mlirBlockGetArgument(body, d);
      for (intptr_t g = LOOP_LOWER; g <= LOOP_STEP; ++g)
        *FERRY_PUSH(arena, groups[g]) =
            mlirOperationGetOperand(loops.items[i], g * rank + d);
    }
  }
  for (size_t i = 0; i < updates.count; ++i)
    *FERRY_PUSH(arena, groups[LOOP_INITIAL]) =
        mlirOperationGetResult(updates.items[i].load, 0);
  MlirOperation flat = ferry_insert_parallel(arena, groups, nest);
  MlirOperation reduce = ferry_end_of(flat);
  for (size_t i = 0; i < updates.count; ++i)
    mlirOperationSetOperand(reduce, (intptr_t)i, updates.items[i].term);
  for (size_t d = 0; d < indices.count; ++d)
    mlirValueReplaceAllUsesOfWith(
        indices.items[d],
        mlirBlockGetArgument(ferry_entry_block(flat, 0), (intptr_t)d));
  mlirOperationMoveBefore(nest, reduce);
  for (size_t i = 0; i < loops.count; ++i) {
    ferry_move_body(ferry_entry_block(loops.items[i], 0), loops.items[i]);
    mlirOperationDestroy(loops.items[i]);
  }
  for (size_t i = 0; i < updates.count; ++i)
    reduce_instead(&updates.items[i], flat, reduce, (intptr_t)i);
  return flat;
}

MlirOperation ferry_flatten_nest(Offloader *o, MlirOperation loop,
                                 bool *failed) {
  bool is_linalg = ferry_op_begins(loop, "linalg.");
  bool is_marked = ferry_has_attribute(loop, OFFLOAD_ATTRIBUTE);
  MlirLocation where = mlirOperationGetLocation(loop);
  MlirOperation nest = convert(o, loop, failed);
  if (!nest.ptr && !*failed && is_marked)
    ferry_leave_on_host(where, "has no dimension, and so runs only once");
  if (!nest.ptr || mlirOperationGetNumResults(nest))
    return nest;
  Arena arena = {0};
  Operations all = {0}, parallel = {0};
  for (MlirOperation op = nest; op.ptr; op = inner_loop(op, nest, is_linalg)) {
    *FERRY_PUSH(&arena, all) = op;
    if (ferry_op_is(op, "scf.parallel"))
      *FERRY_PUSH(&arena, parallel) = op;
  }
  Updates updates = {0};
  MlirOperation flat = {0};
  if (parallel.count)
    flat = merge(&arena, nest, parallel, updates);
  else if (find_updates(&arena, all.items[all.count - 1], nest, &updates))
    flat = merge(&arena, nest, all, updates);
  else
    ferry_leave_on_host(where, "has no parallel dimension, and is not a plain "
                               "sum, product, maximum or the like");
  ferry_free_arena(&arena);
  return flat;
}
