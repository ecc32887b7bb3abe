/* What one turn of a loop does with some data, also in its calls. */
#include "translation/check/one_turn.h"

/* Whether a target data region would leave the event's meaning as it is. A
 * kernel that writes `to` data expects to find them restored. One with an `if`
 * or a `device` may run elsewhere. */
static bool allows_region(const Event *event, Uses *uses) {
  const Map *map = event->map;
  if (uses->only_writes)
    return map ? !(map->flags & MAP_FROM) || map->holds_slot
               : event->kind == EVENT_READ;
  if (!map || (map->flags & MAP_ALWAYS))
    return false;
  const Site *site = event->site;
  if (site->construct->condition.handle || site->construct->device.handle)
    return false;
  uses->motion |= map->flags & MAP_MOTION;
  if (site->construct->kind == CONSTRUCT_TARGET)
    return (map->flags & MAP_FROM) ||
           !ferry_may_write(site->usage[map->index].data);
  return site->construct->kind == CONSTRUCT_DATA;
}

/* A dummy of the loop's function is none of a callee's variables. It could be a
 * module's, but then nothing may change it under that other name. */
bool ferry_may_touch(Program *p, const Data *a, const Data *b) {
  Owner of_a = ferry_promised_owner(p, &a->at);
  Owner of_b = ferry_promised_owner(p, &b->at);
  return !(of_a == OWNER_ARGUMENT && of_b >= OWNER_LOCAL) &&
         !(of_b == OWNER_ARGUMENT && of_a >= OWNER_LOCAL) &&
         ferry_may_overlap(p, a, b);
}

bool ferry_is_plain_array(Program *p, const Map *map) {
  return map->rank && !map->mapper && !ferry_is_string(&p->reader, map);
}

/* Looks at the events between two positions, and in the calls among them. */
static bool scan(Turn *turn, Uses *uses, size_t first, size_t end,
                 const Frame *frame) {
  Program *p = turn->p;
  const Pool *pool = uses->data->pool;
  for (size_t i = ferry_first_event(&pool->events, first);
       i < pool->events.count && pool->events.items[i]->position < end; ++i) {
    Event *event = pool->events.items[i];
    if (!ferry_spend(turn))
      return false;
    if (uses->only_writes && event->kind == EVENT_READ)
      continue;
    Data data = ferry_through_calls(p, *ferry_event_data(p, event), frame);
    bool is_apart =
        uses->only_writes
            ? event->map && ferry_is_plain_array(p, event->map) &&
                  ferry_is_outside_arrays(p, uses->data)
            : uses->is_plain_array && ferry_is_outside_arrays(p, &data);
    if (!is_apart && ferry_may_touch(p, &data, uses->data) &&
        !allows_region(event, uses))
      return false;
  }
  for (size_t i = ferry_first_event(&p->calls, first);
       i < p->calls.count && p->calls.items[i]->position < end; ++i) {
    Frame inner = ferry_enter_call(p->calls.items[i], frame);
    const Function *callee = inner.call->callee;
    if (!ferry_spend(turn) || inner.depth > MAX_CALLS_FOLLOWED ||
        (callee ? !scan(turn, uses, callee->first, callee->end, &inner)
                : pool->is_outside || p->has_callbacks))
      return false;
  }
  return true;
}

bool ferry_scan_turn(Turn *turn, Uses *uses) {
  return !uses->data->pool ||
         scan(turn, uses, turn->header->first, turn->header->latch->end, NULL);
}
