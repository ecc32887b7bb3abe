/* A section with gaps in a map clause. OpenMP allows one only in an update. A
 * map moves everything between its first element and its last, so a copy back
 * also overwrites the gaps. */
#include "translation/check/checker.h"

void ferry_check_contiguity(Checker *checker, const Site *site) {
  Host *host = &checker->host;
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    const Map *map = site->construct->maps[i];
    if (!map->rank || site->only_asks[i] ||
        (map->flags & (MAP_ATTACH | MAP_IMPLICIT)))
      continue;
    if (ferry_measure_map(host, map, ferry_settle_bounds(host, map)).has_gaps)
      ferry_warn(checker, WARNING_NON_CONTIGUOUS,
                 "the section '%s' is not contiguous, so its map also moves "
                 "the elements in between; map a contiguous section, and "
                 "move parts of it with 'target update'",
                 map->name);
  }
}
