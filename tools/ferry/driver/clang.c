/* What the driver leaves wholly to clang: C sources, and the link, in which the
 * linker wrapper links each device's code and adds its registration. */

#include "tools/ferry/driver/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void ferry_run_step(const Launcher *launcher, const char *const *words) {
  enum { KILLED_BY_SIGNAL = 128 };
  int status = ferry_spawn(launcher, words);
  if (status > KILLED_BY_SIGNAL)
    ferry_fail("%s was stopped: %s", words[0],
               strsignal(status - KILLED_BY_SIGNAL));
  if (status)
    exit(EXIT_FAILURE);
}

Command ferry_clang(const Build *build) {
  Command command = {0};
  ferry_add_words(&command, WORDS(ferry_llvm_tool(&build->launcher, "clang"),
                                  build->optimization));
  return command;
}

const char *ferry_triple_list(const Build *build) {
  const char *list = build->devices[0].triple;
  for (size_t i = 1; i < build->device_count; i++)
    if (!strstr(list, build->devices[i].triple))
      list = ferry_text("%s,%s", list, build->devices[i].triple);
  return list;
}

static const char *device_runtime(const Build *build, Device device) {
  return ferry_text("%s/%s/libompdevice.a", build->launcher.llvm_libdir,
                    device.triple);
}

static bool lacks_runtime(const Build *build, Device device) {
  return device.arch && access(device_runtime(build, device), R_OK) != 0;
}

static void require_runtime(const Build *build, Device device) {
  if (lacks_runtime(build, device))
    ferry_fail("cannot link for %s: this LLVM lacks the OpenMP device runtime "
               "%s; use an LLVM that has it, or compile only, with -c",
               device.arch, device_runtime(build, device));
}

void ferry_check_device_runtimes(const Build *build) {
  for (size_t i = 0; i < build->device_count; i++)
    require_runtime(build, build->devices[i]);
}

static Command offload_clang(const Build *build) {
  Command command = ferry_clang(build);
  ferry_add_words(&command,
                  WORDS("-fopenmp", ferry_text("-fopenmp-targets=%s",
                                               ferry_triple_list(build))));
  for (size_t i = 0; i < build->device_count; i++) {
    Device device = build->devices[i];
    if (device.arch)
      ferry_add_words(&command,
                      WORDS(ferry_text("-Xopenmp-target=%s", device.triple),
                            ferry_text("--offload-arch=%s", device.arch),
                            "-foffload-lto", "-Qunused-arguments"));
    if (lacks_runtime(build, device))
      ferry_add_words(&command, WORDS("-nogpulib", "-nogpuinc",
                                      "-Wno-unknown-cuda-version"));
  }
  return command;
}

void ferry_compile_c(const Build *build, const char *source,
                     const char *object) {
  if (strchr(basename(source), ','))
    ferry_fail("clang cannot offload from '%s', because its name has a comma; "
               "rename it",
               source);
  Command command = offload_clang(build);
  if (build->c_flags.count)
    ferry_add_words(&command, build->c_flags.words);
  if (build->save_temps)
    ferry_add_word(&command, "--save-temps");
  ferry_add_words(&command, WORDS("-c", source, "-o", object));
  ferry_run_step(&build->launcher, command.words);
}

static bool file_mentions(const char *path, const char *text) {
  FILE *file = fopen(path, "re");
  char *piece = NULL;
  size_t capacity = 0;
  bool found = false;
  while (file && !found && getdelim(&piece, &capacity, '\0', file) > 0)
    found = strcmp(piece, text) == 0;
  free(piece);
  if (file)
    fclose(file);
  return found;
}

/* An object file brings its GPU code to the link whatever the flags say, and
 * the linker then speaks only of undefined symbols. */
static void blame_missing_runtime(const Build *build) {
  static const Device gpus[] = {{FERRY_NVIDIA_TRIPLE, "NVIDIA GPUs"},
                                {FERRY_AMD_TRIPLE, "AMD GPUs"}};
  for (size_t i = 0; i < build->input_count; i++)
    for (size_t g = 0; g < sizeof gpus / sizeof *gpus; g++)
      if (build->inputs[i].kind == INPUT_LINKER &&
          file_mentions(build->inputs[i].word, gpus[g].triple))
        require_runtime(build, gpus[g]);
}

void ferry_link(const Build *build, const Command *inputs,
                const char *program) {
  const char *libdir = build->launcher.llvm_libdir;
  Command command = offload_clang(build);
  if (build->debug)
    ferry_add_word(&command, "-g");
  ferry_add_words(&command, inputs->words);
  ferry_add_words(&command,
                  WORDS("-lm", "-L", libdir, "-rpath", libdir, "-o", program));
  if (ferry_spawn(&build->launcher, command.words) != 0) {
    blame_missing_runtime(build);
    exit(EXIT_FAILURE);
  }
}
