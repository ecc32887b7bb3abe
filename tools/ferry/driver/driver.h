/* `ferry build` and `ferry run`: from MLIR, C and object files to an offload
 * program. The driver compiles nothing itself. It reads its command line into
 * a Build, and runs mlir-opt, mlir-translate and clang's offload tools. */

#ifndef FERRY_TOOLS_DRIVER_H
#define FERRY_TOOLS_DRIVER_H

#include "tools/ferry/launcher.h"

/* Each takes the words after the command's name. */
_Noreturn void ferry_build(const Launcher *launcher, char **words);
_Noreturn void ferry_run(const Launcher *launcher, char **words);

/* LLVM IR and assembly are for the host alone, unless they hold devices'
 * code. */
typedef enum { INPUT_MLIR, INPUT_C, INPUT_HOST_CODE, INPUT_LINKER } InputKind;
typedef enum { GOAL_PROGRAM, GOAL_OBJECT, GOAL_TEXT } Goal;

/* A file or a linker flag. The linker minds their order. */
typedef struct {
  InputKind kind;
  const char *word;
  const char *stem; /* Of a source: its name without folder and suffix. */
} Input;

typedef struct {
  const char *triple;
  const char *arch; /* NULL for the CPU device. */
} Device;

typedef struct {
  Launcher launcher;
  Input *inputs;
  size_t input_count;
  Command read_files; /* The inputs, and the other files that flags name. */
  Device *devices;
  size_t device_count;
  const char *output;       /* NULL if not given. */
  const char *dependencies; /* The file of -MF, likewise. */
  const char *optimization; /* Such as -O2. */
  Goal goal;
  Command c_flags;
  Command
      code_flags; /* Such as -march: for the host, and for the CPU device. */
  bool debug, save_temps, emits_llvm, is_shared, fast_math;
  char **program_arguments; /* Those after --. */
  const char *folder;       /* For intermediate files. */
} Build;

/* options.c */

/* Fails on a mistake, before any tool has run. */
Build ferry_read_build(const Launcher *launcher, char **words, bool is_run);

/* files.c */

/* Fails if the inputs and the outputs do not fit each other. */
void ferry_check_files(const Build *build);
bool ferry_is_input(const Build *build, const char *path);
/* The program, or where there is none, what one source is compiled to. */
const char *ferry_output_of(const Build *build, const Input *source);
/* Gives the file for the linker to write, which the second moves into place. */
const char *ferry_begin_output(const char *scratch, const char *path);
void ferry_finish_output(const Launcher *launcher, const char *made,
                         const char *path);

/* steps.c */

/* Compiles input number `index` to an object file that holds the devices' code
 * too. A null `object` asks for an intermediate file. Returns its path. */
const char *ferry_compile(const Build *build, size_t index, const char *object);

/* clang.c */

/* Has clang compile for a GPU whether or not its vendor's toolkit is there.
 * The device link brings the libraries, and chooses the version of PTX. */
#define WITHOUT_VENDOR_FILES                                                   \
  "-nogpulib", "-nogpuinc", "--cuda-feature=-ptx42",                           \
      "-Wno-unknown-cuda-version", "-Qunused-arguments"

/* clang and the optimisation level. */
Command ferry_clang(const Build *build);
/* The devices' triples, between commas. */
const char *ferry_triple_list(const Build *build);
/* Adds the flags for code that runs on the host's processor. */
void ferry_add_code_flags(const Build *build, Command *command);
/* Completes and runs a command that makes the kind of file that is asked
 * for. */
void ferry_compile_for_host(const Build *build, Command *command,
                            const char *source, const char *output);
void ferry_compile_c(const Build *build, const char *source,
                     const char *object);
void ferry_link(const Build *build, const Command *inputs, const char *program);

#endif
