/* A kernel that reads data before it writes them, when its map only allocates
 * them and nothing else can have put them on the device. */
#include "translation/check/checker.h"

static bool is_fresh_storage(const Event *event) {
  const Map *map = event->map;
  const Pool *pool = event->pool;
  const Presence *presence = &event->presence;
  return pool && pool->has_storage && !pool->is_outside && !map->mapper &&
         !map->member_count && !(map->parent && map->parent->mapper) &&
         !presence->may_be_held &&
         !((map->flags | presence->other_flags) & (MAP_TO | MAP_PRESENT));
}

void ferry_check_first_reads(Checker *checker, const Site *site) {
  Program *p = &checker->program;
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    const Map *map = site->construct->maps[i];
    Event *event = site->events[i];
    if (!event || !is_fresh_storage(event) ||
        site->construct->map_count > MAX_STEPS)
      continue;
    Access read = ferry_certain_access(p, event, false);
    Data data = {event->pool, ferry_event_data(p, event)->at, read.bytes};
    /* To attach a pointer is to set it. */
    if (!read.op || ferry_find_pointer_map(p, site->construct, &data))
      continue;
    bool returns = map->flags & MAP_FROM;
    ferry_warn(checker, WARNING_UNINITIALIZED_READ,
               "the kernel reads '%s' %s before it writes it, but '%s' "
               "copies nothing to the device; map it '%s'",
               map->name, ferry_line_of(checker, read.op, "at least once"),
               returns ? "from" : "alloc", returns ? "tofrom" : "to");
  }
}
