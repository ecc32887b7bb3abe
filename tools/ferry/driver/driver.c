/* The two commands: which steps each takes, and where its results go. */

#include "tools/ferry/driver/driver.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void make_objects(const Build *build) {
  for (size_t i = 0; i < build->input_count; i++)
    if (build->inputs[i].kind != INPUT_LINKER)
      ferry_compile(build, i, ferry_output_of(build, &build->inputs[i]));
}

/* A program that runs at once must find the libraries that were named. */
static void add_run_paths(const Build *build, Command *inputs) {
  for (size_t i = 0; i < build->input_count; i++) {
    const char *word = build->inputs[i].word;
    if (build->inputs[i].kind == INPUT_LINKER && *word != '-' &&
        strstr(word, ".so"))
      ferry_add_words(
          inputs,
          WORDS("-rpath",
                ferry_text("%.*s.", (int)(basename(word) - word), word)));
  }
}

static void make_program(const Build *build, const char *scratch,
                         const char *program, bool is_to_run) {
  for (size_t i = 0; i < build->device_count; i++)
    if (build->devices[i].arch)
      ferry_require_gpu_tool(&build->launcher,
                             ferry_starts_with(build->devices[i].arch, "sm_"));
  Command inputs = {0};
  for (size_t i = 0; i < build->input_count; i++)
    ferry_add_word(&inputs, build->inputs[i].kind == INPUT_LINKER
                                ? build->inputs[i].word
                                : ferry_compile(build, i, NULL));
  if (is_to_run)
    add_run_paths(build, &inputs);
  const char *made = ferry_begin_output(scratch, program);
  ferry_link(build, &inputs, made);
  ferry_finish_output(&build->launcher, made, program);
}

void ferry_build(const Launcher *launcher, char **words) {
  Build build = ferry_read_build(launcher, words, false);
  const char *scratch = ferry_continue_in_scratch_folder();
  build.folder = build.save_temps ? "." : scratch;
  if (build.goal != GOAL_PROGRAM)
    make_objects(&build);
  else
    make_program(&build, scratch, ferry_output_of(&build, NULL), false);
  exit(EXIT_SUCCESS);
}

void ferry_run(const Launcher *launcher, char **words) {
  Build build = ferry_read_build(launcher, words, true);
  const char *users_folder = getenv("TMPDIR");
  users_folder = users_folder ? ferry_text("%s", users_folder) : NULL;
  const char *scratch = ferry_continue_in_scratch_folder();
  build.folder = build.save_temps ? "." : scratch;
  const char *program =
      build.output ? build.output : ferry_text("%s/program", scratch);
  make_program(&build, scratch, program, true);

  /* The program gets the user's own environment, so not through ferry_exec. */
  if (users_folder)
    setenv("TMPDIR", users_folder, 1);
  else
    unsetenv("TMPDIR");
  Command command = {0};
  ferry_add_word(&command, program);
  ferry_add_words(&command, (const char *const *)build.program_arguments);
  execv(program, (char *const *)command.words);
  ferry_fail("cannot run '%s': %s", program, strerror(errno));
}
