/* What the checks share. Each looks at one construct, or at one of its maps,
 * and is silent wherever a fact that it needs is unknown. */
#ifndef FERRY_CHECK_CHECKER_H
#define FERRY_CHECK_CHECKER_H

#include "translation/check/host/host.h"

typedef enum {
  WARNING_OUT_OF_BOUNDS,
  WARNING_NON_CONTIGUOUS,
  WARNING_PARTIAL_OVERLAP,
  WARNING_UNATTACHED_POINTER,
  WARNING_UNINITIALIZED_READ,
  WARNING_LOST_WRITE,
  WARNING_REPEATED_COPY,
  WARNING_COUNT,
} Warning;

typedef struct {
  Host host;
  const Site *site; /* being checked */
  bool is_silenced[WARNING_COUNT];
  bool as_errors;
  bool failed;
} Checker;

/* warnings.c */
/* False, with an error at `module`, if a name is no warning's. */
bool ferry_silence(Checker *checker, MlirOperation module, const char *names);
/* At the construct: flang puts a map where its variable is declared. */
void ferry_warn(Checker *checker, Warning warning, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* "on line N" for an op with a position, else `otherwise`. */
const char *ferry_line_of(Checker *checker, Handle op, const char *otherwise);

/* These need only a construct's maps. */
void ferry_check_bounds(Checker *checker, const Site *site);
void ferry_check_contiguity(Checker *checker, const Site *site);
void ferry_check_overlap(Checker *checker, const Site *site);

/* These take the device to have memory of its own. */
void ferry_check_attachment(Checker *checker, const Site *site);
void ferry_check_first_reads(Checker *checker, const Site *site);
void ferry_check_lost_writes(Checker *checker, const Site *site);
void ferry_check_repeated_copies(Checker *checker, const Site *site);

#endif
