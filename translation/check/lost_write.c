/* A kernel that writes data which the host then reads, when nothing has copied
 * them back: the kernel's own map is `to`, or it finds them held by another. */
#include "translation/check/checker.h"

static bool stays_on_device(const Event *event) {
  const Map *map = event->map;
  const Presence *presence = &event->presence;
  const Map *decides = presence->holder ? presence->holder->map : map;
  uint64_t others = presence->other_flags;
  if ((others & MAP_FROM) && (!presence->holder || (others & MAP_ALWAYS)))
    return false;
  return event->data.pool && !map->member_count &&
         !ferry_may_copy_back(event) && !presence->is_brought_back &&
         !decides->mapper && !(map->parent && map->parent->mapper) &&
         !(map->flags & MAP_PRIVATE) &&
         (!(map->flags & MAP_IMPLICIT) || presence->holder);
}

static void report(Checker *checker, const Event *event, Handle read) {
  const Map *map = event->map;
  const Event *holder = event->presence.holder;
  const char *when = ferry_line_of(checker, read, "afterwards");
  if (holder)
    ferry_warn(checker, WARNING_LOST_WRITE,
               "the kernel writes '%s' and the host reads it %s, but the map "
               "%s keeps it on the device; add 'target update from' after "
               "the kernel",
               map->name, when,
               ferry_line_of(checker, holder->op.ptr, "before this one"));
  else
    ferry_warn(checker, WARNING_LOST_WRITE,
               "the kernel writes '%s' and the host reads it %s, but '%s' "
               "copies nothing back; %s",
               map->name, when, map->flags & MAP_TO ? "to" : "alloc",
               event->presence.may_be_held || map->global_kind == GLOBAL_COPY
                   ? "add 'target update from' after the kernel"
               : map->flags & MAP_TO ? "map it 'tofrom'"
                                     : "map it 'from'");
}

/* Flang passes the original of a private array in a map. */
static bool *find_molds(Host *host, const Construct *construct) {
  bool *is_mold = FERRY_NEW(host->arena, bool, construct->map_count);
  for (size_t i = 0; i < construct->private_count; ++i)
    if (construct->privates[i].mold)
      is_mold[construct->privates[i].mold->index] = true;
  return is_mold;
}

void ferry_check_lost_writes(Checker *checker, const Site *site) {
  Host *host = &checker->host;
  const bool *is_mold = find_molds(host, site->construct);
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    Event *event = site->events[i];
    Effects effects = ferry_map_effects(site, site->construct->maps[i]);
    if (!event || !effects.certain_write || !stays_on_device(event) ||
        is_mold[event->map->parent ? event->map->parent->index : i])
      continue;
    Access written = ferry_kernel_access(host, event, effects.certain_write,
                                         effects.written);
    Handle read = written.bytes.begin < written.bytes.end
                      ? ferry_find_later_read(host, event, written)
                      : NULL;
    if (read)
      report(checker, event, read);
  }
}
