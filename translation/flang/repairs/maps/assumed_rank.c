/* The type of an assumed-rank descriptor has room for the highest rank, and a
 * map takes its size from that. An allocatable or a pointer comes with the
 * caller's own descriptor, which is shorter, so the map would take in whatever
 * lies behind it. It gets a copy instead, as flang gives any other such array
 * and every optional one. Translation then reads the rank from the copy. */
#include "translation/flang/repairs/maps/maps.h"

void ferry_copy_assumed_rank_descriptors(const Site *site) {
  Arena *arena = site->arena;
  MapOps maps = ferry_maps_of(arena, site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation map = maps.items[i];
    MlirValue variable = ferry_map_address(map);
    MlirStringRef text = ferry_type_of(arena, variable);
    if (!ferry_is_assumed_rank_reference(text) ||
        ferry_declares(arena, ferry_defining_op(variable), "optional"))
      continue;
    MlirType type = ferry_type_attribute(map, "var_type");
    MlirValue copy = ferry_insert_alloca(type, mlirValueGetType(variable), map);
    ferry_insert_store(ferry_insert_load(variable, type, map), copy, map);
    mlirOperationSetOperand(map, 0, copy);
  }
}
