/* An array that is copied on every turn of a host loop in which the host never
 * touches it, so that one target data region around the loop would do. The
 * construct may be in the loop itself, or in a function that the loop calls.
 * Everything is compared in the terms of the function that has the loop. */
#include "translation/check/one_turn.h"

/* Data that a loop has had its answer for. */
typedef struct Answered {
  Data data;
  bool is_reported;
  const struct Answered *next;
} Answered;

/* Whether a target data region around an event may have the data. */
static bool is_in_region(Turn *turn, const Event *event, const Data *data,
                         const Frame *frame) {
  for (const Site *site = event->within; site; site = site->within)
    for (size_t i = site->first; i < site->end; ++i) {
      Event *held = turn->p->events.items[i];
      if (held->site != site || held->kind != EVENT_MAP)
        break;
      Data other =
          ferry_through_calls(turn->p, *ferry_event_data(turn->p, held), frame);
      if (!ferry_spend(turn) || ferry_may_touch(turn->p, &other, data))
        return true;
    }
  return false;
}

static bool is_called_in_region(Turn *turn, const Function *function, Data data,
                                int depth) {
  for (size_t i = 0; i < function->callers.count; ++i) {
    const Event *call = function->callers.items[i];
    Data passed = ferry_in_caller(turn->p, data, call);
    if (!ferry_spend(turn) || depth == 2 * MAX_CALLS_FOLLOWED ||
        is_in_region(turn, call, &passed, NULL) ||
        is_called_in_region(turn, call->function, passed, depth + 1))
      return true;
  }
  return false;
}

/* A routine's map may be held for one of its callers' arrays, and not for
 * another. */
static bool may_be_held(Turn *turn, const Event *event, const Data *data) {
  if (!event->presence.may_be_held)
    return false;
  Program *p = turn->p;
  const Event *in_loop = turn->in_loop;
  const Events *entries = &data->pool->entries;
  for (size_t i = 0; i < entries->count; ++i) {
    Event *entry = entries->items[i];
    bool is_own = entry->function == in_loop->function;
    const Data *entered = ferry_event_data(p, entry);
    if (!ferry_spend(turn) ||
        ((!is_own || entry->position < in_loop->run->outermost->latch->end) &&
         ferry_may_overlap(p, entered, data)))
      return true;
  }
  if (is_in_region(turn, event, data, turn->frame))
    return true;
  for (const Frame *frame = turn->frame; frame; frame = frame->caller)
    if (is_in_region(turn, frame->call, data, frame->caller))
      return true;
  return is_called_in_region(turn, in_loop->function, *data, 0);
}

static bool is_answered(Checker *checker, Turn *turn, const Data *data) {
  for (const Answered *a = ferry_table_get(&checker->answered, turn->header); a;
       a = a->next)
    if (!ferry_spend(turn) ||
        (ferry_sharing(turn->p, &a->data, data) == SHARING_CERTAIN &&
         (a->is_reported || (data->bytes.begin <= a->data.bytes.begin &&
                             data->bytes.end >= a->data.bytes.end))))
      return true;
  return false;
}

/* A mapper's data have the events that follow the map's own. */
static bool leaves_alone(Turn *turn, const Event *event, Uses *uses) {
  Program *p = turn->p;
  for (size_t i = event->position + 1;
       i < event->site->end && p->events.items[i]->map == event->map &&
       p->events.items[i]->kind == EVENT_MAP;
       ++i) {
    Data data = ferry_through_calls(p, *ferry_event_data(p, p->events.items[i]),
                                    turn->frame);
    if (!ferry_scan_turn(turn, &(Uses){.data = &data}))
      return false;
  }
  return ferry_scan_turn(turn, uses);
}

static void report(Checker *checker, Turn *turn, const Map *map, Data data,
                   uint64_t motion) {
  static const char *const directions[] = {
      [MAP_TO] = "to", [MAP_FROM] = "from", [MAP_MOTION] = "tofrom"};
  Arena *arena = turn->p->arena;
  OuterName name = ferry_name_outside(checker, map, turn->frame);
  const char *loop = ferry_format(
      arena, "is copied on every turn of the loop %s%s",
      ferry_line_of(checker, turn->header->op, "around it"),
      data.pool->is_outside ? ", unless it is mapped elsewhere" : "");
  /* The callee's bounds mean nothing at the loop. The whole array will do in
   * their place if the host leaves all of it alone. */
  data.bytes = EVERYWHERE;
  Uses whole = {.data = &data,
                .is_plain_array = ferry_is_plain_array(turn->p, map)};
  if (name.text && name.is_part && !ferry_scan_turn(turn, &whole))
    name.text = ferry_format(arena, "%s(...)", name.text);
  else if (name.is_part && whole.motion != MAP_TO)
    motion = MAP_MOTION;
  if (name.local_to)
    ferry_warn(checker, WARNING_REPEATED_COPY,
               "'%s' of '%s' %s; declare it where the loop can name it, and "
               "put 'target data map(%s: %s)' around the loop",
               name.text, name.local_to, loop, directions[motion], name.text);
  else if (name.text)
    ferry_warn(checker, WARNING_REPEATED_COPY,
               "'%s' %s; put 'target data map(%s: %s)' around the loop",
               name.text, loop, directions[motion], name.text);
  else
    ferry_warn(checker, WARNING_REPEATED_COPY,
               "%s %s; put a 'target data' that maps it '%s' around the loop",
               name.argument, loop, directions[motion]);
}

static void check_loop(Checker *checker, Turn *turn, Event *event) {
  Program *p = turn->p;
  Data data = ferry_through_calls(p, *ferry_event_data(p, event), turn->frame);
  if (is_answered(checker, turn, &data) ||
      !ferry_is_on_every_turn(turn->in_loop->run) ||
      may_be_held(turn, event, &data) ||
      !ferry_is_same_section(turn, event->map, &data.at))
    return;
  Uses uses = {.data = &data,
               .is_plain_array = ferry_is_plain_array(p, event->map)};
  Answered *answer = FERRY_NEW(p->arena, Answered, 1);
  *answer = (Answered){data, leaves_alone(turn, event, &uses) && uses.motion,
                       ferry_table_get(&checker->answered, turn->header)};
  ferry_table_set(p->arena, &checker->answered, turn->header, answer);
  if (answer->is_reported)
    report(checker, turn, event->map, data, uses.motion);
}

/* Goes out from `from` to each loop that certainly leads to it. `frames` has
 * the `depth` calls so far, innermost first. */
static void find_loops(Checker *checker, Event *event, const Event *from,
                       Frame *frames, int depth) {
  if (from->run->loop) {
    for (int i = 0; i < depth; ++i)
      frames[i].caller = i + 1 < depth ? &frames[i + 1] : NULL;
    Turn turn = {.p = &checker->program,
                 .header = from->run->loop,
                 .in_loop = from,
                 .frame = depth ? frames : NULL};
    check_loop(checker, &turn, event);
    checker->copy_credit -= turn.steps;
    return;
  }
  const Events *callers = &from->function->callers;
  if (from->run->is_bypassed || depth == MAX_CALLS_FOLLOWED)
    return;
  for (size_t i = 0; i < callers->count && --checker->copy_credit > 0; ++i) {
    frames[depth].call = callers->items[i];
    find_loops(checker, event, callers->items[i], frames, depth + 1);
  }
}

/* A record counts if its mapper follows pointers, which lead to arrays. */
static bool is_copied_array(Program *p, const Map *map) {
  return (ferry_maps_array(p, map) || (map->mapper && map->record.handle)) &&
         (map->flags & MAP_MOTION) && map->variable.kind != GLOBAL_COPY &&
         !(map->flags & (MAP_PRESENT | MAP_PRIVATE)) &&
         !(p->reader.habits->names_its_variables &&
           !ferry_root(map)->says.name);
}

void ferry_check_repeated_copies(Checker *checker, const Site *site) {
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    Event *event = site->events[i];
    Frame frames[MAX_CALLS_FOLLOWED] = {0};
    checker->copy_credit += MAX_STEPS;
    if (event && event->pool && checker->copy_credit > 0 &&
        is_copied_array(&checker->program, event->map))
      find_loops(checker, event, event, frames, 0);
  }
}
