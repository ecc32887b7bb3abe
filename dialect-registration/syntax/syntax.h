// What the hooks of install.cpp call: parsers and verifiers in ordinary
// C++, which know nothing of how they came to be called.
#ifndef FERRY_DIALECT_REGISTRATION_SYNTAX_H
#define FERRY_DIALECT_REGISTRATION_SYNTAX_H

#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"

namespace ferry {

/// Runs an op's stock parser, recording newer spellings as attributes.
mlir::ParseResult parseOp(mlir::OpAsmParser &parser,
                          mlir::OperationState &state,
                          mlir::Dialect::ParseOpHook stock);

/// Parses an attribute whose spelling has changed; nothing for any other.
std::optional<mlir::Attribute> parseAttribute(mlir::DialectAsmParser &parser);

using Verifier = llvm::function_ref<mlir::LogicalResult(mlir::Operation *)>;

/// Run an op's stock verifiers, before and after its nested ops', except where
/// they would crash or are stricter than those of later releases.
mlir::LogicalResult verifyOp(mlir::Operation *op, Verifier stock);
mlir::LogicalResult verifyBody(mlir::Operation *op, Verifier stock);

} // namespace ferry

#endif
