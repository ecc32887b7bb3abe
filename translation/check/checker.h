/* What the checks share. Each looks at one construct, or at one of its maps,
 * and is silent wherever a fact that it needs is unknown. */
#ifndef FERRY_CHECK_CHECKER_H
#define FERRY_CHECK_CHECKER_H

#include "translation/analysis/analysis.h"

typedef enum {
  WARNING_OUT_OF_BOUNDS,
  WARNING_NON_CONTIGUOUS,
  WARNING_PARTIAL_OVERLAP,
  WARNING_UNATTACHED_POINTER,
  WARNING_UNINITIALIZED_READ,
  WARNING_LOST_WRITE,
  WARNING_REPEATED_COPY,
  WARNING_LOST_REDUCTION,
  WARNING_OUTSIDE_SECTION,
  WARNING_COUNT,
} Warning;

typedef struct {
  Program program;
  const Site *site; /* being checked */
  bool is_silenced[WARNING_COUNT];
  Table answered; /* by loop: the data that repeated-copy has decided on */
  /* The steps that repeated-copy and lost-write may still take in callers. Each
   * map adds some, so a few can have many callers while time stays linear. */
  int64_t copy_credit, read_credit;
  bool as_errors;
  bool failed;
} Checker;

/* The calls that a check follows, inwards or outwards. */
enum { MAX_CALLS_FOLLOWED = 4 };

/* outer_names.c: what the function that makes the outermost call calls a map's
 * data. */
typedef struct {
  const char *text;     /* null if they have no name there */
  const char *argument; /* in that case, where they are passed */
  const char *local_to; /* the callee, if the name is one of its own */
  bool is_part;         /* they are a section of what is named */
} OuterName;
OuterName ferry_name_outside(Checker *checker, const Map *map,
                             const Frame *frame);

/* warnings.c */
/* False, with an error at `module`, if a name is no warning's. */
bool ferry_silence(Checker *checker, MlirOperation module, const char *names);
/* At the construct: flang puts a map where its variable is declared. */
void ferry_warn(Checker *checker, Warning warning, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* "on line N" for an op with a position, else `otherwise`. */
const char *ferry_line_of(Checker *checker, Handle op, const char *otherwise);

/* same_element.c: the subscripts of an access. The rank is 0 if it has none. */
typedef struct {
  Range subscripts, lower_bound;
  int64_t step; /* its magnitude; 0 if no loop moves the subscript */
  bool is_past_limit;
} Axis;
typedef struct {
  Axis axes[DESCRIPTOR_HIGHEST_RANK];
  size_t rank;
  Handle component; /* if it is of one in an array of records, its position */
} Elements;
Elements ferry_read_elements(Program *p, MlirValue address);
/* `is_same_array` says whether the two count from the same first element. */
bool ferry_meets_element(Program *p, const Elements *written, const Event *read,
                         bool is_same_array);

/* later_read.c: an op with which the host reads what a kernel has written, when
 * nothing can have overwritten it or copied it back in between; else null. */
Handle ferry_find_later_read(Program *p, Event *event, Access written);
/* The same on one chain of calls, around the last of which a map holds the
 * data.
 */
Handle ferry_find_held_read(Program *p, Event *event, Access written,
                            const Frame *frame, const Event *holder,
                            int64_t *credit);

/* These need only a construct's maps. */
void ferry_check_bounds(Checker *checker, const Site *site);
void ferry_check_contiguity(Checker *checker, const Site *site);
void ferry_check_overlap(Checker *checker, const Site *site);

/* This needs only the kernel. */
void ferry_check_reductions(Checker *checker, const Site *site);

/* These take the device to have memory of its own. */
void ferry_check_attachment(Checker *checker, const Site *site);
void ferry_check_reach(Checker *checker, const Site *site);
void ferry_check_first_reads(Checker *checker, const Site *site);
void ferry_check_lost_writes(Checker *checker, const Site *site);
void ferry_check_repeated_copies(Checker *checker, const Site *site);

#endif
