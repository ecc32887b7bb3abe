/* The maps and private variables of an omp.target, and their arguments. */
#ifndef FERRY_FLANG_REPAIRS_TARGETS_H
#define FERRY_FLANG_REPAIRS_TARGETS_H

#include "translation/flang/repairs/map_ops.h"
#include "translation/ir/offload_ops.h"

/* The omp.private of one of the variables in an op's `private` clause. */
MlirOperation ferry_private_recipe(const Site *site, MlirOperation op,
                                   size_t index);
bool ferry_is_firstprivate(Arena *arena, MlirOperation recipe);

Operands ferry_target_maps(MlirOperation target);
Operands ferry_target_privates(MlirOperation target);
/* The omp.map.info that an argument of a target's region stands for. A null op
 * for any other value. */
MlirOperation ferry_map_of_argument(MlirValue value);
/* The argument of a target's region for one of its maps. Those of its private
 * variables are numbered on from there. */
MlirValue ferry_map_argument(MlirOperation target, size_t index);
/* Which map has the original of a target's private variable; -1 for none. */
int64_t ferry_private_map(MlirOperation target, size_t index);

/* Appends maps to a target's, each with a block argument. */
void ferry_add_target_maps(Arena *arena, MlirOperation target, Values added);
/* Removes those for which `is_gone` is set. Their arguments must be unused. */
void ferry_erase_maps(Arena *arena, MlirOperation target, const bool *is_gone);

typedef struct {
  MlirOperation op;
  unsigned operand;
} OperandUse;
typedef FERRY_LIST(OperandUse) OperandUses;
/* The host computes loop bounds and the like before a target. A device computes
 * them again within the region, so it needs their variables. These are the uses
 * that the host's computation makes of what a region's argument stands for. */
OperandUses ferry_uses_before_region(Arena *arena, MlirValue argument);

#endif
