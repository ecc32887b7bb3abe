/* What Ferry changes in flang's own compilation for a GPU. */

#ifndef FERRY_PLUGIN_FLANG_GPU_H
#define FERRY_PLUGIN_FLANG_GPU_H

#include "mlir-c/Pass.h"

/* False if a pass that it ran has failed. */
bool ferry_before_gpu_passes(MlirPassManager manager, MlirOperation module);

#endif
