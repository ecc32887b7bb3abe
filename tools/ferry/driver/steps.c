/* The commands that build a program. A module takes the road that clang sends a
 * C file down: its device code is compiled, packed, and embedded in the host's
 * object file, where the linker wrapper finds it.
 *
 *   x.mlir -> x-host.mlir -> x-host.ll --------------------------> x-host.o
 *                  `-> x-ARCH.mlir -> x-ARCH.ll -> x-ARCH.o -> x-images.bin -'
 */

#include "plugin/config.h"
#include "tools/ferry/driver/driver.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* One source on its way to an object file. */
typedef struct {
  const Build *build;
  const char *source;
  const char *stem; /* Of its intermediate files. */
} Unit;

/* Sources in different folders may share a name. The packer's options have no
 * way to quote a comma. */
static const char *unique_stem(const Build *build, size_t index) {
  char *stem = ferry_text("%s", build->inputs[index].stem);
  bool is_plain = !strchr(stem, ',');
  for (char *comma = strchr(stem, ','); comma; comma = strchr(comma, ','))
    *comma = '_';
  for (size_t i = 0; i < index; i++)
    if (build->inputs[i].kind != INPUT_LINKER &&
        strcmp(build->inputs[i].stem, stem) == 0)
      is_plain = false;
  return is_plain ? stem : ferry_text("%s.%zu", stem, index);
}

static const char *intermediate(const Unit *unit, const char *side,
                                const char *suffix) {
  const char *path =
      ferry_text("%s/%s-%s.%s", unit->build->folder, unit->stem, side, suffix);
  return ferry_is_input(unit->build, path)
             ? intermediate(unit, ferry_text("%s.new", side), suffix)
             : path;
}

/* Locations are kept, so that every later error points into the source. An
 * error's dump of its op is left out: by then it is not what the user wrote. */
static void run_passes(const Build *build, Options options, const char *passes,
                       const char *from, const char *to) {
  Launcher launcher = build->launcher;
  launcher.options = options;
  /* Text is for people: it repeats each type, and can grow quadratically. */
  bool is_read = build->save_temps && strcmp(to, "/dev/null") != 0;
  ferry_run_step(&launcher,
                 WORDS("mlir-opt",
                       is_read ? "--mlir-print-debuginfo" : "--emit-bytecode",
                       "--mlir-print-op-on-diagnostic=false",
                       ferry_text("--pass-pipeline=builtin.module(%s)", passes),
                       from, "-o", to));
}

/* The LLVM IR comes by standard output: a pipeline cannot quote every path. */
static void translate(const Build *build, Options options, const char *passes,
                      const char *from, const char *to, const char *ir) {
  int saved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  int file = open(ir, O_WRONLY | O_CREAT | O_TRUNC, DEFFILEMODE);
  if (file < 0 || dup2(file, STDOUT_FILENO) < 0)
    ferry_fail("cannot write '%s': %s", ir, strerror(errno));
  if (file != STDOUT_FILENO)
    close(file);
  run_passes(build, options, ferry_text("%sferry-translate", passes), from, to);
  close(STDOUT_FILENO);
  if (saved >= 0) {
    dup2(saved, STDOUT_FILENO);
    close(saved);
  }
}

/* A GPU's code stays bitcode until it is linked with the device runtime, so
 * compiling needs none of the vendor's tools. Returns the packer's option. */
static const char *compile_device(const Unit *unit, Device device) {
  const Build *build = unit->build;
  const char *side = device.arch ? device.arch : "cpu";
  const char *module = intermediate(unit, side, "mlir");
  const char *ir = intermediate(unit, side, "ll");
  const char *image = intermediate(unit, side, device.arch ? "bc" : "o");
  const char *passes = ferry_text("triple=%s", device.triple);
  /* What follows a colon in an AMD processor's name are its features. */
  if (device.arch)
    passes = ferry_text("%s arch=%.*s", passes, (int)strcspn(side, ":"), side);
  /* Reports are about the source, so only the host's translation makes them. */
  translate(build, ferry_without_reports(&build->launcher.options),
            ferry_text("ferry-derive-device{%s},", passes),
            intermediate(unit, "host", "mlir"), module, ir);

  Command command = ferry_clang(build);
  ferry_add_word(&command, ferry_text("--target=%s", device.triple));
  if (device.arch)
    ferry_add_words(
        &command,
        WORDS(ferry_text("-m%s=%s", *side == 'g' ? "cpu" : "arch", device.arch),
              "-flto", WITHOUT_VENDOR_FILES));
  else
    ferry_add_code_flags(build, &command);
  ferry_add_words(&command, WORDS("-c", ir, "-o", image));
  ferry_run_step(&build->launcher, command.words);
  return ferry_text("--image=file=%s,triple=%s,arch=%s,kind=openmp", image,
                    device.triple, device.arch ? device.arch : "generic");
}

static const char *compile_devices(const Unit *unit) {
  const Build *build = unit->build;
  const char *images = intermediate(unit, "images", "bin");
  Command pack = {0};
  ferry_add_words(
      &pack, WORDS(ferry_llvm_tool(&build->launcher, "llvm-offload-binary"),
                   "-o", images));
  for (size_t i = 0; i < build->device_count; i++)
    ferry_add_word(&pack, compile_device(unit, build->devices[i]));
  ferry_run_step(&build->launcher, pack.words);
  return images;
}

static const char *truth(bool value) { return value ? "true" : "false"; }

static void compile_module(const Unit *unit, const char *object) {
  const Build *build = unit->build;
  const char *module = intermediate(unit, "host", "mlir");
  const char *ir = intermediate(unit, "host", "ll");
  /* Ferry's options apply to each translation, and not to what both start from.
   * The optimiser is the exception, as it settles the kernels' signatures. */
  Options options = build->launcher.options;
  const char *optimizer =
      options.optimize ? ferry_text(",ferry-optimize{by-value=true remarks=%s}",
                                    truth(options.remarks))
                       : "";
  const char *passes =
      ferry_text("ferry-prepare-host{host=" FERRY_HOST_TRIPLE
                 " targets=%s},ferry-offload{marked-only=%s},ferry-lower,"
                 "ferry-prepare-host{line-tables=%s fast-math=%s}%s",
                 ferry_triple_list(build), truth(!options.offload),
                 truth(build->debug), truth(build->fast_math), optimizer);
  options.optimize = options.remarks = options.offload = false;
  run_passes(build, (Options){0}, passes, unit->source, module);
  /* The devices go first: deriving says best what could not be lowered. */
  const char *embed =
      ferry_text("-fembed-offload-object=%s", compile_devices(unit));
  translate(build, options, "", module, "/dev/null", ir);
  Command command = ferry_clang(build);
  ferry_add_words(&command, WORDS("-Xclang", embed));
  ferry_compile_for_host(build, &command, ir, object);
}

/* LLVM IR need not name its machine. */
static void compile_host_code(const Unit *unit, const char *object) {
  Command command = ferry_clang(unit->build);
  ferry_add_words(&command,
                  WORDS("-Wno-override-module", "-Qunused-arguments"));
  ferry_compile_for_host(unit->build, &command, unit->source, object);
}

const char *ferry_compile(const Build *build, size_t index,
                          const char *object) {
  Unit unit = {build, build->inputs[index].word, unique_stem(build, index)};
  if (!object)
    object = intermediate(&unit, "host", "o");
  if (build->inputs[index].kind == INPUT_MLIR)
    compile_module(&unit, object);
  else if (build->inputs[index].kind == INPUT_HOST_CODE)
    compile_host_code(&unit, object);
  else
    ferry_compile_c(build, unit.source, object);
  return object;
}
