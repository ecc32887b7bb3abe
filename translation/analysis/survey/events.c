/* The list of events, and its indexes. */
#include "translation/analysis/survey/survey.h"

Event *ferry_add_event(Walk *w, EventKind kind, MlirOperation op,
                       MlirValue address, int loads) {
  Program *p = w->p;
  Event *event = FERRY_NEW(p->arena, Event, 1);
  *event = (Event){.kind = kind,
                   .position = p->events.count,
                   .op = op,
                   .run = w->run,
                   .function = w->function,
                   .within = w->within,
                   .address = address,
                   .loads = loads};
  *FERRY_PUSH(p->arena, p->events) = event;
  w->run->end = p->events.count;
  return event;
}

size_t ferry_first_event(const Events *events, size_t position) {
  size_t low = 0, high = events->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (events->items[middle]->position < position)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void ferry_add_to_group(Group *group, const Event *event) {
  group->first = group->first ? group->first : event;
  group->is_spread |= group->first->function != event->function;
}

/* The runtime leaves the host's descriptor as it was when it copies back. */
static bool may_write(const Event *event) {
  return event->map ? (event->map->flags & MAP_FROM) && !event->map->holds_slot
                    : event->kind == EVENT_WRITE;
}

static void index_write(Program *p, Event *event) {
  Trace trace = ferry_trace_address(&p->reader, event->address);
  ferry_add_to_group(&event->pool->writes, event);
  if (event->loads || !ferry_is_variable(trace.root)) {
    event->pool->has_stray_write = true;
    return;
  }
  Events *writes = ferry_table_get(&p->writes, trace.object);
  if (!writes) {
    writes = FERRY_NEW(p->arena, Events, 1);
    ferry_table_set(p->arena, &p->writes, trace.object, writes);
  }
  *FERRY_PUSH(p->arena, *writes) = event;
}

void ferry_index_events(Program *p) {
  for (size_t i = 0; i < p->events.count; ++i) {
    Event *event = p->events.items[i];
    Pool *pool = event->address.ptr ? ferry_pool(p, event->address) : NULL;
    for (int load = 0; load < event->loads; ++load)
      pool = ferry_pointees(p, pool);
    event->pool = pool;
    if (!pool || event->kind >= EVENT_KEEP)
      continue;
    *FERRY_PUSH(p->arena, pool->events) = event;
    pool->is_mapped |= event->map != NULL;
    if (may_write(event))
      index_write(p, event);
  }
}
