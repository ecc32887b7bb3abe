/* The pass that turns `do concurrent` into a target captures every scalar by
 * copy, those of `reduce` too, so the result never reaches the host. They are
 * mapped `tofrom`, as those of a reduction on a combined target are. */
#include "translation/flang/repairs/concurrent/concurrent.h"
#include "translation/ir/directive.h"

/* A reduction on teams within a separate target directive looks the same, and
 * there the copy is right. But the pass names its recipes in its own way. */
static bool comes_from_reduce(MlirAttribute recipe) {
  MlirStringRef name = mlirSymbolRefAttrGetLeafReference(recipe);
  const size_t length = sizeof ".omp" - 1;
  return name.length > length &&
         ferry_text_is(
             mlirStringRefCreate(name.data + name.length - length, length),
             ".omp");
}

static MlirWalkResult map_reductions(MlirOperation op, void *unused) {
  (void)unused;
  if (!ferry_op_is(op, "omp.teams"))
    return MlirWalkResultAdvance;
  Directive teams = ferry_directive(op);
  Operands reduced = teams.clauses[CLAUSE_REDUCTION];
  for (size_t i = 0; i < reduced.count; ++i) {
    MlirOperation variable = ferry_defining_op(ferry_operand(reduced, i));
    if (!ferry_op_is(variable, "hlfir.declare") ||
        !comes_from_reduce(ferry_clause_symbol(&teams, CLAUSE_REDUCTION, i)))
      continue;
    MlirOperation map =
        ferry_map_of_argument(mlirOperationGetOperand(variable, 0));
    /* Of a descriptor's operands, the second is its data, which come back. */
    if (map.ptr && mlirOperationGetNumOperands(map) == 1)
      ferry_set_map_type(map, "to|from|implicit");
  }
  return MlirWalkResultSkip;
}

void ferry_map_concurrent_reductions(const Site *site) {
  mlirOperationWalk(site->op, map_reductions, NULL, MlirWalkPreOrder);
}
