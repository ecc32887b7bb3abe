/* The files of a build. None that it writes is one that it reads, and a program
 * appears whole or not at all. */

#include "tools/ferry/driver/driver.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* A terminal or /dev/null may be both read and written. */
bool ferry_is_input(const Build *build, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return false;
  for (size_t i = 0; i < build->read_files.count; i++)
    if (same_file(path, build->read_files.words[i]))
      return true;
  return false;
}

const char *ferry_output_of(const Build *build, const Input *source) {
  static const char *const suffixes[2][2] = {{"o", "bc"}, {"s", "ll"}};
  if (build->output)
    return build->output;
  if (build->goal == GOAL_PROGRAM)
    return "a.out";
  return ferry_text("./%s.%s", source->stem,
                    suffixes[build->goal == GOAL_TEXT][build->emits_llvm]);
}

static void check_writable(const Build *build, const char *path) {
  const char *folder = ferry_text("%.*s.", (int)(basename(path) - path), path);
  if (access(folder, F_OK) != 0)
    ferry_fail("cannot write '%s': %s", path, strerror(errno));
  if (ferry_is_input(build, path))
    ferry_fail("the output '%s' would overwrite an input", path);
}

static void check_output(const Build *build, size_t index) {
  const Input *source = &build->inputs[index];
  const char *output = ferry_output_of(build, source);
  if (build->goal != GOAL_PROGRAM && source->kind == INPUT_LINKER)
    ferry_fail("'%s' is already compiled; remove it or -c", source->word);
  check_writable(build, output);
  if (build->goal == GOAL_PROGRAM)
    return;

  for (const Input *other = build->inputs; other < source && !build->output;
       other++)
    if (other->stem && strcmp(other->stem, source->stem) == 0)
      ferry_fail("'%s' and '%s' would both be compiled to '%s'; compile each "
                 "with its own -o",
                 other->word, source->word, output);
}

/* Clang chooses these names itself. */
static void check_clang_temps(const Build *build, const Input *source) {
  for (const Input *other = build->inputs;
       other < build->inputs + build->input_count; other++) {
    const char *name = other->stem ? basename(other->word) : "";
    const char *rest = ferry_after(name, source->stem);
    if (rest &&
        (ferry_starts_with(rest, "-host-") ||
         ferry_starts_with(rest, "-openmp-")) &&
        same_file(name, other->word))
      ferry_fail("--save-temps for '%s' may overwrite the input '%s'; build in "
                 "another folder",
                 source->word, other->word);
  }
}

void ferry_check_files(const Build *build) {
  size_t files = 0;
  for (size_t i = 0; i < build->input_count; i++) {
    if (!build->inputs[i].stem)
      continue;
    if (!files++ || build->goal != GOAL_PROGRAM)
      check_output(build, i);
    if (build->save_temps && build->inputs[i].kind == INPUT_C)
      check_clang_temps(build, &build->inputs[i]);
  }
  if (build->dependencies)
    check_writable(build, build->dependencies);
  if (!files)
    ferry_fail("no input files; see ferry build --help");
  if (build->goal != GOAL_PROGRAM && build->output && files > 1)
    ferry_fail("with -c, -o names one object file, but there are %zu sources",
               files);
}

/* A device such as /dev/null is written to as it is. */
const char *ferry_begin_output(const char *scratch, const char *path) {
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return path;
  const char *folder = ferry_text("%s/output", scratch);
  if (mkdir(folder, S_IRWXU) != 0 || (unlink(path) != 0 && errno != ENOENT))
    ferry_fail("cannot write '%s': %s", path, strerror(errno));
  return ferry_text("%s/%s", folder, basename(path));
}

/* Between file systems a move is a copy, which no signal may cut short. */
void ferry_finish_output(const Launcher *launcher, const char *made,
                         const char *path) {
  if (made == path)
    return;
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  ferry_run_step(launcher, WORDS("mv", "-fT", "--", made, path));
  sigprocmask(SIG_SETMASK, &before, NULL);
}
