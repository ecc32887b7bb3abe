/* A program on MLIR's C API that translates files with Ferry, in-process. */

#include <ferry.h>
#include <llvm-c/Core.h>
#include <mlir-c/Pass.h>
#include <stdio.h>
#include <stdlib.h>

static void print(MlirStringRef text, void *stream) {
  fwrite(text.data, 1, text.length, stream);
}

static bool run_pipeline(MlirContext context, MlirModule module,
                         const char *pipeline) {
  MlirPassManager passes = mlirPassManagerCreate(context);
  bool ok = mlirLogicalResultIsSuccess(mlirParsePassPipeline(
                mlirPassManagerGetAsOpPassManager(passes),
                mlirStringRefCreateFromCString(pipeline), print, stderr)) &&
            mlirLogicalResultIsSuccess(
                mlirPassManagerRunOnOp(passes, mlirModuleGetOperation(module)));
  mlirPassManagerDestroy(passes);
  return ok;
}

static bool translate(MlirContext context, const char *path) {
  MlirModule module = mlirModuleCreateParseFromFile(
      context, mlirStringRefCreateFromCString(path));
  if (mlirModuleIsNull(module))
    return false;
  const char *pipeline = getenv("PIPELINE");
  if (pipeline && !run_pipeline(context, module, pipeline)) {
    mlirModuleDestroy(module);
    return false;
  }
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
    if (getenv("PIPELINE")) {
      ferry_register_dialects(context);
      ferry_register_passes();
    }
    failures += !ferry_register(context) || !translate(context, argv[i]);
    mlirContextDestroy(context);
  }
  return failures;
}
