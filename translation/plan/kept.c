/* Which of the host's descriptors a construct has to keep.
 *
 * The runtime remembers the value that a pointer had when it was attached.
 * After any entry with `from`, even one that copies nothing, it writes those
 * values back to all the attached pointers of the entry's allocation. A real
 * copy also brings the device's old bounds, and old pointers that were never
 * attached. So the host saves the descriptors of each record that such an entry
 * lies in, and puts them back after the call.
 *
 * The allocation may hold more, such as the other elements of an array. Their
 * pointers are saved too, except for a kernel, which leaves out `from` instead:
 * whoever mapped the larger object copies it back, and kernels that run beside
 * this one must never see a pointer that is reset. */
#include "translation/plan/rules.h"
#include "translation/plan/section.h"

/* The map of the variable or pointee that an entry's bytes lie in. */
static const Map *owner_of(const Entry *entry) {
  const Map *map = entry->map;
  if (entry->rule == RULE_POINTER)
    map = map->position.encloser;
  while (map && !ferry_is_pointer_map(map))
    map = map->position.encloser;
  return map ? map : ferry_root(entry->map);
}

static Kept *keep_records(Plan *plan, const Map *map) {
  Exprs *x = &plan->exprs;
  Place *place = ferry_place(plan, map);
  if (place->kept)
    return &plan->kept.items[place->kept - 1];
  const Expr *size = ferry_section_rank(map)
                         ? place->size
                         : ferry_constant(x, (int64_t)map->type.size);
  size = ferry_zero_if(x, ferry_absent(plan, map), size);
  const Expr *step = ferry_element_step(plan, map);
  if (!step)
    step = ferry_constant(x, (int64_t)map->record.size);
  *FERRY_PUSH(x->arena, plan->kept) = (Kept){
      .record = map->record, .begin = place->begin, .size = size, .step = step};
  place->kept = plan->kept.count;
  return &plan->kept.items[place->kept - 1];
}

static void keep_owner(Plan *plan, Entry *entry, const Map *owner) {
  Kept *kept = keep_records(plan, owner);
  plan->may_overwrite |= (entry->flags & (MAP_ALWAYS | MAP_TO)) != MAP_TO;
  if (plan->construct->kind != CONSTRUCT_TARGET ||
      (entry->flags & MAP_ALWAYS)) {
    kept->has_surroundings = true;
    return;
  }
  if (!kept->is_part)
    kept->is_part = ferry_expr(
        &plan->exprs,
        (Expr){.kind = EXPR_IS_PART, .a = kept->begin, .b = kept->size});
  ferry_amend(plan, entry,
              (Amendment){.when = kept->is_part,
                          .clear = MAP_FROM,
                          .cause = "part",
                          .spares_pointees = true});
}

static void keep_pointees(Plan *plan, const Entry *entry) {
  Exprs *x = &plan->exprs;
  const Place *place = ferry_place(plan, entry->map);
  const Expr *size =
      ferry_zero_if(x, ferry_absent(plan, entry->map), place->size);
  const Expr *step = entry->step ? entry->step : ferry_constant(x, 0);
  *FERRY_PUSH(x->arena, plan->kept) = (Kept){.mapper = entry->mapper,
                                             .begin = place->begin,
                                             .size = size,
                                             .step = step};
}

void ferry_plan_kept(Plan *plan) {
  for (size_t i = 0; i < plan->entries.count; ++i) {
    Entry *entry = &plan->entries.items[i];
    if (!entry->map || !(entry->flags & MAP_FROM) ||
        (entry->flags & (MAP_ATTACH | MAP_PRIVATE | MAP_LITERAL)))
      continue;
    const Map *owner = owner_of(entry);
    /* Whoever calls a mapper has kept the elements themselves. */
    entry->is_in_element =
        owner->variable.is_element && !ferry_is_pointer_map(owner);
    if ((owner->record.handle || owner->variable.has_descriptors) &&
        !entry->is_in_element)
      keep_owner(plan, entry, owner);
    if (entry->mapper && entry->map->record.handle)
      keep_pointees(plan, entry);
  }
  for (size_t i = 0; i < plan->kept.count; ++i) {
    Kept *kept = &plan->kept.items[i];
    if (kept->is_part && !kept->has_surroundings)
      kept->size = ferry_zero_if(&plan->exprs, kept->is_part, kept->size);
  }
}
