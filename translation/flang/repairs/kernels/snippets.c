/* Whole globals and functions are easier to read as MLIR's text than as calls
 * that build them. */
#include "translation/flang/repairs/kernels/kernels.h"

#include <assert.h>

const char *ferry_symbol_name(MlirOperation op) {
  const char *name = ferry_string_attribute(op, "sym_name").data;
  return name ? name : "";
}

static MlirWalkResult forget_location(MlirOperation op, void *unused) {
  (void)unused;
  mlirOperationSetLocation(op,
                           mlirLocationUnknownGet(mlirOperationGetContext(op)));
  return MlirWalkResultAdvance;
}

void ferry_add_snippet(MlirOperation module, MlirSymbolTable symbols,
                       const char *text) {
  MlirModule snippet = mlirModuleCreateParse(
      mlirOperationGetContext(module), mlirStringRefCreateFromCString(text));
  assert(snippet.ptr);
  mlirOperationWalk(mlirModuleGetOperation(snippet), forget_location, NULL,
                    MlirWalkPreOrder);
  MlirOperation next = ferry_first_in_module(mlirModuleGetOperation(snippet));
  for (MlirOperation op = next; op.ptr; op = next) {
    next = mlirOperationGetNextInBlock(op);
    if (mlirSymbolTableLookup(symbols, ferry_string_attribute(op, "sym_name"))
            .ptr)
      continue;
    mlirOperationRemoveFromParent(op);
    mlirSymbolTableInsert(symbols, op);
  }
  mlirModuleDestroy(snippet);
}
