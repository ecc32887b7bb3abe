/* A deferred target sees its firstprivate variables as they were when the
 * construct was met, though they may change or go out of scope before it runs.
 * Those too large to travel in an argument are saved on the heap, and the
 * target's maps are pointed at what was saved. So are the descriptors that
 * flang puts on the stack for dummy arrays, since the routine may return
 * first. */
#include "translation/emit/construct/emitter.h"

typedef struct {
  LLVMValueRef storage, copy;
  const Private *private; /* if its recipe made the copy */
} Snapshot;

struct Snapshots {
  Snapshot *items;
  size_t count;
};

/* A variable whose recipe must copy it, because it owns further data. */
static bool is_deep(const Private *private) {
  return private->mold && private->mold->passing != PASS_COPY;
}

/* Whether the map, with its members, can be pointed at a copy. A shallow copy
 * leaves alone those that lie behind a pointer. */
static bool is_movable(const Map *map, bool is_shallow) {
  if (map->parent || map->rank || map->slot.handle || map->mapper ||
      map->variable.guard.handle || map->variable.kind != GLOBAL_NONE ||
      (map->flags & MAP_FROM))
    return false;
  for (size_t m = 0; m < map->member_count; ++m)
    if (!(is_shallow && map->members[m]->position.is_remote) &&
        (map->members[m]->address_offset == UNKNOWN_OFFSET ||
         map->members[m]->offset == UNKNOWN_OFFSET))
      return false;
  return true;
}

bool ferry_can_defer(const Construct *construct) {
  for (size_t i = 0; i < construct->private_count; ++i) {
    const Private *private = &construct->privates[i];
    if (is_deep(private) && (!is_movable(private->mold, false) ||
                             private->mold->type.size != private->type.size))
      return false;
  }
  for (size_t i = 0; i < construct->mapped.count; ++i) {
    const Map *map = construct->mapped.items[i];
    if (map->variable.is_temporary && map->base_address && !map->parent &&
        !is_movable(map, true))
      return false;
  }
  return true;
}

static void redirect(Emitter *e, const Expr *address, LLVMValueRef to,
                     int64_t offset) {
  e->values[address->index] =
      ferry_offset(e->unit, to, ferry_i64(e->unit, offset));
}

static void move(Emitter *e, const Map *map, LLVMValueRef copy) {
  redirect(e, ferry_place(&e->plan, map)->address, copy, 0);
  for (size_t m = 0; m < map->member_count; ++m) {
    const Map *member = map->members[m];
    if (member->position.is_remote)
      continue;
    const Place *place = ferry_place(&e->plan, member);
    redirect(e, place->address, copy, member->address_offset);
    redirect(e, place->slot, copy, member->offset);
  }
}

static Snapshot *allocate(Emitter *e, Snapshots *all, const Map *map) {
  Snapshot *snapshot = &all->items[all->count++];
  snapshot->storage = snapshot->copy = FERRY_CALL(
      e->unit, RUNTIME_MALLOC, ferry_i64(e->unit, (int64_t)map->type.size));
  ferry_keep(e, &snapshot->storage);
  ferry_keep(e, &snapshot->copy);
  return snapshot;
}

static LLVMValueRef original_of(Emitter *e, const Map *map) {
  return ferry_convert(e->unit, ferry_operand_value(e, map->address),
                       e->unit->ptr);
}

static void save_bytes(Emitter *e, Snapshots *all, const Map *map) {
  Unit *unit = e->unit;
  LLVMValueRef size = ferry_i64(unit, (int64_t)map->type.size);
  if (map->variable.guard.handle) {
    LLVMValueRef absent = LLVMBuildIsNull(
        unit->builder, ferry_operand_value(e, map->variable.guard), "");
    size = LLVMBuildSelect(unit->builder, absent, ferry_i64(unit, 0), size, "");
  }
  LLVMValueRef copy = allocate(e, all, map)->storage;
  ferry_copy_bytes(e->unit, copy, original_of(e, map), size);
  move(e, map, copy);
}

static bool save_deeply(Emitter *e, Snapshots *all, const Private *private) {
  const Map *mold = private->mold;
  Snapshot *snapshot = allocate(e, all, mold);
  snapshot->private = private;
  snapshot->copy = ferry_make_private(e->unit, ferry_as_op(private->recipe),
                                      original_of(e, mold), snapshot->storage);
  LLVMValueRef copy = snapshot->copy;
  if (!copy)
    return false;
  if (LLVMTypeOf(copy) != e->unit->ptr) {
    LLVMBuildStore(e->unit->builder, copy, snapshot->storage);
    copy = snapshot->storage;
  }
  move(e, mold, copy);
  return true;
}

static bool needs_bytes_saved(const Emitter *e, const Param *param) {
  const Map *map = param->map;
  if (param->kind != PARAM_ADDRESS && param->kind < PARAM_SLOT)
    return param->kind == PARAM_PRIVATE && !map->member_count;
  bool is_saved = e->values[ferry_place(&e->plan, map)->address->index];
  /* The fallback is given the variable's address, and not its words. */
  if (map->passing == PASS_COPY)
    return !is_saved;
  bool is_descriptor = map->purpose == PURPOSE_HAS_DEVICE
                           ? map->flags & MAP_ALWAYS
                           : map->variable.is_temporary;
  return is_descriptor && !is_saved && is_movable(map, true);
}

Snapshots *ferry_take_snapshots(Emitter *e) {
  const Construct *c = e->construct;
  Snapshots *all = FERRY_NEW(&e->arena, Snapshots, 1);
  if (!e->is_deferred)
    return all;
  all->items =
      FERRY_NEW(&e->arena, Snapshot, e->plan.params.count + c->private_count);
  for (size_t i = 0; i < c->private_count; ++i)
    if (is_deep(&c->privates[i]) && !save_deeply(e, all, &c->privates[i]))
      return NULL;
  for (size_t i = 0; i < e->plan.params.count; ++i) {
    const Param *param = &e->plan.params.items[i];
    if (needs_bytes_saved(e, param))
      save_bytes(e, all, param->map);
  }
  return all;
}

bool ferry_has_snapshots(const Snapshots *snapshots) {
  return snapshots->count;
}

bool ferry_release_snapshots(Emitter *e, const Snapshots *snapshots) {
  for (size_t i = 0; i < snapshots->count; ++i) {
    const Snapshot *snapshot = &snapshots->items[i];
    if (snapshot->private &&
        !ferry_destroy_private(e->unit, ferry_as_op(snapshot->private->recipe),
                               snapshot->copy))
      return false;
    FERRY_CALL(e->unit, RUNTIME_FREE, snapshot->storage);
  }
  return true;
}
