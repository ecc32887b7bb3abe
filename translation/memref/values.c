/* Values that go to a kernel by copy, each through a variable of its own. */
#include "dialect-registration/shim/shim.h"
#include "translation/memref/memref.h"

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
