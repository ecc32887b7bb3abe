/* Two kinds of mathematics on which flang gives up for a GPU, before Ferry's
 * translation would see them. */

#include "plugin/flang_gpu.h"

#include "translation/ir/ir.h"

#include "mlir-c/BuiltinTypes.h"

#include <string.h>

/* For AMD, a real to an integer power becomes a call that takes 32 bits, and
 * any other integer is an error. Such a power is computed as a real one. */
static MlirWalkResult mend_power(MlirOperation op, void *unused) {
  (void)unused;
  if (!ferry_op_is(op, "math.fpowi"))
    return MlirWalkResultAdvance;
  MlirValue operands[] = {mlirOperationGetOperand(op, 0),
                          mlirOperationGetOperand(op, 1)};
  MlirType real = mlirValueGetType(operands[0]),
           integer = mlirValueGetType(operands[1]);
  if (!mlirTypeIsAInteger(integer) || mlirIntegerTypeGetWidth(integer) == 32)
    return MlirWalkResultAdvance;
  static const char *const steps[] = {"arith.sitofp", "math.powf"};
  for (int i = 0; i < 2; i++) {
    MlirOperationState state = mlirOperationStateGet(
        mlirStringRefCreateFromCString(steps[i]), mlirOperationGetLocation(op));
    mlirOperationStateAddOperands(&state, 1 + i, operands + 1 - i);
    mlirOperationStateAddResults(&state, 1, &real);
    MlirOperation step = mlirOperationCreate(&state);
    mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(op), op, step);
    operands[1] = mlirOperationGetResult(step, 0);
  }
  mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(op, 0), operands[1]);
  mlirOperationDestroy(op);
  return MlirWalkResultAdvance;
}

void ferry_before_gpu_passes(MlirPassManager manager, MlirOperation module) {
  MlirStringRef triple = ferry_string_attribute(module, "llvm.target_triple");
  /* flang knows no way to pass a complex number on NVIDIA's GPUs, and aborts.
   * Left as it is, one goes as a pair, which the back end can pass. */
  if (triple.length && strncmp(triple.data, "nvptx", strlen("nvptx")) == 0)
    ferry_set_pass_options(manager, "target-rewrite",
                           "no-complex-conversion=true");
  else
    mlirOperationWalk(module, mend_power, NULL, MlirWalkPostOrder);
}
