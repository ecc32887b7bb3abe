/* Ferry in your own process, for a program on MLIR's C API.
 *
 * Link FerryPlugin.so and the shared libMLIR that it was built for; in CMake,
 * the target Ferry::Ferry from find_package(Ferry) is both. Errors arrive at
 * the context's diagnostic handlers. */

#ifndef FERRY_H
#define FERRY_H

#include "mlir-c/IR.h"
#include "llvm-c/Types.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Makes Ferry the context's translation of OpenMP offload ops, and registers
 * the dialects and translations that go with it. Call it before parsing, and
 * before anything else registers a translation: the first translation of a
 * dialect stays. Returns false, after a diagnostic, if Ferry cannot take
 * over. */
bool ferry_register(MlirContext context);

/* Registers the rest of upstream's dialects and their conversions, such as scf,
 * memref and linalg. A module that has those needs it, and so do ferry-offload
 * and ferry-lower. */
void ferry_register_dialects(MlirContext context);

/* Registers the ferry-* passes, the pipeline ferry-lower and upstream's passes,
 * for use in textual pipelines. */
void ferry_register_passes(void);

/* Translates a module of a context that ferry_register accepted. The result is
 * the caller's to dispose of. It is NULL after an error. */
LLVMModuleRef ferry_translate(MlirOperation module, LLVMContextRef context);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
