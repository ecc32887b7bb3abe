/* What the launcher's commands share: where Ferry and LLVM are, the options
 * that came before the command, and how to run another program.
 *
 * The launcher is a short-lived process of its own. Unlike the plugin, it ends
 * on an error and leaves its few strings for the system to free. */

#ifndef FERRY_TOOLS_LAUNCHER_H
#define FERRY_TOOLS_LAUNCHER_H

#include "plugin/protocol/options.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct {
  const char *self;        /* The launcher's own file, with links resolved. */
  const char *prefix;      /* The installation that holds it. */
  const char *llvm_bindir; /* The stock tools. */
  const char *llvm_libdir; /* libomp and libomptarget. */
  bool verbose;            /* Print each command before it runs. */
  Options options;         /* What the tools that it runs are asked for. */
} Launcher;

/* A growing argument vector, which always ends in NULL. Start it as {0}. */
typedef struct {
  const char **words;
  size_t count;
} Command;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* support.c */

/* Prints "ferry: error: ..." and exits with status 1. */
_Noreturn void ferry_fail(const char *format, ...)
    __attribute__((format(printf, 1, 2)));
/* A new string. */
char *ferry_text(const char *format, ...)
    __attribute__((format(printf, 1, 2), returns_nonnull));
void ferry_add_word(Command *command, const char *word);
/* Adds the words up to a NULL. */
void ferry_add_words(Command *command, const char *const *words);
/* Prints the words as a shell would need them, so that they can be pasted. */
void ferry_print_word(const char *word);
void ferry_print_command(const char *const *words);
/* Waits for a child, and returns its status as a shell would. */
int ferry_await(pid_t child, const char *name);

/* arguments.c */

bool ferry_starts_with(const char *text, const char *prefix);
/* What follows the prefix, or NULL if the text starts otherwise. */
const char *ferry_after(const char *text, const char *prefix);
bool ferry_is_one_of(const char *word, const char *const *list);
#define IS_ONE_OF(word, ...) ferry_is_one_of(word, WORDS(__VA_ARGS__))
/* The words as LLVM's tools see them, with each @FILE replaced by its own. */
Command ferry_expand_response_files(const char *const *words);
/* Adds one word in that way, and to `files` each file that it reads. */
void ferry_expand_word(Command *command, Command *files, const char *word);

/* installation.c */

Launcher ferry_locate_installation(void);
/* The path of a file of the installation. Fails if it is missing. */
char *ferry_installed_file(const Launcher *launcher, const char *relative);
/* The path of one of LLVM's programs, such as "clang". Fails if it is missing,
 * and says which package has it. */
char *ferry_llvm_tool(const Launcher *launcher, const char *name);
/* Likewise for one of NVIDIA's, in the given folders or else on PATH. */
const char *ferry_cuda_tool(Command folders, const char *name);

/* decode.c */

/* Prints each map type in words, and returns the exit status. */
int ferry_decode(char **numbers);

/* gpu.c */

/* Tells the device link that the host's side is a shared library. */
#define FERRY_SHARED_LIBRARY_FLAG "--ferry-shared-library"

/* What a command line of flang's asks for. */
typedef struct {
  bool is_frontend; /* It begins with -fc1. */
  bool has_openmp, offloads, links, is_device_only;
  bool for_nvidia, for_amd, names_rocm;
  bool steers_device_link; /* It may then need no tool, or name one. */
} FlangRequest;
FlangRequest ferry_read_flang_request(const char *const *words);
_Noreturn void ferry_refuse_simulation(void);
/* Fails if the vendor's tool for this GPU is missing. The device link would say
 * the same, but after all the compiling, and three drivers would add a line. */
void ferry_require_gpu_tool(const Launcher *launcher, bool is_nvidia);
/* The stand-ins for two tools of the compilers' drivers. */
_Noreturn void ferry_be_ptxas(char **words);
_Noreturn void ferry_be_linker_wrapper(const Launcher *launcher, char **words);

/* scratch.c */

/* Makes a temporary folder, and returns its path in a child process, with
 * TMPDIR set to it. The parent removes the folder however the child ends, and
 * then ends in the same way. */
const char *ferry_continue_in_scratch_folder(void);
/* The same, but TMPDIR stays. When the child has ended, the parent calls the
 * epilogue, which returns the status to end with, in the form of waitpid's. */
typedef int Epilogue(void *context, const char *folder, int status);
const char *ferry_continue_as_child(Epilogue *epilogue, void *context);

/* witness.c */

/* If options are given, returns in a child process. The parent then says when
 * the command has run no tool in which they could act. */
void ferry_expect_tool(const Options *given, const char *command);
void ferry_witness_tool(void);

/* process.c */

/* The flag that has flang or clang instrument its code for --sanitize. */
const char *ferry_sanitizer_pass(const Launcher *launcher);

/* A shell's statuses. */
enum { CANNOT_RUN = 126, NOT_FOUND = 127 };

/* These change the environment of the command that is about to run. */
void ferry_set_variable(const Launcher *launcher, const char *name,
                        const char *value);
/* `file` is a library of the installation. */
void ferry_preload(const Launcher *launcher, const char *file);

/* Lets Ferry into the tools that the command starts by their full paths. */
void ferry_redirect_tools(const Launcher *launcher);

/* Replaces this process with the command. mlir-translate, mlir-opt and flang,
 * by name or by path, get the plugin and launcher->options; any other program
 * gets the stand-ins on its PATH. */
_Noreturn void ferry_exec(const Launcher *launcher, const char *const *words);
/* Runs the command likewise in a child, and ends the launcher if that fails:
 * the tool has then said why. To keep a step quiet, pass a copy of the launcher
 * with other options. */
void ferry_run_step(const Launcher *launcher, const char *const *words);

#endif
