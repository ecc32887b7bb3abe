#include "translation/flang/repairs/map_ops.h"
#include "translation/support/table.h"

const char *ferry_mapped_type(Arena *arena, MlirOperation map) {
  return ferry_type_text(arena, ferry_type_attribute(map, "var_type"));
}

const char *ferry_map_label(MlirOperation map) {
  MlirStringRef name = ferry_string_attribute(map, "name");
  return name.length ? name.data : "";
}

void ferry_set_map_label(MlirOperation map, const char *name) {
  ferry_set_attribute(map, "name", ferry_new_string(map, name));
}

static void add_operands(Arena *arena, MlirOperation op, MapOps *maps,
                         Table *seen) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i) {
    MlirOperation map = ferry_defining_op(mlirOperationGetOperand(op, i));
    if (!ferry_op_is(map, "omp.map.info") || ferry_table_get(seen, map.ptr))
      continue;
    ferry_table_set(arena, seen, map.ptr, map.ptr);
    *FERRY_PUSH(arena, *maps) = map;
  }
}

MapOps ferry_maps_of(Arena *arena, MlirOperation op) {
  MapOps maps = {0};
  Table seen = {0};
  if (ferry_op_is(op, "omp.declare_mapper"))
    op = mlirBlockGetTerminator(ferry_entry_block(op, 0));
  if (op.ptr)
    add_operands(arena, op, &maps, &seen);
  for (size_t i = 0; i < maps.count; ++i)
    add_operands(arena, maps.items[i], &maps, &seen);
  return maps;
}

MlirOperation ferry_copy_map(MlirOperation map) {
  MlirOperation copy = mlirOperationClone(map);
  mlirBlockInsertOwnedOperationAfter(mlirOperationGetBlock(map), map, copy);
  return copy;
}

MlirOperation ferry_mapped_global(const Site *site, MlirOperation map) {
  MlirOperation op = ferry_defining_op(ferry_map_address(map));
  if (ferry_op_is(op, "hlfir.declare"))
    op = ferry_defining_op(mlirOperationGetOperand(op, 0));
  if (!ferry_op_is(op, "fir.address_of"))
    return (MlirOperation){0};
  op = ferry_named_op(site->symbols, ferry_attribute(op, "symbol"));
  return ferry_op_is(op, "fir.global") ? op : (MlirOperation){0};
}

bool ferry_map_says(Arena *arena, MlirOperation map, const char *word) {
  return ferry_has_word(arena, ferry_attribute(map, "map_type"), word);
}
