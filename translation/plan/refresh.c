/* Keeps a descriptor on the device up to date with no copy while it stays the
 * same.
 *
 * Flang's map sends the bounds on every launch, and then attaches the pointer.
 * An attach entry of the descriptor's full size has the same effect, but the
 * runtime remembers what such an entry last sent, and sends nothing if that is
 * unchanged. It also skips the entry if the descriptor is not on the device.
 *
 * The runtime skips it too if it does not find the data by their first byte. So
 * the usual entries stand by, as literals that the runtime ignores, and act
 * when the data are null or empty, or may be on the device only in part. */
#include "translation/plan/record.h"

/* What is on the device when a task is made says nothing of when it runs. */
static bool runs_at_once(const Construct *c) {
  return !c->nowait && !c->dependence_count;
}

/* Whether the usual entries have to act. */
static const Expr *is_unmapped(Plan *plan, const Map *pointee) {
  Exprs *x = &plan->exprs;
  Place *place = ferry_place(plan, pointee);
  if (place->is_unmapped)
    return place->is_unmapped;
  Entry data = ferry_data_entry(plan, pointee, RULE_POINTEE);
  const Expr *when = ferry_with(x, EXPR_EQUAL, data.size, 0);
  if (data.flags & MAP_IMPLICIT)
    when = ferry_expr(
        x, (Expr){.kind = EXPR_UNMAPPED, .a = data.begin, .b = when});
  /* A kernel that has the descriptor's value needs no copy to be made. */
  if (pointee->parent->by_value && !pointee->position.is_remote &&
      runs_at_once(plan->construct))
    when = ferry_expr(x, (Expr){.kind = EXPR_MAPPED_IF,
                                .a = ferry_readable(plan, pointee, place->slot),
                                .b = when});
  return place->is_unmapped = when;
}

static void amend(Plan *plan, Entry *entry, const Map *pointee, uint64_t set,
                  uint64_t clear) {
  ferry_amend(plan, entry,
              (Amendment){.when = is_unmapped(plan, pointee),
                          .set = set,
                          .clear = clear,
                          .cause = "unmapped"});
}

/* For the bytes of a descriptor from `first` on. */
static void stand_by(const Record *record, const Map *descriptor, int64_t first,
                     uint64_t flags) {
  Plan *plan = record->plan;
  Exprs *x = &plan->exprs;
  const Expr *address = ferry_place(plan, descriptor)->address;
  const Expr *size = ferry_constant(x, (int64_t)descriptor->type.size - first);
  Entry entry = {.map = descriptor,
                 .rule = RULE_STANDBY,
                 .base = record->base,
                 .begin = ferry_with(x, EXPR_OFFSET, address, first),
                 .size = ferry_zero_if(x, record->absent, size),
                 .flags = flags | MAP_LITERAL};
  amend(plan, &entry, descriptor->base_address, 0, MAP_LITERAL);
  ferry_add_entry(plan, entry);
}

void ferry_plan_standby_parent(const Record *record) {
  stand_by(record, record->parent, 0, 0);
}

/* The runtime would skip a copy that covers an attached pointer. */
void ferry_plan_standby_bounds(const Record *record, const Map *descriptor) {
  stand_by(record, descriptor, (int64_t)record->plan->construct->pointer_size,
           (descriptor->flags & (MAP_TO | MAP_ALWAYS | MAP_IMPLICIT)) |
               record->member_of);
}

Entry ferry_refreshed_pointee(Plan *plan, const Map *pointee) {
  const Place *place = ferry_place(plan, pointee);
  Entry entry = ferry_data_entry(plan, pointee, RULE_POINTEE);
  const Expr *slot = ferry_readable(plan, pointee, place->slot);
  entry.base = ferry_select(&plan->exprs, is_unmapped(plan, pointee), slot,
                            place->origin);
  /* The runtime asks of a member's position only whether it is set. */
  amend(plan, &entry, pointee, MAP_PTR_AND_OBJ | MAP_MEMBER_OF(1), 0);
  return entry;
}

void ferry_plan_refresh(Plan *plan, const Map *pointee) {
  Entry entry = {
      .map = pointee,
      .rule = RULE_REFRESH,
      .base = ferry_readable(plan, pointee, ferry_place(plan, pointee)->slot),
      .begin = ferry_data_entry(plan, pointee, RULE_POINTEE).begin,
      .size = ferry_constant(&plan->exprs, (int64_t)pointee->holder.type.size),
      .flags = MAP_ATTACH | MAP_ALWAYS};
  amend(plan, &entry, pointee, MAP_LITERAL, 0);
  ferry_add_entry(plan, entry);
}
