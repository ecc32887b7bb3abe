/* What the preloaded library calls in the plugin: one function for each stock
 * tool. Pointers to C++ objects pass through it untouched. */

#ifndef FERRY_PLUGIN_HOOKS_H
#define FERRY_PLUGIN_HOOKS_H

#include <stdbool.h>
#include <stddef.h>

/* Where the launcher tells the preloaded library the plugin's path. */
#define FERRY_PLUGIN_VARIABLE "FERRY_PLUGIN"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Gives mlir-translate the two plugin flags. Called before its main. */
void ferry_hook_mlir_translate(void);

/* Stands in for mlir::MlirOptMain. True on success. */
bool ferry_hook_mlir_opt(int argc, char **argv, const char *title,
                         size_t title_length, void *dialects);

/* Adds Ferry to the mlir::DialectRegistry that flang is about to add upstream's
 * translation to. */
void ferry_hook_flang(void *registry);

/* Sees each mlir::PassManager that flang is about to run on a GPU's module. */
void ferry_hook_flang_gpu_passes(void *manager, void *module);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
