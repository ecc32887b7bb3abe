/* Touches as one block sees them: by its statements. */
#include "translation/offload/offloader.h"

static Touches take(Touches *touches, size_t count) {
  Touches front = {touches->items, count};
  *touches = (Touches){touches->items + count, touches->count - count};
  return front;
}

MlirOperation ferry_statement_of(MlirOperation op, MlirBlock block) {
  while (op.ptr && mlirOperationGetBlock(op).ptr != block.ptr)
    op = mlirOperationGetParentOperation(op);
  return op;
}

Statement ferry_take_statement(Touches *touches, MlirBlock block) {
  Statement s = {.op = ferry_statement_of(touches->items->op, block)};
  size_t count = 0;
  for (; count < touches->count &&
         ferry_is_within(touches->items[count].op, s.op);
       ++count)
    s.effects |= touches->items[count].effects;
  s.touches = take(touches, count);
  return s;
}

/* The statement's own touches, which come first, are in no block. */
Touches ferry_take_block(Touches *touches, MlirOperation statement,
                         MlirBlock *block) {
  MlirOperation op = touches->items->op;
  *block = (MlirBlock){0};
  if (op.ptr == statement.ptr) {
    take(touches, 1);
    return (Touches){0};
  }
  while (mlirOperationGetParentOperation(op).ptr != statement.ptr)
    op = mlirOperationGetParentOperation(op);
  *block = mlirOperationGetBlock(op);
  size_t count = 0;
  while (count < touches->count &&
         ferry_statement_of(touches->items[count].op, *block).ptr)
    ++count;
  return take(touches, count);
}

bool ferry_is_transparent(MlirOperation op) {
  return ferry_op_begins(op, "scf.") || ferry_op_begins(op, "affine.") ||
         ferry_op_begins(op, "memref.") || ferry_op_begins(op, "linalg.") ||
         ferry_op_begins(op, "vector.");
}
