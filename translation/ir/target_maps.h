/* Adding maps to an omp.target, each with an argument of its region. */
#ifndef FERRY_IR_TARGET_MAPS_H
#define FERRY_IR_TARGET_MAPS_H

#include "translation/ir/build.h"

/* A target whose list of maps is growing. */
typedef struct {
  Arena *arena;
  MlirOperation op;
  Values maps;
  size_t first_argument; /* of the maps, among those of its region */
  MlirOperation start;   /* what the region began with */
} Target;
Target ferry_open_target(Arena *arena, MlirOperation op);
/* Gives the region's argument for the map. */
MlirValue ferry_add_map(Target *target, MlirOperation map);
/* Makes the new maps operands of the target. */
void ferry_close_target(const Target *target);

#endif
