/* How each variable is passed, where its place in the construct overrules what
 * its map says, and which generation's rules each map follows. */
#include "translation/plan/plan.h"

/* A declare-target variable is not firstprivate by default, though flang asks
 * that for the members of a common block. */
static void settle_global(Map *map) {
  GlobalKind kind = map->variable.kind;
  if (kind != GLOBAL_NONE && map->passing == PASS_COPY &&
      (map->flags & MAP_IMPLICIT)) {
    map->passing = PASS_REFERENCE;
    map->flags |= kind == GLOBAL_LINK ? MAP_MOTION : 0;
  }
  if (!map->variable.is_whole || map->passing != PASS_REFERENCE ||
      map->parent || map->purpose != PURPOSE_MAP)
    map->variable.kind = GLOBAL_NONE;
}

/* A record's bytes reach the device through the record. A mapper has no kernel
 * to take a copy, and the device clauses want an address. */
static void settle_copy(const Construct *c, Map *map) {
  bool is_in_record = map->parent || map->member_count;
  if (map->purpose == PURPOSE_HAS_DEVICE && !map->parent)
    map->flags &= ~MAP_ATTACH;
  if (map->passing != PASS_COPY ||
      (!is_in_record && map->purpose == PURPOSE_MAP &&
       c->kind != CONSTRUCT_MAPPER))
    return;
  map->passing = PASS_REFERENCE;
  map->flags |= is_in_record ? MAP_TO : 0;
}

/* The task's own copy goes to the device and must come back. */
static void settle_reduction(Map *map) {
  map->flags |= MAP_MOTION;
  map->passing = PASS_REFERENCE;
  map->is_used = true;
  map->variable.kind = GLOBAL_NONE;
}

/* A private copy starts from the value that the host has when the construct is
 * met. A plain map would give the device's copy, if there is one, and a
 * deferred target would read it late. */
static void settle_mold(const Construct *c, const Private *private) {
  Map *mold = private->mold;
  if ((private->is_first || c->nowait) && !mold->is_used && !mold->parent &&
      !mold->member_count && !mold->slot.handle && !mold->mapper &&
      !(mold->flags & MAP_FROM) && (!mold->rank || mold->array.is_typed)) {
    mold->passing = PASS_COPY;
    mold->variable.kind = GLOBAL_NONE;
  }
  mold->is_used |= mold->passing != PASS_COPY;
}

/* A pointer map's spelling gives its generation, and a record follows its
 * pointer members. Other maps follow the construct. */
static void settle_generations(const Construct *c) {
  const Generation *usual = c->generation;
  for (size_t i = 0; i < c->map_count; ++i)
    if (c->maps[i]->generation == GENERATION_23)
      usual = GENERATION_23;
  for (size_t i = 0; i < c->map_count; ++i) {
    Map *map = c->maps[i];
    if (map->parent)
      continue;
    const Generation *generation = usual;
    for (size_t m = 0; m < map->member_count; ++m)
      if (map->members[m]->slot.handle)
        generation = map->members[m]->generation;
    if (!map->slot.handle)
      map->generation = generation;
    for (size_t m = 0; m < map->member_count; ++m)
      if (!map->members[m]->slot.handle)
        map->members[m]->generation = map->generation;
  }
}

void ferry_settle_passing(Construct *c) {
  for (size_t i = 0; i < c->map_count; ++i) {
    settle_global(c->maps[i]);
    settle_copy(c, c->maps[i]);
  }
  for (size_t i = 0; i < c->implied.count; ++i)
    c->implied.items[i]->variable.kind = GLOBAL_NONE;
  for (size_t i = 0; i < c->reduction_count; ++i)
    settle_reduction(c->reductions[i].map);
  for (size_t i = 0; i < c->private_count; ++i)
    if (c->privates[i].mold)
      settle_mold(c, &c->privates[i]);
  settle_generations(c);
}
