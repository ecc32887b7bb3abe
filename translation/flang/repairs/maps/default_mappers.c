/* Flang makes up a mapper for a record with descriptors. That follows pointer
 * components, which OpenMP's maps do not: it maps and releases arrays of other
 * owners, reads through pointers that dangle, and never ends on a ring. So
 * those components become plain bytes of the record.
 *
 * For a variable without a clause, the mapper also sends every descriptor of
 * every element at each launch, and goes wrong if only a section is resident.
 * There it is taken off, for nested_allocatables.c to map what the region
 * reaches. It stays on a declare-target variable, which routines may reach. */
#include "translation/flang/repairs/maps/mappers.h"
#include "translation/flang/repairs/maps/maps.h"

void ferry_stop_at_pointers(const Site *site) {
  Arena *arena = site->arena;
  if (!ferry_is_flangs_mapper(site->op))
    return;
  MlirOperation record = ferry_maps_of(arena, site->op).items[0];
  Values all = ferry_group_values(arena, ferry_group(record, PART_MEMBERS));
  Values kept = {0};
  MapOps pointers = {0};
  MlirAttribute *paths = FERRY_NEW(arena, MlirAttribute, all.count);
  for (size_t i = 0; i < all.count; ++i) {
    MlirOperation member = ferry_defining_op(all.items[i]);
    if (ferry_is_pointer(ferry_type_of(arena, ferry_map_address(member)))) {
      *FERRY_PUSH(arena, pointers) = member;
      continue;
    }
    paths[kept.count] = mlirArrayAttrGetElement(
        ferry_attribute(record, "members_index"), (intptr_t)i);
    *FERRY_PUSH(arena, kept) = all.items[i];
  }
  if (!pointers.count)
    return;
  ferry_replace_group(arena, record, PART_MEMBERS, kept);
  if (kept.count)
    ferry_set_attribute(record, "members_index",
                        mlirArrayAttrGet(mlirOperationGetContext(record),
                                         (intptr_t)kept.count, paths));
  else
    ferry_remove_attribute(record, "members_index");
  ferry_set_parsed(record, "partial_map", "false");
  for (size_t i = 0; i < pointers.count; ++i)
    mlirOperationDestroy(pointers.items[i]);
}

/* Flang gives the components no names, and reports would show their numbers. */
void ferry_name_components(const Site *site) {
  Arena *arena = site->arena;
  if (!ferry_is_flangs_mapper(site->op))
    return;
  Records records = {.site = site};
  MlirOperation map = ferry_maps_of(arena, site->op).items[0];
  const RecordType *record =
      ferry_record_in(&records, ferry_mapped_type(arena, map));
  Values members = ferry_group_values(arena, ferry_group(map, PART_MEMBERS));
  for (size_t i = 0; record && i < members.count; ++i) {
    MlirAttribute path = mlirArrayAttrGetElement(
        ferry_attribute(map, "members_index"), (intptr_t)i);
    size_t field =
        (size_t)mlirIntegerAttrGetValueInt(mlirArrayAttrGetElement(path, 0));
    if (field < record->fields.count)
      ferry_set_map_label(ferry_defining_op(members.items[i]),
                          ferry_format(arena, "%s%%%s",
                                       ferry_type_label(record),
                                       record->fields.items[field].name));
  }
}

bool ferry_drop_default_mapper(const Site *site, MlirOperation map) {
  MlirAttribute symbol = ferry_attribute(map, "mapper_id");
  if (!symbol.ptr || !ferry_map_says(site->arena, map, "implicit"))
    return false;
  MlirOperation mapper = ferry_named_op(site->symbols, symbol);
  MlirOperation global = ferry_mapped_global(site, map);
  if (!mapper.ptr || !ferry_is_flangs_mapper(mapper) ||
      (global.ptr && ferry_has_attribute(global, "omp.declare_target")))
    return false;
  ferry_remove_attribute(map, "mapper_id");
  return true;
}
