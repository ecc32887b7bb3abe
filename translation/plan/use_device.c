/* use_device_addr and use_device_ptr. The runtime leaves the device's address
 * in the base of an entry with MAP_RETURN_PARAM. A variable that the directive
 * also maps asks through that map's entry; any other gets an empty one. */
#include "translation/plan/rules.h"
#include "translation/support/table.h"

bool ferry_is_descriptor(const Map *map) {
  for (size_t i = 0; i < map->top_count; ++i) {
    const Map *member = map->top_members[i];
    if (!ferry_is_pointer_map(member) || member->offset < 0 ||
        (uint64_t)member->offset >= map->type.size)
      return false;
  }
  return map->top_count && !map->says.partial && !map->rank &&
         !ferry_is_pointer_map(map);
}

/* A descriptor and its pointee can have one slot, so each kind has a table. */
typedef struct {
  Table variables, pointees;
} Mapped;

static Table *table_for(Mapped *mapped, const Map *map, Handle *key) {
  bool is_pointer = ferry_is_pointer_map(map);
  *key = is_pointer ? map->slot.handle : map->address.handle;
  return is_pointer ? &mapped->pointees : &mapped->variables;
}

static void remember(Plan *plan, Mapped *mapped, const Map *map) {
  Handle key = NULL;
  Table *table = table_for(mapped, map, &key);
  if (!ferry_is_attach_map(map) && map->passing != PASS_COPY &&
      !ferry_table_get(table, key))
    ferry_table_set(plan->exprs.arena, table, key, map);
}

static const Map *find_twin(Mapped *mapped, const Map *map) {
  Handle key = NULL;
  Table *table = table_for(mapped, map, &key);
  const Map *twin = ferry_table_get(table, key);
  return twin && twin->member_count == map->member_count ? twin : NULL;
}

static void ask_through(Plan *plan, const Map *map, const Map *twin) {
  Place *place = ferry_place(plan, map);
  place->via = twin;
  place->only_lookup = true;
  place->flags = MAP_RETURN_PARAM;
  if (twin)
    ferry_place(plan, twin)->flags |= MAP_RETURN_PARAM;
}

static void match_clause(Plan *plan, Mapped *mapped, Clause clause,
                         bool is_pointer_clause) {
  for (size_t i = 0; i < clause.count; ++i) {
    const Map *map = clause.items[i];
    if (map->parent)
      continue;
    const Map *twin = find_twin(mapped, map);
    /* use_device_ptr on a variable that holds a pointer is about the pointer's
     * target. Front ends other than flang also use it for the address of what
     * they map on the same directive. */
    bool translates_value = is_pointer_clause && map->holds != HOLDS_DATA &&
                            (!twin || map->holds == HOLDS_C_PTR) &&
                            !map->member_count;
    ask_through(plan, map, translates_value ? NULL : twin);
    ferry_place(plan, map)->translates_value = translates_value;
    for (size_t m = 0; m < map->member_count; ++m)
      ask_through(plan, map->members[m],
                  twin ? find_twin(mapped, map->members[m]) : NULL);
  }
}

void ferry_match_use_device(Plan *plan) {
  const Construct *construct = plan->construct;
  Mapped mapped = {0};
  if (!construct->use_device_addr.count && !construct->use_device_ptr.count)
    return;
  for (size_t i = 0; i < construct->mapped.count; ++i) {
    const Map *map = construct->mapped.items[i];
    if (map->parent)
      continue;
    remember(plan, &mapped, map);
    for (size_t m = 0; m < map->member_count; ++m)
      remember(plan, &mapped, map->members[m]);
  }
  match_clause(plan, &mapped, construct->use_device_addr, false);
  match_clause(plan, &mapped, construct->use_device_ptr, true);
}

static void plan_pointer_value(Plan *plan, const Map *map) {
  Exprs *x = &plan->exprs;
  Place *place = ferry_place(plan, map);
  place->begin = place->origin =
      ferry_unary(x, EXPR_LOAD, ferry_readable(plan, map, place->address));
  place->returned = ferry_add_entry(plan, (Entry){.map = map,
                                                  .rule = RULE_USE_DEVICE,
                                                  .base = place->origin,
                                                  .begin = place->origin,
                                                  .size = ferry_constant(x, 0),
                                                  .flags = MAP_RETURN_PARAM});
}

static void plan_clause(Plan *plan, Clause clause) {
  for (size_t i = 0; i < clause.count; ++i) {
    const Map *map = clause.items[i];
    const Place *place = ferry_place(plan, map);
    size_t first = plan->entries.count;
    if (map->parent || place->via)
      continue;
    if (place->translates_value)
      plan_pointer_value(plan, map);
    else if (map->member_count)
      ferry_plan_parent(plan, map);
    else
      ferry_plan_lone_map(plan, map);
    for (size_t e = first; e < plan->entries.count; ++e)
      plan->entries.items[e].rule = RULE_USE_DEVICE;
  }
}

void ferry_plan_use_device(Plan *plan) {
  plan_clause(plan, plan->construct->use_device_addr);
  plan_clause(plan, plan->construct->use_device_ptr);
}
