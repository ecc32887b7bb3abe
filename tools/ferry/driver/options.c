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
    "Builds an OpenMP offload program from .mlir, .c, .o, .a and .so files.\n"
    "'run' also runs it. For each OPTION, see ferry --help.\n"
    "\n"
    "  -o FILE               the program (a.out), or with -c the object file\n"
    "  -c                    compile each source, and do not link\n"
    "  --offload-arch=LIST   the devices: cpu (the default), sm_90, gfx90a...\n"
    "  -O0 -O1 -O2 -O3 -Os   optimise host and device code\n"
    "  -g                    add line tables\n"
    "  --save-temps          keep intermediate files in the current folder\n"
    "  -I DIR, -D NAME       passed on to the C compiler\n"
    "  -L DIR, -l NAME, -Wl, passed on to the linker\n";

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
  else if (!IS_ONE_OF(suffix, ".o", ".a", ".so") && !strstr(name, ".so."))
    ferry_fail("cannot build '%s': a file's name must end in .mlir, .mlirbc, "
               ".c, .o, .a or .so",
               path);
  add_input(build, input);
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

/* The value of a two-letter flag, which is joined to it or the next word. */
static const char *take_value(char ***words) {
  const char *flag = **words;
  if (flag[2])
    return flag + 2;
  if (!*++*words)
    ferry_fail("'%s' needs a value", flag);
  return **words;
}

/* Reads the flag at *words, and leaves *words at its last word. */
static void read_flag(Build *build, char ***words) {
  const char *flag = **words;
  if (IS_ONE_OF(flag, "-h", "--help")) {
    fputs(usage, stdout);
    exit(EXIT_SUCCESS);
  } else if (IS_ONE_OF(flag, "-c")) {
    build->compile_only = true;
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
  } else if (ferry_starts_with(flag, "--offload-arch=")) {
    for (char *list = ferry_text("%s", strchr(flag, '=') + 1); list;)
      add_device(build, strsep(&list, ","));
  } else if (ferry_starts_with(flag, "-Wl,")) {
    add_input(build, (Input){INPUT_LINKER, flag, NULL});
  } else if (flag[1] == 'o') {
    build->output = as_path(take_value(words));
  } else if (flag[1] == 'l' || flag[1] == 'L') {
    const char *word = ferry_text("-%c%s", flag[1], take_value(words));
    add_input(build, (Input){INPUT_LINKER, word, NULL});
  } else if (flag[1] == 'I' || flag[1] == 'D' || flag[1] == 'U') {
    ferry_add_word(&build->c_flags,
                   ferry_text("-%c%s", flag[1], take_value(words)));
  } else if (ferry_add_option(&(Options){0}, flag)) {
    ferry_fail("'%s' goes before the command: ferry %s build ...", flag, flag);
  } else {
    ferry_fail("unknown flag '%s'; see ferry build --help", flag);
  }
}

static bool same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static void check_files(const Build *build) {
  size_t files = 0;
  for (size_t i = 0; i < build->input_count; i++) {
    const Input *input = &build->inputs[i];
    if (!input->stem)
      continue;
    files++;
    if (build->output && same_file(build->output, input->word))
      ferry_fail("the output '%s' would overwrite an input", build->output);
    if (build->compile_only && input->kind == INPUT_LINKER)
      ferry_fail("'%s' is already compiled; remove it or -c", input->word);
  }
  if (!files)
    ferry_fail("no input files; see ferry build --help");
  if (build->compile_only && build->output && files > 1)
    ferry_fail("with -c, -o names one object file, but there are %zu sources",
               files);
}

Build ferry_read_build(const Launcher *launcher, char **words, bool is_run) {
  Build build = {.launcher = *launcher, .optimization = "-O0"};
  for (; *words && strcmp(*words, "--") != 0; words++)
    if (**words == '-')
      read_flag(&build, &words);
    else
      add_file(&build, *words);
  build.program_arguments = words + (*words != NULL);
  /* With no program to take them, the words after -- are files, as to clang. */
  for (words = build.program_arguments; !is_run && *words; words++)
    add_file(&build, *words);
  if (is_run && build.compile_only)
    ferry_fail("-c makes no program to run; use ferry build");
  if (!build.device_count)
    add_device(&build, launcher->options.simulate ? "sm_90" : "cpu");
  check_files(&build);
  return build;
}
