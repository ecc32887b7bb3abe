/* The report of what each offload construct maps, and why. */
#ifndef FERRY_EXPLAIN_EXPLAIN_H
#define FERRY_EXPLAIN_EXPLAIN_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { REPORT_TABLES, REPORT_SHORT, REPORT_JSON } ReportFormat;

/* Writes the report to standard error, in one piece, and leaves the module as
 * it is. If a construct cannot be read, it reports that error instead. */
bool ferry_explain(MlirOperation module, ReportFormat format);

#ifdef __cplusplus
}
#endif

#endif
