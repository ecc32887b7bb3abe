/* The temporary folder. Its removal is the job of a process that does nothing
 * else, so it also happens after an error, a crash or an interrupt, and after
 * the driver has become the user's program. */

#include "tools/ferry/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int kind,
                        struct FTW *position) {
  (void)status, (void)kind, (void)position;
  remove(path);
  return 0;
}

/* Passes on the signals meant for the command until the child has ended. */
static int await(pid_t child, const sigset_t *signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t received;
    int number = sigwaitinfo(signals, &received);
    /* The terminal's signals reach the child without our help. */
    if (number > 0 && number != SIGCHLD && received.si_code != SI_KERNEL)
      kill(child, number);
  }
  return status;
}

static _Noreturn void end_likewise(int status) {
  if (WIFSIGNALED(status)) {
    sigset_t all;
    sigfillset(&all);
    /* A core file of this process would overwrite the child's. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &all, NULL);
    raise(WTERMSIG(status));
  }
  exit(WEXITSTATUS(status));
}

/* clang's packer cannot take a comma in a path. Such a folder goes by the name
 * of an open descriptor. */
static const char *plain_name(const char *folder) {
  int descriptor = strchr(folder, ',') ? open(folder, O_PATH | O_CLOEXEC) : -1;
  const char *process = descriptor < 0 ? NULL : realpath("/proc/self", NULL);
  return process ? ferry_text("%s/fd/%d", process, descriptor) : folder;
}

const char *ferry_continue_as_child(Epilogue *epilogue, void *context) {
  sigset_t signals, before;
  sigemptyset(&signals);
  static const int awaited[] = {SIGCHLD, SIGHUP,  SIGINT, SIGQUIT,
                                SIGTERM, SIGUSR1, SIGUSR2};
  for (size_t i = 0; i < sizeof awaited / sizeof *awaited; i++)
    sigaddset(&signals, awaited[i]);
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &signals, &before);

  const char *parent = getenv("TMPDIR");
  parent = parent && *parent ? parent : "/tmp";
  char *folder = ferry_text("%s/ferry-XXXXXX", parent);
  if (!mkdtemp(folder))
    ferry_fail("cannot make a temporary folder in '%s': %s; set TMPDIR", parent,
               strerror(errno));
  const char *name = plain_name(folder);
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return name;
  }
  int problem = errno;
  int status = child > 0 ? await(child, &signals) : 0;
  if (child > 0 && epilogue)
    status = epilogue(context, folder, status);
  enum { OPEN_FOLDERS = 8 };
  nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  if (child < 0)
    ferry_fail("cannot start a process: %s", strerror(problem));
  end_likewise(status);
}

const char *ferry_continue_in_scratch_folder(void) {
  const char *folder = ferry_continue_as_child(NULL, NULL);
  setenv("TMPDIR", folder, 1);
  return folder;
}
