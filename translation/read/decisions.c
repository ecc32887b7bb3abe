/* Reads what ferry-optimize decided about a construct. It records positions in
 * the map clause on the construct, since one map can serve several. Users keep
 * and edit such modules, so each decision is checked for its shape. */
#include "translation/read/parts.h"

bool ferry_can_pass_privately(const Construct *construct, const Map *map) {
  if (construct->kind != CONSTRUCT_TARGET || map->parent || map->slot.handle ||
      map->is_partial || map->rank || map->mapper || map->guard.handle ||
      map->on_device || map->global_kind != GLOBAL_NONE ||
      map->top_count != 1 || map->type.size < construct->pointer_size)
    return false;
  /* Its members are its pointee, and maps that attach that. */
  for (size_t i = 0; i < map->member_count; ++i) {
    const Map *member = map->members[i];
    if (!member->slot.handle || member->offset != 0 || member->is_remote ||
        (member != map->top_members[0] && !(member->flags & MAP_ATTACH)))
      return false;
  }
  return true;
}

static bool pass_privately(const Construct *construct, Map *map) {
  map->private_descriptor = ferry_can_pass_privately(construct, map);
  return map->private_descriptor;
}

static bool skip_copy_back(const Construct *construct, Map *map) {
  map->flags &= ~MAP_FROM;
  return construct->kind == CONSTRUCT_TARGET;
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

bool ferry_has_decisions(MlirOperation op) {
  return mlirOperationGetNumDiscardableAttributes(op) &&
         (ferry_has_attribute(op, PRIVATE_DESCRIPTORS_ATTRIBUTE) ||
          ferry_has_attribute(op, NO_COPY_BACK_ATTRIBUTE) ||
          ferry_has_attribute(op, COMPACT_ATTRIBUTE));
}

bool ferry_read_decisions(Reading *r, MlirOperation op) {
  if (r->reader->ignores_decisions || !ferry_has_decisions(op))
    return true;
  r->construct->compact = ferry_has_attribute(op, COMPACT_ATTRIBUTE);
  return apply(r->construct, PRIVATE_DESCRIPTORS_ATTRIBUTE, pass_privately) &&
         apply(r->construct, NO_COPY_BACK_ATTRIBUTE, skip_copy_back);
}
