/* The command line of `ferry profile`, and the course of a run. The program is
 * a child with the launcher's streams, and the launcher ends as it did. */
#include "plugin/config.h"
#include "tools/ferry/driver/driver.h"
#include "tools/ferry/profile/profile.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

static const char usage[] =
    "usage: ferry profile [OPTION...] PROGRAM [ARGUMENT...]\n"
    "\n"
    "Runs an ordinary build of an offload program. Then prints on standard\n"
    "error what each construct cost and moved, and what of that was waste.\n"
    "\n"
    "  --all             list every construct and variable, not one screen\n"
    "  --no-waste        skip the search for waste, which reads all that "
    "moves\n"
    "  --json            print JSON instead\n"
    "  --json=FILE       also write JSON to FILE\n"
    "  --timeline=FILE   write each launch and copy to FILE, for Perfetto\n"
    "  -h, --help        print this text\n";

typedef struct {
  const char *path;
  FILE *file;
} Output;

typedef struct {
  Profile profile;
  bool is_whole, prints_json;
  Output json, timeline;
} Request;

static Request read_request(char **words) {
  Request request = {.profile.has_searched = true};
  for (; *words && **words == '-'; words++) {
    const char *word = *words;
    if (strcmp(word, "--") == 0) {
      words++;
      break;
    }
    if (IS_ONE_OF(word, "--help", "-h")) {
      fputs(usage, stdout);
      exit(EXIT_SUCCESS);
    }
    if (strcmp(word, "--all") == 0)
      request.is_whole = true;
    else if (strcmp(word, "--no-waste") == 0)
      request.profile.has_searched = false;
    else if (strcmp(word, "--json") == 0)
      request.prints_json = true;
    else if (ferry_starts_with(word, "--json="))
      request.json.path = ferry_after(word, "--json=");
    else if (ferry_starts_with(word, "--timeline="))
      request.timeline.path = ferry_after(word, "--timeline=");
    else if (strcmp(word, "--timeline") == 0)
      ferry_fail("--timeline needs a file, as in --timeline=trace.json");
    else
      ferry_fail("unknown option '%s'; a program's own options go after its "
                 "name (see ferry profile --help)",
                 word);
  }
  if (!*words)
    ferry_fail("profile needs a program, as in: ferry profile ./a.out");
  request.profile.command = words;
  return request;
}

/* A bad path should not come to light only after a long run. */
static void open_output(Output *output) {
  output->file = output->path ? fopen(output->path, "we") : NULL;
  if (output->path && !output->file)
    ferry_fail("cannot write '%s': %s", output->path, strerror(errno));
}

static bool write_output(const Output *output, const Profile *profile,
                         void (*write)(FILE *, const Profile *)) {
  if (!output->file)
    return true;
  write(output->file, profile);
  bool has_failed = ferror(output->file);
  if (fclose(output->file) == 0 && !has_failed)
    return true;
  fprintf(stderr, "ferry: error: cannot write '%s': %s\n", output->path,
          strerror(errno));
  return false;
}

static uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bool could_not_start(const Profile *profile) {
  return !profile->log_count && WIFEXITED(profile->status) &&
         (WEXITSTATUS(profile->status) == CANNOT_RUN ||
          WEXITSTATUS(profile->status) == NOT_FOUND);
}

static int report(void *context, const char *folder, int status) {
  Request *request = context;
  Profile *profile = &request->profile;
  const int failure = status ? status : W_EXITCODE(EXIT_FAILURE, 0);
  profile->end = now();
  profile->status = status;
  /* A reader that has gone must not change the status. */
  signal(SIGPIPE, SIG_IGN);
  ferry_read_logs(profile, folder);
  if (profile->is_sanitized) {
    fputs("ferry: error: profile needs an ordinary build; build the program "
          "again without --sanitize\n",
          stderr);
    return failure;
  }
  /* In one piece, since each rank of a parallel job may have its own report. */
  static char buffer[1 << 16];
  setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
  if (request->prints_json)
    ferry_write_json(stderr, profile);
  else if (!could_not_start(profile))
    ferry_write_text(stderr, profile, request->is_whole);
  bool is_written = write_output(&request->json, profile, ferry_write_json);
  is_written &= write_output(&request->timeline, profile, ferry_write_timeline);
  fflush(stderr);
  return is_written ? status : failure;
}

static void set_switch(const Launcher *launcher, const char *name, bool is_on) {
  if (is_on)
    ferry_set_variable(launcher, name, "1");
  else
    unsetenv(name);
}

void ferry_profile(const Launcher *launcher, char **words) {
  Request request = read_request(words);
  ferry_installed_file(launcher, FERRY_PROFILER_FILE);
  open_output(&request.json);
  open_output(&request.timeline);
  request.profile.start = now();
  const char *folder = ferry_continue_as_child(report, &request);

  /* The program may change its working folder. */
  const char *absolute = realpath(folder, NULL);
  ferry_set_variable(launcher, FERRY_PROFILE_FOLDER,
                     absolute ? absolute : folder);
  set_switch(launcher, FERRY_PROFILE_WASTE, request.profile.has_searched);
  set_switch(launcher, FERRY_PROFILE_TIMELINE, request.timeline.file);
  ferry_set_variable(launcher, "OMP_TOOL", "enabled");
  ferry_preload(launcher, FERRY_PROFILER_FILE);
  ferry_exec(launcher, (const char *const *)request.profile.command);
}
