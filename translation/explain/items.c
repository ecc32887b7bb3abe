/* The short report's view of a construct: an item for each piece of the user's
 * data that it maps. Descriptors, pointers and values that are passed by copy
 * are how the data get there, so they are no items. */
#include "translation/explain/report.h"

#include "llvm-c/Core.h"

#include <string.h>

/* These keep time linear. Past one, a record stays one item. */
enum { MAX_MAPPERS_DEEP = 8, MAX_COMPONENTS = 256, MAX_FIELDS = 256 };

/* Whether a record holds anything but Fortran's descriptors. */
static bool has_own_data(LLVMTypeRef type, int *fields_left) {
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  if (!ferry_is_derived_type(type))
    return ferry_descriptor_rank(&(Shape){.type = type, .pointers = 1}) < 0;
  for (unsigned i = 0; i < LLVMCountStructElementTypes(type); ++i)
    if (--*fields_left < 0 ||
        has_own_data(LLVMStructGetTypeAtIndex(type, i), fields_left))
      return true;
  return false;
}

static LLVMTypeRef type_of(Program *p, const Map *map) {
  return map->type.handle
             ? ferry_shape(&p->reader, ferry_as_type(map->type.handle))->type
             : NULL;
}

/* Beside a character dummy, flang maps a nameless pair of its address and its
 * length. */
static bool is_string_again(Program *p, const Map *map) {
  return map->variable.is_temporary && !map->says.name &&
         map->member_count == 1 && (map->flags & MAP_IMPLICIT) &&
         map->type.size == 2 * p->reader.pointer_size;
}

static bool is_item(Program *p, const Map *map) {
  if (map->says.partial || ferry_is_attach_map(map) ||
      (map->passing == PASS_DESCRIPTOR && map->slot.handle))
    return false;
  if (map->purpose != PURPOSE_MAP)
    return !map->parent;
  if (map->passing == PASS_COPY || (map->flags & MAP_LITERAL))
    return ferry_maps_array(p, map) && !ferry_is_string(&p->reader, map);
  LLVMTypeRef type = type_of(p, map);
  if (is_string_again(p, ferry_root(map)))
    return false;
  if (map->slot.handle || map->mapper || !type)
    return true;
  int fields_left = MAX_FIELDS;
  return !map->base_address && has_own_data(type, &fields_left) &&
         !(map->holds == HOLDS_POINTER && !map->rank && map->member_count);
}

/* Other front ends' descriptors are known by having the name of their data.
 * `pointees` has the pointer maps by their var_ptr. */
static bool only_holds(const Program *p, const Map *map,
                       const Table *pointees) {
  const Map *pointee = ferry_table_get(pointees, map->address.handle);
  return !p->reader.habits->describes_arrays && pointee && !map->slot.handle &&
         map->purpose == PURPOSE_MAP && !strcmp(map->name, pointee->name);
}

/* A mapper that flang makes moves a record's fields one by one. Those are shown
 * as the record. */
static bool is_in_whole_record(Program *p, const Map *map) {
  return map->parent && !map->slot.handle && !map->mapper &&
         ((map->flags & MAP_IMPLICIT) || is_item(p, map->parent));
}

static uint64_t motion_of_fields(Program *p, const Map *map) {
  uint64_t motion = 0;
  for (size_t i = 0; i < map->member_count; ++i)
    if (is_in_whole_record(p, map->members[i]) && is_item(p, map->members[i]))
      motion |= map->members[i]->flags & MAP_MOTION;
  return motion;
}

/* Data without bounds have the rank of their descriptor. */
static size_t rank_of(Program *p, const Map *map) {
  if (map->rank || !map->array.layout.handle || !map->holder.type.handle)
    return map->rank;
  int rank = ferry_descriptor_rank(
      ferry_shape(&p->reader, ferry_as_type(map->holder.type.handle)));
  return rank > 0 ? (size_t)rank : 0;
}

/* The copy that brings a firstprivate variable has no name, and those of its
 * components lack their beginning. */
static const char *name_of(Program *p, Arena *arena, const Map *map,
                           const Private *private) {
  if (!private || ferry_root(map)->says.name)
    return ferry_name_map(p, map);
  return ferry_format(arena, "%s%s", ferry_name_private(p, private),
                      map->name[0] == '%' ? map->name : "");
}

/* What a mapper's map calls its data, from the end of the record's name. */
static const char *path_in_element(Program *p, const Map *map) {
  Handle address = ferry_slot_or_address(map);
  return ferry_designate(p, ferry_as_value(address), (Designator){.path = ""})
      .path;
}

static Items list_items(Mappers *m, Arena *arena, const Plan *plan,
                        const Plan *former, int depth);

/* Null for a mapper that is within itself, or too large to spell out. */
static const Items *items_of_mapper(Mappers *m, Handle mapper, int depth) {
  static const Items unfinished;
  Program *p = m->p;
  const Items *known = ferry_table_get(&m->known, mapper);
  if (known || depth == MAX_MAPPERS_DEEP)
    return known == &unfinished ? NULL : known;
  ferry_table_set(p->arena, &m->known, mapper, &unfinished);
  Plan plan;
  if (!ferry_plan_op(&p->reader, p->arena, ferry_as_op(mapper), AS_OPTIMIZED,
                     &plan))
    return NULL;
  Items *items = FERRY_NEW(p->arena, Items, 1);
  *items = list_items(m, p->arena, &plan, NULL, depth + 1);
  if (!items->count || items->count > MAX_COMPONENTS)
    return NULL;
  ferry_table_set(p->arena, &m->known, mapper, items);
  return items;
}

/* The map narrows the direction of each of its mapper's maps. */
static void add_components(Arena *arena, Items *items, Item record,
                           const Items *components) {
  for (size_t i = 0; i < components->count; ++i) {
    Item item = components->items[i];
    bool is_each = record.rank > 0;
    bool has_section = ferry_without_section(arena, record.name) != record.name;
    if (!*item.name && !item.has_mapper) {
      item.size = record.size;
      item.rank = record.rank;
      is_each = false;
    }
    item.name = ferry_format(arena, "%s%s%s", record.name,
                             is_each && !has_section ? "(:)" : "", item.name);
    item.is_each |= is_each;
    item.flags = (record.flags & ~MAP_MOTION) |
                 (item.flags & (MAP_ALWAYS | MAP_PRESENT)) |
                 (item.flags & record.flags & MAP_MOTION);
    item.skips_copy_back = record.skips_copy_back;
    *FERRY_PUSH(arena, *items) = item;
  }
}

static Items list_items(Mappers *m, Arena *arena, const Plan *plan,
                        const Plan *former, int depth) {
  Program *p = m->p;
  const Construct *c = plan->construct;
  const Size *sizes = ferry_map_sizes(p, arena, plan);
  Table molds = {0};
  for (size_t i = 0; i < c->private_count; ++i)
    if (c->privates[i].mold)
      ferry_table_set(arena, &molds, c->privates[i].mold, &c->privates[i]);
  Table pointees = {0};
  for (size_t i = 0; i < c->map_count; ++i)
    if (c->maps[i]->slot.handle)
      ferry_table_set(arena, &pointees, c->maps[i]->address.handle, c->maps[i]);
  Items items = {0};
  for (size_t i = 0; i < c->map_count; ++i) {
    const Map *map = c->maps[i];
    const Private *private = ferry_table_get(&molds, ferry_root(map));
    uint64_t motion = depth ? motion_of_fields(p, map) : 0;
    if (!(motion || is_item(p, map)) || only_holds(p, map, &pointees) ||
        (private && !private->is_first) ||
        (depth && is_in_whole_record(p, map)))
      continue;
    Item item = {
        .name =
            depth ? path_in_element(p, map) : name_of(p, arena, map, private),
        .rank = rank_of(p, map),
        .flags = map->flags | motion | (map->passing == PASS_COPY ? MAP_TO : 0),
        .is_string = map->rank && ferry_is_string(&p->reader, map),
        .size = sizes[i],
        .is_address = map->purpose != PURPOSE_MAP,
        .is_private =
            map->passing == PASS_COPY || (map->flags & MAP_PRIVATE) || private,
        .is_declared = map->variable.kind == GLOBAL_COPY,
        .skips_copy_back = former && (former->construct->maps[i]->flags &
                                      ~map->flags & MAP_FROM)};
    const Items *components = map->mapper && !item.is_address
                                  ? items_of_mapper(m, map->mapper, depth)
                                  : NULL;
    item.has_mapper = map->mapper && !components;
    if (components)
      add_components(arena, &items, item, components);
    else
      *FERRY_PUSH(arena, items) = item;
  }
  return items;
}

Items ferry_list_items(Mappers *mappers, Arena *arena, const Plan *plan,
                       const Plan *former) {
  return list_items(mappers, arena, plan, former, 0);
}
