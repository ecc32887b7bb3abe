/* Reads what ferry-optimize decided about a construct. It records positions in
 * the map clause on the construct, since one map can serve several. Users keep
 * and edit such modules, so each decision is checked for its shape. */
#include "translation/read/parts.h"

static bool pass_privately(const Construct *construct, Map *map) {
  if (construct->kind != CONSTRUCT_TARGET || map->parent || map->slot.handle ||
      map->is_partial || map->rank || map->mapper || map->guard.handle ||
      map->global_kind != GLOBAL_NONE || map->member_count != 1 ||
      map->top_count != 1 || !map->members[0]->slot.handle ||
      map->members[0]->offset != 0 || map->type.size < construct->pointer_size)
    return false;
  map->private_descriptor = true;
  return true;
}

static bool skip_copy_back(const Construct *construct, Map *map) {
  (void)construct;
  map->flags &= ~MAP_FROM;
  return true;
}

static bool apply(const Construct *construct, const char *name,
                  bool (*decision)(const Construct *, Map *)) {
  MlirAttribute list = ferry_attribute(ferry_as_op(construct->op), name);
  if (!list.ptr)
    return true;
  bool fits = mlirAttributeIsADenseI32Array(list);
  for (intptr_t i = 0; fits && i < mlirDenseArrayGetNumElements(list); ++i) {
    size_t position = (size_t)mlirDenseI32ArrayGetElement(list, i);
    fits = position < construct->mapped.count &&
           decision(construct, construct->mapped.items[position]);
  }
  return fits || ferry_error(ferry_location(construct->op),
                             "%s does not fit this construct's maps; remove it "
                             "and run ferry-optimize again",
                             name);
}

bool ferry_read_decisions(Reading *r, MlirOperation op) {
  if (!mlirOperationGetNumDiscardableAttributes(op))
    return true;
  r->construct->compact = ferry_has_attribute(op, "ferry.compact");
  return apply(r->construct, "ferry.private_descriptors", pass_privately) &&
         apply(r->construct, "ferry.no_copy_back", skip_copy_back);
}
