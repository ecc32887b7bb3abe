/* An associate name such as `row => a(2, :)` may have a constant shape and yet
 * be strided. Flang gives the map of its data the type of a whole array, which
 * says that the elements are adjacent.
 *
 * So the map gets the type of an element, as that of an assumed-shape array
 * has. Translation then takes the strides from the descriptor. */
#include "translation/flang/repairs/maps/maps.h"

#include <string.h>

/* A standalone directive maps the data alone, through a load of their slot. */
static bool lies_behind_descriptor(MlirOperation map) {
  MlirOperation op = ferry_defining_op(ferry_map_address(map));
  return ferry_group(map, PART_SLOT).count ||
         (ferry_op_is(op, "fir.load") &&
          ferry_op_is(ferry_defining_op(mlirOperationGetOperand(op, 0)),
                      "fir.box_offset"));
}

void ferry_forget_constant_shapes(const Site *site) {
  MapOps maps = ferry_maps_of(site->arena, site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation map = maps.items[i];
    if (!lies_behind_descriptor(map) || !ferry_group(map, PART_BOUNDS).count)
      continue;
    const char *type = ferry_mapped_type(site->arena, map);
    const char *element = ferry_after_shape(type);
    if (element != type)
      ferry_set_parsed(
          map, "var_type",
          ferry_copy_text(site->arena, element, strlen(element) - 1));
  }
}
