/* Where variables on the stack are made. One of a fixed size belongs at the
 * start of its frame, where LLVM can keep it in registers. In a loop it would
 * take more stack with each turn, and a GPU's thread has little. */
#include "dialect-registration/shim/shim.h"
#include "translation/memref/memref.h"

static bool has_frame(MlirOperation op) {
  return ferry_op_is_among(
             op, FERRY_NAMES("func.func", "llvm.func", "omp.target")) ||
         ferry_shim_is_outlined(op);
}

/* Each region of a recipe is a frame of its own. */
MlirOperation ferry_frame_start(MlirOperation op) {
  for (;;) {
    MlirOperation parent = mlirOperationGetParentOperation(op);
    MlirOperation above = mlirOperationGetParentOperation(parent);
    if (has_frame(parent) || !above.ptr || ferry_op_is(above, "builtin.module"))
      return mlirBlockGetFirstOperation(mlirRegionGetFirstBlock(
          mlirBlockGetParentRegion(mlirOperationGetBlock(op))));
    op = parent;
  }
}

MlirValue ferry_new_cell(MlirType type, MlirOperation place) {
  MlirOperation start = ferry_frame_start(place);
  MlirValue one = ferry_insert_i64(1, start);
  MlirValue cell = ferry_insert_plain(
      "llvm.alloca", mlirLLVMPointerTypeGet(mlirTypeGetContext(type), 0), 1,
      &one, start);
  ferry_set_attribute(ferry_defining_op(cell), "elem_type",
                      mlirTypeAttrGet(type));
  return cell;
}

typedef struct {
  Arena arena;
  MlirBlock block;
  FERRY_LIST(MlirOperation) fixed;
  bool grows;
} Allocas;

static MlirWalkResult find_allocas(MlirOperation op, void *data) {
  Allocas *found = data;
  if (ferry_op_is(op, "memref.alloca") && !mlirOperationGetNumOperands(op) &&
      (mlirOperationGetBlock(op).ptr == found->block.ptr ||
       !ferry_may_outlast_block(&found->arena, mlirOperationGetResult(op, 0))))
    *FERRY_PUSH(&found->arena, found->fixed) = op;
  else if (ferry_op_is(op, "memref.alloca") || ferry_op_is(op, "llvm.alloca"))
    found->grows = true;
  return has_frame(op) ? MlirWalkResultSkip : MlirWalkResultAdvance;
}

void ferry_confine_allocas(MlirBlock block) {
  Allocas found = {.block = block};
  for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    mlirOperationWalk(op, find_allocas, &found, MlirWalkPreOrder);
  for (size_t i = 0; i < found.fixed.count; ++i)
    mlirOperationMoveBefore(found.fixed.items[i],
                            ferry_frame_start(found.fixed.items[i]));
  ferry_free_arena(&found.arena);
  if (!found.grows)
    return;
  MlirOperation first = mlirBlockGetFirstOperation(block);
  MlirValue saved = ferry_insert_plain(
      "llvm.intr.stacksave",
      mlirLLVMPointerTypeGet(mlirOperationGetContext(first), 0), 0, NULL,
      first);
  ferry_insert_statement("llvm.intr.stackrestore", 1, &saved, 0,
                         mlirBlockGetTerminator(block));
}

/* Upstream lowers a scope after the loops in it, which leave it with several
 * blocks, and it may have only one. */
void ferry_inline_scope(MlirOperation scope) {
  MlirBlock body = ferry_entry_block(scope, 0);
  ferry_confine_allocas(body);
  ferry_replace_by_body(scope, body);
}
