/* What the files of the planner share. Each calls only those above it. */
#ifndef FERRY_PLAN_RULES_H
#define FERRY_PLAN_RULES_H

#include "translation/plan/plan.h"

/* section.c: a section's position relative to its array's first element. */
typedef struct {
  const Expr *offset, *size; /* both 0 when it is empty */
  const Expr *index;         /* the offset in elements, for a simple array */
  const Expr *has_gaps;      /* null if the map sends them anyway */
  const Expr *empty;
  const Expr *hollow; /* it is empty because the whole array is */
  /* Its pieces, when asked for. */
  const Expr *contiguous, *first_offset, *run_size, *run_count;
  Step *steps;
} Section;

Section ferry_measure_section(Exprs *x, const Map *map, const Expr *layout,
                              bool with_runs);
const Expr *ferry_read_field(Exprs *x, const Expr *layout, int64_t offset);

/* place.c */
void ferry_place_map(Plan *plan, const Map *map);
/* Whether the map has no data at run time: null, or an absent argument. */
const Expr *ferry_absent(Plan *plan, const Map *map);
/* The entry for a map's data, with the base that a lone map has. */
Entry ferry_data_entry(Plan *plan, const Map *map, Rule rule);
/* `address`, or that of some zeros if the map's variable is absent. */
const Expr *ferry_readable(Plan *plan, const Map *map, const Expr *address);
/* The descriptor that gives the shape of a map's array, or null. */
const Expr *ferry_layout_of(Plan *plan, const Map *map);

/* entries.c */
size_t ferry_add_entry(Plan *plan, Entry entry);
void ferry_add_param(Plan *plan, ParamKind kind, const Map *map, Entry entry);
/* Adds the entry that stands for a whole variable. In a target it becomes the
 * variable's parameter; for a global, it is based on the reference pointer. */
size_t ferry_add_leading_entry(Plan *plan, const Map *root, Entry entry);

/* A value cannot say that it is absent, so an optional one is followed by its
 * host address. */
void ferry_plan_presence(Plan *plan, const Map *map);

/* words.c */
/* Makes a pointee's entry the parameter for its pointer. */
void ferry_add_slot(Plan *plan, const Map *pointee, Entry entry);
/* Adds the rest of the variable. `pointees` has, for each of its words, the map
 * that was given to ferry_add_slot. It may be null. */
void ferry_plan_words(Plan *plan, const Map *map, const Map *const *pointees);

/* lone_map.c */
void ferry_plan_attach(Plan *plan, const Map *map);
void ferry_plan_reference(Plan *plan, const Map *root, const Expr *begin);
void ferry_plan_lone_map(Plan *plan, const Map *map);

/* run_time_flags.c */
void ferry_amend(Plan *plan, Entry *entry, Amendment amendment);
void ferry_amend_entries(Plan *plan);

/* parent.c */
void ferry_plan_parent(Plan *plan, const Map *parent);

/* kernel.c */
/* Before the entries: decides which block arguments share a parameter. */
void ferry_share_arguments(Plan *plan);
/* After them: adds the parameters that only a target has. */
void ferry_finish_kernel(Plan *plan);

/* use_device.c */
void ferry_match_use_device(Plan *plan);
void ferry_plan_use_device(Plan *plan);

/* mapper.c */
void ferry_adapt_to_mapper(Plan *plan);
void ferry_put_mappers_first(Plan *plan);
/* The bytes from one record to the next. Null if no descriptor tells. */
const Expr *ferry_element_step(Plan *plan, const Map *map);
void ferry_step_mappers(Plan *plan);

/* kept.c */
void ferry_plan_kept(Plan *plan);

#endif
