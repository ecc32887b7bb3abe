/* Whether the data of each map may be on the device already, or must be. One
 * pass over a pool's events keeps the maps that hold something of it. */
#include "translation/check/host/host.h"

/* Past this many maps of one pool at a time, each may overlap any other. */
enum { MAX_COMPARED = 32 };

/* The maps of a pool of some kind: the first, and whether they are in more than
 * one function. */
typedef struct {
  const Event *first;
  bool is_spread;
} Group;

typedef struct {
  Host *host;
  Events open;    /* by target data regions */
  Events entered; /* by enter data, whenever the function runs */
  Group lasting; /* maps that outlive their construct, or the function's text */
  size_t first_entry; /* the position of the first that outlives a construct */
  Group exits;
} Tracker;

static ConstructKind kind_of(const Event *event) {
  return event->site->construct->kind;
}

static void add_to_group(Group *group, const Event *event) {
  group->first = group->first ? group->first : event;
  group->is_spread |= group->first->function != event->function;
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
      add_to_group(&t->lasting, event);
    if (outlives && t->first_entry == SIZE_MAX)
      t->first_entry = event->position;
    if (kind == CONSTRUCT_EXIT)
      add_to_group(&t->exits, event);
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
static bool may_have_exited(const Tracker *t, const Event *event) {
  const Event *exit = t->exits.first;
  return event->data.pool->is_outside || is_elsewhere(&t->exits, event) ||
         (exit && (exit->position < event->position || exit->run->loop));
}

/* An implicit map takes whatever part of its variable is there. */
static bool certainly_holds(Host *host, Event *holder, const Event *event) {
  const Data *held = ferry_event_data(host, holder), *data = &event->data;
  if (!ferry_is_unconditional(holder->site->construct) ||
      holder->site->construct->device.handle ||
      !ferry_same_object(&held->at, &data->at) ||
      !ferry_overlaps(held->bytes, data->bytes))
    return false;
  if (held->bytes.end != INT64_MAX)
    return held->bytes.begin <= data->bytes.begin &&
           data->bytes.end <= held->bytes.end;
  return ferry_is_exact(held->at.offset) &&
         ((event->map->flags & MAP_IMPLICIT) ||
          ferry_maps_whole(host, holder->map));
}

static void compare_holders(Tracker *t, Event *event) {
  Presence *presence = &event->presence;
  const Data *data = ferry_event_data(t->host, event);
  presence->may_be_held = may_have_entered(t, event);
  if (t->open.count > MAX_COMPARED) {
    presence->may_be_held = presence->is_brought_back = true;
    return;
  }
  for (size_t i = 0; i < t->open.count; ++i) {
    Event *holder = t->open.items[i];
    if (!ferry_may_overlap(t->host, ferry_event_data(t->host, holder), data))
      continue;
    presence->may_be_held = true;
    presence->is_brought_back |= (holder->map->flags & MAP_FROM) != 0;
    if (certainly_holds(t->host, holder, event))
      presence->holder = holder;
  }
  for (size_t i = 0; i < t->entered.count && !may_have_exited(t, event); ++i)
    if (t->entered.items[i]->function == event->function &&
        certainly_holds(t->host, t->entered.items[i], event))
      presence->holder = t->entered.items[i];
  if (event->site->construct->device.handle)
    presence->holder = NULL;
}

/* The maps that one construct has of the pool. */
static void compare_siblings(Host *host, Event **maps, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    Presence *presence = &maps[i]->presence;
    if (count > MAX_COMPARED) {
      presence->other_flags = MAP_MOTION | MAP_ALWAYS;
      presence->others_write = presence->shares_object = true;
      continue;
    }
    for (size_t j = 0; j < count; ++j) {
      const Data *own = ferry_event_data(host, maps[i]);
      const Data *other = ferry_event_data(host, maps[j]);
      presence->shares_object |=
          i != j && ferry_same_object(&own->at, &other->at);
      if (i == j || !ferry_may_overlap(host, own, other))
        continue;
      const MapUsage *usage = maps[j]->site->usage;
      presence->other_flags |= maps[j]->map->flags;
      presence->others_write |= usage && usage[maps[j]->map->index].data.writes;
    }
  }
}

static void track_site(Tracker *t, Event **maps, size_t count) {
  ConstructKind kind = kind_of(maps[0]);
  while (t->open.count &&
         t->open.items[t->open.count - 1]->site->end <= maps[0]->position)
    --t->open.count;
  if (kind == CONSTRUCT_TARGET || kind == CONSTRUCT_DATA) {
    compare_siblings(t->host, maps, count);
    for (size_t i = 0; i < count; ++i)
      compare_holders(t, maps[i]);
  }
  for (size_t i = 0; i < count; ++i) {
    if (kind == CONSTRUCT_DATA)
      *FERRY_PUSH(t->host->arena, t->open) = maps[i];
    if (kind == CONSTRUCT_ENTER && !maps[i]->run->is_bypassed &&
        t->entered.count < MAX_COMPARED)
      *FERRY_PUSH(t->host->arena, t->entered) = maps[i];
  }
}

static void track_pool(Host *host, const Events *events) {
  Tracker tracker = {.host = host};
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

void ferry_find_presence(Host *host) {
  for (size_t i = 0; i < host->events.count; ++i) {
    const Event *event = host->events.items[i];
    const Pool *pool = event->data.pool;
    if (pool && pool->events.items[0] == event)
      track_pool(host, &pool->events);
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
