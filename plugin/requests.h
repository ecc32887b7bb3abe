/* Doing what the launcher's options ask for, on one module. Each function that
 * returns false has reported an error. */

#ifndef FERRY_PLUGIN_REQUESTS_H
#define FERRY_PLUGIN_REQUESTS_H

#include "mlir-c/Pass.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "plugin/protocol/options.h"

/* The options in the environment, less the steps that are passes of mlir-opt's
 * pipeline. */
bool ferry_read_requests(MlirOperation module, Options *options);

/* Checks, optimises and explains the module, in that order, as far as asked.
 * With `devices_follow`, each device takes its signatures from the host's
 * IR. */
bool ferry_serve_requests(MlirOperation module, const Options *options,
                          bool devices_follow);

/* Both of those: what happens to a module just before it is translated. */
bool ferry_prepare(MlirOperation module);

/* The steps as passes. One stands in for the launcher's request of that step,
 * so it honours the launcher's options as well as its own. */
bool ferry_check_pass(MlirOperation module, bool as_errors,
                      const char *silenced);
bool ferry_optimize_pass(MlirOperation module, bool by_value, bool remarks);
bool ferry_explain_pass(MlirOperation module, const char *format);

/* Ends mlir-opt's pipeline with the requests, unless it translates anyway. */
void ferry_complete_pipeline(MlirPassManager pipeline, const char *printed);

#ifdef __cplusplus
}
#endif

#endif
