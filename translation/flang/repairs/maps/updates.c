/* Flang names a component in an update as it would in a map: as a member of its
 * variable, beside a member for each allocatable on the way to it. Those have
 * no direction, which the verifier refuses; and an array of records on the way
 * is updated whole.
 *
 * An update allocates and attaches nothing, so the way does not matter. Each
 * component that the clause names becomes a map of its own. A mark then tells
 * translation of one that lies among descriptors, which the host must keep. */
#include "translation/flang/repairs/maps/maps.h"

#include <string.h>

static void mark_fields(Arena *arena, MlirOperation record) {
  const char *type = strstr(
      ferry_type_of(arena, ferry_map_address(record)).data, "!fir.type<");
  if (!type || !ferry_holds_descriptor(mlirStringRefCreateFromCString(type)))
    return;
  Operands members = ferry_group(record, PART_MEMBERS);
  for (size_t i = 0; i < members.count; ++i)
    ferry_set_parsed(ferry_defining_op(ferry_operand(members, i)),
                     "ferry.among_descriptors", "unit");
}

void ferry_flatten_update(const Site *site) {
  Arena *arena = site->arena;
  if (!ferry_op_is(site->op, "omp.target_update"))
    return;
  MapOps all = ferry_maps_of(arena, site->op), unused = {0};
  Values kept = {0};
  for (size_t i = 0; i < all.count; ++i) {
    MlirOperation map = all.items[i];
    bool has_members = ferry_group(map, PART_MEMBERS).count;
    bool moves =
        ferry_map_says(arena, map, "to") || ferry_map_says(arena, map, "from");
    if (moves && !(has_members && ferry_flag_attribute(map, "partial_map")))
      *FERRY_PUSH(arena, kept) = mlirOperationGetResult(map, 0);
    else
      *FERRY_PUSH(arena, unused) = map;
    if (has_members) {
      mark_fields(arena, map);
      ferry_replace_group(arena, map, PART_MEMBERS, (Values){0});
      ferry_remove_attribute(map, "members_index");
    }
  }
  ferry_replace_group(arena, site->op, MOTION_MAPS, kept);
  /* Flang's passes expect every map to have a user. */
  for (size_t i = 0; i < unused.count; ++i)
    if (!ferry_is_used(mlirOperationGetResult(unused.items[i], 0)))
      mlirOperationDestroy(unused.items[i]);
}
