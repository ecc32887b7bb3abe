// The pass plugin that flang and clang load under --sanitize. It instruments a
// module before any optimisation, so every check is of an access that the
// source makes, at whatever level the code is then optimised.

#include "plugin/sanitize/instrument.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

namespace {

struct Instrument : llvm::PassInfoMixin<Instrument> {
  static llvm::PreservedAnalyses run(llvm::Module &module,
                                     llvm::ModuleAnalysisManager &) {
    ferry_instrument(llvm::wrap(&module));
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

void registerPass(llvm::PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
        passes.addPass(Instrument());
      });
}

} // namespace

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ferry-sanitize", "1", registerPass};
}
