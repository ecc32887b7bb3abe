/* How many dimensions a map's section has. */
#ifndef FERRY_PLAN_SECTION_H
#define FERRY_PLAN_SECTION_H

#include "translation/flang/descriptor.h"
#include "translation/plan/model.h"

/* A map without bounds has those of its descriptor, if it has one. What follows
 * the dimensions of a descriptor is shorter than one more. */
static inline size_t ferry_section_rank(const Map *map) {
  if (map->rank || !map->array.layout.handle)
    return map->rank;
  return (map->holder.type.size - DESCRIPTOR_DIMENSIONS) /
         DESCRIPTOR_DIMENSION_SIZE;
}

#endif
