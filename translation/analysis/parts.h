/* What the files of the analysis share. It starts from an object's address and
 * follows the uses of each value that is derived from it, so code that does not
 * touch the object costs nothing. What it cannot follow escapes. */
#ifndef FERRY_ANALYSIS_PARTS_H
#define FERRY_ANALYSIS_PARTS_H

#include "translation/analysis/analysis.h"

/* These keep time linear. Past one, answers are coarser but still true. */
enum {
  MAX_REFERENCES = 16, /* that one value may be */
  MAX_POINTEES = 64,   /* told apart within one object */
  MAX_INDIRECTION = 4, /* pointers followed in a row */
  MAX_LEAKS = 8,       /* extents kept apart */
  MAX_SUMMARY = 64,    /* objects and maps taken over at one call */
  MAX_CALL_DEPTH = 64,
};

#define EVERYWHERE ((Extent){INT64_MIN, INT64_MAX})

/* What a value may be: an address within an object, from `low` to `high`
 * inclusive. A copy is instead those bytes themselves, as an aggregate, or the
 * address of a local variable that holds them. */
typedef struct {
  Usage *usage;
  int64_t low, high;
  bool is_copy;
  bool is_sure; /* the value is nothing else */
} Reference;

/* A loop, by the number of its last op. */
typedef struct Cycle Cycle;
struct Cycle {
  uint64_t end;
  const Cycle *outermost;
};

/* When an op runs. Ops that run first have lower numbers, within one turn of
 * the loops around them. */
typedef struct {
  Handle op;
  uint64_t number;
  bool is_certain;
  const Cycle *loop; /* the innermost around it, or null */
} Moment;

struct Usage {
  Effects effects;
  uint64_t read_at; /* the number of effects.first_read */
  /* Where the innermost and the outermost loop around that read end, or 0. */
  uint64_t inner_end, outer_end;
  uint64_t first_write, last_write;
  /* Bytes that are read as anything but a pointer, or copied out of sight. A
   * pointer among them may be rebuilt, so its pointee escapes. */
  Extent leaks[MAX_LEAKS];
  FERRY_LIST(Pointee) pointees;
  FERRY_LIST(MlirOperation) mentions;
  uint64_t pointer_size;
  int indirection;
  /* A pointer that is put in a variable or an aggregate becomes an object of
   * its own, which is only ever referred to as a copy. This is its value. */
  Reference held;
};

typedef struct Visit Visit;

typedef struct {
  Analysis *analysis;
  Arena *arena;   /* of the results */
  Arena scratch;  /* freed when the flow ends */
  Table visits;   /* by value */
  Table writers;  /* by local variable: whether it is set only once */
  Visit *pending; /* those whose uses are yet to be followed */
} Flow;

/* usage.c. Sizes are in bytes, and INT64_MAX if unknown. */
Usage *ferry_new_usage(Flow *flow);
Reference ferry_shift(Reference reference, int64_t low, int64_t high);
Extent ferry_span(Reference reference, int64_t size);
void ferry_note_read(Reference reference, Extent bytes, Moment moment);
void ferry_note_write(Reference reference, Extent bytes, Moment moment);
void ferry_note_leak(Reference reference, Extent bytes);
void ferry_note_escape(Reference reference);
/* What a pointer loaded through the reference may be; null usage if nothing. */
Reference ferry_follow(Flow *flow, Reference reference);
/* Records that code with this summary is given the reference. */
void ferry_apply_summary(Flow *flow, const Usage *summary, Reference reference,
                         Moment moment);

/* order.c */
Moment ferry_moment(Analysis *analysis, MlirOperation op);

/* flow.c */
void ferry_flow_into(Flow *flow, MlirValue value, Reference reference);
/* Follows all that is pending, and frees the scratch memory. */
void ferry_finish_flow(Flow *flow);

/* One use of a value. */
typedef struct {
  Flow *flow;
  MlirOperation op;
  intptr_t operand;
  Reference reference;
} Use;

/* memory.c */
void ferry_use_in_offset(Use use);
void ferry_use_in_load(Use use);
void ferry_use_in_store(Use use);
void ferry_use_in_copy(Use use);
void ferry_use_in_fill(Use use);
void ferry_use_in_update(Use use);
void ferry_use_in_atomic_read(Use use);
void ferry_use_in_extract(Use use);
void ferry_use_in_insert(Use use);

/* calls.c */
void ferry_use_in_call(Use use);
void ferry_use_in_clause(Use use);
/* The reference is the original of a variable with this omp.private. */
void ferry_use_as_mold(Flow *flow, MlirOperation recipe, Reference reference,
                       Moment moment);

#endif
