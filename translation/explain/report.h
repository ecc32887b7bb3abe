/* The report on one construct: a row for each entry of its plan. Everything is
 * decided here, so that the table and the JSON only differ in their layout. */
#ifndef FERRY_EXPLAIN_REPORT_H
#define FERRY_EXPLAIN_REPORT_H

#include "translation/analysis/analysis.h"
#include "translation/explain/formula.h"

#include <stdio.h>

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
  bool is_private, is_by_value, is_refreshed, skips_copy_back;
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
Report ferry_report(Program *p, Arena *arena, const Plan *plan,
                    const Plan *former);

/* A report with no rows. */
Report ferry_heading(const Reader *reader, Arena *arena,
                     const Construct *construct);
/* What a construct does with data that have this map type, in a word. */
const char *ferry_direction(uint64_t flags, ConstructKind kind);

/* items.c: the short report has an item for each array, record or scalar that
 * is mapped, whatever entries that takes. */
typedef struct {
  const char *name;
  size_t rank;
  uint64_t flags;
  Size size;
  bool is_each;    /* it is a component of every element of an array */
  bool is_address; /* the construct only passes or finds its device address */
  bool is_string, is_private;
  bool is_declared; /* declare target, so the device always has it */
  bool has_mapper;  /* whose maps are not among the items */
  bool skips_copy_back;
} Item;
typedef FERRY_LIST(Item) Items;

typedef struct {
  Program *p;
  Table known; /* the Items of each mapper, with names such as "%u" */
} Mappers;
Items ferry_list_items(Mappers *mappers, Arena *arena, const Plan *plan,
                       const Plan *former);

/* sizes.c: the size of each entry, and by Map.index, of each map's data. */
const Size *ferry_entry_sizes(Program *p, Arena *arena, const Plan *plan);
const Size *ferry_map_sizes(Program *p, Arena *arena, const Plan *plan);

/* operands.c: the integers that bound one map, in the user's terms. */
typedef struct {
  Program *p;
  Arena *arena;
  const Map *map;
  Address descriptor; /* that gives the map its extents, once that is found */
  Table known;        /* a formula for each operand of the bounds */
  int64_t own_extent; /* its offset, while an extent is followed unchanged */
  int steps_left;
} Terms;
Terms ferry_name_bounds(Program *p, Arena *arena, const Map *map);
/* The integer at an offset in the map's own descriptor. */
const Formula *ferry_own_field(const Terms *terms, int64_t offset);

/* text.c */
/* Text that could garble a terminal is shown with escapes instead. */
const char *ferry_printable(Arena *arena, const char *text);
/* Makes room in a column for one more cell. */
void ferry_widen(int *width, const char *cell);
/* Names the construct, and leaves the line open. */
void ferry_write_heading(FILE *out, Arena *arena, const Report *report);
void ferry_write_table(FILE *out, Arena *arena, const Report *report);
/* Ends the tables; `assumes` is what any of their sizes does. */
void ferry_end_tables(FILE *out, unsigned assumes);

/* short.c */
void ferry_write_short(FILE *out, Arena *arena, const Reader *reader,
                       const Construct *construct, Items items);

/* json.c */
void ferry_begin_json(FILE *out, Source module);
void ferry_write_json(FILE *out, const Report *report, bool is_first);
void ferry_end_json(FILE *out);

#endif
