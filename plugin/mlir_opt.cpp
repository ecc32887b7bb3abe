// mlir-opt's main, entered with Ferry already registered. Its passes then exist
// before the command line is read, so each is also a flag of its own.

#include "plugin/hooks.h"
#include "plugin/include/ferry.h"
#include "plugin/registration.h"
#include "plugin/requests.h"
#include "plugin/translate_to_file.h"

#include "mlir/CAPI/Pass.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace mlir;

static bool runMain(int argc, char **argv, StringRef title,
                    DialectRegistry &registry) {
  ferry::addToRegistry(registry);
  ferry_register_passes();
  auto [inputPath, outputPath] =
      registerAndParseCLIOptions(argc, argv, title, registry);
  const auto stock = MlirOptMainConfig::createFromCLOptions();
  if (!getenv(FERRY_OPTIONS_VARIABLE) || stock.shouldShowDialects() ||
      stock.shouldListPasses())
    return succeeded(MlirOptMain(argc, argv, inputPath, outputPath, registry));

  // Only the form of main that takes open files lets the pipeline be extended.
  MlirOptMainConfig config = stock;
  config.setPassPipelineSetupFn([&stock](PassManager &pipeline) {
    if (failed(stock.setupPassPipeline(pipeline)))
      return failure();
    std::string printed;
    llvm::raw_string_ostream stream(printed);
    pipeline.printAsTextualPipeline(stream);
    ferry_complete_pipeline(wrap(&pipeline), printed.c_str());
    return success();
  });
  llvm::InitLLVM llvm(argc, argv);
  std::string problem;
  auto input = openInputFile(inputPath, &problem);
  auto output = input ? openOutputFile(outputPath, &problem) : nullptr;
  if (!output) {
    llvm::errs() << problem << "\n";
    return false;
  }
  if (failed(MlirOptMain(output->os(), std::move(input), registry, config)))
    return false;
  output->keep();
  return true;
}

// A part of a split input may fail before it gets to ferry-translate.
bool ferry_hook_mlir_opt(int argc, char **argv, const char *title,
                         size_t title_length, void *dialects) {
  bool ok = runMain(argc, argv, StringRef(title, title_length),
                    *static_cast<DialectRegistry *>(dialects));
  if (!ok)
    ferry_discard_outputs();
  return ok;
}
