/* In a standalone directive, flang maps the data of a dummy array without its
 * temporary descriptor. Translation needs the descriptor for the length of an
 * element, and finds it behind the first stride of the bounds. An assumed-rank
 * array has no bounds, and those of an optional one come out of a branch.
 *
 * Such a map is made to name its descriptor, with a mark that keeps that from
 * being mapped. */
#include "translation/flang/repairs/maps/maps.h"

static bool leads_to_descriptor(Operands bounds) {
  if (!bounds.count)
    return false;
  Operands stride =
      ferry_group(ferry_defining_op(ferry_operand(bounds, 0)), BOUND_STRIDE);
  return stride.count &&
         ferry_op_is(ferry_defining_op(ferry_operand(stride, 0)),
                     "fir.box_dims");
}

void ferry_name_descriptors(const Site *site) {
  MapOps maps = ferry_maps_of(site->arena, site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation map = maps.items[i];
    MlirOperation load = ferry_defining_op(ferry_map_address(map));
    if (!ferry_op_is(load, "fir.load") || ferry_group(map, PART_SLOT).count ||
        ferry_group(map, PART_MEMBERS).count ||
        leads_to_descriptor(ferry_group(map, PART_BOUNDS)))
      continue;
    MlirValue slot = mlirOperationGetOperand(load, 0);
    if (!ferry_op_is(ferry_defining_op(slot), "fir.box_offset"))
      continue;
    mlirOperationSetOperand(
        map, 0, mlirOperationGetOperand(ferry_defining_op(slot), 0));
    ferry_replace_group(site->arena, map, PART_SLOT,
                        (Values){.items = &slot, .count = 1});
    ferry_set_parsed(map, "ferry.data_alone", "unit");
    if (!ferry_is_used(mlirOperationGetResult(load, 0)))
      mlirOperationDestroy(load);
  }
}
