/* The steps from an op to its plan: what it says, what its front end means by
 * that, OpenMP's rules for passing, the optimiser's decisions, the entries. */
#include "translation/prepare/prepare.h"

/* A value captured by copy travels whole, so its size must be a constant. */
static bool fold_bounds(Map *map) {
  for (size_t d = 0; d < map->rank && !map->array.is_typed; ++d) {
    const Bounds *bounds = &map->bounds[d];
    Value last = bounds->upper.handle ? bounds->upper : bounds->extent;
    if (!last.is_constant || last.constant < 0 || last.constant >= INT32_MAX ||
        map->type.size >= INT32_MAX ||
        (!bounds->upper.handle && bounds->lower.handle))
      return ferry_error(ferry_location(map->op),
                         "cannot capture '%s' by copy: its bounds give it no "
                         "constant size; capture it ByRef",
                         map->name);
    map->type.size *= (uint64_t)last.constant + (bounds->upper.handle ? 1 : 0);
    map->type.handle = NULL;
  }
  map->rank = 0;
  return true;
}

bool ferry_plan_construct(Plan *plan, Arena *arena, const Construct *c) {
  return ferry_plan(plan, arena, c) ||
         ferry_error(ferry_location(c->op),
                     "the record '%s' comes after entry %d of this construct, "
                     "which is the limit: the runtime names a member's record "
                     "in 16 bits; map records first, or split the construct",
                     plan->out_of_reach->name, (int)MAP_LAST_PARENT);
}

bool ferry_plan_op(Reader *reader, Arena *arena, MlirOperation op, View view,
                   Plan *plan) {
  Construct *c = ferry_read_construct(reader, arena, op);
  if (!c)
    return false;
  for (size_t i = 0; i < c->map_count; ++i)
    if (!ferry_interpret_map(reader, c, c->maps[i]))
      return false;
  ferry_settle_passing(c);
  for (size_t i = 0; i < c->map_count; ++i)
    if (c->maps[i]->passing == PASS_COPY && !fold_bounds(c->maps[i]))
      return false;
  return (view == AS_WRITTEN || ferry_apply_decisions(arena, c)) &&
         ferry_plan_construct(plan, arena, c);
}
