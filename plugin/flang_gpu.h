/* What Ferry changes in flang's own compilation for a GPU. */

#ifndef FERRY_PLUGIN_FLANG_GPU_H
#define FERRY_PLUGIN_FLANG_GPU_H

#include "mlir-c/Pass.h"

#ifdef __cplusplus
extern "C" {
#endif

void ferry_before_gpu_passes(MlirPassManager manager, MlirOperation module);

/* Sets options of each pass of this name at the top of the pipeline. */
void ferry_set_pass_options(MlirPassManager manager, const char *name,
                            const char *options);

#ifdef __cplusplus
}
#endif

#endif
