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
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A shell's statuses. */
enum { CANNOT_RUN = 126, NOT_FOUND = 127, KILLED_BY_SIGNAL = 128 };

/* Quotes as a shell needs, so that what -v prints can be pasted. */
static void print_word(const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyz0123456789"
                              "ABCDEFGHIJKLMNOPQRSTUVWXYZ%+,-./:=@_";
  if (*word && !word[strspn(word, plain)]) {
    fputs(word, stderr);
    return;
  }
  fputc('\'', stderr);
  for (; *word; word++) {
    if (*word == '\'')
      fputs("'\\'", stderr);
    fputc(*word, stderr);
  }
  fputc('\'', stderr);
}

static void print_command(const char *const *words) {
  do {
    print_word(*words++);
    fputc(*words ? ' ' : '\n', stderr);
  } while (*words);
}

static void set_variable(const Launcher *launcher, const char *name,
                         const char *value) {
  if (setenv(name, value, 1) != 0)
    ferry_fail("cannot set %s: %s", name, strerror(errno));
  if (launcher->verbose) {
    fprintf(stderr, "%s=", name);
    print_word(value);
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

static void preload_plugin(const Launcher *launcher, const char *plugin) {
  const char *preload =
      listable(ferry_installed_file(launcher, FERRY_PRELOAD_FILE), " :$");
  /* The user's come first, as an allocator or a sanitizer may need to. */
  const char *users = getenv("LD_PRELOAD");
  const char *libraries = joined(users ? users : "", preload);
#ifdef FERRY_SANITIZER_RUNTIME
  libraries = joined(FERRY_SANITIZER_RUNTIME, libraries);
#endif
  set_variable(launcher, "LD_PRELOAD", libraries);
  set_variable(launcher, FERRY_PLUGIN_VARIABLE, plugin);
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

static bool links_for_offload(const char *const *words) {
  static const char *const before_link[] = {
      "-c", "-S", "-E", "-fsyntax-only", "-fc1", "--offload-device-only"};
  static const char *const offload[] = {"-fopenmp-targets=", "--offload-"};
  bool offloads = false;
  for (; *words; words++) {
    for (size_t i = 0; i < sizeof before_link / sizeof *before_link; i++)
      if (strcmp(*words, before_link[i]) == 0)
        return false;
    for (size_t i = 0; i < sizeof offload / sizeof *offload; i++)
      offloads |= strncmp(*words, offload[i], strlen(offload[i])) == 0;
  }
  return offloads;
}

static Command tool_command(const Launcher *launcher, ToolName name,
                            const char *const *words) {
  Command command = {0};
  ferry_add_word(&command, find_tool(launcher, words[0], name));
  const char *plugin = ferry_installed_file(launcher, FERRY_PLUGIN_FILE);
  preload_plugin(launcher, plugin);
  if (name.tool == TOOL_MLIR_TRANSLATE)
    ferry_add_word(&command, ferry_text("--load-dialect-plugin=%s", plugin));
  ferry_add_words(&command, words + 1);
  /* The loader's path may lack libomptarget, or hold another release's libomp.
   */
  if (name.tool == TOOL_FLANG && links_for_offload(words + 1)) {
    ferry_add_word(&command, ferry_text("-L%s", launcher->llvm_libdir));
    ferry_add_word(&command, "-rpath");
    ferry_add_word(&command, launcher->llvm_libdir);
  }
  return command;
}

static void put_stand_ins_on_path(const Launcher *launcher) {
  const char *stand_ins =
      listable(ferry_installed_file(launcher, FERRY_STAND_IN_DIR), ":");
  const char *path = getenv("PATH");
  set_variable(launcher, "PATH",
               joined(stand_ins, path ? path : "/usr/bin:/bin"));
}

static void pass_options(const Launcher *launcher) {
  char words[MOST_OPTIONS_BYTES];
  ferry_spell_options(&launcher->options, words);
  if (*words)
    set_variable(launcher, FERRY_OPTIONS_VARIABLE, words);
  else
    unsetenv(FERRY_OPTIONS_VARIABLE);
}

void ferry_exec(const Launcher *launcher, const char *const *words) {
  ToolName name = ferry_tool_name(words[0]);
  if (name.tool == TOOL_NONE)
    put_stand_ins_on_path(launcher);
  else
    words = tool_command(launcher, name, words).words;
  pass_options(launcher);
  if (launcher->verbose)
    print_command(words);
  execvp(words[0], (char *const *)words);
  int status = errno == ENOENT ? NOT_FOUND : CANNOT_RUN;
  fprintf(stderr, "ferry: error: cannot run '%s': %s; see ferry --help\n",
          words[0], strerror(errno));
  _exit(status);
}

int ferry_spawn(const Launcher *launcher, const char *const *words) {
  fflush(NULL);
  pid_t child = fork();
  if (child == 0)
    ferry_exec(launcher, words);
  int status = 0;
  if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    ferry_fail("cannot run '%s': %s", words[0], strerror(errno));
  return WIFSIGNALED(status) ? KILLED_BY_SIGNAL + WTERMSIG(status)
                             : WEXITSTATUS(status);
}
