/* For a device, flang takes the calls of host functions out of the routines
 * that hold targets, and leaves their results undefined. Its later passes take
 * all those for one value. A target that follows tests of two such results can
 * then seem unreachable, and its kernel is lost.
 *
 * So each result is read from a cell of its own, which no pass sees through. */
#include "translation/flang/repairs/kernels/kernels.h"

static MlirWalkResult hide_result(MlirOperation op, void *arena) {
  if (ferry_op_is(op, "omp.target"))
    return MlirWalkResultSkip;
  if (!ferry_op_is(op, "fir.undefined"))
    return MlirWalkResultAdvance;
  MlirValue result = mlirOperationGetResult(op, 0);
  MlirType type = mlirValueGetType(result);
  MlirStringRef text = ferry_type_of(arena, result);
  if (!ferry_is_scalar(arena, type))
    return MlirWalkResultAdvance;
  MlirType address =
      ferry_type_from_text(op, ferry_format(arena, "!fir.ref<%s>", text.data));
  MlirValue cell = ferry_insert_alloca(type, address, op);
  mlirValueReplaceAllUsesOfWith(result, ferry_insert_load(cell, type, op));
  return MlirWalkResultAdvance;
}

void ferry_hide_host_results(const Site *site) {
  if (ferry_is_device_module(site->module) &&
      !ferry_is_device_routine(site->arena, site->op))
    mlirOperationWalk(site->op, hide_result, site->arena, MlirWalkPreOrder);
}
