// mlir-opt's main, entered with Ferry already registered. Its passes then exist
// before the command line is read, so each is also a flag of its own.

#include "plugin/hooks.h"
#include "plugin/include/ferry.h"
#include "plugin/registration.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;

bool ferry_hook_mlir_opt(int argc, char **argv, const char *title,
                         size_t title_length, void *opaque) {
  auto &registry = *static_cast<DialectRegistry *>(opaque);
  ferry::addToRegistry(registry);
  ferry_register_passes();
  auto [input, output] = registerAndParseCLIOptions(
      argc, argv, StringRef(title, title_length), registry);
  return succeeded(MlirOptMain(argc, argv, input, output, registry));
}
