/* Running a command with Ferry in reach. A stock tool gets the preloaded
 * library, which brings in the plugin. Any other program gets the stand-ins on
 * its PATH: links to the launcher that bear the tools' names.
 *
 * The launcher becomes the command, so streams, signals and the exit status
 * need no forwarding. */

#include "plugin/config.h"
#include "plugin/hooks.h"
#include "plugin/protocol/tool_names.h"
#include "tools/ferry/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

void ferry_set_variable(const Launcher *launcher, const char *name,
                        const char *value) {
  if (setenv(name, value, 1) != 0)
    ferry_fail("cannot set %s: %s", name, strerror(errno));
  if (launcher->verbose) {
    fprintf(stderr, "%s=", name);
    ferry_print_word(value);
    fputc(' ', stderr);
  }
}

/* Search lists have no quoting. A path that holds one of their separators is
 * opened, and named by its descriptor, which stays open in the command. */
static const char *listable(const char *path, const char *separators) {
  if (!strpbrk(path, separators))
    return path;
  /* Out of the way of closed standard streams and a script's redirections. */
  enum { LOWEST_DESCRIPTOR = 100 };
  int opened = open(path, O_RDONLY | O_CLOEXEC);
  int kept = opened < 0 ? -1 : fcntl(opened, F_DUPFD, LOWEST_DESCRIPTOR);
  const char *process = realpath("/proc/self", NULL);
  if (kept < 0 || !process)
    ferry_fail("cannot open %s: %s", path, strerror(errno));
  return ferry_text("%s/fd/%d", process, kept);
}

static const char *joined(const char *first, const char *second) {
  return ferry_text("%s%s%s", first, *first && *second ? ":" : "", second);
}

/* The user's come first, as an allocator or a sanitizer may need to. */
static const char *preloads_with(const Launcher *launcher, const char *file) {
  const char *users = getenv("LD_PRELOAD");
  return joined(users ? users : "",
                listable(ferry_installed_file(launcher, file), " :$"));
}

void ferry_preload(const Launcher *launcher, const char *file) {
  ferry_set_variable(launcher, "LD_PRELOAD", preloads_with(launcher, file));
}

/* AddressSanitizer would stop a program in which its library is not the
 * first. */
void ferry_redirect_tools(const Launcher *launcher) {
  ferry_preload(launcher, FERRY_REDIRECT_FILE);
  const char *users = getenv("ASAN_OPTIONS");
  ferry_set_variable(launcher, "ASAN_OPTIONS",
                     joined("verify_asan_link_order=0", users ? users : ""));
}

static void preload_plugin(const Launcher *launcher, const char *plugin) {
  const char *libraries = preloads_with(launcher, FERRY_PRELOAD_FILE);
#ifdef FERRY_SANITIZER_RUNTIME
  libraries = joined(FERRY_SANITIZER_RUNTIME, libraries);
#endif
  ferry_set_variable(launcher, "LD_PRELOAD", libraries);
  ferry_set_variable(launcher, FERRY_PLUGIN_VARIABLE, plugin);
}

/* A path is taken at its word, unless it leads back to a stand-in. */
static const char *find_tool(const Launcher *launcher, const char *word,
                             ToolName name) {
  if (strchr(word, '/')) {
    const char *file = realpath(word, NULL);
    if (!file || strcmp(basename(file), basename(launcher->self)) != 0)
      return word;
  }
  if (name.version && strcmp(name.version, FERRY_LLVM_MAJOR) != 0)
    ferry_fail("%s is from LLVM %s, but Ferry was built for LLVM %s; run %s-%s",
               word, name.version, FERRY_LLVM_MAJOR, name.plain,
               FERRY_LLVM_MAJOR);
  return ferry_llvm_tool(launcher, name.plain);
}

const char *ferry_sanitizer_pass(const Launcher *launcher) {
  return ferry_text("-fpass-plugin=%s",
                    ferry_installed_file(launcher, FERRY_PASS_FILE));
}

/* An offload link gets the library in gpu.c. Any other may be that of a program
 * whose kernels are in its libraries. */
static void add_sanitizer(const Launcher *launcher, Command *command,
                          FlangRequest request) {
  if (request.is_frontend)
    return;
  ferry_add_word(command, ferry_sanitizer_pass(launcher));
  if (request.links && !request.offloads)
    ferry_add_words(command,
                    WORDS("-Wl,--push-state,--no-as-needed",
                          ferry_installed_file(launcher, FERRY_SANITIZER_FILE),
                          "-Wl,--pop-state"));
}

/* gpu.c says why GPU code needs each of these. */
static void add_flang_arguments(const Launcher *launcher, Command *command,
                                const char *const *words) {
  FlangRequest request = ferry_read_flang_request(words);
  if (request.links && !request.steers_device_link && request.for_nvidia)
    ferry_require_gpu_tool(launcher, true);
  if (request.links && !request.steers_device_link && request.for_amd)
    ferry_require_gpu_tool(launcher, false);
  bool keeps_bitcode =
      (request.for_nvidia || request.for_amd) && !request.is_device_only;
  if (keeps_bitcode)
    ferry_set_variable(launcher, FERRY_BITCODE_VARIABLE, "1");
  else
    unsetenv(FERRY_BITCODE_VARIABLE);
  if (keeps_bitcode && request.for_nvidia)
    ferry_add_word(command, ferry_text("-B%s", ferry_installed_file(
                                                   launcher, FERRY_STAND_IN_DIR
                                                   "/compile")));
  if (request.for_amd && !request.names_rocm)
    ferry_add_word(command, "-nogpulib");
  if (launcher->options.sanitize)
    add_sanitizer(launcher, command, request);
  ferry_add_words(command, words);
  /* The loader's path may lack libomptarget, or hold another release's
   * libomp. */
  if (request.offloads && request.links)
    ferry_add_words(command, WORDS(ferry_text("-L%s", launcher->llvm_libdir),
                                   "-rpath", launcher->llvm_libdir));
}

static Command tool_command(const Launcher *launcher, ToolName name,
                            const char *const *words) {
  Command command = {0};
  ferry_add_word(&command, find_tool(launcher, words[0], name));
  const char *plugin = ferry_installed_file(launcher, FERRY_PLUGIN_FILE);
  preload_plugin(launcher, plugin);
  if (name.tool == TOOL_MLIR_TRANSLATE)
    ferry_add_word(&command, ferry_text("--load-dialect-plugin=%s", plugin));
  if (name.tool == TOOL_FLANG)
    add_flang_arguments(launcher, &command, words + 1);
  else
    ferry_add_words(&command, words + 1);
  return command;
}

static void put_stand_ins_on_path(const Launcher *launcher) {
  const char *stand_ins =
      listable(ferry_installed_file(launcher, FERRY_STAND_IN_DIR), ":");
  ferry_set_variable(launcher, FERRY_LAUNCHER_VARIABLE, launcher->self);
  const char *path = getenv("PATH");
  ferry_set_variable(launcher, "PATH",
                     joined(stand_ins, path ? path : "/usr/bin:/bin"));
}

/* flang and clang look here for their tools, whoever runs them. */
static void offer_device_link(const Launcher *launcher) {
  const char *folder =
      listable(ferry_installed_file(launcher, FERRY_STAND_IN_DIR "/link"), ":");
  const char *others = getenv("COMPILER_PATH");
  ferry_set_variable(launcher, "COMPILER_PATH",
                     joined(folder, others ? others : ""));
}

static void pass_options(const Launcher *launcher) {
  char words[MOST_OPTIONS_BYTES];
  ferry_spell_options(&launcher->options, words);
  if (*words)
    ferry_set_variable(launcher, FERRY_OPTIONS_VARIABLE, words);
  else
    unsetenv(FERRY_OPTIONS_VARIABLE);
}

void ferry_exec(const Launcher *launcher, const char *const *words) {
  ToolName name = ferry_tool_name(words[0]);
  /* mlir-reduce runs a script of the user's. */
  if (name.tool == TOOL_NONE || name.tool == TOOL_MLIR_READER)
    put_stand_ins_on_path(launcher);
  else
    ferry_witness_tool();
  if (name.tool != TOOL_NONE)
    words = tool_command(launcher, name, words).words;
  if (name.tool == TOOL_NONE || name.tool == TOOL_FLANG)
    offer_device_link(launcher);
  pass_options(launcher);
  if (launcher->verbose)
    ferry_print_command(words);
  execvp(words[0], (char *const *)words);
  int status = errno == ENOENT ? NOT_FOUND : CANNOT_RUN;
  fprintf(stderr, "ferry: error: cannot run '%s': %s; see ferry --help\n",
          words[0], strerror(errno));
  _exit(status);
}

void ferry_run_step(const Launcher *launcher, const char *const *words) {
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    ferry_exec(launcher, words);
  }
  enum { KILLED_BY_SIGNAL = 128 };
  int status = ferry_await(child, words[0]);
  if (status > KILLED_BY_SIGNAL)
    ferry_fail("%s was stopped: %s", words[0],
               strsignal(status - KILLED_BY_SIGNAL));
  if (status)
    exit(EXIT_FAILURE);
}
