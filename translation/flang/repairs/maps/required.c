/* In the LLVM dialect only a function's parameter says that it is optional. For
 * a variable that is reached in another way, such as one of an internal
 * procedure's host, translation has to allow for its absence, at the cost of a
 * kernel parameter. So the map of a variable that is not optional is marked. */
#include "translation/flang/repairs/maps/maps.h"

void ferry_mark_required(const Site *site) {
  MapOps maps = ferry_maps_of(site->arena, site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation op = ferry_defining_op(ferry_map_address(maps.items[i]));
    while (ferry_op_is(op, "fir.box_addr") || ferry_op_is(op, "fir.convert"))
      op = ferry_defining_op(mlirOperationGetOperand(op, 0));
    if (ferry_op_is(op, "hlfir.declare") &&
        !ferry_declares(site->arena, op, "optional"))
      ferry_set_parsed(maps.items[i], "ferry.never_absent", "unit");
  }
}
