// mlir-translate has no plugin flags, so this gives it mlir-opt's two, for any
// plugin. The tool makes its own context and lets no one near it but the chosen
// translation, so each translation is wrapped to add the plugin's dialects.

#include "plugin/hooks.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/mlir-translate/Translation.h"

using namespace mlir;
namespace cl = llvm::cl;

template <typename Plugin> static Plugin load(const std::string &path) {
  llvm::Expected<Plugin> plugin = Plugin::load(path);
  if (!plugin)
    llvm::reportFatalUsageError(plugin.takeError());
  return *plugin;
}

// The translations are reachable only as the values of the tool's own option,
// which exists once the command line is being parsed.
static void wrapTranslations(const DialectRegistry &registry) {
  using Choice = cl::list<const Translation *, bool, TranslationParser>;
  auto *choice = static_cast<Choice *>(
      cl::getRegisteredOptions().lookup("mlir-to-llvmir"));
  TranslationParser &parser = choice->getParser();
  for (unsigned i = 0; i < parser.getNumOptions(); ++i) {
    const Translation *found = nullptr;
    parser.parse(*choice, parser.getOption(i), "", found);
    const_cast<Translation &>(*found) = Translation(
        [&registry, stock = *found](const auto &sources, raw_ostream &output,
                                    MLIRContext *context) {
          context->appendDialectRegistry(registry);
          return stock(sources, output, context);
        },
        found->getDescription(), found->getInputAlignment());
  }
}

static void loadDialectPlugin(const std::string &path) {
  // Never destroyed: at exit LLVM unloads the plugins whose code it points to.
  static DialectRegistry &registry = *[] {
    auto *created = new DialectRegistry;
    wrapTranslations(*created);
    return created;
  }();
  load<DialectPlugin>(path).registerDialectRegistryCallbacks(registry);
}

void ferry_hook_mlir_translate() {
  static cl::list<std::string> dialectPlugins(
      "load-dialect-plugin", cl::desc("Load dialects from plugin library"),
      cl::callback([](const std::string &path) { loadDialectPlugin(path); }));
  static cl::list<std::string> passPlugins(
      "load-pass-plugin", cl::desc("Load passes from plugin library"),
      cl::callback([](const std::string &path) {
        load<PassPlugin>(path).registerPassRegistryCallbacks();
      }));
}
