/* The events of a construct: one for each map that holds data. */
#include "translation/check/host/host.h"

/* How many pointers deep a mapper is taken to go. Recursive types have pools
 * that point to themselves, and need only one. */
enum { MAPPER_REACH = 4 };

static bool holds_data(const Map *map) {
  return !map->by_copy && !map->is_partial &&
         !(map->flags & (MAP_ATTACH | MAP_LITERAL));
}

static MlirValue slot_of(const Map *map) {
  return ferry_as_value(map->slot.handle ? map->slot.handle
                                         : map->address.handle);
}

static Event *add_map_event(Host *host, EventKind kind, const Site *site,
                            const Map *map, int loads) {
  Event *event = ferry_add_event(host, kind, ferry_as_op(site->construct->op),
                                 slot_of(map), loads);
  event->site = site;
  event->map = map;
  return event;
}

static void add_map_events(Host *host, EventKind kind, Site *site,
                           const Map *map) {
  int loads = map->slot.handle ? 1 : 0;
  if (holds_data(map)) {
    Event *event = add_map_event(host, kind, site, map, loads);
    if (kind == EVENT_MAP)
      site->events[map->index] = event;
  }
  for (int i = 1; map->mapper && i <= MAPPER_REACH; ++i)
    add_map_event(host, kind, site, map, loads + i);
}

static void note_pointers(Host *host, const Site *site, const Map *map) {
  Pool *pool = ferry_pool(host, slot_of(map));
  if (!pool)
    return;
  if (site->usage && ferry_effects(site->usage[map->index].variable).writes)
    pool->is_set_on_device = true;
  if (map->slot.handle) {
    pool = ferry_pointees(host, pool);
    pool->is_attached |=
        map->generation == GENERATION_22 || (map->flags & MAP_ATTACH);
  }
  for (int i = 0; map->mapper && i < MAPPER_REACH; ++i) {
    pool = ferry_pointees(host, pool);
    pool->is_attached = true;
  }
}

static bool *find_lookups(Host *host, const Construct *construct) {
  bool *only_asks = FERRY_NEW(host->arena, bool, construct->map_count);
  const Clause *clauses[] = {&construct->use_device_addr,
                             &construct->use_device_ptr,
                             &construct->has_device_addr};
  for (size_t c = 0; c < sizeof clauses / sizeof *clauses; ++c)
    for (size_t i = 0; i < clauses[c]->count; ++i)
      only_asks[clauses[c]->items[i]->index] = true;
  for (size_t i = 0; i < construct->map_count; ++i)
    if (construct->maps[i]->parent)
      only_asks[i] = only_asks[construct->maps[i]->parent->index];
  return only_asks;
}

/* Lets a kernel's addresses be put in the host's terms. A variable that the
 * kernel writes no longer holds the host's value, which matters for one that
 * subscripts are made from. */
static void bind_arguments(Host *host, const Site *site) {
  const Construct *c = site->construct;
  for (size_t i = 0; i < c->host_value_count; ++i)
    ferry_table_set(host->arena, &host->arguments, c->host_values[i].argument,
                    c->host_values[i].value.handle);
  MlirBlock body = ferry_entry_block(ferry_as_op(c->op), 0);
  size_t first =
      c->has_device_addr.count + c->host_value_count + c->reduction_count;
  for (size_t i = 0; i < c->mapped.count; ++i) {
    const Map *map = c->mapped.items[i];
    if (ferry_maps_array(host, map) || map->member_count ||
        !ferry_effects(site->usage[map->index].variable).writes)
      ferry_table_set(host->arena, &host->arguments,
                      mlirBlockGetArgument(body, (intptr_t)(first + i)).ptr,
                      map->address.handle);
  }
}

Site *ferry_open_site(Host *host, MlirOperation op) {
  Plan plan;
  if (!ferry_read_plan(host->reader, host->arena, op, &plan))
    return NULL;
  const Construct *construct = plan.construct;
  Site *site = FERRY_NEW(host->arena, Site, 1);
  *FERRY_PUSH(host->arena, host->sites) = site;
  *site =
      (Site){.construct = construct,
             .events = FERRY_NEW(host->arena, Event *, construct->map_count),
             .only_asks = find_lookups(host, construct),
             .within = host->within,
             .first = host->events.count};
  if (construct->kind == CONSTRUCT_MAPPER)
    return site;
  if (construct->kind == CONSTRUCT_TARGET) {
    site->usage = ferry_analyze_kernel(&host->analysis, host->arena, construct);
    bind_arguments(host, site);
  }

  for (size_t i = 0; i < construct->map_count; ++i) {
    const Map *map = construct->maps[i];
    if (site->only_asks[i])
      continue;
    add_map_events(host, EVENT_MAP, site, map);
    note_pointers(host, site, map);
  }
  if (construct->kind != CONSTRUCT_DATA)
    return site;
  /* The region's arguments are device addresses, of which nothing is known. */
  MlirBlock body = ferry_entry_block(op, 0);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(body); ++i)
    ferry_define_pool(host, mlirBlockGetArgument(body, i), host->outside);
  return host->within = site;
}

void ferry_close_site(Host *host, Site *site) {
  const Construct *construct = site->construct;
  if (construct->kind == CONSTRUCT_DATA) {
    host->within = (Site *)site->within;
    site->has_calls =
        ferry_first_event(&host->calls, site->first) < host->calls.count;
    for (size_t i = 0; i < construct->map_count; ++i)
      if (site->events[i] || construct->maps[i]->mapper)
        add_map_events(host, EVENT_UNMAP, site, construct->maps[i]);
  }
  site->end = host->events.count;
}
