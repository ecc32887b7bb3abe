/* Reports, and the setting that silences them. */
#ifndef FERRY_RUNTIME_SANITIZER_REPORT_H
#define FERRY_RUNTIME_SANITIZER_REPORT_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  KIND_STALE_ON_HOST,
  KIND_STALE_IN_LIBRARY,
  KIND_STALE_ON_DEVICE,
  KIND_UNINITIALIZED,
  KIND_LOST_WRITE,
  KIND_OVERWRITE,
  KIND_OUT_OF_SECTION,
  KIND_HOST_POINTER,
  KIND_DEVICE_POINTER,
  KIND_NOT_PRESENT,
  KIND_FREED_WHILE_MAPPED,
  KIND_NOT_WAITED_FOR,
  KIND_STILL_MAPPED,
  KINDS,
} Kind;

#define PRINTS(position)                                                       \
  __attribute__((format(printf, position, (position) + 1)))

void ferry_read_settings(void);
bool ferry_is_silenced(Kind kind);
bool ferry_has_reported(void);

/* A report is an error, its notes, and its end, which usually ends the program.
 * The error is false, and nothing may follow, if it is silenced or its place
 * has been reported. A place is "file:line:column"; it may be empty or null. */
PRINTS(3)
bool ferry_report(Kind kind, const char *place, const char *format, ...);
PRINTS(2) void ferry_note(const char *place, const char *format, ...);
void ferry_end_report(void);

/* For a fault in the sanitizer's surroundings. */
PRINTS(1) _Noreturn void ferry_give_up(const char *format, ...);
void *ferry_zeroed(size_t size);
/* A new string. */
PRINTS(1) char *ferry_text(const char *format, ...);

#endif
