/* Takes a generated module through everything that Ferry does, in process. Any
 * step may refuse it, but only with an error, and what comes out must be
 * valid. */
#include "plugin/include/ferry.h"
#include "plugin/requests.h"
#include "test/fuzz/generator.h"
#include "translation/derive/derive.h"

#include "mlir-c/Diagnostics.h"
#include "llvm-c/Analysis.h"
#include "llvm-c/Core.h"

#include <sanitizer/asan_interface.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum { DERIVE = 3, OPTIMIZE = 4, CHECK = 8, EXPLAIN = 16, JSON = 32 };

static bool is_verbose;

static void print_text(MlirStringRef text, void *unused) {
  (void)unused;
  fwrite(text.data, 1, text.length, stderr);
}

static MlirLogicalResult count_error(MlirDiagnostic diagnostic, void *errors) {
  *(int *)errors +=
      mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError;
  if (is_verbose) {
    fputs("diagnostic: ", stderr);
    mlirDiagnosticPrint(diagnostic, print_text, NULL);
    fputc('\n', stderr);
  }
  return mlirLogicalResultSuccess();
}

static void require(bool holds, const char *otherwise) {
  if (holds)
    return;
  printf("finding: %s\n", otherwise);
  fflush(stdout);
  abort();
}

static bool translate(MlirOperation module) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef result = ferry_translate(module, context);
  bool translated = result != NULL;
  require(!result || !LLVMVerifyModule(result, LLVMPrintMessageAction, NULL),
          "invalid LLVM IR");
  LLVMContextDispose(context);
  return translated;
}

static bool run_steps(MlirOperation module, unsigned steps) {
  Options options = {.optimize = steps & OPTIMIZE,
                     .remarks = steps & OPTIMIZE,
                     .check = steps & CHECK,
                     .explain = steps & EXPLAIN,
                     .explain_as_json = steps & JSON,
                     .explain_briefly = steps & CHECK};
  bool derives = (steps & DERIVE) == DERIVE;
  if ((derives && !ferry_prepare_host(module, "", "", steps & JSON)) ||
      !ferry_serve_requests(module, &options, derives))
    return false;
  require(mlirOperationVerify(module), "a pass left invalid MLIR");
  if (!translate(module))
    return false;
  if (!derives)
    return true;
  if (!ferry_derive_device(module, "", ""))
    return false;
  require(mlirOperationVerify(module), "the derived module is invalid");
  return translate(module);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (!size)
    return 0;
  char *text = generate_module(bytes + 1, size - 1);
  is_verbose = getenv("FERRY_FUZZ_PRINT") != NULL;
  if (is_verbose) {
    printf("// Steps: %#x\n%s", bytes[0], text);
    fflush(stdout);
  }
  int errors = 0;
  MlirContext context = mlirContextCreateWithThreading(false);
  mlirContextAttachDiagnosticHandler(context, count_error, &errors, NULL);
  require(ferry_register(context), "Ferry did not register");
  MlirModule module =
      mlirModuleCreateParse(context, mlirStringRefCreateFromCString(text));
  bool succeeded = !mlirModuleIsNull(module) &&
                   run_steps(mlirModuleGetOperation(module), bytes[0]);
  require(succeeded || errors, "a failure without an error");
  require(!succeeded || !errors, "an error without a failure");
  if (!mlirModuleIsNull(module))
    mlirModuleDestroy(module);
  mlirContextDestroy(context);
  free(text);
  return 0;
}

/* libFuzzer's own libraries come before ASan's, which is harmless. */
__attribute__((visibility("default"))) const char *
__asan_default_options(void) {
  return "verify_asan_link_order=0:handle_abort=1";
}
