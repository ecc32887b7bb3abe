/* The steps of the device link, in order. */

#include "plugin/config.h"
#include "tools/link/link.h"
#include "tools/link/simulate/simulate.h"

#include "llvm-c/BitWriter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void write_bitcode(const Program *program, const char *path) {
  if (LLVMWriteBitcodeToFile(program->module, path) != 0)
    ferry_fail("cannot write '%s': %s", path, strerror(errno));
}

static void complete(Program *program) {
  ferry_link_inputs(program);
  ferry_adapt_flangs_code(program);
  ferry_choose_inlined_calls(program);
  ferry_link_library(program, "support.bc");
  ferry_make_kernels_lean(program);
  ferry_link_mathematics(program);
  /* The optimiser may turn one function of mathematics into another. */
  do {
    ferry_prune(program);
    ferry_optimize_module(program);
  } while (ferry_link_mathematics(program));
  ferry_prepare_for_back_end(program);
}

static int simulate(const Program *program) {
  const Request *request = program->request;
  if (program->objects.count)
    ferry_fail(
        "cannot simulate machine code, which stock flang and Ferry 0.1 leave "
        "in object files for %s; compile them again with ferry flang",
        request->arch);
  return ferry_write_simulated_image(program->module, request->arch,
                                     request->launcher.llvm_bindir,
                                     request->output)
             ? EXIT_SUCCESS
             : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  const char *name = argc ? basename(argv[0]) : "";
  if (!IS_ONE_OF(name, "clang-nvlink-wrapper", "ld.lld"))
    ferry_fail("this is the device link, which `ferry flang` and `ferry build` "
               "run for themselves");
  Request request = ferry_read_request(strcmp(name, "ld.lld") != 0, argv + 1);
  Program program = {.request = &request};
  ferry_open_back_end(&program);
  complete(&program);
  const Options *options = &request.launcher.options;
  if (LLVMGetNamedFunction(program.module, "ferry_sanitizer_check") &&
      !(options->sanitize && options->simulate))
    ferry_fail("this GPU code was compiled with --sanitize, so link it with "
               "ferry --sanitize --simulate");
  if (request.save_temps)
    write_bitcode(&program, ferry_text("%s.bc", request.output));
  if (!ferry_check_whole(&program))
    return EXIT_FAILURE;
  if (request.emits_bitcode) {
    write_bitcode(&program, request.output);
    return EXIT_SUCCESS;
  }
  return options->simulate ? simulate(&program) : ferry_write_image(&program);
}
