/* The device's copy of a buffer does not lie where the original does. */
#include "translation/offload/offloader.h"

static MlirWalkResult forget_alignment(MlirOperation op, void *unused) {
  (void)unused;
  if (ferry_op_is(op, "memref.assume_alignment")) {
    mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(op, 0),
                                  mlirOperationGetOperand(op, 0));
    mlirOperationDestroy(op);
  } else if (ferry_op_begins(op, "vector.") ||
             ferry_op_is_among(op,
                               FERRY_NAMES("memref.load", "memref.store"))) {
    ferry_remove_attribute(op, "alignment");
  }
  return MlirWalkResultAdvance;
}

void ferry_forget_alignment(MlirOperation op) {
  mlirOperationWalk(op, forget_alignment, NULL, MlirWalkPostOrder);
}
