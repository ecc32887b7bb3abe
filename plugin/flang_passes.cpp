// The hook around flang's own passes. The C API cannot reach a pass in a
// pipeline, so those services are here, and flang_pipelines.c decides.

#include "plugin/flang_pipelines.h"
#include "plugin/hooks.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/Pass/Pass.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Support/CommandLine.h"

#include <dlfcn.h>

using namespace mlir;

void ferry_hook_flang_lowers() { ferry_before_flang_lowers(); }

bool ferry_hook_flang_hides_gpu(void *module) {
  return ferry_hides_gpu(wrap(static_cast<Operation *>(module)));
}

bool ferry_hook_flang_passes(void *manager, void *module, bool is_for_gpu) {
  return ferry_run_flang_pipeline(wrap(static_cast<PassManager *>(manager)),
                                  wrap(static_cast<Operation *>(module)),
                                  is_for_gpu);
}

void ferry_set_switch(const char *name, bool value) {
  llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(name);
  if (option && !option->getNumOccurrences())
    static_cast<llvm::cl::opt<bool> *>(option)->setValue(value);
}

bool ferry_run_pipeline(MlirPassManager manager, MlirOperation module) {
  return succeeded(unwrap(manager)->run(unwrap(module)));
}

// Flang registers none of its passes by name, but it exports the functions that
// make them, for its own plugins. No other tool has those, so they are looked
// up rather than linked.
template <typename Function> static Function *in_flang(const char *symbol) {
  return reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, symbol));
}

bool ferry_add_hlfir_pipeline(MlirPassManager manager) {
  enum class OpenMP { None, Simd, Full };
  auto *add = in_flang<void(PassManager &, OpenMP, llvm::OptimizationLevel)>(
      "_ZN3fir28createHLFIRToFIRPassPipelineERN4mlir11PassManagerENS_"
      "12EnableOpenMPEN4llvm17OptimizationLevelE");
  if (add)
    add(*unwrap(manager), OpenMP::Full, llvm::OptimizationLevel::O2);
  return add != nullptr;
}

bool ferry_add_stack_arrays(MlirPassManager manager) {
  auto *create =
      in_flang<std::unique_ptr<Pass>()>("_ZN3fir17createStackArraysEv");
  if (create)
    unwrap(manager)->nest("func.func").addPass(create());
  return create != nullptr;
}

bool ferry_has_pass(MlirPassManager manager, const char *name) {
  return llvm::any_of(unwrap(manager)->getPasses(), [&](Pass &pass) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    pass.printAsTextualPipeline(stream);
    return StringRef(text).contains(name);
  });
}

void ferry_set_pass_options(MlirPassManager manager, const char *name,
                            const char *options) {
  for (Pass &pass : unwrap(manager)->getPasses())
    if (pass.getArgument() == name)
      (void)pass.initializeOptions(options,
                                   [](const Twine &) { return failure(); });
}
