/* Warns of maps that are provably wrong, and changes nothing. */
#ifndef FERRY_CHECK_CHECK_H
#define FERRY_CHECK_CHECK_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `silenced` has warning names between commas, and may be null. False after an
 * error: an unknown name, bad input, or with `as_errors`, a warning. */
bool ferry_check(MlirOperation module, bool as_errors, const char *silenced);

#ifdef __cplusplus
}
#endif

#endif
