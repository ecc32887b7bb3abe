/* Running flang's pipelines of passes on its behalf. */

#ifndef FERRY_PLUGIN_FLANG_PIPELINES_H
#define FERRY_PLUGIN_FLANG_PIPELINES_H

#include "mlir-c/Pass.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Called after flang has analysed a source, and before it lowers that. */
void ferry_before_flang_lowers(void);

/* Whether flang must be told, just now, that its module is not for a GPU. */
bool ferry_hides_gpu(MlirOperation module);

/* Runs a pipeline, with what Ferry adds to it. True on success. */
bool ferry_run_flang_pipeline(MlirPassManager manager, MlirOperation module,
                              bool is_for_gpu);

/* The services of flang_passes.cpp. */

/* Sets one of flang's -mmlir switches, unless its command line has it. */
void ferry_set_switch(const char *name, bool value);
/* Runs a pipeline as it is. True on success. */
bool ferry_run_pipeline(MlirPassManager manager, MlirOperation module);
/* Each appends passes of flang's to a pipeline, and is false if flang does not
 * export them: those that turn HLFIR into FIR at -O2, and `stack-arrays`. */
bool ferry_add_hlfir_pipeline(MlirPassManager manager);
bool ferry_add_stack_arrays(MlirPassManager manager);
/* Whether a pass of this name is in the pipeline, at any depth. */
bool ferry_has_pass(MlirPassManager manager, const char *name);
/* Sets options of each pass of this name at the top of the pipeline. */
void ferry_set_pass_options(MlirPassManager manager, const char *name,
                            const char *options);

#ifdef __cplusplus
}
#endif

#endif
