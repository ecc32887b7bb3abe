/* A section that reaches outside its array. The array's size comes from its
 * type, from the extent in its bounds, or from the allocation that it lies in.
 * An empty section names nothing, wherever its bounds are. */
#include "translation/check/checker.h"

#include <inttypes.h>

typedef struct {
  bool is_known;
  int64_t first, last; /* zero-based, in ascending order */
} Subscripts;

static Subscripts subscripts(const Bounds *bounds) {
  Value lower = bounds->lower, stride = bounds->stride;
  Value limit = bounds->upper.handle ? bounds->upper : bounds->extent;
  bool has_step = stride.handle && !bounds->stride_in_bytes;
  if ((lower.handle && !lower.is_constant) || !limit.is_constant ||
      (has_step && !stride.is_constant))
    return (Subscripts){0};
  __int128 first = lower.handle ? lower.constant : 0;
  __int128 step = has_step && stride.constant ? stride.constant : 1;
  __int128 steps = (__int128)limit.constant - 1;
  if (bounds->upper.handle)
    steps = (step > 0 ? limit.constant < first : limit.constant > first)
                ? -1
                : (limit.constant - first) / step;
  if (steps < 0)
    return (Subscripts){true, 0, -1};
  __int128 last = first + steps * step;
  if (last > INT64_MAX - 1 || last < INT64_MIN)
    return (Subscripts){0};
  return (Subscripts){true, (int64_t)(step > 0 ? first : last),
                      (int64_t)(step > 0 ? last : first)};
}

/* The length of one dimension, or 0 if it is unknown. An extent may be the
 * section's own: flang's is for a single subscript and for an assumed size,
 * and other front ends' may be in the slowest dimension, where no address
 * depends on it. */
static int64_t length_of(const Program *p, const Map *map, const Bounds *bounds,
                         size_t d, Subscripts named) {
  if (map->array.is_typed && map->array.element_size) {
    uint64_t whole = d + 1 < map->rank ? bounds[d + 1].pitch : map->type.size;
    return (int64_t)(whole / (bounds[d].pitch ? bounds[d].pitch
                                              : map->array.element_size));
  }
  Value extent = bounds[d].extent;
  if (!bounds[d].upper.handle || !extent.is_constant || extent.constant <= 0)
    return 0;
  bool is_own = p->reader.habits->states_extents
                    ? extent.constant == 1 ||
                          (d + 1 == map->rank && !map->slot.handle &&
                           extent.constant == named.last - named.first + 1)
                    : d + 1 == map->rank &&
                          (named.first != 0 || bounds[d].stride.constant != 1);
  return is_own ? 0 : extent.constant;
}

static bool check_dimension(Checker *checker, const Map *map,
                            const Bounds *bounds, size_t d) {
  Subscripts named = subscripts(&bounds[d]);
  int64_t length = length_of(&checker->program, map, bounds, d, named);
  if (!named.is_known || !length || (named.first >= 0 && named.last < length))
    return false;
  Arena *arena = checker->program.arena;
  const char *where =
      map->rank > 1 ? ferry_format(arena, " in dimension %zu", d + 1) : "";
  if (named.first < 0)
    ferry_warn(checker, WARNING_OUT_OF_BOUNDS,
               "the section '%s' starts %" PRIu64
               " element(s) before its array%s; raise its lower bound",
               map->name, -(uint64_t)named.first, where);
  else
    ferry_warn(checker, WARNING_OUT_OF_BOUNDS,
               "the section '%s' ends %" PRId64
               " element(s) past its array, which has %" PRId64
               "%s; lower its upper bound",
               map->name, named.last - length + 1, length, where);
  return true;
}

static void check_allocation(Checker *checker, const Map *map,
                             const Bounds *bounds) {
  Program *p = &checker->program;
  Span span = ferry_measure_map(p, map, bounds);
  if (!span.is_known || span.bytes.begin == span.bytes.end)
    return;
  Address origin = ferry_mapped_object(p, map).at;
  int64_t size = ferry_object_size(p, &origin);
  Extent bytes = ferry_move(span.bytes, origin.offset);
  if (size > 0 && ferry_is_exact(origin.offset) &&
      (bytes.begin < 0 || bytes.end > size))
    ferry_warn(checker, WARNING_OUT_OF_BOUNDS,
               "the section '%s' runs from byte %" PRId64 " to byte %" PRId64
               " of an allocation of %" PRId64
               " bytes; narrow its bounds, or allocate more",
               map->name, bytes.begin, bytes.end, size);
}

static void check_map(Checker *checker, const Map *map) {
  const Bounds *bounds = ferry_settle_bounds(&checker->program, map);
  for (size_t d = 0; d < map->rank; ++d) {
    Subscripts named = subscripts(&bounds[d]);
    if (named.is_known && named.last < named.first)
      return;
  }
  for (size_t d = 0; d < map->rank; ++d)
    if (check_dimension(checker, map, bounds, d))
      return;
  check_allocation(checker, map, bounds);
}

void ferry_check_bounds(Checker *checker, const Site *site) {
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    const Map *map = site->construct->maps[i];
    if (map->rank && map->purpose == PURPOSE_MAP &&
        !(map->flags & MAP_ATTACH) &&
        !ferry_is_string(&checker->program.reader, map))
      check_map(checker, map);
  }
}
