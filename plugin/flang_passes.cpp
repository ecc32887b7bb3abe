// The hook before flang's own passes. The C API cannot reach a pass in a
// pipeline, so that service is here, and flang_gpu.c decides.

#include "plugin/flang_gpu.h"
#include "plugin/hooks.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

void ferry_hook_flang_gpu_passes(void *manager, void *module) {
  ferry_before_gpu_passes(wrap(static_cast<PassManager *>(manager)),
                          wrap(static_cast<Operation *>(module)));
}

void ferry_set_pass_options(MlirPassManager manager, const char *name,
                            const char *options) {
  for (Pass &pass : unwrap(manager)->getPasses())
    if (pass.getArgument() == name)
      (void)pass.initializeOptions(options,
                                   [](const Twine &) { return failure(); });
}
