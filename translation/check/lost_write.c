/* A kernel that writes data which the host then reads, when nothing has copied
 * them back: the kernel's own map is `to`, or it finds them held by another,
 * which may be in a caller. A data region holds them until it ends. */
#include "translation/check/checker.h"

/* The calls that are tried for one map. Each may cost a search. */
enum { MAX_CALLERS = 64 };

static bool is_plain(const Event *event) {
  const Map *map = event->map;
  return event->pool && !map->member_count && !map->mapper &&
         !(map->parent && map->parent->mapper) && !(map->flags & MAP_PRIVATE);
}

static bool stays_on_device(const Event *event) {
  const Presence *presence = &event->presence;
  const Event *holder = presence->holder;
  uint64_t others = presence->other_flags;
  if ((others & MAP_FROM) && (!holder || (others & MAP_ALWAYS)))
    return false;
  return !ferry_may_copy_back(event) &&
         (holder ? !holder->map->mapper : !(event->map->flags & MAP_IMPLICIT));
}

static void report_held(Checker *checker, const char *name, Handle read,
                        const Event *holder) {
  const char *when = ferry_line_of(checker, read, "afterwards");
  const char *where = ferry_line_of(checker, holder->op.ptr, "before this one");
  bool returns = holder->map->flags & MAP_FROM;
  ferry_warn(checker, WARNING_LOST_WRITE,
             "the kernel writes '%s' and the host reads it %s, but the map %s "
             "keeps it on the device%s; add 'target update from' %s",
             name, when, where, returns ? " until its region ends" : "",
             returns ? "before the read" : "after the kernel");
}

static void report(Checker *checker, const Event *event, Handle read) {
  const Map *map = event->map;
  const char *name = ferry_name_map(&checker->program, map);
  if (event->presence.holder)
    report_held(checker, name, read, event->presence.holder);
  else
    ferry_warn(checker, WARNING_LOST_WRITE,
               "the kernel writes '%s' and the host reads it %s, but '%s' "
               "copies nothing back; %s",
               name, ferry_line_of(checker, read, "afterwards"),
               map->flags & MAP_TO ? "to" : "alloc",
               event->presence.may_be_held || map->variable.kind == GLOBAL_COPY
                   ? "add 'target update from' after the kernel"
               : map->flags & MAP_TO ? "map it 'tofrom'"
                                     : "map it 'from'");
}

/* A kernel whose map would copy the data back, were they not held. */
typedef struct {
  Event *event;
  Access written;
  Frame frames[MAX_CALLS_FOLLOWED];
  int callers_left;
} Launched;

/* Goes out from a function to each call around which the data are held. Whether
 * it has reported one. */
static bool check_callers(Checker *checker, Launched *k,
                          const Function *function, Data data, int depth) {
  Program *p = &checker->program;
  for (size_t i = 0;
       depth < MAX_CALLS_FOLLOWED && i < function->callers.count &&
       checker->read_credit > 0 && k->callers_left-- > 0;
       ++i) {
    const Event *call = function->callers.items[i];
    k->frames[depth] = (Frame){.call = call};
    if (depth)
      k->frames[depth - 1].caller = &k->frames[depth];
    Data passed = ferry_in_caller(p, data, call);
    const Event *holder = ferry_holder_at_call(p, call, k->event->map, &passed);
    if (!holder && check_callers(checker, k, call->function, passed, depth + 1))
      return true;
    Handle read = holder && !holder->map->mapper
                      ? ferry_find_held_read(p, k->event, k->written, k->frames,
                                             holder, &checker->read_credit)
                      : NULL;
    if (read) {
      report_held(
          checker,
          ferry_without_section(p->arena, ferry_name_map(p, holder->map)), read,
          holder);
      return true;
    }
  }
  return false;
}

static void check_map(Checker *checker, Event *event) {
  Program *p = &checker->program;
  const Presence *presence = &event->presence;
  bool stays = stays_on_device(event);
  bool may_stay = presence->may_be_held && !presence->holder &&
                  !event->site->construct->device.handle &&
                  !((event->map->flags | presence->other_flags) & MAP_ALWAYS);
  Access written =
      stays || may_stay ? ferry_certain_access(p, event, true) : (Access){0};
  if (!written.op)
    return;
  Handle read = stays ? ferry_find_later_read(p, event, written) : NULL;
  checker->read_credit += MAX_STEPS / 4;
  Launched launched = {event, written, .callers_left = MAX_CALLERS};
  if (read)
    report(checker, event, read);
  else if (may_stay)
    check_callers(checker, &launched, event->function,
                  *ferry_event_data(p, event), 0);
}

/* Flang passes the original of a private array in a map. */
static bool *find_molds(Program *p, const Construct *construct) {
  bool *is_mold = FERRY_NEW(p->arena, bool, construct->map_count);
  for (size_t i = 0; i < construct->private_count; ++i)
    if (construct->privates[i].mold)
      is_mold[construct->privates[i].mold->index] = true;
  return is_mold;
}

void ferry_check_lost_writes(Checker *checker, const Site *site) {
  Program *p = &checker->program;
  const bool *is_mold = find_molds(p, site->construct);
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    Event *event = site->events[i];
    if (event && is_plain(event) && !is_mold[ferry_root(event->map)->index])
      check_map(checker, event);
  }
}
