/* A kernel that reads data before it writes them, when its map only allocates
 * them and nothing else can have put them on the device. */
#include "translation/check/checker.h"

static bool is_fresh_storage(const Event *event) {
  const Map *map = event->map;
  const Pool *pool = event->data.pool;
  const Presence *presence = &event->presence;
  return pool && pool->has_storage && !pool->is_outside && !map->mapper &&
         !map->member_count && !(map->parent && map->parent->mapper) &&
         !presence->may_be_held && !presence->others_write &&
         !((map->flags | presence->other_flags) & (MAP_TO | MAP_PRESENT));
}

void ferry_check_first_reads(Checker *checker, const Site *site) {
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    const Map *map = site->construct->maps[i];
    Effects effects = ferry_map_effects(site, map);
    Handle read = effects.first_read;
    if (!read || !site->events[i] || !is_fresh_storage(site->events[i]))
      continue;
    Extent bytes =
        ferry_kernel_access(&checker->host, site->events[i], read, effects.read)
            .bytes;
    if (bytes.begin == bytes.end)
      continue;
    bool returns = map->flags & MAP_FROM;
    ferry_warn(checker, WARNING_UNINITIALIZED_READ,
               "the kernel reads '%s' %s before it writes it, but '%s' "
               "copies nothing to the device; map it '%s'",
               map->name, ferry_line_of(checker, read, "at least once"),
               returns ? "from" : "alloc", returns ? "tofrom" : "to");
  }
}
