/* Maps of one construct that name the same storage, as map(to: a) map(from: a)
 * does. The runtime counts each, and copies only for the one that finds no
 * other counted: the first, both on entry and on exit. So that one moves for
 * all. */
#include "translation/plan/rules.h"
#include "translation/support/table.h"

static bool same_value(Value a, Value b) {
  return a.handle == b.handle ||
         (a.is_constant && b.is_constant && a.constant == b.constant);
}

static bool same_storage(const Map *a, const Map *b) {
  if (a->type.size != b->type.size || a->rank != b->rank)
    return false;
  for (size_t d = 0; d < a->rank; ++d) {
    const Bounds *x = &a->bounds[d], *y = &b->bounds[d];
    /* Flang loads a descriptor's extents anew for each map. */
    if (a->layout.handle && b->layout.handle && x->is_whole && y->is_whole)
      continue;
    if (!same_value(x->lower, y->lower) || !same_value(x->upper, y->upper) ||
        (!x->upper.handle && !same_value(x->extent, y->extent)))
      return false;
  }
  return true;
}

static void join(Plan *plan, Table *firsts, const Map *map) {
  Handle key =
      ferry_is_pointer_map(map) ? map->slot.handle : map->address.handle;
  if (map->by_copy || (map->flags & (MAP_ATTACH | MAP_PRIVATE | MAP_LITERAL)))
    return;
  const Map *first = ferry_table_get(firsts, key);
  if (!first)
    ferry_table_set(plan->exprs.arena, firsts, key, map);
  else if (same_storage(first, map))
    ferry_place(plan, first)->flags |= map->flags & MAP_MOTION;
}

void ferry_join_twins(Plan *plan) {
  Clause mapped = plan->construct->mapped;
  Table variables = {0}, pointees = {0};
  for (size_t i = 0; i < mapped.count; ++i) {
    const Map *map = mapped.items[i];
    if (map->parent)
      continue;
    if (!map->member_count)
      join(plan, ferry_is_pointer_map(map) ? &pointees : &variables, map);
    /* Of a record's entries, only pointees have counts of their own. */
    for (size_t m = 0; m < map->member_count; ++m)
      if (ferry_is_pointer_map(map->members[m]))
        join(plan, &pointees, map->members[m]);
  }
}
