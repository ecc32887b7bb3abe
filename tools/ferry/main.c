/* The launcher's command line: Ferry's options, then a command. Under the name
 * of a stock tool it is a stand-in, and every argument is the tool's. */

#include "plugin/config.h"
#include "plugin/protocol/tool_names.h"
#include "tools/ferry/driver/driver.h"
#include "tools/ferry/launcher.h"
#include "tools/ferry/profile/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: ferry [OPTION...] mlir-translate|mlir-opt|flang [ARGUMENT...]\n"
    "       ferry [OPTION...] build FILE... [-o PROGRAM]\n"
    "       ferry [OPTION...] run FILE... [-- ARGUMENT...]\n"
    "       ferry profile [OPTION...] PROGRAM [ARGUMENT...]\n"
    "       ferry decode MAP-TYPE...\n"
    "       ferry [OPTION...] COMMAND [ARGUMENT...]\n"
    "\n"
    "Runs a stock LLVM tool with Ferry translating its OpenMP offload ops.\n"
    "'build' makes an offload program from MLIR, and 'run' also runs it.\n"
    "'profile' runs a program, and says what it moved and what was waste.\n"
    "Each has its own --help. 'decode' spells out a map type. Any other\n"
    "COMMAND, such as make, gets Ferry in the tools that it starts.\n"
    "\n"
    "  --check[=error]         warn of maps that are provably wrong, or fail\n"
    "  --no-warn=NAME,...      silence the named warnings\n"
    "  --optimize              remove transfers that a program cannot observe\n"
    "  --remarks               report what --optimize changed and passed up\n"
    "  --explain[=json|short]  print each construct's map entries\n"
    "  --offload               build or run with parallel loops as kernels\n"
    "  --simulate              link GPU code to run on a simulated GPU\n"
    "  --sanitize              stop the program at its first mapping mistake\n"
    "  -v, --verbose           print each command before running it\n"
    "  -h, --help              print this text\n"
    "  --version               print the versions of Ferry and its LLVM\n";

/* Returns the words from the command on. */
static char **read_options(Launcher *launcher, Options *given, char **words) {
  for (; *words && **words == '-'; words++) {
    const char *word = *words;
    if (strcmp(word, "--") == 0)
      return words + 1;
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
      fputs(usage, stdout);
      exit(EXIT_SUCCESS);
    }
    if (strcmp(word, "--version") == 0) {
      puts("ferry " FERRY_VERSION " (LLVM " FERRY_LLVM_VERSION ")");
      exit(EXIT_SUCCESS);
    }
    if (strcmp(word, "--verbose") == 0 || strcmp(word, "-v") == 0)
      launcher->verbose = true;
    else if (!ferry_add_option(given, word) ||
             !ferry_add_option(&launcher->options, word))
      ferry_fail("unknown option '%s'; a tool's own options go after its name "
                 "(see ferry --help)",
                 word);
  }
  return words;
}

/* Slips after which flang's own answer, or its silence, does not help. */
static void check_flang_arguments(const Launcher *launcher, char **words) {
  FlangRequest request = ferry_read_flang_request((const char *const *)words);
  for (; *words; words++) {
    Options ignored = {0};
    if (strncmp(*words, "--", 2) == 0 && ferry_add_option(&ignored, *words))
      ferry_fail("'%s' goes before the command: ferry %s flang ...", *words,
                 *words);
  }
  if (launcher->options.explain && !request.has_openmp)
    fputs("ferry: nothing to explain: flang reads OpenMP directives only with "
          "-fopenmp\n",
          stderr);
  if (!launcher->options.simulate || !request.links)
    return;
  /* The target regions would run on the host, and seem to have been tested. */
  if (request.has_openmp && !request.offloads)
    ferry_refuse_simulation();
  if (!request.has_openmp)
    fputs("ferry: nothing to simulate: flang builds for a GPU only with "
          "-fopenmp --offload-arch=sm_90\n",
          stderr);
}

/* Its checks are added by the compiler that comes after these tools. */
static void check_sanitized_tool(const Launcher *launcher, const char *word) {
  Tool tool = ferry_tool_name(word).tool;
  if (launcher->options.sanitize &&
      (tool == TOOL_MLIR_OPT || tool == TOOL_MLIR_TRANSLATE))
    ferry_fail("--sanitize needs the whole build; use ferry --sanitize build "
               "for a module");
}

int main(int argc, char **argv) {
  Launcher launcher = ferry_locate_installation();
  if (!ferry_add_inherited_options(&launcher.options))
    ferry_fail("cannot read " FERRY_OPTIONS_VARIABLE "='%s'; it takes the "
               "options that ferry --help lists",
               getenv(FERRY_OPTIONS_VARIABLE));
  if (argc > 0 && strcmp(basename(argv[0]), "ptxas") == 0)
    ferry_be_ptxas(argv + 1);
  if (argc > 0 && strcmp(basename(argv[0]), "clang-linker-wrapper") == 0)
    ferry_be_linker_wrapper(&launcher, argv + 1);
  if (argc > 0 && ferry_tool_name(argv[0]).tool != TOOL_NONE) {
    check_sanitized_tool(&launcher, argv[0]);
    argv[0] = basename(argv[0]);
    ferry_exec(&launcher, (const char *const *)argv);
  }

  Options given = {0};
  char **words = read_options(&launcher, &given, argv + (argc > 0));
  if (!*words) {
    fputs(usage, stderr);
    return EXIT_FAILURE;
  }
  if (launcher.options.remarks && !launcher.options.optimize)
    ferry_fail("--remarks shows what the optimiser does; add --optimize");
  if (strcmp(*words, "build") == 0)
    ferry_build(&launcher, words + 1);
  if (strcmp(*words, "run") == 0)
    ferry_run(&launcher, words + 1);
  if (strcmp(*words, "profile") == 0)
    ferry_profile(&launcher, words + 1);
  if (strcmp(*words, "decode") == 0)
    return ferry_decode(words + 1);
  check_sanitized_tool(&launcher, *words);
  Tool tool = ferry_tool_name(*words).tool;
  if (given.offload && tool != TOOL_NONE)
    ferry_fail("--offload is for ferry build and ferry run; in mlir-opt, use "
               "the pass --ferry-offload");
  if (tool == TOOL_FLANG)
    check_flang_arguments(&launcher, words + 1);
  if (tool == TOOL_NONE || tool == TOOL_MLIR_READER) {
    ferry_expect_tool(&given, *words);
    ferry_redirect_tools(&launcher);
  }
  ferry_exec(&launcher, (const char *const *)words);
}
