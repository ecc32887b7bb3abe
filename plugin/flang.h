/* What differs when the module comes from flang. */

#ifndef FERRY_PLUGIN_FLANG_H
#define FERRY_PLUGIN_FLANG_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Like ferry_prepare, and makes the translation's diagnostics visible. */
bool ferry_prepare_in_flang(MlirOperation module);

#ifdef __cplusplus
}
#endif

#endif
