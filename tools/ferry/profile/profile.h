/* `ferry profile`: runs a program with runtime/profile preloaded, adds up the
 * logs that its processes leave, and writes them as text, JSON or a
 * timeline. */
#ifndef FERRY_TOOLS_PROFILE_PROFILE_H
#define FERRY_TOOLS_PROFILE_PROFILE_H

#include "runtime/profile/log.h"
#include "tools/ferry/launcher.h"

#include <stdio.h>

typedef struct Construct Construct;

typedef struct {
  const char *name;
  TallyCounts counts;
  const Construct *source; /* that had fetched what was sent back, or null */
} Variable;

/* The sites of one place and device, from all processes. */
struct Construct {
  const char *file, *function;
  unsigned line, column;
  int device;
  SiteCounts counts;
  Variable *variables; /* those with the most bytes first */
  size_t variable_count;
  size_t rank; /* its position in the profile */
};

typedef struct {
  char *bytes;
  size_t size;
  const ProcessRecord *process;
  Construct **constructs; /* by a site's offset, in words */
} Log;

typedef struct {
  char **command;
  int status; /* as waitpid gives it */
  uint64_t start, end;
  bool has_searched;
  Log *logs;
  size_t log_count;
  Construct **constructs; /* those that took longest first */
  size_t construct_count;
  bool is_sanitized, is_cut_short;
  bool has_other_tool; /* so that a process's copies and launches are unknown */
} Profile;

/* command.c. `words` follow the word `profile`. */
_Noreturn void ferry_profile(const Launcher *launcher, char **words);

/* logs.c */

void ferry_read_logs(Profile *profile, const char *folder);
/* The record after this one, or the first after null; null at the end. */
const Record *ferry_next_record(const Log *log, const Record *record);
/* These give null if the offset is not that of such a record. */
Construct *ferry_construct_at(const Log *log, uint64_t offset);
const TallyRecord *ferry_tally_at(const Log *log, uint64_t offset);
void ferry_add_tally(TallyCounts *sum, const TallyCounts *more);

/* constructs.c */

/* As in the source: "target enter data", or a routine's name. */
const char *ferry_construct_kind(const Construct *construct);
uint64_t ferry_construct_runs(const Construct *construct);
/* A new string: "file:line:column", or an address. */
char *ferry_construct_place(const Construct *construct);

/* advice.c */

typedef struct {
  const char *name, *finding, *cure;
} Advice;
extern const Advice ferry_advice[WASTES];
bool ferry_deserves_advice(const Variable *variable, Waste waste);

/* text.c, json.c and timeline.c */

void ferry_write_text(FILE *out, const Profile *profile, bool is_whole);
void ferry_write_json(FILE *out, const Profile *profile);
/* A JSON string. Bytes that are not UTF-8 become U+FFFD. */
void ferry_write_string(FILE *out, const char *text);
void ferry_write_timeline(FILE *out, const Profile *profile);

#endif
