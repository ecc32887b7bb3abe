/* What the driver leaves wholly to clang: C sources, and the link, in which the
 * linker wrapper links each device's code and adds its registration. */

#include "plugin/config.h"
#include "tools/ferry/driver/driver.h"

#include <string.h>

Command ferry_clang(const Build *build) {
  Command command = {0};
  ferry_add_words(&command, WORDS(ferry_llvm_tool(&build->launcher, "clang"),
                                  build->optimization));
  /* A report takes its lines from the debug information. */
  if (build->launcher.options.sanitize)
    ferry_add_words(&command,
                    WORDS("--start-no-unused-arguments",
                          ferry_sanitizer_pass(&build->launcher),
                          "-gline-tables-only", "--end-no-unused-arguments"));
  return command;
}

const char *ferry_triple_list(const Build *build) {
  const char *list = build->devices[0].triple;
  for (size_t i = 1; i < build->device_count; i++)
    if (!strstr(list, build->devices[i].triple))
      list = ferry_text("%s,%s", list, build->devices[i].triple);
  return list;
}

void ferry_add_code_flags(const Build *build, Command *command) {
  ferry_add_words(command, WORDS("-fPIC", "--start-no-unused-arguments"));
  if (build->code_flags.count)
    ferry_add_words(command, build->code_flags.words);
  ferry_add_word(command, "--end-no-unused-arguments");
}

void ferry_compile_for_host(const Build *build, Command *command,
                            const char *source, const char *output) {
  ferry_add_code_flags(build, command);
  if (build->emits_llvm)
    ferry_add_word(command, "-emit-llvm");
  ferry_add_words(command, WORDS(build->goal == GOAL_TEXT ? "-S" : "-c", source,
                                 "-o", output));
  ferry_run_step(&build->launcher, command->words);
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
  ferry_compile_for_host(build, &command, source, object);
}

void ferry_link(const Build *build, const Command *inputs,
                const char *program) {
  const char *libdir = build->launcher.llvm_libdir;
  Command command = offload_clang(build);
  if (build->debug)
    ferry_add_word(&command, "-g");
  if (build->is_shared)
    ferry_add_word(&command, "-shared");
  ferry_add_code_flags(build, &command);
  ferry_add_words(&command, inputs->words);
  /* What vector.print and the like are lowered to. */
  ferry_add_words(&command,
                  WORDS("-Wl,--push-state,--as-needed",
                        "-l:libmlir_c_runner_utils.so." FERRY_LLVM_SOVERSION,
                        "-l:libmlir_runner_utils.so." FERRY_LLVM_SOVERSION,
                        "-l:libmlir_float16_utils.so." FERRY_LLVM_SOVERSION,
                        "-Wl,--pop-state"));
  ferry_add_words(&command,
                  WORDS("-lm", "-L", libdir, "-rpath", libdir, "-o", program));
  ferry_run_step(&build->launcher, command.words);
}
