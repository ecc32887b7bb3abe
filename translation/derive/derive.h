/* From one module to the modules of an offload program. Preparing a module
 * makes it the host's, and stamps on it all that a device must agree with.
 * Deriving turns a copy of the prepared module into one device's.
 *
 * Deriving needs the llvm and omp dialects alone. Both report through MLIR's
 * diagnostics, and take an empty string for "the default". */

#ifndef FERRY_TRANSLATION_DERIVE_DERIVE_H
#define FERRY_TRANSLATION_DERIVE_DERIVE_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `host` is a triple; by default the module's, or else this machine's.
 * `targets` has triples between commas; by default the module's, or else the
 * host's own, which is the CPU device. */
bool ferry_prepare_host(MlirOperation module, const char *host,
                        const char *targets, bool line_tables);

/* `triple` is one of the module's targets; by default its only one. `arch` is
 * the processor, such as sm_90. */
bool ferry_derive_device(MlirOperation module, const char *triple,
                         const char *arch);

/* Before upstream's conversions, saves what they drop; after them, restores
 * it. */
void ferry_mend_lowering(MlirOperation module);

/* Lets LLVM treat each floating-point op of the llvm dialect as -ffast-math
 * does. */
void ferry_allow_fast_math(MlirOperation module);

/* Has LLVM IR carry the source positions of functions that have no debug
 * information, for the device link's errors. None reach the machine code. */
void ferry_track_positions(MlirOperation module);

#ifdef __cplusplus
}
#endif

#endif
