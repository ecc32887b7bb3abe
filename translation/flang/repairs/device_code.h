/* The code that runs on a device. */
#ifndef FERRY_FLANG_REPAIRS_DEVICE_CODE_H
#define FERRY_FLANG_REPAIRS_DEVICE_CODE_H

#include "translation/flang/repairs/hlfir.h"

static inline bool ferry_is_device_module(MlirOperation module) {
  return ferry_flag_attribute(module, "omp.is_target_device");
}

/* Whether an op is a function that is declare target for a device. */
bool ferry_is_device_routine(Arena *arena, MlirOperation op);
/* Makes a function one, so that a device's module keeps it. */
void ferry_declare_target(MlirOperation function);
/* The function whose address a fir.address_of takes, or a null op. */
MlirOperation ferry_addressed_function(MlirSymbolTable symbols,
                                       MlirOperation op);

/* Visits each op in a target, in a declare-target routine, or in a routine of
 * the module that these call or name. Flang has not marked the last kind
 * yet. */
void ferry_walk_device_code(const Site *site, MlirOperationWalkCallback visit,
                            void *data);

#endif
