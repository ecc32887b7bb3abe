/* Flang lowers a `do concurrent` whose body has jumps to branches, and so never
 * offloads it. Within a data region, it then works on stale data. Such a loop
 * still shows in its index, whose alloca has no `uniq_name`. */
#include "translation/flang/repairs/concurrent/concurrent.h"

static bool starts_loop(MlirOperation op) {
  if (!ferry_op_is(op, "fir.store") ||
      !ferry_op_is(mlirOperationGetNextInBlock(op), "cf.br"))
    return false;
  MlirOperation index = ferry_defining_op(mlirOperationGetOperand(op, 1));
  if (!ferry_op_is(index, "hlfir.declare"))
    return false;
  MlirOperation storage = ferry_defining_op(mlirOperationGetOperand(index, 0));
  return ferry_op_is(storage, "fir.alloca") &&
         ferry_has_attribute(storage, "bindc_name") &&
         !ferry_has_attribute(storage, "uniq_name") &&
         mlirLocationEqual(mlirOperationGetLocation(op),
                           mlirOperationGetLocation(storage));
}

/* The loops of one statement's indices have one location. */
static MlirWalkResult visit(MlirOperation op, void *data) {
  MlirLocation *last = data, where = mlirOperationGetLocation(op);
  if (ferry_has_attribute(op, "omp.declare_target") ||
      ferry_op_is(op, "omp.target") || ferry_op_is(op, "fir.do_concurrent"))
    return MlirWalkResultSkip;
  if (!starts_loop(op) || last->ptr == where.ptr)
    return MlirWalkResultAdvance;
  *last = where;
  ferry_warning(where,
                "flang leaves this 'do concurrent' on the host, because its "
                "body has a statement that jumps, such as 'exit', 'do while', "
                "'select case' or "
                "'stop'; to offload it, write a 'do' loop under 'target teams "
                "loop'");
  return MlirWalkResultAdvance;
}

void ferry_warn_of_host_loops(const Site *site) {
  if (site->warns)
    mlirOperationWalk(site->op, visit, &(MlirLocation){0}, MlirWalkPreOrder);
}
