/* One of flang's passes moves the reductions of a `loop` up to the teams around
 * it. An array's descriptor is made within the teams, where the clause can no
 * longer see it, and the module fails to verify. So it is made before them. */
#include "translation/flang/repairs/sharing/sharing.h"

static bool needs_nothing_from(MlirOperation teams, MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    if (ferry_is_within(ferry_owner_of(mlirOperationGetOperand(op, i)), teams))
      return false;
  return true;
}

static void hoist(MlirValue holder, MlirOperation teams) {
  MlirOperation storage = ferry_defining_op(holder);
  MlirOperation store = ferry_user_of(holder, "fir.store", 1);
  if (!ferry_op_is(storage, "fir.alloca") || !store.ptr)
    return;
  MlirOperation descriptor =
      ferry_defining_op(mlirOperationGetOperand(store, 0));
  MlirOperation steps[] = {storage, descriptor, store};
  for (size_t i = 0; i < sizeof steps / sizeof *steps; ++i) {
    if (!steps[i].ptr || !ferry_is_within(steps[i], teams))
      continue;
    if (!needs_nothing_from(teams, steps[i]))
      return;
    mlirOperationMoveBefore(steps[i], teams);
  }
}

static MlirWalkResult visit_loop(MlirOperation op, void *unused) {
  (void)unused;
  MlirOperation teams = mlirOperationGetParentOperation(op);
  if (!ferry_op_is(op, "omp.loop") || !ferry_op_is(teams, "omp.teams"))
    return MlirWalkResultAdvance;
  Operands variables = ferry_reductions(op);
  for (size_t i = 0; i < variables.count; ++i)
    hoist(ferry_operand(variables, i), teams);
  return MlirWalkResultSkip;
}

void ferry_hoist_loop_reductions(const Site *site) {
  mlirOperationWalk(site->op, visit_loop, NULL, MlirWalkPreOrder);
}
