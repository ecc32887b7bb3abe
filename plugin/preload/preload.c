/* The library that the launcher preloads into a stock tool to get the plugin
 * in.
 *
 * Every child of flang inherits it, so it needs only libc, and does nothing in
 * a process that is not one of the tools. In those it loads the plugin as
 * late as it can: flang's driver, and a compilation that never reaches MLIR, do
 * not pay for it.
 *
 * Most of them call a function of libMLIR at the right moment, and a
 * preloaded definition of it wins. mlir-translate has its own static copy of
 * everything, so it is entered before its main instead. */

#include "plugin/config.h"
#include "plugin/hooks.h"
#include "plugin/preload/gpu_job.h"
#include "plugin/protocol/tool_names.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REGISTER_OPENMP_TRANSLATION                                            \
  "_ZN4mlir32registerOpenMPDialectTranslationERNS_15DialectRegistryE"
#define MLIR_OPT_MAIN                                                          \
  "_ZN4mlir11MlirOptMainEiPPcN4llvm9StringRefERNS_15DialectRegistryE"
#define CREATE_MODULE                                                          \
  "_ZN4mlir8ModuleOp6createENS_8LocationESt8optionalIN4llvm9StringRefEE"
#define REGISTER_DIALECTS "_ZN4mlir19registerAllDialectsERNS_15DialectRegistryE"
#define IS_GPU "_ZN4mlir3omp22OffloadModuleInterface8getIsGPUEv"
#define RUN_PASSES "_ZN4mlir11PassManager3runEPNS_9OperationE"

/* A std::optional<llvm::StringRef>, which is passed as a C struct is. */
typedef struct {
  const char *text;
  size_t length;
  bool is_given;
} OptionalName;

/* NOLINTBEGIN(misc-use-internal-linkage): the loader is their caller. */
#pragma GCC visibility push(default)
void ferry_register_openmp_translation(void *registry) __asm__(
    REGISTER_OPENMP_TRANSLATION);
bool ferry_mlir_opt_main(int argc, char **argv, const char *title,
                         size_t title_length,
                         void *registry) __asm__(MLIR_OPT_MAIN);
void *ferry_create_module(void *location,
                          OptionalName name) __asm__(CREATE_MODULE);
void ferry_register_all(void *registry) __asm__(REGISTER_DIALECTS);
bool ferry_run_passes(void *manager, void *op) __asm__(RUN_PASSES);
bool ferry_is_gpu(void **interface) __asm__(IS_GPU);
#pragma GCC visibility pop
/* NOLINTEND(misc-use-internal-linkage) */

static Tool this_tool(void) {
  return ferry_tool_name(program_invocation_name).tool;
}

/* Without the plugin the tool would go on with upstream's translation and no
 * one would know, so this is the end of the process. */
static void *find_hook(const char *name) {
  const char *path = getenv(FERRY_PLUGIN_VARIABLE);
  void *plugin = path ? dlopen(path, RTLD_LAZY) : NULL;
  void *hook = plugin ? dlsym(plugin, name) : NULL;
  if (hook)
    return hook;
  fprintf(stderr,
          "ferry: error: cannot load the plugin: %s; rebuild or reinstall "
          "Ferry\n",
          path ? dlerror() : FERRY_PLUGIN_VARIABLE " is not set");
  _exit(EXIT_FAILURE);
}

static bool is_in_main_program(const void *address) {
  Dl_info info;
  struct link_map *object = NULL;
  return dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) &&
         !*object->l_name;
}

/* Only flang's own call is taken. The plugin calls this function too, to get at
 * upstream's translation for the ops that it leaves alone. */
void ferry_register_openmp_translation(void *registry) {
  typedef void Register(void *);
  if (this_tool() == TOOL_FLANG &&
      is_in_main_program(__builtin_return_address(0)))
    ((Register *)find_hook("ferry_hook_flang"))(registry);
  ((Register *)dlsym(RTLD_NEXT, REGISTER_OPENMP_TRANSLATION))(registry);
}

bool ferry_mlir_opt_main(int argc, char **argv, const char *title,
                         size_t title_length, void *registry) {
  typedef bool Main(int, char **, const char *, size_t, void *);
  void *chosen = this_tool() == TOOL_MLIR_OPT ? find_hook("ferry_hook_mlir_opt")
                                              : dlsym(RTLD_NEXT, MLIR_OPT_MAIN);
  return ((Main *)chosen)(argc, argv, title, title_length, registry);
}

void ferry_register_all(void *registry) {
  typedef void Register(void *);
  if (this_tool() == TOOL_MLIR_READER)
    ((Register *)find_hook("ferry_hook_dialects"))(registry);
  ((Register *)dlsym(RTLD_NEXT, REGISTER_DIALECTS))(registry);
}

void *ferry_create_module(void *location, OptionalName name) {
  typedef void *Create(void *, OptionalName);
  if (this_tool() == TOOL_FLANG &&
      is_in_main_program(__builtin_return_address(0)))
    ((void (*)(void))find_hook("ferry_hook_flang_lowers"))();
  return ((Create *)dlsym(RTLD_NEXT, CREATE_MODULE))(location, name);
}

static bool compiles_for_gpu;

/* An op's interface begins with the op. */
bool ferry_is_gpu(void **interface) {
  typedef bool Question(void **);
  if (!((Question *)dlsym(RTLD_NEXT, IS_GPU))(interface))
    return false;
  return !compiles_for_gpu ||
         !is_in_main_program(__builtin_return_address(0)) ||
         !((bool (*)(void *))find_hook("ferry_hook_flang_hides_gpu"))(
             *interface);
}

bool ferry_run_passes(void *manager, void *op) {
  typedef bool Run(void *, void *);
  typedef bool Hook(void *, void *, bool);
  if (this_tool() == TOOL_FLANG &&
      is_in_main_program(__builtin_return_address(0)))
    return ((Hook *)find_hook("ferry_hook_flang_passes"))(manager, op,
                                                          compiles_for_gpu);
  return ((Run *)dlsym(RTLD_NEXT, RUN_PASSES))(manager, op);
}

/* A stand-in has a tool's name too, and mlir-reduce's script may run one. */
static bool is_launcher(void) {
  const char *launcher = getenv(FERRY_LAUNCHER_VARIABLE);
  char self[PATH_MAX];
  return launcher && realpath("/proc/self/exe", self) &&
         strcmp(self, launcher) == 0;
}

/* The C library passes a constructor the very arguments that main will get. */
__attribute__((constructor)) static void enter_tool(int argc, char **argv) {
  Tool tool = this_tool();
  if (tool == TOOL_NONE || is_launcher())
    return;
  /* A second LLVM in one process crashes it before the plugin could object. */
  if (!dlopen(FERRY_LLVM_SONAME, RTLD_LAZY | RTLD_NOLOAD)) {
    fprintf(stderr,
            "ferry: error: %s does not use " FERRY_LLVM_SONAME
            ", which Ferry was built for; run LLVM " FERRY_LLVM_MAJOR
            "'s tool from " FERRY_LLVM_BINDIR "\n",
            program_invocation_name);
    _exit(EXIT_FAILURE);
  }
  if (tool == TOOL_FLANG)
    compiles_for_gpu = ferry_amend_gpu_job(argc, argv);
  if (tool == TOOL_MLIR_TRANSLATE)
    ((void (*)(void))find_hook("ferry_hook_mlir_translate"))();
}
