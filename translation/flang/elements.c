/* The subscripts in the address of an array's element. Flang adds one term for
 * each dimension to 0, fastest first, and each term is the subscript less the
 * lower bound, times some factors. */
#include "translation/flang/flang.h"

static MlirOperation source_of(MlirOperation op, intptr_t operand) {
  return ferry_defining_op(mlirOperationGetOperand(op, operand));
}

size_t ferry_read_subscripts(MlirOperation address,
                             Index indices[DESCRIPTOR_HIGHEST_RANK]) {
  enum { MOST_FACTORS = 3 };
  if (!ferry_op_is(address, "llvm.getelementptr") ||
      mlirOperationGetNumOperands(address) != 2)
    return 0;
  Index slowest_first[DESCRIPTOR_HIGHEST_RANK];
  size_t rank = 0;
  MlirValue rest = mlirOperationGetOperand(address, 1);
  for (MlirOperation sum = ferry_defining_op(rest);
       ferry_op_is(sum, "llvm.add"); sum = ferry_defining_op(rest)) {
    MlirOperation term = source_of(sum, 0);
    for (int i = 0; i < MOST_FACTORS && ferry_op_is(term, "llvm.mul"); ++i)
      term = source_of(term, 0);
    if (!ferry_op_is(term, "llvm.sub") || rank == DESCRIPTOR_HIGHEST_RANK)
      return 0;
    slowest_first[rank++] = (Index){mlirOperationGetOperand(term, 0),
                                    mlirOperationGetOperand(term, 1)};
    rest = mlirOperationGetOperand(sum, 1);
  }
  int64_t start = 0;
  if (!ferry_constant_integer(rest, &start) || start)
    return 0;
  for (size_t d = 0; d < rank; ++d)
    indices[d] = slowest_first[rank - 1 - d];
  return rank;
}

/* The extent of a triplet is a quotient, or 0 if that is negative. */
MlirValue ferry_triplet_step(MlirValue extent) {
  MlirOperation choice = ferry_defining_op(extent);
  return ferry_op_is(choice, "llvm.select") &&
                 ferry_op_is(source_of(choice, 1), "llvm.sdiv")
             ? mlirOperationGetOperand(source_of(choice, 1), 1)
             : (MlirValue){0};
}
