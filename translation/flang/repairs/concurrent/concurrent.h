/* The repairs of the targets that flang makes of `do concurrent`. */
#ifndef FERRY_FLANG_REPAIRS_CONCURRENT_H
#define FERRY_FLANG_REPAIRS_CONCURRENT_H

#include "translation/flang/repairs/device_code.h"
#include "translation/flang/repairs/sharing/clauses.h"

Repair ferry_warn_of_host_loops;
Repair ferry_guard_concurrent_optionals;
Repair ferry_map_concurrent_reductions;
Repair ferry_warn_of_concurrent_scratch;
Repair ferry_privatize_concurrent_scalars;
Repair ferry_reset_concurrent_locals;
Repair ferry_arrange_concurrent_loops;

/* variables.c */

/* Whether it is the map of a variable that a `do concurrent` uses. */
bool ferry_is_concurrent_map(MlirOperation map);
/* Whether it is such a map of a scalar, and copies nothing back. */
bool ferry_is_captured_scalar(Arena *arena, MlirOperation map);
/* The loop of a target that flang has made of one; else a null op. */
MlirOperation ferry_concurrent_loop(MlirOperation target);

#endif
