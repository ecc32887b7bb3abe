/* New parallel loops: one that is still empty, and one for a memref.copy. */
#include "translation/memref/memref.h"

MlirOperation ferry_insert_parallel(Arena *arena,
                                    const Values groups[LOOP_GROUPS],
                                    MlirOperation place) {
  Values initial = groups[LOOP_INITIAL];
  MlirOperationState state = ferry_begin_op("scf.parallel", place);
  for (size_t i = 0; i < initial.count; ++i)
    mlirOperationStateAddResults(
        &state, 1, (MlirType[]){mlirValueGetType(initial.items[i])});
  mlirOperationStateAddOwnedRegions(&state, 1,
                                    (MlirRegion[]){mlirRegionCreate()});
  MlirOperation loop = ferry_insert_op(&state, place);
  ferry_clear_groups(loop, LOOP_GROUPS);
  for (int g = 0; g < LOOP_GROUPS; ++g)
    ferry_replace_group(arena, loop, g, groups[g]);
  MlirOperation end = ferry_add_block(loop, 0, "scf.yield");
  for (size_t d = 0; d < groups[LOOP_LOWER].count; ++d)
    ferry_add_argument(ferry_entry_block(loop, 0),
                       mlirValueGetType(groups[LOOP_LOWER].items[d]));
  ferry_insert_statement("scf.reduce", initial.count, initial.items,
                         initial.count, end);
  mlirOperationDestroy(end);
  return loop;
}

/* From zero to the memref's sizes, in steps of one. */
static MlirOperation insert_loop(Arena *arena, MlirValue memref, size_t rank,
                                 MlirOperation place) {
  MlirValue zero = ferry_insert_bound(0, place),
            one = ferry_insert_bound(1, place);
  Values groups[LOOP_GROUPS] = {0};
  for (size_t d = 0; d < rank; ++d) {
    MlirValue number = ferry_insert_bound((int64_t)d, place);
    *FERRY_PUSH(arena, groups[LOOP_LOWER]) = zero;
    *FERRY_PUSH(arena, groups[LOOP_UPPER]) =
        ferry_insert_plain("memref.dim", mlirValueGetType(zero),
                           FERRY_VALUES(memref, number), place);
    *FERRY_PUSH(arena, groups[LOOP_STEP]) = one;
  }
  return ferry_insert_parallel(arena, groups, place);
}

MlirOperation ferry_expand_copy(MlirOperation copy) {
  enum { VALUE, MEMREF, INDICES };
  MlirValue from = mlirOperationGetOperand(copy, 0);
  MlirType type = mlirValueGetType(from);
  size_t rank = (size_t)mlirShapedTypeGetRank(type);
  Arena arena = {0};
  MlirOperation loop =
      rank ? insert_loop(&arena, from, rank, copy) : (MlirOperation){0};
  MlirOperation place = rank ? ferry_end_of(loop) : copy;
  MlirValue *operands = FERRY_NEW(&arena, MlirValue, INDICES + rank);
  for (size_t d = 0; d < rank; ++d)
    operands[INDICES + d] =
        mlirBlockGetArgument(mlirOperationGetBlock(place), (intptr_t)d);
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
