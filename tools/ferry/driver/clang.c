/* What the driver leaves wholly to clang: C sources, and the link, in which the
 * linker wrapper links each device's code and adds its registration. */

#include "tools/ferry/driver/driver.h"

#include <stdlib.h>
#include <string.h>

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
                            "-foffload-lto", WITHOUT_VENDOR_FILES));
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

void ferry_link(const Build *build, const Command *inputs,
                const char *program) {
  const char *libdir = build->launcher.llvm_libdir;
  Command command = offload_clang(build);
  if (build->debug)
    ferry_add_word(&command, "-g");
  ferry_add_words(&command, inputs->words);
  ferry_add_words(&command,
                  WORDS("-lm", "-L", libdir, "-rpath", libdir, "-o", program));
  ferry_run_step(&build->launcher, command.words);
}
