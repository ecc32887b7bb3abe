/* Applies what ferry-optimize decided about a construct. It records positions
 * in the map clause on the construct, since one map can serve several. Users
 * keep and edit such modules, so each decision is checked for its shape. */
#include "translation/prepare/prepare.h"

bool ferry_can_pass_privately(const Construct *construct, const Map *map) {
  if (construct->kind != CONSTRUCT_TARGET || map->parent || map->slot.handle ||
      map->says.partial || map->rank || map->mapper ||
      map->variable.guard.handle || map->purpose == PURPOSE_HAS_DEVICE ||
      map->variable.kind != GLOBAL_NONE || map->top_count != 1 ||
      map->type.size < construct->pointer_size)
    return false;
  /* Its members are its pointee, and maps that attach that. */
  for (size_t i = 0; i < map->member_count; ++i) {
    const Map *member = map->members[i];
    if (!member->slot.handle || member->offset != 0 ||
        member->position.is_remote ||
        (member != map->top_members[0] && !(member->flags & MAP_ATTACH)))
      return false;
  }
  return true;
}

/* What stands in for an absent variable has no more zeros. */
enum { LARGEST_BY_VALUE = 512 };

static bool lies_behind_slot(const Construct *c, const Map *member) {
  int64_t width = (int64_t)c->pointer_size;
  return member->position.is_remote ||
         (member->slot.handle && member->offset >= 0 &&
          member->offset % width == 0 &&
          (uint64_t)member->offset + c->pointer_size <=
              member->parent->type.size &&
          !(member->flags & (MAP_PRIVATE | MAP_LITERAL)));
}

bool ferry_can_pass_by_value(const Construct *c, const Map *map) {
  if (c->kind != CONSTRUCT_TARGET || map->parent || map->slot.handle ||
      map->rank || map->mapper || map->passing == PASS_DESCRIPTOR ||
      !map->type.size || map->type.size > LARGEST_BY_VALUE)
    return false;
  if (map->passing == PASS_COPY)
    return map->type.size > c->pointer_size;
  /* Otherwise the address itself is the argument. */
  if (map->purpose == PURPOSE_HAS_DEVICE)
    return (map->flags & MAP_ALWAYS) || map->says.is_device_ptr;
  if (map->says.partial || map->variable.kind != GLOBAL_NONE || !map->top_count)
    return false;
  for (size_t i = 0; i < map->member_count; ++i)
    if (!lies_behind_slot(c, map->members[i]))
      return false;
  return true;
}

bool ferry_can_pass_data(const Map *map) {
  const Map *data = map->base_address;
  return data && map->member_count == 1 && map->purpose == PURPOSE_MAP &&
         !map->variable.guard.handle && !map->is_refreshed && !data->mapper &&
         !data->record.handle && (data->flags & ~MAP_IMPLICIT) == MAP_TO;
}

/* A mapper does not know its device, so it cannot ask whether the data of an
 * implicit map are there in part. */
static bool is_attached_plainly(const Construct *c, const Map *pointee) {
  uint64_t unusual = MAP_ATTACH | MAP_PRIVATE | MAP_LITERAL |
                     (c->kind == CONSTRUCT_MAPPER ? MAP_IMPLICIT : 0);
  return pointee->generation->attaches_pointees && pointee->holder.is_fortran &&
         pointee->holder.offset == 0 && !(pointee->flags & unusual);
}

bool ferry_can_refresh(const Construct *c, const Map *map) {
  const uint64_t sent = MAP_ALWAYS | MAP_TO;
  return (c->kind == CONSTRUCT_TARGET || c->kind == CONSTRUCT_MAPPER) &&
         !c->unified_memory && map->purpose == PURPOSE_MAP &&
         ferry_root(map)->passing == PASS_REFERENCE && map->base_address &&
         (map->flags & (sent | MAP_FROM | MAP_PRIVATE)) == sent &&
         !map->mapper && !map->says.partial && !map->slot.handle &&
         map->type.size == map->base_address->holder.type.size &&
         is_attached_plainly(c, map->base_address);
}

static bool pass_privately(Arena *arena, const Construct *c, Map *map) {
  (void)arena;
  map->passing = PASS_DESCRIPTOR;
  return ferry_can_pass_privately(c, map);
}

static bool pass_by_value(Arena *arena, const Construct *c, Map *map) {
  (void)arena;
  return map->by_value = ferry_can_pass_by_value(c, map);
}

static bool refresh(Arena *arena, const Construct *c, Map *root) {
  Table descriptors = {0};
  for (size_t i = 0; i <= root->member_count; ++i) {
    Map *map = i ? root->members[i - 1] : root;
    map->is_refreshed = ferry_can_refresh(c, map);
    if (map->is_refreshed)
      ferry_table_set(arena, &descriptors, map->address.handle, map);
  }
  for (size_t i = 0; i < root->member_count; ++i) {
    Map *member = root->members[i];
    if (member->slot.handle)
      member->is_refreshed =
          ferry_table_get(&descriptors, member->address.handle) &&
          is_attached_plainly(c, member);
  }
  return !root->parent && descriptors.count;
}

static bool skip_copy_back(Arena *arena, const Construct *c, Map *map) {
  (void)arena;
  map->flags &= ~MAP_FROM;
  return c->kind == CONSTRUCT_TARGET && map->purpose == PURPOSE_MAP;
}

/* A later decision sees the earlier ones, so two that clash do not fit. */
static const struct {
  const char *name;
  bool (*apply)(Arena *arena, const Construct *c, Map *map);
} decisions[] = {{PRIVATE_DESCRIPTORS_ATTRIBUTE, pass_privately},
                 {BY_VALUE_ATTRIBUTE, pass_by_value},
                 {REFRESHED_ATTRIBUTE, refresh},
                 {NO_COPY_BACK_ATTRIBUTE, skip_copy_back}};
enum { DECISIONS = sizeof decisions / sizeof *decisions };

Map *ferry_map_at(const Construct *c, size_t position) {
  if (position < c->mapped.count)
    return c->mapped.items[position];
  position -= c->mapped.count;
  return position < c->has_device_addr.count
             ? c->has_device_addr.items[position]
             : NULL;
}

static bool refuse(const Construct *c, const char *name) {
  return ferry_error(ferry_location(c->op),
                     "%s does not fit this construct's maps; remove it and run "
                     "ferry-optimize again",
                     name);
}

static size_t number_at(MlirAttribute list, intptr_t index) {
  return (size_t)mlirDenseI32ArrayGetElement(list, index);
}

static bool apply(Arena *arena, const Construct *c, size_t decision) {
  const char *name = decisions[decision].name;
  MlirAttribute list = ferry_attribute(ferry_as_op(c->op), name);
  if (!list.ptr)
    return true;
  bool fits = mlirAttributeIsADenseI32Array(list);
  for (intptr_t i = 0; fits && i < mlirDenseArrayGetNumElements(list); ++i) {
    Map *map = ferry_map_at(c, number_at(list, i));
    fits = map && decisions[decision].apply(arena, c, map);
  }
  return fits || refuse(c, name);
}

/* Here each position is followed by a number of bytes. */
static bool apply_data_sizes(const Construct *c) {
  MlirAttribute list =
      ferry_attribute(ferry_as_op(c->op), DATA_SIZES_ATTRIBUTE);
  if (!list.ptr)
    return true;
  bool fits = mlirAttributeIsADenseI32Array(list) &&
              mlirDenseArrayGetNumElements(list) % 2 == 0;
  for (intptr_t i = 0; fits && i < mlirDenseArrayGetNumElements(list); i += 2) {
    Map *map = ferry_map_at(c, number_at(list, i));
    size_t size = number_at(list, i + 1);
    fits = map && map->by_value && ferry_can_pass_data(map) && size &&
           size <= LARGEST_BY_VALUE;
    if (fits)
      map->data_size = size;
  }
  return fits || refuse(c, DATA_SIZES_ATTRIBUTE);
}

bool ferry_has_decisions(MlirOperation op) {
  if (!mlirOperationGetNumDiscardableAttributes(op))
    return false;
  for (size_t i = 0; i < DECISIONS; ++i)
    if (ferry_has_attribute(op, decisions[i].name))
      return true;
  return ferry_has_attribute(op, COMPACT_ATTRIBUTE) ||
         ferry_has_attribute(op, DATA_SIZES_ATTRIBUTE);
}

bool ferry_apply_decisions(Arena *arena, Construct *c) {
  MlirOperation op = ferry_as_op(c->op);
  if (!ferry_has_decisions(op))
    return true;
  c->compact =
      c->kind != CONSTRUCT_MAPPER && ferry_has_attribute(op, COMPACT_ATTRIBUTE);
  for (size_t i = 0; i < DECISIONS; ++i)
    if (!apply(arena, c, i))
      return false;
  return apply_data_sizes(c);
}
