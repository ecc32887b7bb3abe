#include "translation/ir/target_maps.h"
#include "translation/ir/offload_ops.h"

Target ferry_open_target(Arena *arena, MlirOperation op) {
  return (Target){
      .arena = arena,
      .op = op,
      .maps = ferry_group_values(arena, ferry_group(op, TARGET_MAPS)),
      .first_argument = ferry_first_map_argument(op),
      .start = mlirBlockGetFirstOperation(ferry_entry_block(op, 0))};
}

MlirValue ferry_add_map(Target *target, MlirOperation map) {
  MlirValue value = mlirOperationGetResult(map, 0);
  size_t position = target->first_argument + target->maps.count;
  *FERRY_PUSH(target->arena, target->maps) = value;
  return mlirBlockInsertArgument(ferry_entry_block(target->op, 0),
                                 (intptr_t)position, mlirValueGetType(value),
                                 mlirOperationGetLocation(map));
}

void ferry_close_target(const Target *target) {
  ferry_replace_group(target->arena, target->op, TARGET_MAPS, target->maps);
}
