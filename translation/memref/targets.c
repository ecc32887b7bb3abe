/* Adding maps and values to a target. */
#include "dialect-registration/shim/shim.h"
#include "translation/memref/memref.h"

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

MlirValue ferry_store_in_cell(MlirValue value, MlirOperation place) {
  MlirType type = ferry_shim_lowered_type(mlirValueGetType(value));
  MlirValue cell = ferry_new_cell(type, place);
  value = ferry_cast(value, type, place);
  ferry_insert_statement("llvm.store", FERRY_VALUES(value, cell), 0, place);
  return cell;
}

MlirValue ferry_pass_by_value(Target *target, MlirValue value,
                              const char *name) {
  MlirType type = mlirValueGetType(value),
           lowered = ferry_shim_lowered_type(type);
  MlirOperation map =
      ferry_insert_map(target->arena, ferry_store_in_cell(value, target->op),
                       lowered, 0, name, target->op);
  ferry_capture_by_copy(map);
  ferry_set_parsed(map, "ferry.never_absent", "unit");
  MlirValue cell = ferry_add_map(target, map);
  return ferry_cast(
      ferry_insert_plain("llvm.load", lowered, 1, &cell, target->start), type,
      target->start);
}

void ferry_close_target(const Target *target) {
  ferry_replace_group(target->arena, target->op, TARGET_MAPS, target->maps);
}
