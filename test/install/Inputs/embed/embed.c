/* A program on MLIR's C API that translates files with Ferry, in-process. */

#include <ferry.h>
#include <llvm-c/Core.h>
#include <stdio.h>

static bool translate(MlirContext context, const char *path) {
  MlirModule module = mlirModuleCreateParseFromFile(
      context, mlirStringRefCreateFromCString(path));
  if (mlirModuleIsNull(module))
    return false;
  LLVMContextRef llvm = LLVMContextCreate();
  LLVMModuleRef translated =
      ferry_translate(mlirModuleGetOperation(module), llvm);
  bool ok = translated != NULL;
  if (ok) {
    char *text = LLVMPrintModuleToString(translated);
    fputs(text, stdout);
    LLVMDisposeMessage(text);
    LLVMDisposeModule(translated);
  }
  LLVMContextDispose(llvm);
  mlirModuleDestroy(module);
  return ok;
}

int main(int argc, char **argv) {
  int failures = 0;
  for (int i = 1; i < argc; i++) {
    MlirContext context = mlirContextCreate();
    failures += !ferry_register(context) || !translate(context, argv[i]);
    mlirContextDestroy(context);
  }
  return failures;
}
