/* The report on one construct: a row for each entry of its plan. Everything is
 * decided here, so that the table and the JSON only differ in their layout. */
#ifndef FERRY_EXPLAIN_REPORT_H
#define FERRY_EXPLAIN_REPORT_H

#include "translation/explain/formula.h"
#include "translation/read/read.h"

#include <stdio.h>

/* What serves all the constructs of a module. */
typedef struct {
  Reader reader;
  Table writers; /* of descriptors: see operands.c */
} Explainer;

typedef struct {
  const char *formula; /* null if only the program can tell */
  bool is_number;
  int64_t number;
  unsigned assumes;
  const char *pieces; /* how many, for an update that has gaps; else null */
} Size;

typedef enum {
  ATTACHES_NOTHING, /* the entry is about no pointer */
  ATTACHES_NEVER,
  ATTACHES_IF_NEW,
  ATTACHES_ALWAYS,
  ATTACHES_THROUGH, /* the row `attached_by` says when */
} Attaches;

/* Rows and parameters are numbered from 1, and 0 is none. */
typedef struct {
  const char *variable; /* null for an entry of no variable */
  Source source;
  size_t parent, depth;
  const char *direction;
  Size size;
  uint64_t type;
  const Amendment *amendments;
  size_t param;
  Attaches attaches;
  size_t attached_by;
  const char *rule;
  const char *mapper;
} Row;

/* What the optimiser did to one variable, with its members. */
typedef struct {
  const char *variable;
  size_t before, after; /* entries */
  bool is_private, skips_copy_back;
} Change;

typedef struct {
  const char *kind;
  const char *symbol, *name; /* of its function, or of the mapper */
  Source source;
  bool is_mapper;
  bool is_offloaded; /* its entries can reach the runtime */
  const Row *rows;
  size_t row_count;
  /* Both empty if the optimiser changed nothing. */
  FERRY_LIST(Change) changes;
  const Row *former_rows;
  size_t former_count;
} Report;

/* rows.c: `former` is the plan without the optimiser's decisions, or null. */
Report ferry_report(Explainer *explainer, Arena *arena, const Plan *plan,
                    const Plan *former);

/* sizes.c: the size of each entry. */
const Size *ferry_entry_sizes(Explainer *explainer, Arena *arena,
                              const Plan *plan);

/* operands.c: the integers that bound one map, in the user's terms. */
typedef struct {
  Explainer *explainer;
  Arena *arena;
  const Map *map;
  Trace descriptor;   /* that gives the map its extents; a null base if none */
  Table known;        /* a formula for each operand of the bounds */
  int64_t own_extent; /* its offset, while an extent is followed unchanged */
  int steps_left;
} Terms;
Terms ferry_name_bounds(Explainer *explainer, Arena *arena, const Map *map);
/* The integer at an offset in the map's own descriptor. */
const Formula *ferry_own_field(const Terms *terms, int64_t offset);
/* The Fortran name in one of flang's symbols; any other symbol as it is. */
const char *ferry_source_name(const char *symbol);

/* text.c */
void ferry_write_table(FILE *out, Arena *arena, const Report *report);
/* Ends the tables; `assumes` is what any of their sizes does. */
void ferry_end_tables(FILE *out, unsigned assumes);

/* json.c */
void ferry_begin_json(FILE *out, Source module);
void ferry_write_json(FILE *out, const Report *report, bool is_first);
void ferry_end_json(FILE *out);

#endif
