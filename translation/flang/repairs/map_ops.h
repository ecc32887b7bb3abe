/* Reading and editing an omp.map.info. */
#ifndef FERRY_FLANG_REPAIRS_MAP_OPS_H
#define FERRY_FLANG_REPAIRS_MAP_OPS_H

#include "translation/flang/repairs/hlfir.h"
#include "translation/ir/offload_ops.h"

typedef FERRY_LIST(MlirOperation) MapOps;

static inline MlirValue ferry_map_address(MlirOperation map) {
  return mlirOperationGetOperand(map, 0);
}
/* The text of the mapped type, and the map's name, which may be empty. */
const char *ferry_mapped_type(Arena *arena, MlirOperation map);
const char *ferry_map_label(MlirOperation map);
void ferry_set_map_label(MlirOperation map, const char *name);
/* The fir.global that a map is of, or a null op. */
MlirOperation ferry_mapped_global(const Site *site, MlirOperation map);

/* Every map of a construct or a mapper, members included, each once. */
MapOps ferry_maps_of(Arena *arena, MlirOperation op);

/* Whether a map's type has a word such as `from` or `implicit`. */
bool ferry_map_says(Arena *arena, MlirOperation map, const char *word);
/* Puts a copy of a map after it. */
MlirOperation ferry_copy_map(MlirOperation map);

#endif
