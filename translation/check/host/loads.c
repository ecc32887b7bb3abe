/* The value that a load gives: the one just stored, or the only one ever. */
#include "translation/check/host/host.h"

#include <string.h>

enum { MAX_LOOK_BACK = 256 };

static bool has_operand(MlirOperation op, MlirValue value) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    if (mlirOperationGetOperand(op, i).ptr == value.ptr)
      return true;
  return false;
}

/* A loop's variable is written many times, but each turn starts by setting it.
 * The value is that of a store to the same address, earlier in the block. */
static MlirValue value_just_stored(MlirOperation load) {
  MlirValue address = mlirOperationGetOperand(load, 0), value = {0};
  MlirType type = mlirValueGetType(mlirOperationGetResult(load, 0));
  MlirOperation op = mlirBlockGetFirstOperation(mlirOperationGetBlock(load));
  for (int step = 0; op.ptr != load.ptr; ++step) {
    if (step == MAX_LOOK_BACK)
      return (MlirValue){0};
    if (ferry_op_is(op, "llvm.store") &&
        mlirOperationGetOperand(op, 1).ptr == address.ptr)
      value = mlirOperationGetOperand(op, 0);
    else if (mlirOperationGetNumRegions(op) ||
             (has_operand(op, address) && !ferry_op_is(op, "llvm.load")))
      value.ptr = NULL;
    op = mlirOperationGetNextInBlock(op);
  }
  return value.ptr && mlirTypeEqual(mlirValueGetType(value), type)
             ? value
             : (MlirValue){0};
}

/* Whether only loads and stores use an address, so that no other leads there.
 */
static bool is_plain_scalar(MlirValue address) {
  MlirOperation owner =
      mlirValueIsABlockArgument(address)
          ? mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(address))
          : ferry_defining_op(address);
  if (!ferry_op_is(owner, "llvm.alloca") &&
      !(mlirValueIsABlockArgument(address) &&
        strncmp(ferry_op_name(owner).data, "omp.", 4) == 0))
    return false;
  int steps = 0;
  for (MlirOpOperand use = mlirValueGetFirstUse(address);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    bool is_stored_to =
        ferry_op_is(user, "llvm.store") && mlirOpOperandGetOperandNumber(use);
    if (++steps > MAX_LOOK_BACK ||
        (!is_stored_to && !ferry_op_is(user, "llvm.load") &&
         !ferry_op_is(user, "omp.map.info") &&
         !ferry_op_is(user, "llvm.intr.dbg.declare")))
      return false;
  }
  return true;
}

Content ferry_loaded_content(Host *host, MlirOperation load) {
  MlirValue address = mlirOperationGetOperand(load, 0);
  MlirValue result = mlirOperationGetResult(load, 0);
  MlirValue value = !ferry_holds_addresses(result) && is_plain_scalar(address)
                        ? value_just_stored(load)
                        : (MlirValue){0};
  if (value.ptr)
    return (Content){.value = value};
  return ferry_content(
      host, ferry_reference(host, address),
      ferry_shape(host->reader, mlirValueGetType(result))->size);
}
