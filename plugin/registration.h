// What the ways into the plugin share: adding Ferry to a registry of dialects,
// and its passes to the registry of passes. Doing either twice is harmless.

#ifndef FERRY_PLUGIN_REGISTRATION_H
#define FERRY_PLUGIN_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace ferry {
void addToRegistry(mlir::DialectRegistry &registry);
void registerPasses();
} // namespace ferry

#endif
