/* flang gives MLIR no diagnostic handler while it translates, and MLIR's
 * default drops warnings, remarks and notes. It also compiles each source once
 * for the host and again for every device, and a report should come once. */

#include "plugin/flang.h"

#include "dialect-registration/shim/shim.h"
#include "plugin/requests.h"
#include "translation/derive/derive.h"
#include "translation/ir/ir.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const severities[] = {[MlirDiagnosticError] = "error",
                                         [MlirDiagnosticWarning] = "warning",
                                         [MlirDiagnosticNote] = "note",
                                         [MlirDiagnosticRemark] = "remark"};

static void print_piece(MlirStringRef piece, void *stream) {
  fwrite(piece.data, 1, piece.length, stream);
}

static void print_diagnostic(MlirDiagnostic diagnostic, FILE *stream) {
  MlirLocation loc =
      ferry_shim_file_location(mlirDiagnosticGetLocation(diagnostic));
  if (!mlirLocationIsNull(loc)) {
    print_piece(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(loc)),
                stream);
    fprintf(stream, ":%d:%d: ", mlirLocationFileLineColRangeGetStartLine(loc),
            mlirLocationFileLineColRangeGetStartColumn(loc));
  }
  fprintf(stream, "%s: ", severities[mlirDiagnosticGetSeverity(diagnostic)]);
  mlirDiagnosticPrint(diagnostic, print_piece, stream);
  fputc('\n', stream);
}

/* Each is written in one piece, so that those of a parallel build do not mix.
 * Notes are left out: MLIR's hold the IR of the op, which is not the user's. */
static MlirLogicalResult handle(MlirDiagnostic diagnostic, void *unused) {
  (void)unused;
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&text, &length);
  if (!stream)
    return mlirLogicalResultFailure();
  print_diagnostic(diagnostic, stream);
  fclose(stream);
  fwrite(text, 1, length, stderr);
  free(text);
  return mlirLogicalResultSuccess();
}

MlirDiagnosticHandlerID ferry_print_diagnostics(MlirContext context) {
  return mlirContextAttachDiagnosticHandler(context, handle, NULL, NULL);
}

bool ferry_prepare_in_flang(MlirOperation module) {
  ferry_print_diagnostics(mlirOperationGetContext(module));
  Options options;
  if (!ferry_read_requests(module, &options))
    return false;
  if (ferry_flag_attribute(module, "omp.is_target_device"))
    options = ferry_without_reports(&options);
  if (!ferry_serve_requests(module, &options, true))
    return false;
  if (getenv(FERRY_BITCODE_VARIABLE) &&
      ferry_flag_attribute(module, "omp.is_gpu"))
    ferry_track_positions(module);
  return true;
}
