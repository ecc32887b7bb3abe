// Someone else's plugin, which registers upstream's translation of the omp
// dialect, and says when its parts run.

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/Target/LLVMIR/Dialect/OpenMP/OpenMPToLLVMIRTranslation.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

static void extend(DialectRegistry *registry) {
  registerOpenMPDialectTranslation(*registry);
  registry->addExtension(+[](MLIRContext *, BuiltinDialect *) {
    llvm::errs() << "the other plugin reached the context\n";
  });
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Other", "1", extend};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Other", "1",
          [] { llvm::errs() << "the other plugin registered passes\n"; }};
}
