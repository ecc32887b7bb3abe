/* A private array takes its bounds from the original's descriptor, and a
 * private allocatable whether it is allocated. Flang maps the data along with
 * that. They take room on the device, clash with a section that is there
 * already, and may be gone by the time that a deferred kernel runs.
 *
 * So the descriptor alone is captured by copy. Its address is then the host's,
 * but the recipe only compares that with null. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/support/table.h"

#include <string.h>

/* A record is asked which of its components are allocated. */
bool ferry_private_reads_contents(MlirStringRef type) {
  return !ferry_is_pointer(type) && (strstr(type.data, "!fir.class<") ||
                                     ferry_has_allocatable_components(type));
}

static bool gives_only_a_shape(Arena *arena, MlirOperation map) {
  MlirStringRef type = ferry_type_of(arena, ferry_map_address(map));
  return ferry_is_box_address(type) && !ferry_private_reads_contents(type);
}

/* Which of a target's maps serve only to shape a private copy. */
static bool *find_molds(const Site *site, Operands maps) {
  Arena *arena = site->arena;
  bool *is_mold = FERRY_NEW(arena, bool, maps.count);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirValue variable = ferry_map_argument(site->op, i);
    is_mold[i] =
        ferry_is_used(variable) &&
        ferry_map_says(arena, ferry_defining_op(ferry_operand(maps, i)),
                       "implicit") &&
        ferry_is_only_private(site, variable);
  }
  size_t count = ferry_target_privates(site->op).count;
  for (size_t i = 0; i < count; ++i) {
    int64_t position = ferry_private_map(site->op, i);
    if (position >= 0)
      is_mold[position] = !ferry_is_firstprivate(
          arena, ferry_private_recipe(site, site->op, i));
  }
  return is_mold;
}

void ferry_copy_private_descriptors(const Site *site) {
  Arena *arena = site->arena;
  Operands maps = ferry_target_maps(site->op);
  const bool *is_mold = find_molds(site, maps);
  Table data = {0};
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation map = ferry_defining_op(ferry_operand(maps, i));
    Operands members = ferry_group(map, PART_MEMBERS);
    /* The region of an assumed-shape array is given the data's address. */
    if (!is_mold[i] || members.count != 1 || !gives_only_a_shape(arena, map) ||
        !mlirTypeEqual(mlirValueGetType(ferry_map_argument(site->op, i)),
                       mlirValueGetType(ferry_map_address(map))))
      continue;
    ferry_table_set(arena, &data, ferry_operand(members, 0).ptr, map.ptr);
    ferry_erase_operands(arena, members, (bool[]){true});
    ferry_remove_attribute(map, "members_index");
    ferry_set_map_type(map, "to");
    ferry_capture_by_copy(map);
  }
  if (!data.count)
    return;
  bool *is_gone = FERRY_NEW(arena, bool, maps.count);
  for (size_t i = 0; i < maps.count; ++i)
    is_gone[i] = ferry_table_get(&data, ferry_operand(maps, i).ptr) != NULL;
  ferry_erase_maps(arena, site->op, is_gone);
}
