/* Writing this process's log. The file is opened anew for each page, because a
 * program may close descriptors that it does not know. */
#include "runtime/profile/profiler.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

atomic_flag ferry_is_locked = ATOMIC_FLAG_INIT;
static ProcessRecord *process;
static char path[PATH_MAX], *page;
static uint64_t end; /* the offset of the next record */

static int open_file(void) {
  if (process)
    return process->is_cut_short ? -1 : open(path, O_RDWR | O_CLOEXEC);
  const char *folder = getenv(FERRY_PROFILE_FOLDER);
  if (!folder)
    return -1;
  snprintf(path, sizeof path, "%s/XXXXXX", folder);
  return mkostemp(path, O_CLOEXEC);
}

/* The space is claimed first: on a full disk, a store would end the program. */
static char *map_page(void) {
  int file = open_file();
  if (file < 0)
    return MAP_FAILED;
  char *mapped = posix_fallocate(file, (off_t)end, LOG_PAGE)
                     ? MAP_FAILED
                     : mmap(NULL, LOG_PAGE, PROT_READ | PROT_WRITE, MAP_SHARED,
                            file, (off_t)end);
  close(file);
  return mapped;
}

/* Without a file the program still runs, and counts where nobody will read. */
static bool add_page(void) {
  int programs_errno = errno;
  page = map_page();
  bool is_in_file = page != MAP_FAILED;
  if (!is_in_file)
    page = memset(ferry_resize(NULL, LOG_PAGE), 0, LOG_PAGE);
  errno = programs_errno;
  return is_in_file;
}

static void *place(RecordKind kind, size_t size) {
  Record *record = (Record *)(page + end % LOG_PAGE);
  *record = (Record){kind, (uint32_t)size, end};
  end += size;
  return record;
}

static size_t aligned(size_t size) { return (size + 7) / 8 * 8; }

ProcessRecord *ferry_process(void) {
  if (process)
    return process;
  bool is_in_file = add_page();
  size_t length = strnlen(program_invocation_short_name, LONGEST_TEXT);
  process = place(RECORD_PROCESS, aligned(sizeof *process + length + 1));
  process->id = (uint32_t)getpid();
  process->is_cut_short = !is_in_file;
  memcpy(process->name, program_invocation_short_name, length);
  return process;
}

void *ferry_append(RecordKind kind, size_t size) {
  ferry_process();
  size = aligned(size);
  if (end % LOG_PAGE + size >= LOG_PAGE) {
    end += LOG_PAGE - end % LOG_PAGE;
    process->is_cut_short |= !add_page();
  }
  return place(kind, size);
}

/* The pages stay mapped, since blocks have their names there. */
void ferry_forget_log(void) {
  process = NULL;
  end = 0;
}
