/* A memref.copy as a loop over its elements. */
#include "translation/memref/memref.h"

/* From zero to the memref's sizes, in steps of one. */
static MlirOperation insert_loop(Arena *arena, MlirValue memref, size_t rank,
                                 MlirOperation place) {
  enum { LOWER, UPPER, STEP, INITIAL, GROUPS };
  MlirValue zero = ferry_insert_bound(0, place),
            one = ferry_insert_bound(1, place);
  Values groups[GROUPS] = {0};
  for (size_t d = 0; d < rank; ++d) {
    MlirValue number = ferry_insert_bound((int64_t)d, place);
    *FERRY_PUSH(arena, groups[LOWER]) = zero;
    *FERRY_PUSH(arena, groups[UPPER]) =
        ferry_insert_plain("memref.dim", mlirValueGetType(zero),
                           FERRY_VALUES(memref, number), place);
    *FERRY_PUSH(arena, groups[STEP]) = one;
  }
  MlirOperation loop =
      ferry_insert_statement("scf.parallel", 0, NULL, 1, place);
  ferry_clear_groups(loop, GROUPS);
  for (int g = 0; g < GROUPS; ++g)
    ferry_replace_group(arena, loop, g, groups[g]);
  ferry_add_block(loop, 0, "scf.reduce");
  return loop;
}

MlirOperation ferry_expand_copy(MlirOperation copy) {
  enum { VALUE, MEMREF, INDICES };
  MlirValue from = mlirOperationGetOperand(copy, 0);
  MlirType type = mlirValueGetType(from),
           index = mlirIndexTypeGet(mlirOperationGetContext(copy));
  size_t rank = (size_t)mlirShapedTypeGetRank(type);
  Arena arena = {0};
  MlirOperation loop =
      rank ? insert_loop(&arena, from, rank, copy) : (MlirOperation){0};
  MlirOperation place = rank ? ferry_end_of(loop) : copy;
  MlirValue *operands = FERRY_NEW(&arena, MlirValue, INDICES + rank);
  for (size_t d = 0; d < rank; ++d)
    operands[INDICES + d] =
        ferry_add_argument(mlirOperationGetBlock(place), index);
  operands[MEMREF] = from;
  operands[VALUE] =
      ferry_insert_plain("memref.load", mlirShapedTypeGetElementType(type),
                         rank + 1, operands + MEMREF, place);
  operands[MEMREF] = mlirOperationGetOperand(copy, 1);
  ferry_insert_statement("memref.store", INDICES + rank, operands, 0, place);
  ferry_free_arena(&arena);
  mlirOperationDestroy(copy);
  return loop;
}
