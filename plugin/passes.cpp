// Ferry's passes. MLIR's C API can neither register a pass nor give it options,
// so each is a few lines of C++ around a C function.

#include "plugin/include/ferry.h"
#include "plugin/registration.h"
#include "plugin/translate_to_file.h"

#include "mlir/CAPI/IR.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"

using namespace mlir;

namespace {

// Copying a pass makes its options afresh; the pass manager then fills them in.
template <typename Self>
struct ModulePass : PassWrapper<Self, OperationPass<ModuleOp>> {
  StringRef getName() const final { return Self::argument; }
  StringRef getArgument() const final { return Self::argument; }
  StringRef getDescription() const final { return Self::description; }
  void runOnOperation() final {
    if (!static_cast<Self *>(this)->apply(
            wrap(this->getOperation().getOperation())))
      this->signalPassFailure();
  }
};

struct Translate : ModulePass<Translate> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Translate)
  static constexpr const char *argument = "ferry-translate";
  static constexpr const char *description = "Write the module as LLVM IR";
  Option<std::string> output{
      *this, "output", llvm::cl::desc("The file, or - for standard output"),
      llvm::cl::init("-")};
  Translate() = default;
  Translate(const Translate &other) : ModulePass(other) {}
  void getDependentDialects(DialectRegistry &registry) const final {
    ferry::addToRegistry(registry);
    registerAllToLLVMIRTranslations(registry);
  }
  bool apply(MlirOperation module) {
    return ferry_translate_to_file(module, output.c_str());
  }
};

} // namespace

// A second copy of the plugin must not register a name again: MLIR would abort.
template <typename... Passes> static void registerOnce() {
  ((PassInfo::lookup(Passes::argument) ? void()
                                       : void(PassRegistration<Passes>())),
   ...);
}

void ferry_register_passes() { registerOnce<Translate>(); }
