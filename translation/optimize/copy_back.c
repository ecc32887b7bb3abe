/* When `from` can be taken off a `tofrom` map of a target. The runtime copies
 * back at the entry that brings a block's count to zero. That copy is idle if
 * the block was filled by this launch and nothing has written to it since: not
 * the kernel, under this name or another, and no other construct. */
#include "translation/optimize/parts.h"

/* Data that the kernel may write, and that may rely on another map's `from`. */
typedef struct {
  Arena *arena;
  Table variables;
  const Map *of_kind[ORIGIN_ARGUMENT + 1];
} Written;

bool ferry_goes_both_ways(const Map *map) {
  return (map->flags & MAP_MOTION) == MAP_MOTION && !map->by_copy &&
         !map->is_partial && !(map->flags & (MAP_ATTACH | MAP_PRIVATE));
}

/* A mapper adds data that the kernel reaches through the map's. */
static bool may_write(const Map *map, const MapUsage *usage) {
  return !map->by_copy && !(map->flags & MAP_ATTACH) &&
         (usage->data.writes ||
          (map->mapper &&
           ferry_pointee_effects(usage->variable, UNKNOWN_OFFSET).writes));
}

static void add_written(Optimizer *o, Written *written, const Map *map) {
  Origin origin = ferry_origin_of_data(o, map);
  written->of_kind[origin.kind] = map;
  if (origin.kind != ORIGIN_UNKNOWN)
    ferry_table_set(written->arena, &written->variables, origin.variable.object,
                    map);
}

/* Programs pass one array for two arguments, whatever Fortran says, so an
 * argument is told apart only from local variables. */
static const Map *find_alias(const Written *written, const Origin *origin) {
  static const bool may_share[][ORIGIN_ARGUMENT + 1] = {
      [ORIGIN_UNKNOWN] = {true, true, true, true},
      [ORIGIN_LOCAL] = {[ORIGIN_UNKNOWN] = true},
      [ORIGIN_GLOBAL] = {[ORIGIN_UNKNOWN] = true, [ORIGIN_ARGUMENT] = true},
      [ORIGIN_ARGUMENT] = {[ORIGIN_UNKNOWN] = true,
                           [ORIGIN_GLOBAL] = true,
                           [ORIGIN_ARGUMENT] = true}};
  for (int kind = ORIGIN_UNKNOWN; kind <= ORIGIN_ARGUMENT; ++kind)
    if (may_share[origin->kind][kind] && written->of_kind[kind])
      return written->of_kind[kind];
  return ferry_table_get(&written->variables, origin->variable.object);
}

/* Whether the map holds a count on all that is written through it, and copies
 * that back. Entries are released last to first, so no later map's `from` then
 * acts on it. An empty map only looks its data up, and in Fortran that is one
 * of an assumed-size array, which has no extent. */
static bool brings_itself_back(const Optimizer *o, const Plan *plan,
                               const Map *map) {
  if (!(map->flags & MAP_FROM) || map->mapper ||
      (map->parent && !map->slot.handle))
    return false;
  for (size_t d = 0; d < map->rank; ++d)
    if (map->bounds[d].extent.is_constant &&
        map->bounds[d].extent.constant <= 0)
      return false;
  const Expr *size = ferry_place(plan, map)->size;
  return ferry_is_constant(size) ? size->number > 0 : o->reader.from_flang;
}

/* Whether a local or a global may be known to code in other files. */
static bool is_exposed(Optimizer *o, const Origin *origin) {
  const char *answer = ferry_table_get(&o->exposed, origin->variable.object);
  if (answer)
    return *answer == 'y';
  bool escapes = ferry_is_exported(o, origin);
  Addresses addresses = ferry_addresses_of(o, origin);
  for (size_t i = 0; o->survey.calls_out && i < addresses.count; ++i) {
    const Usage *usage =
        ferry_analyze_address(&o->analysis, addresses.items[i]);
    escapes |=
        ferry_effects(usage).escapes ||
        (origin->is_allocated && ferry_pointee_effects(usage, 0).escapes);
  }
  ferry_table_set(&o->reader.arena, &o->exposed, origin->variable.object,
                  escapes ? "yes" : "no");
  return escapes;
}

/* A construct of another thread can write to the block and release it while the
 * kernel runs. This launch then holds the last count, and owes the copy. */
static const char *thread_obstacle(Optimizer *o, const Construct *c,
                                   const Origin *origin) {
  if (o->survey.is_concurrent)
    return "a construct of another thread or task may leave the copy to it";
  if (ferry_is_whole_program(&o->survey) || origin->kind == ORIGIN_ARGUMENT)
    return NULL;
  bool runs_once = __builtin_strcmp(c->function, "_QQmain") == 0;
  if ((origin->kind == ORIGIN_LOCAL ||
       (origin->kind == ORIGIN_GLOBAL && runs_once)) &&
      !is_exposed(o, origin))
    return NULL;
  return "threads in another file may map it at the same time";
}

/* Under LLVM 22's rules, a pointee's flags move its pointer too. */
static bool may_repoint(const Construct *c, const Map *map,
                        const MapUsage *usage) {
  int64_t slot = map->parent ? map->offset : map->holder.offset;
  Effects variable = ferry_effects(usage->variable);
  return map->slot.handle && variable.writes &&
         (slot == UNKNOWN_OFFSET ||
          ferry_overlaps(variable.written,
                         (Extent){slot, slot + (int64_t)c->pointer_size}));
}

static const char *own_obstacle(const Construct *c, const Map *map,
                                const MapUsage *usage) {
  const Map *root = map->parent ? map->parent : map;
  if (c->unified_memory)
    return "under unified shared memory the kernel may write it by any pointer";
  if (root->global_kind != GLOBAL_NONE)
    return "it is declare target, so any device code can write it";
  if (map->flags & MAP_ALWAYS)
    return "'always' also brings back what earlier kernels wrote";
  if (map->flags & MAP_PRESENT)
    return "it is present, so this construct does not copy it";
  if (map->mapper || root->mapper)
    return "it has a mapper";
  if (usage->data.escapes)
    return "its address may escape in the kernel";
  if (usage->data.writes || may_repoint(c, map, usage))
    return "the kernel may write it";
  return c->nowait ? "the construct is deferred by 'nowait'" : NULL;
}

static const char *find_obstacle(Optimizer *o, const Construct *c,
                                 const Written *written, const Map *map,
                                 const MapUsage *usage) {
  const char *obstacle = own_obstacle(c, map, usage);
  if (obstacle)
    return obstacle;
  Origin origin = ferry_origin_of_data(o, map);
  const Map *alias = find_alias(written, &origin);
  if (alias)
    return ferry_format(&o->reader.arena,
                        "it may share storage with '%s', which the kernel may "
                        "write",
                        alias->name);
  return thread_obstacle(o, c, &origin);
}

/* A map without a parent, as number 0, and then its members. */
static const Map *in_family(const Map *root, size_t number) {
  return number ? root->members[number - 1] : root;
}

const char **ferry_copy_back_obstacles(Optimizer *o, Arena *arena,
                                       const Plan *plan,
                                       const MapUsage *usage) {
  const Construct *c = plan->construct;
  const char **obstacles = FERRY_NEW(arena, const char *, c->map_count);
  Written written = {.arena = arena};
  for (size_t i = 0; i < c->map_count; ++i)
    if (!c->maps[i]->on_device && may_write(c->maps[i], &usage[i]) &&
        (c->maps[i]->op == c->op || !brings_itself_back(o, plan, c->maps[i])))
      add_written(o, &written, c->maps[i]);

  for (size_t i = c->mapped.count; i-- > 0;) {
    const Map *root = c->mapped.items[i];
    for (size_t m = 0; !root->parent && m <= root->member_count; ++m)
      if (may_write(in_family(root, m), &usage[in_family(root, m)->index]))
        add_written(o, &written, in_family(root, m));
    for (size_t m = 0; !root->parent && m <= root->member_count; ++m) {
      const Map *map = in_family(root, m);
      if (ferry_goes_both_ways(map))
        obstacles[map->index] =
            find_obstacle(o, c, &written, map, &usage[map->index]);
    }
  }
  return obstacles;
}
