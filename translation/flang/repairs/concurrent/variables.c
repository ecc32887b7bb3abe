/* How the target of a `do concurrent` shows what it is. */
#include "translation/flang/repairs/concurrent/concurrent.h"

/* Only the pass that offloads `do concurrent` names a map by a symbol. */
bool ferry_is_concurrent_map(MlirOperation map) {
  return ferry_text_begins(ferry_string_attribute(map, "name"), "_Q");
}

bool ferry_is_captured_scalar(Arena *arena, MlirOperation map) {
  return ferry_is_concurrent_map(map) && !ferry_map_says(arena, map, "from") &&
         ferry_is_scalar(arena, ferry_type_attribute(map, "var_type"));
}

static MlirWalkResult find_loop(MlirOperation op, void *found) {
  if (!ferry_op_is(op, "omp.loop_nest"))
    return MlirWalkResultAdvance;
  *(MlirOperation *)found = op;
  return MlirWalkResultInterrupt;
}

MlirOperation ferry_concurrent_loop(MlirOperation target) {
  Operands maps = ferry_target_maps(target);
  MlirOperation loop = {0};
  size_t i = 0;
  while (i < maps.count &&
         !ferry_is_concurrent_map(ferry_defining_op(ferry_operand(maps, i))))
    ++i;
  if (i < maps.count)
    mlirOperationWalk(target, find_loop, &loop, MlirWalkPreOrder);
  return loop;
}
