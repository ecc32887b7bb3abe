/* The pipeline ferry-lower, from the dialects that front ends emit to `llvm`
 * and `omp`. It is upstream's conversions between two runs of ferry-legalize,
 * which does what they cannot, or do wrongly around an omp op. */
#ifndef FERRY_LOWER_LOWER_H
#define FERRY_LOWER_LOWER_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In the textual form, without an anchor. */
const char *ferry_lowering_pipeline(void);

/* False after an error. Running it again changes nothing more. */
bool ferry_legalize(MlirOperation module);

#ifdef __cplusplus
}
#endif

#endif
