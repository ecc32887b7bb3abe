/* Doing what the launcher's options ask for, on one module. */

#ifndef FERRY_PLUGIN_REQUESTS_H
#define FERRY_PLUGIN_REQUESTS_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Checks, optimises and explains the module, in that order, as far as the
 * environment asks. False after an error has been reported. */
bool ferry_serve_requests(MlirOperation module);

#ifdef __cplusplus
}
#endif

#endif
