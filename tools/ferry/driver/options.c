/* The command line of build and run. The options are clang's, and mean the
 * same. Every mistake that shows without running a tool is reported here. */

#include "plugin/config.h"
#include "tools/ferry/driver/driver.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "usage: ferry [OPTION...] build [FLAG...] FILE...\n"
    "       ferry [OPTION...] run [FLAG...] FILE... [-- ARGUMENT...]\n"
    "\n"
    "Builds an OpenMP offload program from .mlir, .c, .ll, .o, .a and .so "
    "files.\n"
    "The file - is a module on standard input. 'run' also runs the program.\n"
    "For each OPTION, see ferry --help.\n"
    "\n"
    "  -o FILE               the program (a.out), or with -c the object file\n"
    "  -c, -S                compile each source to an object, or to assembly\n"
    "  -emit-llvm            with those, to LLVM's bitcode or text instead\n"
    "  -shared               link a shared library\n"
    "  --offload-arch=LIST   the devices: cpu (the default), sm_90, gfx90a...\n"
    "  -O0 -O1 -O2 -O3 -Os   optimise host and device code\n"
    "  -ffast-math           let that change the results of floating-point "
    "ops\n"
    "  -Ofast                the same as -O3 -ffast-math\n"
    "  -march=, -m..., -f... passed on to clang, for the host and the CPU "
    "device\n"
    "  -g                    add line tables\n"
    "  --save-temps          keep intermediate files in the current folder\n"
    "  -I, -D, -W..., -std=  passed on to the C compiler, as -MD is\n"
    "  -L DIR, -l NAME, -Wl, passed on to the linker\n"
    "  @FILE                 read more flags and files from FILE\n";

static void *grown(void *items, size_t count, size_t size) {
  items = reallocarray(items, count + 1, size);
  if (!items)
    ferry_fail("out of memory");
  return items;
}

static void add_input(Build *build, Input input) {
  build->inputs = grown(build->inputs, build->input_count, sizeof input);
  build->inputs[build->input_count++] = input;
}

/* To LLVM's tools, a leading - is an option and a leading @ a response file. */
static const char *as_path(const char *word) {
  return *word == '-' || *word == '@' ? ferry_text("./%s", word) : word;
}

static void add_file(Build *build, const char *path) {
  const char *name = basename(path);
  const char *suffix = strrchr(name, '.');
  suffix = suffix ? suffix : "";
  struct stat status;
  if (stat(path, &status) != 0 || access(path, R_OK) != 0)
    ferry_fail("cannot read '%s': %s", path, strerror(errno));
  if (S_ISDIR(status.st_mode))
    ferry_fail("'%s' is a folder; name the files in it", path);
  Input input = {
      INPUT_LINKER, as_path(path),
      ferry_text("%.*s", (int)(strlen(name) - strlen(suffix)), name)};
  if (IS_ONE_OF(suffix, ".mlir", ".mlirbc"))
    input.kind = INPUT_MLIR;
  else if (IS_ONE_OF(suffix, ".f90", ".F90", ".f", ".F"))
    ferry_fail("'%s' is Fortran; compile it with: ferry flang -fopenmp "
               "-fopenmp-targets=" FERRY_HOST_TRIPLE " ...",
               path);
  else if (IS_ONE_OF(suffix, ".c"))
    input.kind = INPUT_C;
  else if (IS_ONE_OF(suffix, ".ll", ".bc", ".s"))
    input.kind = INPUT_HOST_CODE;
  else if (!IS_ONE_OF(suffix, ".o", ".a", ".so") && !strstr(name, ".so."))
    ferry_fail("cannot build '%s': a file's name must end in .mlir, .mlirbc, "
               ".c, .ll, .bc, .s, .o, .a or .so",
               path);
  add_input(build, input);
  ferry_add_word(&build->read_files, path);
}

static void add_standard_input(Build *build) {
  for (size_t i = 0; i < build->input_count; i++)
    if (strcmp(build->inputs[i].word, "-") == 0)
      ferry_fail("standard input can be read only once");
  add_input(build, (Input){INPUT_MLIR, "-", "stdin"});
  ferry_add_word(&build->read_files, "/dev/stdin");
}

static Device device_named(const char *arch) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_:+-";
  if (strcmp(arch, "cpu") == 0)
    return (Device){FERRY_HOST_TRIPLE, NULL};
  if (ferry_starts_with(arch, "sm_") && !arch[strspn(arch, letters)])
    return (Device){FERRY_NVIDIA_TRIPLE, arch};
  if (ferry_starts_with(arch, "gfx") && !arch[strspn(arch, letters)])
    return (Device){FERRY_AMD_TRIPLE, arch};
  ferry_fail("unknown --offload-arch '%s'; give cpu, or a GPU as LLVM's "
             "offload-arch prints it, such as sm_90 or gfx90a",
             arch);
}

static void add_device(Build *build, const char *arch) {
  Device device = device_named(arch);
  for (size_t i = 0; i < build->device_count; i++) {
    const char *known = build->devices[i].arch;
    if (strcmp(arch, known ? known : "cpu") == 0)
      return;
  }
  build->devices = grown(build->devices, build->device_count, sizeof device);
  build->devices[build->device_count++] = device;
}

static const char *take_next(const char *const **words) {
  const char *flag = **words;
  if (!*++*words)
    ferry_fail("'%s' needs a value", flag);
  return **words;
}

/* The value of a two-letter flag, which is joined to it or the next word. */
static const char *take_value(const char *const **words) {
  return (**words)[2] ? **words + 2 : take_next(words);
}

/* The flags that only clang needs to understand. False for any other. */
static bool pass_on(Build *build, const char *const **words) {
  const char *flag = **words;
  if (ferry_starts_with(flag, "-Wl,")) {
    add_input(build, (Input){INPUT_LINKER, flag, NULL});
  } else if (IS_ONE_OF(flag, "-Xlinker", "-rpath")) {
    add_input(build, (Input){INPUT_LINKER, flag, NULL});
    add_input(build, (Input){INPUT_LINKER, take_next(words), NULL});
  } else if (flag[1] == 'l' || flag[1] == 'L') {
    const char *word = ferry_text("-%c%s", flag[1], take_value(words));
    add_input(build, (Input){INPUT_LINKER, word, NULL});
  } else if (flag[1] == 'I' || flag[1] == 'D' || flag[1] == 'U') {
    ferry_add_word(&build->c_flags,
                   ferry_text("-%c%s", flag[1], take_value(words)));
  } else if (IS_ONE_OF(flag, "-isystem", "-iquote", "-include", "-MF", "-MT",
                       "-MQ")) {
    const char *value = take_next(words);
    ferry_add_words(&build->c_flags, WORDS(flag, value));
    if (IS_ONE_OF(flag, "-include"))
      ferry_add_word(&build->read_files, value);
    if (IS_ONE_OF(flag, "-MF"))
      build->dependencies = value;
  } else if (flag[1] == 'W' || ferry_starts_with(flag, "-std=") ||
             IS_ONE_OF(flag, "-w", "-pedantic", "-MD", "-MMD", "-MP")) {
    ferry_add_word(&build->c_flags, flag);
  } else if (IS_ONE_OF(flag, "-mllvm")) {
    ferry_add_words(&build->code_flags, WORDS(flag, take_next(words)));
  } else if (flag[1] == 'm' || flag[1] == 'f' || IS_ONE_OF(flag, "-pthread")) {
    if (IS_ONE_OF(flag, "-ffast-math", "-fno-fast-math"))
      build->fast_math = IS_ONE_OF(flag, "-ffast-math");
    ferry_add_word(&build->code_flags, flag);
  } else {
    return false;
  }
  return true;
}

/* Reads the flag at *words, and leaves *words at its last word. */
static void read_flag(Build *build, const char *const **words) {
  const char *flag = **words;
  if (IS_ONE_OF(flag, "-h", "--help")) {
    fputs(usage, stdout);
    exit(EXIT_SUCCESS);
  } else if (IS_ONE_OF(flag, "-")) {
    add_standard_input(build);
  } else if (IS_ONE_OF(flag, "-c", "-S")) {
    build->goal =
        flag[1] == 'S' || build->goal == GOAL_TEXT ? GOAL_TEXT : GOAL_OBJECT;
  } else if (IS_ONE_OF(flag, "-emit-llvm")) {
    build->emits_llvm = true;
  } else if (IS_ONE_OF(flag, "-shared")) {
    build->is_shared = true;
  } else if (IS_ONE_OF(flag, "-v")) {
    build->launcher.verbose = true;
  } else if (IS_ONE_OF(flag, "--save-temps", "-save-temps")) {
    build->save_temps = true;
  } else if (IS_ONE_OF(flag, "-g", "-g0", "-g1", "-g2", "-g3",
                       "-gline-tables-only")) {
    build->debug = strcmp(flag, "-g0") != 0;
    ferry_add_word(&build->c_flags, flag);
  } else if (IS_ONE_OF(flag, "-O", "-O0", "-O1", "-O2", "-O3", "-Os", "-Oz",
                       "-Og")) {
    build->optimization = flag;
  } else if (IS_ONE_OF(flag, "-Ofast")) {
    build->optimization = "-O3";
    build->fast_math = true;
    ferry_add_word(&build->code_flags, "-ffast-math");
  } else if (ferry_starts_with(flag, "--offload-arch=")) {
    for (char *list = ferry_text("%s", strchr(flag, '=') + 1); list;)
      add_device(build, strsep(&list, ","));
  } else if (ferry_starts_with(flag, "-fopenmp-targets=")) {
    ferry_fail("name the devices with --offload-arch, as in cpu or sm_90");
  } else if (flag[1] == 'o') {
    const char *path = take_value(words);
    build->output = strcmp(path, "-") == 0 ? path : as_path(path);
  } else if (ferry_add_option(&(Options){0}, flag)) {
    ferry_fail("'%s' goes before the command: ferry %s build ...", flag, flag);
  } else if (!pass_on(build, words)) {
    ferry_fail("unknown flag '%s'; see ferry build --help", flag);
  }
}

static void check_goal(const Build *build, bool is_run) {
  if (is_run && (build->goal != GOAL_PROGRAM || build->is_shared))
    ferry_fail("%s makes no program to run; use ferry build",
               build->is_shared           ? "-shared"
               : build->goal == GOAL_TEXT ? "-S"
                                          : "-c");
  if (build->goal == GOAL_PROGRAM && build->emits_llvm)
    ferry_fail("-emit-llvm needs -c or -S");
  if (build->goal == GOAL_PROGRAM && build->output &&
      strcmp(build->output, "-") == 0)
    ferry_fail("a program cannot go to standard output; name a file after -o");
}

Build ferry_read_build(const Launcher *launcher, char **words, bool is_run) {
  Build build = {.launcher = *launcher, .optimization = "-O0"};
  Command own = {0};
  /* A file whose name begins with @ is that file. */
  for (; *words && strcmp(*words, "--") != 0; words++)
    if (access(*words, F_OK) == 0)
      ferry_add_word(&own, *words);
    else
      ferry_expand_word(&own, &build.read_files, *words);
  for (const char *const *word = own.words; word && *word; word++)
    if (**word == '-')
      read_flag(&build, &word);
    else
      add_file(&build, *word);
  build.program_arguments = words + (*words != NULL);
  /* With no program to take them, the words after -- are files, as to clang. */
  for (words = build.program_arguments; !is_run && *words; words++)
    add_file(&build, *words);
  if (!build.device_count)
    add_device(&build, launcher->options.simulate ? "sm_90" : "cpu");
  check_goal(&build, is_run);
  ferry_check_files(&build);
  return build;
}
