// MLIR's two plugin entry points, and the checks that Ferry really is in
// charge.
//
// An extension of a dialect cannot fail. Where going on would compile wrongly
// and silently, the process ends the way LLVM ends on a bad command line: one
// line, status 1, and unfinished output files removed.

#include "plugin/registration.h"

#if __has_include("dialect-registration/registration.h")
#include "dialect-registration/registration.h"
#endif
#include "plugin/config.h"
#include "plugin/hooks.h"
#include "plugin/requests.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

static void extendOpenMP(MLIRContext *context, omp::OpenMPDialect *dialect) {
  // A trait's identity is the compiler's spelling of its name.
  if (!OperationName("omp.target", context)
           .hasTrait<OpTrait::IsIsolatedFromAbove>())
    llvm::reportFatalUsageError(
        "Ferry was not built by the compiler family that built MLIR; rebuild "
        "it in a fresh folder with that compiler (clang++-" FERRY_LLVM_MAJOR
        " on Debian)");
#if __has_include("dialect-registration/registration.h")
  if (!ferry::attachTranslation(*dialect, ferry_serve_requests))
    llvm::reportFatalUsageError(
        "another translation of the omp dialect was registered before "
        "Ferry's; load FerryPlugin.so before other plugins");
#endif
}

void ferry::addToRegistry(DialectRegistry &registry) {
  registry.insert<omp::OpenMPDialect>();
  registry.addExtension(extendOpenMP);
}

void ferry_hook_flang(void *registry) {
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
          ferry::registerPasses};
}
