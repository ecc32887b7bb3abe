/* The entries that move a record's own bytes: all at once, or between
 * members. */
#include "translation/plan/record.h"

uint64_t ferry_footprint(const Plan *plan, const Map *member) {
  if (!ferry_is_pointer_map(member))
    return member->rank && !member->array.is_typed ? 0 : member->type.size;
  bool whole_holder = member->generation->spans_holders &&
                      member->says.ref_ptee && !member->says.ref_ptr &&
                      member->holder.offset == 0;
  return whole_holder ? member->holder.type.size
                      : plan->construct->pointer_size;
}

/* One entry can move the whole record, unless it would take a member's bytes
 * where the member, or its mapper, does not. The pieces of a strided update
 * have no gaps. */
bool ferry_moves_whole(const Plan *plan, const Map *parent) {
  const Place *place = ferry_place(plan, parent);
  if (place->runs || !parent->top_count)
    return true;
  for (size_t i = 0; i < parent->top_count; ++i) {
    const Map *member = parent->top_members[i];
    uint64_t asked = member->mapper ? 0 : member->flags;
    if (!ferry_is_pointer_map(member) &&
        (place->flags & ~asked & (MAP_MOTION | MAP_ALWAYS)))
      return false;
  }
  return plan->construct->kind == CONSTRUCT_UPDATE ||
         (place->flags & MAP_CLOSE) ||
         (parent->top_count == 1 && parent->generation->moves_holders_whole &&
          (parent->mapper || ferry_is_pointer_map(parent->top_members[0])));
}

static void add_parent_bytes(const Record *record, Rule rule, const Expr *begin,
                             const Expr *size) {
  Plan *plan = record->plan;
  uint64_t flags = ferry_place(plan, record->parent)->flags;
  if (rule == RULE_GAP && record->parent->generation->asks_through_record)
    flags &= ~MAP_RETURN_PARAM;
  ferry_add_entry(
      plan, (Entry){.map = record->parent,
                    .rule = rule,
                    .base = record->base,
                    .begin = begin,
                    .size = ferry_zero_if(&plan->exprs, record->absent, size),
                    .flags = flags | record->member_of});
}

/* Whether the top members are known to follow one another without overlap. */
static bool in_known_order(const Plan *plan, const Map *parent) {
  uint64_t cursor = 0;
  for (size_t i = 0; i < parent->top_count; ++i) {
    const Map *member = parent->top_members[i];
    if (member->offset < 0 || (uint64_t)member->offset < cursor ||
        !ferry_footprint(plan, member))
      return false;
    cursor = (uint64_t)member->offset + ferry_footprint(plan, member);
  }
  return !parent->rank;
}

/* The runtime looks an empty entry up by its address. At the record's end that
 * would find the next variable, and fail `present` on it or delete it. So it
 * lies at the last byte, where no other gap begins: see ferry_keep_new. */
static void plan_last_gap(const Record *record, const Expr *cursor,
                          bool is_known) {
  Exprs *x = &record->plan->exprs;
  const Map *parent = record->parent;
  const Map *last = parent->top_members[parent->top_count - 1];
  const Expr *size = ferry_binary(x, EXPR_DISTANCE, record->end, cursor);
  const Expr *is_empty = ferry_with(x, EXPR_LESS, size, 1);
  if (is_known && (!last->rank || ferry_is_pointer_map(last))) {
    uint64_t taken = ferry_is_pointer_map(last)
                         ? record->plan->construct->pointer_size
                         : last->type.size;
    is_empty =
        ferry_constant(x, (uint64_t)last->offset + taken >= parent->type.size);
  }
  const Expr *inside =
      ferry_with(x, EXPR_OFFSET, record->end, -(parent->type.size > 0));
  const Expr *begin = ferry_select(x, is_empty, inside, cursor);
  add_parent_bytes(record, RULE_GAP, begin, ferry_zero_if(x, is_empty, size));
}

/* The parent's bytes that no member moves. Under the newer rules no entry moves
 * a pointer member itself, so the gap before it does. */
static void plan_gaps(const Record *record) {
  Plan *plan = record->plan;
  Exprs *x = &plan->exprs;
  const Map *parent = record->parent;
  bool is_known = in_known_order(plan, parent);
  const Expr *cursor = record->begin;
  for (size_t i = 0; i < parent->top_count; ++i) {
    const Map *member = parent->top_members[i];
    const Place *place = ferry_place(plan, member);
    bool is_pointer = ferry_is_pointer_map(member);
    const Expr *begin = is_pointer ? place->slot : place->begin;
    const Expr *taken =
        is_pointer ? ferry_constant(x, (int64_t)plan->construct->pointer_size)
                   : place->size;
    const Expr *end = ferry_binary(x, EXPR_OFFSET, begin, taken);
    if (is_pointer && !member->generation->attaches_pointees)
      begin = end;
    const Expr *size = ferry_binary(x, EXPR_DISTANCE, begin, cursor);
    if (!is_known) {
      size = ferry_max(x, size, ferry_constant(x, 0));
      end = ferry_max(x, end, cursor);
    }
    add_parent_bytes(record, RULE_GAP, cursor, size);
    cursor = end;
  }
  plan_last_gap(record, cursor, is_known);
}

void ferry_plan_own_bytes(const Record *record) {
  Plan *plan = record->plan;
  const Map *parent = record->parent;
  if (ferry_moves_whole(plan, parent)) {
    Entry whole = ferry_data_entry(plan, parent, RULE_PARENT_BYTES);
    whole.base = record->base;
    whole.flags |= record->member_of;
    whole.mapper = NULL;
    ferry_add_entry(plan, whole);
  } else {
    plan_gaps(record);
  }
}
