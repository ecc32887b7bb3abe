/* What the rules for a map with members share. parent.c has their model. */
#ifndef FERRY_PLAN_RECORD_H
#define FERRY_PLAN_RECORD_H

#include "translation/plan/rules.h"

typedef struct {
  Plan *plan;
  const Map *parent;
  const Expr *base, *begin, *end;
  const Expr *absent;
  uint64_t member_of; /* with the flags that all of one allocation must share */
} Record;

/* gaps.c */
/* The bytes that a member takes up from its slot on; 0 if only bounds tell. */
uint64_t ferry_footprint(const Plan *plan, const Map *member);
bool ferry_moves_whole(const Plan *plan, const Map *parent);
void ferry_plan_own_bytes(const Record *record);

/* refresh.c */
/* The entry that allocates a descriptor which is passed by value. */
void ferry_plan_standby_parent(const Record *record);
void ferry_plan_standby_bounds(const Record *record, const Map *descriptor);
Entry ferry_refreshed_pointee(Plan *plan, const Map *pointee);
void ferry_plan_refresh(Plan *plan, const Map *pointee);

/* allocation.c. `allocation` is the index of the entry that allocates. */
void ferry_plan_allocation(Record *record);
void ferry_keep_alignment(Plan *plan, const Map *parent, size_t allocation);
void ferry_keep_new(Plan *plan, const Map *parent, size_t allocation);

#endif
