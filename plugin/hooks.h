/* What the preloaded library calls in the plugin: one function for each stock
 * tool. Pointers to C++ objects pass through it untouched. */

#ifndef FERRY_PLUGIN_HOOKS_H
#define FERRY_PLUGIN_HOOKS_H

#include <stdbool.h>
#include <stddef.h>

/* Where the launcher tells the preloaded library the plugin's path. */
#define FERRY_PLUGIN_VARIABLE "FERRY_PLUGIN"
/* And its own, to the library that it gives to other commands. */
#define FERRY_LAUNCHER_VARIABLE "FERRY_LAUNCHER"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Gives mlir-translate the two plugin flags. Called before its main. */
void ferry_hook_mlir_translate(void);

/* Stands in for mlir::MlirOptMain. True on success. */
bool ferry_hook_mlir_opt(int argc, char **argv, const char *title,
                         size_t title_length, void *dialects);

/* Adds Ferry to the mlir::DialectRegistry of a tool that only reads modules. */
void ferry_hook_dialects(void *registry);

/* Adds Ferry to the mlir::DialectRegistry that flang is about to add upstream's
 * translation to. */
void ferry_hook_flang(void *registry);

/* Called when flang has analysed a source, and makes the module for it. */
void ferry_hook_flang_lowers(void);

/* Whether flang, which asks if this module is for a GPU, must be told no. */
bool ferry_hook_flang_hides_gpu(void *module);

/* Stands in for each of flang's own calls of mlir::PassManager::run. True on
 * success. */
bool ferry_hook_flang_passes(void *manager, void *module, bool is_for_gpu);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
