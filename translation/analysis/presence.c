/* Whether the data of each map may be on the device already, or must be. One
 * pass over a pool's events keeps the maps that hold something of it. */
#include "translation/analysis/analysis.h"

/* Past this many maps of one pool at a time, each may overlap any other. */
enum { MAX_COMPARED = 32 };

typedef struct {
  Program *p;
  Events open;    /* by target data regions */
  Events entered; /* by enter data, whenever the function runs */
  Group lasting; /* maps that outlive their construct, or the function's text */
  size_t first_entry; /* the position of the first that outlives a construct */
} Tracker;

static ConstructKind kind_of(const Event *event) {
  return event->site->construct->kind;
}

static bool is_elsewhere(const Group *group, const Event *event) {
  return group->is_spread ||
         (group->first && group->first->function != event->function);
}

static void find_groups(Tracker *t, const Events *events) {
  t->first_entry = SIZE_MAX;
  for (size_t i = 0; i < events->count; ++i) {
    const Event *event = events->items[i];
    if (event->kind != EVENT_MAP)
      continue;
    ConstructKind kind = kind_of(event);
    bool outlives = kind == CONSTRUCT_ENTER || (kind == CONSTRUCT_TARGET &&
                                                event->site->construct->nowait);
    if (outlives || event->site->has_calls)
      ferry_add_to_group(&t->lasting, event);
    if (outlives)
      *FERRY_PUSH(t->p->arena, event->pool->entries) = events->items[i];
    if (outlives && t->first_entry == SIZE_MAX)
      t->first_entry = event->position;
    if (kind == CONSTRUCT_EXIT)
      ferry_add_to_group(&event->pool->exits, event);
  }
}

/* A map later in the text comes after the first run of one that is never
 * bypassed. */
static bool may_have_entered(const Tracker *t, const Event *event) {
  return is_elsewhere(&t->lasting, event) ||
         t->first_entry < event->site->first ||
         (t->first_entry != SIZE_MAX && event->run->is_bypassed);
}

/* An exit that comes later in the text may still come first, in a loop. */
static bool may_have_exited(const Pool *pool, const Event *event) {
  const Event *exit = pool->exits.first;
  return pool->is_outside || is_elsewhere(&pool->exits, event) ||
         (exit && (exit->position < event->position || exit->run->loop));
}

static bool is_certain_map(const Event *holder) {
  return ferry_is_unconditional(holder->site->construct) &&
         !holder->site->construct->device.handle;
}

/* Whether an enter data is certainly in force at a later event. */
static bool is_entered(const Event *entry, const Event *event) {
  return kind_of(entry) == CONSTRUCT_ENTER && !entry->run->is_bypassed &&
         entry->function == event->function &&
         entry->position < event->position &&
         !may_have_exited(entry->pool, event);
}

/* Two sections that start at the first element meet there. */
static bool starts_array(Program *p, const Map *map) {
  for (size_t d = 0; d < map->rank; ++d) {
    Handle lower = map->bounds[d].lower.handle;
    Range range = lower ? ferry_range(p, ferry_as_value(lower)) : (Range){0};
    if (range.low || range.high)
      return false;
  }
  return true;
}

/* An implicit map takes whatever part of its variable is there. Another that
 * reached past what is there would stop the program. */
static bool certainly_holds(Program *p, Event *holder, const Map *map,
                            const Data *data) {
  const Data *held = ferry_event_data(p, holder);
  if (!is_certain_map(holder) || !ferry_same_object(&held->at, &data->at) ||
      !ferry_overlaps(held->bytes, data->bytes))
    return false;
  if (held->bytes.end != INT64_MAX && data->bytes.end != INT64_MAX)
    return held->bytes.begin <= data->bytes.begin &&
           data->bytes.end <= held->bytes.end;
  /* An array in a record is not all of its object. */
  bool is_same_array = held->at.offset.low == data->at.offset.low &&
                       ferry_is_exact(data->at.offset);
  if (!ferry_is_exact(held->at.offset) ||
      (!is_same_array && held->bytes.end != INT64_MAX && held->at.in_record))
    return false;
  return (is_same_array && held->bytes.end == INT64_MAX &&
          (map->flags & MAP_IMPLICIT)) ||
         ferry_maps_whole(p, holder->map) ||
         (is_same_array && starts_array(p, holder->map) &&
          starts_array(p, map));
}

/* Any target data region with a call may be around a function's constructs. */
static Event *find_only_holder(const Tracker *t, Event *event) {
  const Events *entries = &event->pool->entries;
  const Data *data = ferry_event_data(t->p, event);
  Event *only = NULL;
  if (is_elsewhere(&t->lasting, event) || entries->count > MAX_COMPARED)
    return NULL;
  for (size_t i = 0; i < t->open.count + entries->count; ++i) {
    Event *holder = i < t->open.count ? t->open.items[i]
                                      : entries->items[i - t->open.count];
    Data all = *data;
    all.bytes =
        data->at.in_record && !data->at.is_indirect ? all.bytes : EVERYWHERE;
    if (!ferry_may_overlap(t->p, ferry_event_data(t->p, holder), &all))
      continue;
    if (only)
      return NULL;
    only = holder;
  }
  if (!only || !is_certain_map(only) ||
      !ferry_same_object(&only->data->at, &data->at) ||
      !ferry_is_exact(data->at.offset) ||
      only->data->at.offset.low != data->at.offset.low ||
      only->data->at.offset.high != data->at.offset.high ||
      !ferry_overlaps(only->data->bytes, data->bytes))
    return NULL;
  return kind_of(only) == CONSTRUCT_DATA || is_entered(only, event) ? only
                                                                    : NULL;
}

static void compare_holders(Tracker *t, Event *event) {
  Presence *presence = &event->presence;
  const Data *data = ferry_event_data(t->p, event);
  presence->may_be_held = may_have_entered(t, event);
  if (t->open.count > MAX_COMPARED) {
    presence->may_be_held = true;
    return;
  }
  for (size_t i = 0; i < t->open.count; ++i) {
    Event *holder = t->open.items[i];
    if (!ferry_may_overlap(t->p, ferry_event_data(t->p, holder), data))
      continue;
    presence->may_be_held = true;
    if (certainly_holds(t->p, holder, event->map, data))
      presence->holder = holder;
  }
  for (size_t i = 0;
       i < t->entered.count && !may_have_exited(event->pool, event); ++i)
    if (t->entered.items[i]->function == event->function &&
        certainly_holds(t->p, t->entered.items[i], event->map, data))
      presence->holder = t->entered.items[i];
  if (event->site->construct->device.handle)
    presence->holder = NULL;
  else if (presence->may_be_held)
    presence->only_holder = find_only_holder(t, event);
}

/* The maps that one construct has of the pool. */
static void compare_siblings(Program *p, Event **maps, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    Presence *presence = &maps[i]->presence;
    if (count > MAX_COMPARED) {
      presence->other_flags = MAP_MOTION | MAP_ALWAYS;
      presence->shares_object = true;
      continue;
    }
    for (size_t j = 0; j < count; ++j) {
      const Data *own = ferry_event_data(p, maps[i]);
      const Data *other = ferry_event_data(p, maps[j]);
      presence->shares_object |=
          i != j && ferry_same_object(&own->at, &other->at);
      uint64_t flags = maps[j]->map->flags;
      /* Only a copy back matters for being made always. */
      if (i != j && ferry_may_overlap(p, own, other))
        presence->other_flags |= flags & MAP_FROM ? flags : flags & ~MAP_ALWAYS;
    }
  }
}

static void track_site(Tracker *t, Event **maps, size_t count) {
  ConstructKind kind = kind_of(maps[0]);
  while (t->open.count &&
         t->open.items[t->open.count - 1]->site->end <= maps[0]->position)
    --t->open.count;
  if (kind == CONSTRUCT_TARGET || kind == CONSTRUCT_DATA) {
    compare_siblings(t->p, maps, count);
    for (size_t i = 0; i < count; ++i)
      compare_holders(t, maps[i]);
  }
  for (size_t i = 0; i < count; ++i) {
    if (kind == CONSTRUCT_DATA)
      *FERRY_PUSH(t->p->arena, t->open) = maps[i];
    if (kind == CONSTRUCT_ENTER && !maps[i]->run->is_bypassed &&
        t->entered.count < MAX_COMPARED)
      *FERRY_PUSH(t->p->arena, t->entered) = maps[i];
  }
}

static void track_pool(Program *p, const Events *events) {
  Tracker tracker = {.p = p};
  find_groups(&tracker, events);
  for (size_t first = 0, end = 0; first < events->count; first = end) {
    const Event *event = events->items[first];
    while (end < events->count && events->items[end]->kind == event->kind &&
           events->items[end]->site == event->site)
      ++end;
    if (event->kind == EVENT_MAP)
      track_site(&tracker, events->items + first, end - first);
  }
}

void ferry_find_presence(Program *p) {
  for (size_t s = 0; s < p->sites.count; ++s) {
    const Construct *c = p->sites.items[s]->construct;
    for (size_t i = 0; i < c->map_count; ++i) {
      Pool *pool = c->maps[i]->slot.handle && ferry_attaches(c->maps[i])
                       ? ferry_mapped_object(p, c->maps[i]).pool
                       : NULL;
      if (pool)
        pool->is_attached = true;
    }
  }
  for (size_t i = 0; i < p->events.count; ++i) {
    const Event *event = p->events.items[i];
    Pool *pool = event->pool;
    if (pool && event->map && event->map->mapper && event->loads)
      pool->is_attached = true;
    if (pool && pool->is_mapped && pool->events.items[0] == event)
      track_pool(p, &pool->events);
  }
}

/* Data that something else holds are copied only when `always` says so. */
bool ferry_may_copy_back(const Event *event) {
  const Map *map = event->map;
  if (map->mapper)
    return true;
  const Event *start = event->site->events[map->index];
  uint64_t flags = map->flags;
  if (event->kind == EVENT_MAP && kind_of(event) == CONSTRUCT_DATA)
    return false;
  return (flags & MAP_FROM) &&
         ((flags & MAP_ALWAYS) || !start->presence.holder);
}

const Event *ferry_holder_at_call(Program *p, const Event *call, const Map *map,
                                  const Data *data) {
  const Events *entries = &data->pool->entries;
  size_t steps = 0;
  for (const Site *site = call->within; site; site = site->within)
    for (size_t i = 0; i < site->construct->map_count; ++i) {
      if (++steps > MAX_STEPS)
        return NULL;
      if (site->events[i] && certainly_holds(p, site->events[i], map, data))
        return site->events[i];
    }
  for (size_t i = 0; i < entries->count && i < MAX_COMPARED; ++i)
    if (is_entered(entries->items[i], call) &&
        certainly_holds(p, entries->items[i], map, data))
      return entries->items[i];
  return NULL;
}

const Map *ferry_find_pointer_map(Program *p, const Construct *c,
                                  const Data *slot) {
  const Map *found = NULL;
  for (size_t i = 0; i < c->map_count; ++i) {
    const Map *map = c->maps[i];
    if (!map->mapper && !map->slot.handle)
      continue;
    Data held = ferry_object_at(p, ferry_slot_or_address(map), false);
    if (map->slot.handle)
      held.bytes = ferry_move((Extent){0, 1}, held.at.offset);
    if (held.pool != slot->pool || !ferry_sharing(p, &held, slot))
      continue;
    if (map->mapper || ferry_attaches(map))
      return map;
    found = map;
  }
  return found;
}
