/* The body of the pass ferry-translate. */

#ifndef FERRY_PLUGIN_TRANSLATE_TO_FILE_H
#define FERRY_PLUGIN_TRANSLATE_TO_FILE_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the module's LLVM IR to `path`, or to standard output for "-". False
 * after an error has been reported; no file is left then. */
bool ferry_translate_to_file(MlirOperation module, const char *path);

/* Removes the files that it has written, once no pass is running. */
void ferry_discard_outputs(void);

#ifdef __cplusplus
}
#endif

#endif
