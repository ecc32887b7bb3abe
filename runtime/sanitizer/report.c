/* Messages have a compiler's form, so that editors link them to the source. */
#include "runtime/sanitizer/report.h"

#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const names[KINDS] = {
    [KIND_STALE_ON_HOST] = "stale-on-host",
    [KIND_STALE_IN_LIBRARY] = "stale-in-library",
    [KIND_STALE_ON_DEVICE] = "stale-on-device",
    [KIND_UNINITIALIZED] = "uninitialized",
    [KIND_LOST_WRITE] = "lost-write",
    [KIND_OVERWRITE] = "overwrite",
    [KIND_OUT_OF_SECTION] = "out-of-section",
    [KIND_HOST_POINTER] = "host-pointer",
    [KIND_DEVICE_POINTER] = "device-pointer",
    [KIND_NOT_PRESENT] = "not-present",
    [KIND_FREED_WHILE_MAPPED] = "freed-while-mapped",
    [KIND_NOT_WAITED_FOR] = "not-waited-for",
    [KIND_STILL_MAPPED] = "still-mapped",
};

static bool is_silenced[KINDS], continues;

/* Held from an error to the end of its report. */
static pthread_mutex_t reporting = PTHREAD_MUTEX_INITIALIZER;
static void *reported[KINDS]; /* trees of places */
static _Atomic bool has_reported;
/* The report is written in one piece, so that those of several ranks do not
 * mix. */
static FILE *draft;
static char *draft_text;
static size_t draft_size;

void ferry_give_up(const char *format, ...) {
  fputs("ferry: error: ", stderr);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  _exit(EXIT_FAILURE);
}

void *ferry_zeroed(size_t size) {
  void *block = calloc(size, 1);
  if (!block)
    ferry_give_up("out of memory");
  return block;
}

char *ferry_text(const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0)
    ferry_give_up("out of memory");
  return text;
}

static void read_word(const char *word) {
  bool is_known = strcmp(word, "continue") == 0;
  continues |= is_known;
  for (int kind = 0; kind < KINDS; ++kind)
    if (strncmp(word, "no-", 3) == 0 && strcmp(word + 3, names[kind]) == 0)
      is_known = is_silenced[kind] = true;
  if (is_known)
    return;
  char *list = ferry_text("continue");
  for (int kind = 0; kind < KINDS; ++kind)
    list = ferry_text("%s, no-%s", list, names[kind]);
  ferry_give_up("FERRY_SANITIZER has no setting '%s'; it takes %s", word, list);
}

void ferry_read_settings(void) {
  const char *setting = getenv("FERRY_SANITIZER");
  char *words = ferry_text("%s", setting ? setting : ""), *rest = words;
  for (const char *word; (word = strsep(&rest, ", \t\r\n"));)
    if (*word)
      read_word(word);
  free(words);
}

bool ferry_is_silenced(Kind kind) { return is_silenced[kind]; }
bool ferry_has_reported(void) { return has_reported; }

static int compare_places(const void *a, const void *b) { return strcmp(a, b); }

/* One statement can make several accesses, each in a column of its own. */
static bool is_new(Kind kind, const char *place) {
  const char *column = strrchr(place, ':');
  char *line = ferry_text("%.*s", column ? (int)(column - place) : 0, place);
  char **found = (char **)tsearch(line, &reported[kind], compare_places);
  if (found && *found == line)
    return true;
  free(line);
  return false;
}

static void print(const char *place, const char *severity, const char *format,
                  va_list arguments) {
  fprintf(draft, "%s: %s: ", place && *place ? place : "ferry", severity);
  vfprintf(draft, format, arguments);
}

bool ferry_report(Kind kind, const char *place, const char *format, ...) {
  if (is_silenced[kind])
    return false;
  pthread_mutex_lock(&reporting);
  if (!is_new(kind, place ? place : "")) {
    pthread_mutex_unlock(&reporting);
    return false;
  }
  has_reported = true;
  draft = open_memstream(&draft_text, &draft_size);
  if (!draft)
    ferry_give_up("out of memory");
  va_list arguments;
  va_start(arguments, format);
  print(place, "error", format, arguments);
  va_end(arguments);
  fprintf(draft, " [%s]\n", names[kind]);
  return true;
}

void ferry_note(const char *place, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print(place, "note", format, arguments);
  va_end(arguments);
  fputc('\n', draft);
}

/* The exit handlers would wait for the kernel or the output that is stopped. */
void ferry_end_report(void) {
  fclose(draft);
  fflush(stdout);
  fwrite(draft_text, 1, draft_size, stderr);
  free(draft_text);
  if (!continues)
    _exit(EXIT_FAILURE);
  pthread_mutex_unlock(&reporting);
}
