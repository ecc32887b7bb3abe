/* Whether a map names the same section on every turn of a loop. */
#include "translation/check/one_turn.h"

static bool is_invariant(Turn *turn, MlirValue value, int depth);

static bool holds_invariant(Turn *turn, Address at, int64_t size, int depth) {
  if (!at.root.ptr || !ferry_is_exact(at.offset))
    return false;
  Pool *pool = ferry_pool(turn->p, at.root);
  Data data = {at.is_indirect ? ferry_pointees(turn->p, pool) : pool, at,
               ferry_move((Extent){0, size}, at.offset)};
  data = ferry_through_calls(turn->p, data, turn->frame);
  if (data.at.is_indirect || !data.at.root.ptr ||
      !ferry_is_exact(data.at.offset))
    return false;
  Content content = ferry_content_passed(turn->p, data.at, size);
  if (content.value.ptr)
    return is_invariant(turn, content.value, depth);
  if (content.at.object != data.at.object)
    return depth < MAX_STEPS / 8 &&
           holds_invariant(turn, content.at, size, depth + 1);
  return is_invariant(turn, data.at.root, depth) &&
         ferry_scan_turn(turn, &(Uses){.data = &data, .only_writes = true});
}

static bool is_defined_before(const Turn *turn, MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  MlirBlock block =
      op.ptr ? mlirOperationGetBlock(op) : mlirBlockArgumentGetOwner(value);
  const Run *run = ferry_table_get(&turn->p->blocks, block.ptr);
  return run && run->index < turn->header->index &&
         run->index >= turn->in_loop->function->entry->index;
}

/* The block that leads straight to this one, or this one if that is a fork. */
static MlirBlock fork_before(MlirBlock block) {
  return ferry_op_is(mlirBlockGetTerminator(block), "llvm.br") &&
                 mlirBlockGetNumPredecessors(block) == 1
             ? mlirBlockGetPredecessor(block, 0)
             : block;
}

/* Flang branches around what it computes for an optional argument. */
static bool joins_invariants(Turn *turn, MlirValue argument, int depth) {
  MlirValue values[2];
  if (!ferry_read_join(argument, values))
    return false;
  MlirBlock block = mlirBlockArgumentGetOwner(argument);
  MlirBlock fork = fork_before(mlirBlockGetPredecessor(block, 0));
  MlirOperation branch = mlirBlockGetTerminator(fork);
  return fork.ptr == fork_before(mlirBlockGetPredecessor(block, 1)).ptr &&
         ferry_op_is(branch, "llvm.cond_br") &&
         is_invariant(turn, mlirOperationGetOperand(branch, 0), depth) &&
         is_invariant(turn, values[0], depth) &&
         is_invariant(turn, values[1], depth);
}

/* Whether a value is the same on every turn. An allocation in the loop counts
 * as a write of its data. */
static bool is_invariant(Turn *turn, MlirValue value, int depth) {
  if (!value.ptr || ferry_is_variable(value) || ferry_is_allocation(value) ||
      is_defined_before(turn, value) ||
      ferry_is_exact(ferry_range(turn->p, value)))
    return true;
  MlirOperation op = ferry_defining_op(value);
  if (!ferry_spend(turn) || ++depth > MAX_STEPS / 8)
    return false;
  if (!op.ptr) {
    MlirValue actual = ferry_actual_argument(value, turn->frame);
    return actual.ptr ? is_invariant(turn, actual, depth)
                      : joins_invariants(turn, value, depth);
  }
  if (ferry_op_is(op, "llvm.call") || ferry_op_is(op, "func.call") ||
      mlirOperationGetNumRegions(op))
    return false;
  if (ferry_op_is(op, "llvm.load")) {
    Content content = ferry_content_of(turn->p, value);
    const Shape *shape = ferry_value_shape(&turn->p->reader, value);
    return content.value.ptr
               ? is_invariant(turn, content.value, depth)
               : holds_invariant(turn, content.at, (int64_t)shape->size, depth);
  }
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    if (!is_invariant(turn, mlirOperationGetOperand(op, i), depth))
      return false;
  return true;
}

bool ferry_is_same_section(Turn *turn, const Map *map, const Address *at) {
  if (!at->root.ptr || !ferry_is_exact(at->offset) ||
      !is_invariant(turn, at->root, 0))
    return false;
  Data slot = ferry_slot_of(turn->p, at);
  if (at->is_indirect &&
      !ferry_scan_turn(turn, &(Uses){.data = &slot, .only_writes = true}))
    return false;
  for (size_t d = 0; d < map->rank; ++d) {
    const Bounds *bounds = &map->bounds[d];
    Value last = bounds->upper.handle ? bounds->upper : bounds->extent;
    if (!is_invariant(turn, ferry_as_value(bounds->lower.handle), 0) ||
        !is_invariant(turn, ferry_as_value(last.handle), 0))
      return false;
  }
  return true;
}
