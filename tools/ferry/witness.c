/* Ferry's options act only in the tools that it can enter. A command that runs
 * none would seem to have passed a check, so the launcher waits for it, and
 * says so. Each tool that is entered leaves a file as its witness. */

#include "tools/ferry/launcher.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define WITNESS_VARIABLE "FERRY_WITNESS"

typedef struct {
  const char *command, *undone;
} Watch;

static const char *witness_in(const char *folder) {
  return ferry_text("%s/entered", folder);
}

static int report(void *context, const char *folder, int status) {
  const Watch *watch = context;
  if (WIFEXITED(status) && WEXITSTATUS(status) < CANNOT_RUN &&
      access(witness_in(folder), F_OK) != 0)
    fprintf(stderr,
            "ferry: nothing was %s: '%s' ran no flang, mlir-opt or "
            "mlir-translate that Ferry could enter\n",
            watch->undone, watch->command);
  return status;
}

static const char *what_is_asked(const Options *options) {
  return options->check      ? "checked"
         : options->sanitize ? "sanitized"
         : options->explain  ? "explained"
         : options->optimize ? "optimised"
         : options->simulate ? "simulated"
         : options->offload  ? "offloaded"
                             : NULL;
}

void ferry_expect_tool(const Options *given, const char *command) {
  Watch watch = {command, what_is_asked(given)};
  if (watch.undone && !getenv(WITNESS_VARIABLE))
    setenv(WITNESS_VARIABLE,
           witness_in(ferry_continue_as_child(report, &watch)), 1);
}

void ferry_witness_tool(void) {
  const char *path = getenv(WITNESS_VARIABLE);
  int file =
      path ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE) : -1;
  if (file >= 0)
    close(file);
}
