/* The pass ferry-offload: parallel loops on memrefs become kernels, and their
 * data stay on the device for as long as the host has no use for them. The
 * program computes what it did before. */
#ifndef FERRY_OFFLOAD_OFFLOAD_H
#define FERRY_OFFLOAD_OFFLOAD_H

#include "mlir-c/IR.h"

/* Upstream's passes that make an scf.parallel of any such loop. */
#define FERRY_LOOP_CONVERSIONS                                                 \
  "convert-linalg-to-parallel-loops,scf-forall-to-parallel,lower-affine"

#ifdef __cplusplus
extern "C" {
#endif

/* With `marked_only`, only for the loops that ferry.offload selects. False
 * after an error. */
bool ferry_offload(MlirOperation module, bool marked_only);

#ifdef __cplusplus
}
#endif

#endif
