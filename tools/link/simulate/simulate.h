/* The back end for the simulated GPU. */
#ifndef FERRY_LINK_SIMULATE_H
#define FERRY_LINK_SIMULATE_H

#include "llvm-c/Types.h"

#include <stdbool.h>

/* Turns the module that NVIDIA's or AMD's back end would get into an image for
 * runtime/simulator. Changes the module, and prints its own errors. */
bool ferry_write_simulated_image(LLVMModuleRef optimized, const char *arch,
                                 const char *llvm_bindir, const char *output);

#endif
