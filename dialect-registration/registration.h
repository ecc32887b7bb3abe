// What the plugin installs on the omp dialect when a context loads it.
#ifndef FERRY_DIALECT_REGISTRATION_H
#define FERRY_DIALECT_REGISTRATION_H

#include "mlir-c/IR.h"

namespace mlir::omp {
class OpenMPDialect;
} // namespace mlir::omp

namespace ferry {

// False if another translation interface got to the dialect first. `prepare`
// runs once per translation, before Ferry reads the module; false from it fails
// the translation.
bool attachTranslation(mlir::omp::OpenMPDialect &dialect,
                       bool (*prepare)(MlirOperation module));

// Makes the dialect's parsers accept the newer spellings of the offload ops.
void installSyntax(mlir::omp::OpenMPDialect &dialect);

} // namespace ferry

#endif
