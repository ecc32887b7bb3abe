/* A section with gaps in a map clause. OpenMP allows one only in an update. A
 * map moves everything between its first element and its last, so a copy back
 * also overwrites the gaps. */
#include "translation/check/checker.h"

void ferry_check_contiguity(Checker *checker, const Site *site) {
  Program *p = &checker->program;
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    const Map *map = site->construct->maps[i];
    if (!map->rank || map->purpose != PURPOSE_MAP ||
        (map->flags & (MAP_ATTACH | MAP_IMPLICIT)))
      continue;
    if (ferry_measure_map(p, map, ferry_settle_bounds(p, map)).has_gaps)
      ferry_warn(checker, WARNING_NON_CONTIGUOUS,
                 "the section '%s' is not contiguous, so its map also moves "
                 "the elements in between; map a contiguous section, and "
                 "move parts of it with 'target update'",
                 map->name);
  }
}
