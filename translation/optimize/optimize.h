/* The pass ferry-optimize. It changes no op: it records on each construct of a
 * host module which transfers the program cannot tell from their absence, and
 * prepare/decisions.c hands that to the planner. */
#ifndef FERRY_OPTIMIZE_OPTIMIZE_H
#define FERRY_OPTIMIZE_OPTIMIZE_H

#include "mlir-c/IR.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With `by_value` it may change the signatures of kernels, so each device must
 * be derived from the result, or read the host's IR. With `remarks`, it reports
 * each change, and why it passed others up. False after an error in a
 * construct. */
bool ferry_optimize(MlirOperation module, bool by_value, bool remarks);

#ifdef __cplusplus
}
#endif

#endif
