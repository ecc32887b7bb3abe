// MLIR's two plugin entry points, and the checks that Ferry really is in
// charge.
//
// An extension of a dialect cannot fail. Where going on would compile wrongly
// and silently, the process ends the way LLVM ends on a bad command line: one
// line, status 1, and unfinished output files removed.

#include "plugin/registration.h"

#include "dialect-registration/registration.h"
#include "plugin/config.h"
#include "plugin/flang.h"
#include "plugin/hooks.h"
#include "plugin/include/ferry.h"
#include "plugin/requests.h"

#include "mlir/CAPI/IR.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

using Prepare = bool (*)(MlirOperation);

// Returns why Ferry cannot be in charge, or null once it is.
static const char *takeOver(omp::OpenMPDialect &dialect, Prepare prepare) {
  // A trait's identity is the compiler's spelling of its name.
  if (!OperationName("omp.target", dialect.getContext())
           .hasTrait<OpTrait::IsIsolatedFromAbove>())
    return "Ferry was not built by the compiler family that built MLIR; "
           "rebuild "
           "it in a fresh folder with that compiler (clang++-" FERRY_LLVM_MAJOR
           " on Debian)";
  ferry::installSyntax(dialect);
  if (!ferry::attachTranslation(dialect, prepare))
    return "another translation of the omp dialect was registered before "
           "Ferry's; load or register Ferry first";
  return nullptr;
}

namespace ferry {
// A registry knows an extension by the name of its type, so of two copies of
// the plugin only the first one's is applied.
template <Prepare prepare>
struct Extension : DialectExtension<Extension<prepare>, omp::OpenMPDialect> {
  void apply(MLIRContext *, omp::OpenMPDialect *dialect) const final {
    if (const char *problem = takeOver(*dialect, prepare))
      llvm::reportFatalUsageError(problem);
  }
};
} // namespace ferry

void ferry::addToRegistry(DialectRegistry &registry) {
  registry.insert<omp::OpenMPDialect>();
  registry.addExtensions<Extension<ferry_prepare>>();
}

void ferry_hook_flang(void *registry) {
  static_cast<DialectRegistry *>(registry)
      ->addExtensions<ferry::Extension<ferry_prepare_in_flang>>();
}

bool ferry_register(MlirContext context) {
  auto *dialect = unwrap(context)->getOrLoadDialect<omp::OpenMPDialect>();
  if (const char *problem = takeOver(*dialect, ferry_prepare)) {
    emitError(UnknownLoc::get(unwrap(context)), problem);
    return false;
  }
  DialectRegistry registry;
  registerAllToLLVMIRTranslations(registry);
  unwrap(context)->appendDialectRegistry(registry);
  return true;
}

void ferry_register_dialects(MlirContext context) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  unwrap(context)->appendDialectRegistry(registry);
}

void ferry_hook_dialects(void *registry) {
  ferry::addToRegistry(*static_cast<DialectRegistry *>(registry));
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT DialectPluginLibraryInfo
mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Ferry", FERRY_VERSION,
          [](DialectRegistry *registry) { ferry::addToRegistry(*registry); }};
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Ferry", FERRY_VERSION,
          ferry_register_passes};
}
