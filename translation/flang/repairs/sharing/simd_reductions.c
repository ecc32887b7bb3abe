/* In `do simd`, the lanes of a thread reduce into that thread's copy. For an
 * array that is no pointer or allocatable, flang gives `simd` a descriptor of
 * the original instead, so all threads add to that at once and lose sums. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/support/table.h"

static MlirWalkResult chain_copies(MlirOperation op, void *data) {
  const Site *site = data;
  MlirOperation loop = mlirOperationGetParentOperation(op);
  if (!ferry_op_is(op, "omp.simd") || !ferry_op_is(loop, "omp.wsloop"))
    return MlirWalkResultAdvance;
  Operands outer = ferry_reductions(loop), inner = ferry_reductions(op);
  Table copies = {0}; /* the thread's, by the variable's name */
  for (size_t i = 0; i < outer.count; ++i) {
    MlirValue copy = ferry_reduction_argument(outer, i);
    if (ferry_unique_name(copy))
      ferry_table_set(site->arena, &copies, ferry_unique_name(copy), copy.ptr);
  }
  for (size_t i = 0; i < inner.count; ++i) {
    const void *name = ferry_unique_name(ferry_reduction_argument(inner, i));
    const void *copy = name ? ferry_table_get(&copies, name) : NULL;
    if (copy)
      mlirOperationSetOperand(op, inner.first + (intptr_t)i,
                              ferry_as_value(copy));
  }
  return MlirWalkResultAdvance;
}

void ferry_chain_simd_reductions(const Site *site) {
  ferry_walk_device_code(site, chain_copies, (void *)site);
}
