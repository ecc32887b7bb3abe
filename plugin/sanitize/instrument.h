/* Adds the sanitizer's checks to a module of LLVM IR, a host's or a device's.
 * runtime/sanitizer/hooks.h says what they call. */
#ifndef FERRY_PLUGIN_SANITIZE_INSTRUMENT_H
#define FERRY_PLUGIN_SANITIZE_INSTRUMENT_H

#include "llvm-c/Core.h"

#ifdef __cplusplus
extern "C" {
#endif

void ferry_instrument(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif

#endif
