/* The entry that allocates a record, and the idle members that make the runtime
 * treat the allocation rightly. */
#include "translation/plan/record.h"

static const Expr *past(Exprs *x, const Expr *address, Type type, bool narrow) {
  return ferry_expr(x, (Expr){.kind = EXPR_PAST,
                              .a = address,
                              .handle = type.handle,
                              .number = (int64_t)type.size,
                              .narrow_index = narrow});
}

static const Expr *member_end(Plan *plan, const Map *member) {
  Exprs *x = &plan->exprs;
  const Place *place = ferry_place(plan, member);
  uint64_t size = ferry_footprint(plan, member);
  if (ferry_is_pointer_map(member))
    return ferry_with(x, EXPR_OFFSET, place->slot, (int64_t)size);
  if (size)
    return past(x, place->slot, member->type, false);
  return ferry_binary(x, EXPR_OFFSET, place->begin, place->size);
}

static void widen(Record *record, const Map *first, const Map *last) {
  Exprs *x = &record->plan->exprs;
  const Expr *slot = ferry_place(record->plan, first)->slot;
  const Expr *end = member_end(record->plan, last);
  record->begin = record->begin ? ferry_min(x, record->begin, slot) : slot;
  record->end = record->end ? ferry_max(x, record->end, end) : end;
}

/* From the lowest member to the end of the highest. Index paths cannot tell
 * which those are, since they leave out array subscripts. */
static void span_members(Record *record) {
  Plan *plan = record->plan;
  const Map *parent = record->parent, *first = NULL, *last = NULL;
  for (size_t i = 0; i < parent->member_count; ++i) {
    const Map *member = parent->members[i];
    uint64_t size = ferry_footprint(plan, member);
    if (member->position.is_remote)
      continue;
    if (member->offset == UNKNOWN_OFFSET || !size) {
      widen(record, member, member);
      continue;
    }
    if (!first || member->offset < first->offset)
      first = member;
    if (!last || (uint64_t)member->offset + size >
                     (uint64_t)last->offset + ferry_footprint(plan, last))
      last = member;
  }
  if (first)
    widen(record, first, last);
}

/* The runtime keeps separate counts for held and other mappings, and under
 * unified memory allocates only for `close`. A member that disagreed with its
 * record on either would not be copied back. */
static uint64_t shared_flags(const Plan *plan, const Map *parent) {
  uint64_t flags = ferry_place(plan, parent)->flags;
  for (size_t i = 0; i < parent->member_count; ++i)
    if (!ferry_is_pointer_map(parent->members[i]))
      flags |= ferry_place(plan, parent->members[i])->flags;
  return flags & (MAP_HOLD | (plan->construct->unified_memory ? MAP_CLOSE : 0));
}

/* A record that its own entry has just allocated would pass its members' check.
 * A descriptor is often a temporary, so only its data are checked. */
static uint64_t presence_flag(const Plan *plan, const Map *parent) {
  uint64_t flags = parent->says.partial || parent->base_address
                       ? 0
                       : ferry_place(plan, parent)->flags;
  for (size_t i = 0; i < parent->member_count; ++i) {
    const Map *member = parent->members[i];
    if (!ferry_is_pointer_map(member) && !member->base_address &&
        !member->position.is_remote)
      flags |= ferry_place(plan, member)->flags;
  }
  return flags & MAP_PRESENT;
}

/* Whether what is allocated for the members begins where the record's own
 * alignment allows. */
static bool begins_aligned(const Map *parent) {
  uint64_t offsets = 0;
  for (size_t i = 0; i < parent->member_count; ++i) {
    const Map *member = parent->members[i];
    if (member->position.is_remote)
      continue;
    offsets |= member->offset == UNKNOWN_OFFSET ? member->type.alignment
                                                : (uint64_t)member->offset;
    if (member->rank && !ferry_is_pointer_map(member))
      offsets |= member->array.element_size;
  }
  return !parent->type.alignment || offsets % parent->type.alignment == 0;
}

/* A member that covers an allocation, and moves nothing. */
static void add_idle_member(Plan *plan, const Map *parent, size_t allocation,
                            Rule rule) {
  Entry first = plan->entries.items[allocation];
  if (plan->construct->kind > CONSTRUCT_ENTER || first.mapper)
    return;
  if (allocation >= MAP_LAST_PARENT)
    plan->out_of_reach = parent;
  ferry_add_entry(
      plan,
      (Entry){.map = parent,
              .rule = rule,
              .base = first.begin,
              .begin = first.begin,
              .size = plan->attaches_if_new ? first.size
                                            : ferry_constant(&plan->exprs, 0),
              .flags =
                  MAP_MEMBER_OF(allocation + 1) |
                  (plan->attaches_if_new ? first.flags & MAP_IMPLICIT : 0)});
}

/* The runtime allocates at a multiple of 16. It keeps the host's alignment only
 * for an entry that one of its members directly follows. */
void ferry_keep_alignment(Plan *plan, const Map *parent, size_t allocation) {
  if (!begins_aligned(parent))
    add_idle_member(plan, parent, allocation, RULE_ALIGNMENT);
}

/* For attach entries, the runtime remembers new storage as the size of the last
 * entry that began at each address. A member at the start of a longer entry
 * hides the rest of that, so the allocation is then named once more. */
void ferry_keep_new(Plan *plan, const Map *parent, size_t allocation) {
  bool has_field = false,
       has_rest = !parent->says.partial && ferry_moves_whole(plan, parent);
  for (size_t i = 0; i < parent->member_count; ++i) {
    const Map *member = parent->members[i];
    bool is_field = !ferry_is_pointer_map(member);
    has_field |= is_field;
    has_rest |= member->position.encloser ? is_field
                                          : !is_field && parent->says.partial;
  }
  if (plan->attaches_if_new && has_field && has_rest)
    add_idle_member(plan, parent, allocation, RULE_NEW_STORAGE);
}

void ferry_plan_allocation(Record *record) {
  Plan *plan = record->plan;
  Exprs *x = &plan->exprs;
  const Map *parent = record->parent;
  const Place *place = ferry_place(plan, parent);
  Entry entry = ferry_data_entry(plan, parent, RULE_PARENT);
  if (parent->says.partial)
    span_members(record);
  if (record->begin) {
    entry.mapper = NULL;
    entry.begin = ferry_select(x, record->absent, place->origin, record->begin);
  } else {
    record->begin = place->begin;
    record->end = parent->rank
                      ? ferry_binary(x, EXPR_OFFSET, place->begin, place->size)
                      : past(x, place->begin, parent->type, true);
  }
  const Expr *size = ferry_binary(x, EXPR_DISTANCE, record->end, record->begin);
  entry.size = ferry_zero_if(x, record->absent, size);
  entry.runs = NULL;

  uint64_t inherited = 0;
  if (entry.mapper)
    inherited = MAP_MOTION | MAP_ALWAYS | MAP_CLOSE | MAP_PRESENT | MAP_HOLD |
                MAP_IMPLICIT;
  else if (parent->generation->asks_through_record)
    inherited = MAP_PRESENT | MAP_RETURN_PARAM;
  uint64_t shared = shared_flags(plan, parent);
  entry.flags =
      (place->flags & inherited) | shared | presence_flag(plan, parent);
  if (ferry_is_pointer_map(parent) && parent->generation->attaches_pointees)
    entry.flags |= MAP_PTR_AND_OBJ;

  size_t position = ferry_add_leading_entry(plan, parent, entry) + 1;
  /* A mapper's entries are renumbered, so it has no such limit. */
  if (position > MAP_LAST_PARENT && plan->construct->kind != CONSTRUCT_MAPPER)
    plan->out_of_reach = parent;
  record->member_of =
      MAP_MEMBER_OF(position > MAP_LAST_PARENT ? 1 : position) | shared;
  const Map *next = parent->members[0];
  if (parent->says.partial &&
      (ferry_is_attach_map(next) ||
       (ferry_is_pointer_map(next) && !next->generation->attaches_pointees)))
    ferry_keep_alignment(plan, parent, position - 1);
}
