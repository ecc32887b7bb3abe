/* What the files that build a Program share. Each calls only those above it. */
#ifndef FERRY_ANALYSIS_SURVEY_SURVEY_H
#define FERRY_ANALYSIS_SURVEY_SURVEY_H

#include "translation/analysis/analysis.h"

/* Where the walk is. */
typedef struct {
  Program *p;
  View view;
  Function *function;
  Run *run;
  Site *within;
  bool in_kernel, in_threads;
  bool calls_outside;
  Events calls_by_threads;
  /* Constants have no pool. These hold what was taken from one, which matters
   * only if some constant has the address of a variable. */
  FERRY_LIST(Pool *) preset;
  bool has_preset_pointer;
} Walk;

/* pools.c */
bool ferry_holds_addresses(MlirValue value);
Pool *ferry_new_storage(Program *p);
Pool *ferry_global_pool(Program *p, MlirOperation global);
void ferry_define_pool(Program *p, MlirValue value, Pool *pool);
/* Either may be null. Gives the pool that stands for both. */
Pool *ferry_merge(Pool *a, Pool *b);
/* Records that what the two hold may be copied from one to the other. */
void ferry_merge_contents(Program *p, MlirValue a, MlirValue b);
/* The function whose body is a region of an op; null if that is empty. */
Function *ferry_function(Program *p, MlirOperation op, intptr_t region);
/* Records that code outside the module can call it. */
void ferry_expose(Program *p, const Function *function);

/* events.c */
Event *ferry_add_event(Walk *w, EventKind kind, MlirOperation op,
                       MlirValue address, int loads);
/* Files each event under its pool, once no more pools will merge. */
void ferry_index_events(Program *p);

/* loops.c: for the runs from `first` on, which are those of one function. */
void ferry_find_loops(Program *p, size_t first);

/* calls.c, ops.c and sites.c: what one op does to pools, and its events. */
void ferry_survey_copy(Walk *w, MlirOperation op);
void ferry_survey_call(Walk *w, MlirOperation op);
/* `original` is null if the recipe gets its value, not its address. */
void ferry_survey_recipe(Walk *w, MlirOperation op, MlirOperation recipe,
                         MlirValue original, MlirValue copy);
void ferry_survey_op(Walk *w, MlirOperation op);
/* Null if the construct cannot be read. */
Site *ferry_open_site(Walk *w, MlirOperation op);
void ferry_close_site(Walk *w, Site *site);
/* At the start of the walk through a target's kernel. */
void ferry_enter_kernel(Walk *w, const Site *site);

#endif
