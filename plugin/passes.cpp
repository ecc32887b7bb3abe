// Ferry's passes. MLIR's C API can neither register a pass nor give it options,
// so each is a few lines of C++ around a C function.

#include "plugin/include/ferry.h"
#include "plugin/registration.h"
#include "plugin/requests.h"
#include "plugin/translate_to_file.h"
#include "translation/derive/derive.h"
#include "translation/lower/lower.h"
#include "translation/offload/offload.h"

#include "mlir/CAPI/IR.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"

using namespace mlir;
using llvm::cl::desc;

// Not anonymous: MLIR identifies a pass by the name of its type.
namespace ferry {

template <typename Self> struct ModulePass : OperationPass<ModuleOp> {
  StringRef getName() const final { return Self::name; }
  StringRef getArgument() const final { return Self::name; }
  StringRef getDescription() const final { return Self::summary; }
  // The pass manager copies the options' values into the clone.
  std::unique_ptr<Pass> clonePass() const final {
    return std::make_unique<Self>();
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<DLTIDialect, LLVM::LLVMDialect>();
    addToRegistry(registry);
  }
  void runOnOperation() final {
    if (!static_cast<Self *>(this)->apply(wrap(getOperation().getOperation())))
      signalPassFailure();
  }

private:
  friend Self;
  ModulePass() : OperationPass(TypeID::get<Self>()) {}
};

struct TranslatePass : ModulePass<TranslatePass> {
  static constexpr const char *name = "ferry-translate";
  static constexpr const char *summary = "Write the module as LLVM IR";
  Option<std::string> output{*this, "output",
                             desc("The file, or - for standard output"),
                             llvm::cl::init("-")};
  void getDependentDialects(DialectRegistry &registry) const final {
    addToRegistry(registry);
    registerAllToLLVMIRTranslations(registry);
  }
  bool apply(MlirOperation module) {
    return ferry_translate_to_file(module, output.c_str());
  }
};

struct CheckPass : ModulePass<CheckPass> {
  static constexpr const char *name = "ferry-check";
  static constexpr const char *summary = "Warn of maps that are provably wrong";
  Option<bool> error{*this, "error", desc("Make the warnings errors")};
  Option<std::string> silence{*this, "silence",
                              desc("Names of warnings, between commas")};
  bool apply(MlirOperation module) {
    return ferry_check_pass(module, error, silence.c_str());
  }
};

struct OptimizePass : ModulePass<OptimizePass> {
  static constexpr const char *name = "ferry-optimize";
  static constexpr const char *summary =
      "Remove transfers that a program cannot observe";
  Option<bool> remarks{*this, "remarks",
                       desc("Report each change, and each one passed up")};
  Option<bool> byValue{
      *this, "by-value",
      desc("Change kernels' signatures; derive the devices afterwards")};
  bool apply(MlirOperation module) {
    return ferry_optimize_pass(module, byValue, remarks);
  }
};

struct ExplainPass : ModulePass<ExplainPass> {
  static constexpr const char *name = "ferry-explain";
  static constexpr const char *summary = "Print each construct's map entries";
  Option<std::string> format{*this, "format", desc("text, short or json"),
                             llvm::cl::init("text")};
  bool apply(MlirOperation module) {
    return ferry_explain_pass(module, format.c_str());
  }
};

// For a pass that makes ops of the usual dialects.
static void loadDialectsToBuild(DialectRegistry &registry) {
  registry.insert<func::FuncDialect, LLVM::LLVMDialect, ub::UBDialect>();
  addToRegistry(registry);
  OpPassManager conversions;
  if (succeeded(parsePassPipeline(FERRY_LOOP_CONVERSIONS, conversions,
                                  llvm::nulls())))
    conversions.getDependentDialects(registry);
}

struct OffloadPass : ModulePass<OffloadPass> {
  static constexpr const char *name = "ferry-offload";
  static constexpr const char *summary =
      "Turn parallel loops on memrefs into kernels, and map their data";
  Option<bool> markedOnly{*this, "marked-only",
                          desc("Only the loops that ferry.offload selects")};
  void getDependentDialects(DialectRegistry &registry) const final {
    loadDialectsToBuild(registry);
  }
  bool apply(MlirOperation module) { return ferry_offload(module, markedOnly); }
};

struct LegalizePass : ModulePass<LegalizePass> {
  static constexpr const char *name = "ferry-legalize";
  static constexpr const char *summary =
      "Lower what upstream's conversions cannot, such as maps of memrefs";
  void getDependentDialects(DialectRegistry &registry) const final {
    loadDialectsToBuild(registry);
  }
  bool apply(MlirOperation module) { return ferry_legalize(module); }
};

struct PrepareHostPass : ModulePass<PrepareHostPass> {
  static constexpr const char *name = "ferry-prepare-host";
  static constexpr const char *summary =
      "Make a module the host side of an offload program";
  Option<std::string> host{*this, "host", desc("The host's triple")};
  Option<std::string> targets{*this, "targets",
                              desc("The devices' triples, between commas")};
  Option<bool> lineTables{*this, "line-tables", desc("Add debug scopes")};
  Option<bool> fastMath{*this, "fast-math", desc("As clang's -ffast-math")};
  bool apply(MlirOperation module) {
    if (fastMath)
      ferry_allow_fast_math(module);
    return ferry_prepare_host(module, host.c_str(), targets.c_str(),
                              lineTables);
  }
};

struct DeriveDevicePass : ModulePass<DeriveDevicePass> {
  static constexpr const char *name = "ferry-derive-device";
  static constexpr const char *summary =
      "Turn a prepared host module into its device module";
  Option<std::string> triple{*this, "triple", desc("The device's triple")};
  Option<std::string> arch{*this, "arch", desc("Its processor, such as sm_90")};
  bool apply(MlirOperation module) {
    return ferry_derive_device(module, triple.c_str(), arch.c_str());
  }
};

} // namespace ferry

// The plugin may be loaded twice, even from two files.
template <typename P> static void registerOnce() {
  if (!PassInfo::lookup(P::name))
    PassRegistration<P>();
}

static void registerLowering() {
  if (!PassPipelineInfo::lookup("ferry-lower"))
    PassPipelineRegistration<>(
        "ferry-lower", "Lower the usual dialects to llvm and omp",
        [](OpPassManager &pipeline) {
          (void)parsePassPipeline(ferry_lowering_pipeline(), pipeline);
        });
}

void ferry_register_passes() {
  if (!PassInfo::lookup("convert-to-llvm"))
    registerAllPasses();
  registerLowering();
  registerOnce<ferry::OffloadPass>();
  registerOnce<ferry::LegalizePass>();
  registerOnce<ferry::TranslatePass>();
  registerOnce<ferry::CheckPass>();
  registerOnce<ferry::OptimizePass>();
  registerOnce<ferry::ExplainPass>();
  registerOnce<ferry::PrepareHostPass>();
  registerOnce<ferry::DeriveDevicePass>();
}
