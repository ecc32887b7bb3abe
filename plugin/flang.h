/* What differs when the module comes from flang. */

#ifndef FERRY_PLUGIN_FLANG_H
#define FERRY_PLUGIN_FLANG_H

#include "mlir-c/Diagnostics.h"
#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Like ferry_prepare, and makes the translation's diagnostics visible. */
bool ferry_prepare_in_flang(MlirOperation module);

/* Prints diagnostics as flang prints its own, until the handler is detached. */
MlirDiagnosticHandlerID ferry_print_diagnostics(MlirContext context);

#ifdef __cplusplus
}
#endif

#endif
