/* When `from` can be taken off a `tofrom` map of a target. The runtime copies
 * back at the entry that brings a block's count to zero. That copy is idle if
 * the block was filled by this launch and nothing has written to it since: not
 * the kernel, under this name or another, and no other construct. */
#include "translation/optimize/optimizer.h"

/* Whether the map holds a count on all that is written through it, and copies
 * that back. Entries are released last to first, so no later map's `from` then
 * acts on it. An empty map only looks its data up, and in Fortran that is one
 * of an assumed-size array, which has no extent. */
static bool brings_itself_back(const Program *p, const Plan *plan,
                               const Map *map) {
  if (!(map->flags & MAP_FROM) || (map->flags & MAP_PRIVATE) || map->mapper ||
      (map->parent && !map->slot.handle))
    return false;
  for (size_t d = 0; d < map->rank; ++d)
    if (map->bounds[d].extent.is_constant &&
        map->bounds[d].extent.constant <= 0)
      return false;
  const Expr *size = ferry_place(plan, map)->size;
  return ferry_is_constant(size) ? size->number > 0
                                 : p->reader.habits->states_extents;
}

/* A write through a pointer is in the pointee's map only while the pointer
 * stays as it was attached. */
static bool is_brought_back_before(Program *p, const Site *site,
                                   const Usage *writer, const Map *map) {
  const Map *own = writer->map;
  if (!own || writer->has_twins ||
      ferry_root(own)->index >= ferry_root(map)->index ||
      !brings_itself_back(p, &site->plan, own))
    return false;
  Data slot = ferry_on_host(p, ferry_slot_of(p, &writer->data.at));
  size_t cursor = 0;
  return !slot.pool ||
         !ferry_next_writer(p, site, &slot, SHARING_UNLIKELY, &cursor);
}

static const char *writer_obstacle(Program *p, const Site *site, const Map *map,
                                   Data data) {
  size_t cursor = 0;
  const Usage *writer = NULL;
  do
    writer = ferry_next_writer(p, site, &data, SHARING_UNLIKELY, &cursor);
  while (writer && is_brought_back_before(p, site, writer, map));
  if (!writer)
    return NULL;
  if (writer->map)
    return ferry_format(
        p->arena, "it may share storage with '%s', which the kernel may write",
        writer->map->name);
  if (writer->has_unknown_call)
    return "the kernel calls code that is out of sight, which may write it";
  return writer->may_escape ? "its address may escape in the kernel"
                            : "the kernel may write it through a pointer";
}

/* A construct of another thread can write to the block and release it while the
 * kernel runs. This launch then holds the last count, and owes the copy. */
static const char *thread_obstacle(Program *p, const Construct *c,
                                   const Data *data) {
  Owner owner = ferry_owner(p, &data->at);
  if (p->is_concurrent)
    return "a construct of another thread or task may leave the copy to it";
  if (p->is_whole || owner == OWNER_ARGUMENT || !data->pool)
    return NULL;
  bool is_own =
      ferry_is_main_program(c->function) ||
      (owner >= OWNER_LOCAL && owner != OWNER_GLOBAL && !data->at.is_borrowed);
  return is_own && !data->pool->is_outside
             ? NULL
             : "threads in another file may map it at the same time";
}

static const char *own_obstacle(const Construct *c, const Map *map,
                                const Usage *usage) {
  const Map *root = ferry_root(map);
  if (c->unified_memory)
    return "under unified shared memory the kernel may write it by any pointer";
  if (root->variable.kind != GLOBAL_NONE)
    return "it is declare target, so any device code can write it";
  if (map->flags & MAP_ALWAYS)
    return "'always' also brings back what earlier kernels wrote";
  if (map->flags & MAP_PRESENT)
    return "it is present, so this construct does not copy it";
  if (map->mapper || root->mapper)
    return "it has a mapper";
  if (usage->may_escape)
    return "its address may escape in the kernel";
  if (ferry_may_write(usage))
    return "the kernel may write it";
  return c->nowait ? "the construct is deferred by 'nowait'" : NULL;
}

/* The count is on a whole block, so a write to any part of the object counts.
 * A pointee's flags may move its pointer too. */
const char *ferry_copy_back_obstacle(Program *p, const Site *site,
                                     const Map *map) {
  const Construct *c = site->construct;
  Data data = ferry_mapped_object(p, map);
  const char *obstacle = own_obstacle(c, map, site->usage[map->index].data);
  obstacle = obstacle ? obstacle : thread_obstacle(p, c, &data);
  obstacle = obstacle ? obstacle : writer_obstacle(p, site, map, data);
  if (obstacle || !map->slot.handle)
    return obstacle;
  data = ferry_object_at(p, map->slot.handle, false);
  data.bytes =
      ferry_move((Extent){0, (int64_t)c->pointer_size}, data.at.offset);
  return writer_obstacle(p, site, map, data);
}
