/* The events of a construct, one for each map that holds data, and what the
 * block arguments of its region stand for. */
#include "translation/analysis/survey/survey.h"

/* How many pointers deep a mapper is taken to go. Recursive types have pools
 * that point to themselves, and need only one. */
enum { MAPPER_REACH = 4 };

static void add_map_events(Walk *w, EventKind kind, Site *site) {
  const Construct *c = site->construct;
  for (size_t i = 0; i < c->map_count; ++i) {
    const Map *map = c->maps[i];
    bool holds_data = map->passing != PASS_COPY && !map->says.partial &&
                      !(map->flags & (MAP_ATTACH | MAP_LITERAL));
    Handle address = ferry_slot_or_address(map);
    /* Depth 0 is the map's own data, and the rest are its mapper's. */
    int first = holds_data ? 0 : 1, last = map->mapper ? MAPPER_REACH : 0;
    for (int depth = first; map->purpose == PURPOSE_MAP && depth <= last;
         ++depth) {
      Event *event =
          ferry_add_event(w, kind, ferry_as_op(c->op), ferry_as_value(address),
                          depth + ferry_is_pointer_map(map));
      event->site = site;
      event->map = map;
      if (kind == EVENT_MAP && !depth)
        site->events[i] = event;
    }
  }
}

/* A member is a part of its record's copy, and maps of one address share
 * one. */
static void bind_argument(Program *p, Table *firsts, const Map *map,
                          MlirValue argument) {
  const Map *root = ferry_root(map);
  Address *at = FERRY_NEW(p->arena, Address, 1);
  if (map->parent && (map->position.is_remote || root->slot.handle))
    root = map;
  else if (map->parent)
    at->offset = map->address_offset == UNKNOWN_OFFSET
                     ? ANY_RANGE
                     : ferry_exactly(map->address_offset);
  Handle key = root->variable.global && root->variable.is_whole
                   ? root->variable.global
                   : root->address.handle;
  bool is_copy = root->passing == PASS_COPY;
  const Map *first = is_copy ? root : ferry_table_get(firsts, key);
  if (!first)
    ferry_table_set(p->arena, firsts, key, first = root);
  at->object = at->variable = first;
  at->root = argument;
  at->in_record = root != map;
  ferry_table_set(p->arena, &p->variables, map, at);
  if (!argument.ptr)
    return;
  ferry_table_set(p->arena, &p->addresses, argument.ptr, at);
  MlirValue address = ferry_as_value(map->address.handle);
  if (is_copy)
    ferry_merge_contents(p, argument, address);
  else
    ferry_define_pool(p, argument, ferry_pool(p, address));
}

void ferry_enter_kernel(Walk *w, const Site *site) {
  Program *p = w->p;
  const Construct *c = site->construct;
  MlirBlock body = site->kernel->block;
  Table firsts = {0};
  for (size_t i = 0; i < c->map_count; ++i)
    bind_argument(p, &firsts, c->maps[i], (MlirValue){0});
  for (size_t i = 0; i < c->mapped.count; ++i)
    bind_argument(
        p, &firsts, c->mapped.items[i],
        mlirBlockGetArgument(body, (intptr_t)(c->first_map_argument + i)));
  for (size_t i = 0; i < c->has_device_addr.count; ++i)
    bind_argument(p, &firsts, c->has_device_addr.items[i],
                  mlirBlockGetArgument(body, (intptr_t)i));
  for (size_t i = 0; i < c->reduction_count; ++i)
    bind_argument(p, &firsts, c->reductions[i].map,
                  ferry_as_value(c->reductions[i].argument));
  for (const HostValue *v = c->host_values;
       v < c->host_values + c->host_value_count; ++v) {
    ferry_table_set(p->arena, &p->host_values, v->argument, v->value.handle);
    ferry_define_pool(p, ferry_as_value(v->argument),
                      ferry_pool(p, ferry_as_value(v->value.handle)));
  }
  for (const Private *v = c->privates; v < c->privates + c->private_count; ++v)
    ferry_survey_recipe(
        w, site->kernel->op, ferry_as_op(v->recipe),
        ferry_as_value(v->mold ? v->mold->address.handle : v->variable.handle),
        ferry_as_value(v->argument));
}

Site *ferry_open_site(Walk *w, MlirOperation op) {
  Program *p = w->p;
  Site *site = FERRY_NEW(p->arena, Site, 1);
  if (!ferry_plan_op(&p->reader, p->arena, op, w->view, &site->plan))
    return NULL;
  const Construct *c = site->construct = site->plan.construct;
  *FERRY_PUSH(p->arena, p->sites) = site;
  site->events = FERRY_NEW(p->arena, Event *, c->map_count);
  site->within = w->within;
  site->first = p->events.count;
  p->has_mappers |= c->kind == CONSTRUCT_MAPPER;
  p->is_concurrent |= w->in_threads || c->nowait;
  if (c->kind == CONSTRUCT_MAPPER)
    return site;
  w->function->may_offload = true;
  add_map_events(w, EVENT_MAP, site);
  if (c->kind == CONSTRUCT_TARGET)
    site->kernel = ferry_function(p, op, 0);
  if (c->kind != CONSTRUCT_DATA)
    return site;
  /* The region's arguments are device addresses, of which nothing is known. */
  MlirBlock body = ferry_entry_block(op, 0);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(body); ++i)
    ferry_define_pool(p, mlirBlockGetArgument(body, i), p->outside);
  return w->within = site;
}

void ferry_close_site(Walk *w, Site *site) {
  const Events *calls = &w->p->calls;
  if (site->construct->kind == CONSTRUCT_DATA) {
    w->within = (Site *)site->within;
    site->has_calls = ferry_first_event(calls, site->first) < calls->count;
    add_map_events(w, EVENT_UNMAP, site);
  }
  site->end = w->p->events.count;
}
