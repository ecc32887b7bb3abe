/* Writing maps and their bounds. */
#include "translation/ir/reader.h"
#include "translation/memref/memref.h"

uint64_t ferry_read_map_type(MlirOperation map) {
  static const Word words[] = {{"to", MAP_TO},
                               {"from", MAP_FROM},
                               {"always", MAP_ALWAYS},
                               {"present", MAP_PRESENT},
                               {0}};
  Arena arena = {0};
  uint64_t flags = ferry_match_words(
      ferry_attribute_text(&arena, ferry_attribute(map, "map_type")), words);
  ferry_free_arena(&arena);
  return flags;
}

void ferry_write_map_type(MlirOperation map, uint64_t flags) {
  static const char *const words[][2] = {
      {"storage", "storage"},
      [MAP_TO] = {"to", "to|always"},
      [MAP_FROM] = {"from", "from|always"},
      [MAP_MOTION] = {"to|from", "to|from|always"}};
  ferry_set_map_type(map, words[flags & MAP_MOTION][(flags & MAP_ALWAYS) != 0]);
}

MlirOperation ferry_insert_map(Arena *arena, MlirValue address, MlirType type,
                               uint64_t flags, const char *name,
                               MlirOperation place) {
  MlirOperation map = ferry_defining_op(ferry_insert_plain(
      "omp.map.info", mlirValueGetType(address), 0, NULL, place));
  ferry_clear_groups(map, PARTS);
  ferry_replace_group(arena, map, PART_ADDRESS, ferry_only(&address));
  ferry_set_attribute(map, "var_type", mlirTypeAttrGet(type));
  ferry_set_attribute(map, "name", ferry_new_string(map, name));
  ferry_write_map_type(map, flags);
  return map;
}

MlirValue ferry_insert_bounds(Arena *arena, MlirValue first, MlirValue count,
                              MlirValue stride, MlirOperation place) {
  MlirType type =
      mlirTypeParseGet(mlirOperationGetContext(place),
                       mlirStringRefCreateFromCString("!omp.map_bounds_ty"));
  MlirValue bounds = ferry_insert_plain("omp.map.bounds", type, 0, NULL, place);
  MlirOperation op = ferry_defining_op(bounds);
  ferry_clear_groups(op, BOUND_GROUPS);
  ferry_replace_group(arena, op, BOUND_EXTENT, ferry_only(&count));
  if (first.ptr)
    ferry_replace_group(arena, op, BOUND_LOWER, ferry_only(&first));
  if (stride.ptr) {
    ferry_replace_group(arena, op, BOUND_STRIDE, ferry_only(&stride));
    ferry_set_parsed(op, "stride_in_bytes", "true");
  }
  return bounds;
}

void ferry_set_bounds(Arena *arena, MlirOperation map, Values bounds) {
  ferry_replace_group(arena, map, PART_BOUNDS, bounds);
}

MlirOperation ferry_map_bytes(Arena *arena, Bytes bytes, uint64_t flags,
                              const char *name, MlirOperation place) {
  MlirContext context = mlirOperationGetContext(place);
  MlirValue address =
      ferry_insert_plain("llvm.inttoptr", mlirLLVMPointerTypeGet(context, 0), 1,
                         &bytes.begin, place);
  MlirValue size = ferry_compute("arith.subi", bytes.end, bytes.begin, place);
  MlirValue bounds =
      ferry_insert_bounds(arena, (MlirValue){0}, size, (MlirValue){0}, place);
  MlirOperation map = ferry_insert_map(
      arena, address, mlirIntegerTypeGet(context, 8), flags, name, place);
  ferry_set_bounds(arena, map, ferry_only(&bounds));
  return map;
}
