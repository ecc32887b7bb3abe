// What the ways into the plugin share.

#ifndef FERRY_PLUGIN_REGISTRATION_H
#define FERRY_PLUGIN_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace ferry {
// Ferry takes over in each context that gets the registry. Twice is harmless.
void addToRegistry(mlir::DialectRegistry &registry);
} // namespace ferry

#endif
