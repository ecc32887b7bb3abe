/* A kernel that writes data which the host then reads, when nothing has copied
 * them back: the kernel's own map is `to`, or it finds them held by another. */
#include "translation/check/checker.h"

/* The offsets that a store reaches from its array's start, where its subscripts
 * have bounds. The analysis gives them only for constant subscripts. */
static Extent stored_bytes(Host *host, const Map *map, Handle write) {
  MlirOperation op = ferry_as_op(write);
  if (!ferry_op_is(op, "llvm.store") || map->slot.handle || map->parent)
    return (Extent){INT64_MIN, INT64_MAX};
  Reference at = ferry_reference(host, mlirOperationGetOperand(op, 1));
  if (at.is_indirect || !mlirValueIsABlockArgument(at.root) ||
      !ferry_op_is(
          mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(at.root)),
          "omp.target"))
    return (Extent){INT64_MIN, INT64_MAX};
  MlirType type = mlirValueGetType(mlirOperationGetOperand(op, 0));
  Range bytes = ferry_add_ranges(
      at.offset, (Range){0, (int64_t)ferry_shape(host->reader, type)->size});
  return (Extent){bytes.low, bytes.high};
}

static void narrow(Data *data, Extent from_origin) {
  Range bytes = ferry_add_ranges((Range){from_origin.begin, from_origin.end},
                                 data->at.offset);
  if (bytes.low > data->bytes.begin)
    data->bytes.begin = bytes.low;
  if (bytes.high < data->bytes.end)
    data->bytes.end = bytes.high;
}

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
    ferry_warn(checker, WARNING_LOST_WRITE, map->op,
               "the kernel writes '%s' and the host reads it %s, but the map "
               "%s keeps it on the device; add 'target update from' after "
               "the kernel",
               map->name, when,
               ferry_line_of(checker, holder->op.ptr, "before this one"));
  else
    ferry_warn(checker, WARNING_LOST_WRITE, map->op,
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
    const Effects *effects = &site->usage[i].data;
    if (!event || !effects->certain_write || !stays_on_device(event) ||
        is_mold[event->map->parent ? event->map->parent->index : i])
      continue;
    Data data = *ferry_event_data(host, event);
    narrow(&data, stored_bytes(host, event->map, effects->certain_write));
    narrow(&data, effects->written);
    Handle read = ferry_find_later_read(host, event, data);
    if (read)
      report(checker, event, read);
  }
}
