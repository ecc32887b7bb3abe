/* The options arrive in the environment. They are served just before a module
 * is translated or, if mlir-opt does not translate it, after its last pass. */

#include "plugin/requests.h"

#include "translation/check/check.h"
#include "translation/derive/derive.h"
#include "translation/explain/explain.h"
#include "translation/ir/ir.h"
#include "translation/optimize/optimize.h"

#include <string.h>

/* Ferry's passes in mlir-opt's pipeline, of which a process has one. This is
 * set before the pipeline runs, and only read while it does. */
static struct {
  bool check, optimize, explain;
} in_pipeline;

bool ferry_read_requests(MlirOperation module, Options *options) {
  *options = (Options){0};
  if (!ferry_add_inherited_options(options))
    return ferry_error(mlirOperationGetLocation(module),
                       "cannot read " FERRY_OPTIONS_VARIABLE
                       "; it takes the options that ferry --help lists");
  options->check &= !in_pipeline.check;
  options->optimize &= !in_pipeline.optimize;
  options->explain &= !in_pipeline.explain;
  return true;
}

static ReportFormat format_of(const Options *options) {
  if (options->explain_as_json)
    return REPORT_JSON;
  return options->explain_briefly ? REPORT_SHORT : REPORT_TABLES;
}

bool ferry_serve_requests(MlirOperation module, const Options *options,
                          bool devices_follow) {
  if (options->check &&
      !ferry_check(module, options->check_as_errors, options->silenced))
    return false;
  if (options->optimize &&
      !ferry_optimize(module, devices_follow, options->remarks))
    return false;
  if (options->sanitize) {
    ferry_set_parsed(module, "ferry.sanitize", "unit");
    ferry_track_positions(module);
  }
  return !options->explain || ferry_explain(module, format_of(options));
}

bool ferry_prepare(MlirOperation module) {
  Options options;
  return ferry_read_requests(module, &options) &&
         ferry_serve_requests(module, &options, false);
}

bool ferry_check_pass(MlirOperation module, bool as_errors,
                      const char *silenced) {
  Options options;
  if (!ferry_read_requests(module, &options))
    return false;
  Arena arena = {0};
  bool ok =
      ferry_check(module, as_errors || options.check_as_errors,
                  ferry_format(&arena, "%s,%s", silenced, options.silenced));
  ferry_free_arena(&arena);
  return ok;
}

bool ferry_optimize_pass(MlirOperation module, bool by_value, bool remarks) {
  Options options;
  return ferry_read_requests(module, &options) &&
         ferry_optimize(module, by_value, remarks || options.remarks);
}

bool ferry_explain_pass(MlirOperation module, const char *format) {
  bool json = strcmp(format, "json") == 0;
  bool is_short = strcmp(format, "short") == 0;
  if (!json && !is_short && strcmp(format, "text") != 0)
    return ferry_error(
        mlirOperationGetLocation(module),
        "ferry-explain has no format '%s'; use text, short or json", format);
  Options options;
  if (!ferry_read_requests(module, &options))
    return false;
  options.explain_as_json |= json;
  options.explain_briefly |= is_short;
  return ferry_explain(module, format_of(&options));
}

static void run_last_pass(MlirOperation op, MlirExternalPass pass,
                          void *unused) {
  (void)unused;
  if (ferry_op_is(op, "builtin.module") && !ferry_prepare(op))
    mlirExternalPassSignalFailure(pass);
}

static void ignore_state(void *state) { (void)state; }
static void *share_state(void *state) { return state; }

static MlirPass create_last_pass(void) {
  static const _Alignas(8) char identity;
  MlirStringRef name = mlirStringRefCreateFromCString("ferry-options");
  MlirStringRef none = mlirStringRefCreateFromCString("");
  MlirExternalPassCallbacks callbacks = {.construct = ignore_state,
                                         .destruct = ignore_state,
                                         .clone = share_state,
                                         .run = run_last_pass};
  return mlirCreateExternalPass(mlirTypeIDCreate(&identity), name, name, none,
                                none, 0, NULL, callbacks, NULL);
}

/* Whether the printed pipeline has this pass, rather than an option's value or
 * a longer name that contains it. */
static bool has_pass(const char *pipeline, const char *name) {
  for (const char *at = pipeline; (at = strstr(at, name)); at++)
    if (at > pipeline && strchr("(,", at[-1]) &&
        strchr("{,)", at[strlen(name)]))
      return true;
  return false;
}

void ferry_complete_pipeline(MlirPassManager pipeline, const char *printed) {
  in_pipeline.check = has_pass(printed, "ferry-check");
  in_pipeline.optimize = has_pass(printed, "ferry-optimize");
  in_pipeline.explain = has_pass(printed, "ferry-explain");
  if (!has_pass(printed, "ferry-translate"))
    mlirPassManagerAddOwnedPass(pipeline, create_last_pass());
}
