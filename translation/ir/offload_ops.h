/* Where the offload ops keep their operands, and how a map spells its type. The
 * order of the groups is that of the dialect's ops. */
#ifndef FERRY_IR_OFFLOAD_OPS_H
#define FERRY_IR_OFFLOAD_OPS_H

#include "translation/ir/ir.h"

/* omp.target */
enum {
  TARGET_ALLOCATE,
  TARGET_ALLOCATORS,
  TARGET_DEPEND,
  TARGET_DEVICE,
  TARGET_HAS_DEVICE_ADDR,
  TARGET_HOST_EVAL,
  TARGET_IF,
  TARGET_IN_REDUCTION,
  TARGET_IS_DEVICE_PTR, /* brings nothing: another clause has the variable */
  TARGET_MAPS,
  TARGET_PRIVATES,
  TARGET_THREAD_LIMIT,
  TARGET_GROUPS
};
/* omp.target_enter_data, omp.target_exit_data and omp.target_update */
enum { MOTION_DEPEND, MOTION_DEVICE, MOTION_IF, MOTION_MAPS, MOTION_GROUPS };
/* omp.target_data */
enum {
  DATA_DEVICE,
  DATA_IF,
  DATA_MAPS,
  DATA_USE_ADDR,
  DATA_USE_PTR,
  DATA_GROUPS
};
/* omp.map.info */
enum { PART_ADDRESS, PART_SLOT, PART_MEMBERS, PART_BOUNDS, PARTS };
/* omp.map.bounds */
enum {
  BOUND_LOWER,
  BOUND_UPPER,
  BOUND_EXTENT,
  BOUND_STRIDE,
  BOUND_START,
  BOUND_GROUPS
};

/* One group of the operands of any of them. */
Operands ferry_group(MlirOperation op, int group);
/* The position of the first map's argument among those of a target's region. */
size_t ferry_first_map_argument(MlirOperation target);

/* A map type is given by its words, such as "to|from". */
MlirAttribute ferry_new_map_type(MlirOperation near, const char *words);
const char *ferry_map_words(Arena *arena, MlirOperation map);
/* This also makes the map one by reference. */
void ferry_set_map_type(MlirOperation map, const char *words);
void ferry_capture_by_copy(MlirOperation map);

#endif
