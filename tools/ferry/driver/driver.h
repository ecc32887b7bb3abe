/* `ferry build` and `ferry run`: from MLIR, C and object files to an offload
 * program. The driver compiles nothing itself. It reads its command line into
 * a Build, and runs mlir-opt, mlir-translate and clang's offload tools. */

#ifndef FERRY_TOOLS_DRIVER_H
#define FERRY_TOOLS_DRIVER_H

#include "tools/ferry/launcher.h"

/* Each takes the words after the command's name. */
_Noreturn void ferry_build(const Launcher *launcher, char **words);
_Noreturn void ferry_run(const Launcher *launcher, char **words);

typedef enum { INPUT_MLIR, INPUT_C, INPUT_LINKER } InputKind;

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
  Device *devices;
  size_t device_count;
  const char *output;       /* NULL if not given. */
  const char *optimization; /* Such as -O2. */
  Command c_flags;
  bool debug, compile_only, save_temps;
  char **program_arguments; /* Those after --. */
  const char *folder;       /* For intermediate files. */
} Build;

/* options.c */

/* Fails on a mistake, before any tool has run. */
Build ferry_read_build(const Launcher *launcher, char **words, bool is_run);

/* scratch.c */

/* Makes a temporary folder, and returns its path in a child process, with
 * TMPDIR set to it. The parent removes the folder however the child ends, and
 * then ends in the same way. */
const char *ferry_continue_in_scratch_folder(void);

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

/* Ends the driver if the tool fails, which has then said why. */
void ferry_run_step(const Launcher *launcher, const char *const *words);
/* clang and the optimisation level. */
Command ferry_clang(const Build *build);
/* The devices' triples, between commas. */
const char *ferry_triple_list(const Build *build);
void ferry_compile_c(const Build *build, const char *source,
                     const char *object);
void ferry_link(const Build *build, const Command *inputs, const char *program);

#endif
