/* The order of a plan. First every map is placed, in operand order, which is
 * when pointers are loaded. Then come the entries: maps in operand order, each
 * member with its parent; then what the kind of construct adds. */
#include "translation/plan/rules.h"

static void plan_clause(Plan *plan, Clause clause) {
  for (size_t i = 0; i < clause.count && !plan->out_of_reach; ++i) {
    const Map *map = clause.items[i];
    if (map->parent)
      continue;
    size_t first = plan->entries.count;
    if (map->member_count || map->passing == PASS_DESCRIPTOR)
      ferry_plan_parent(plan, map);
    else
      ferry_plan_lone_map(plan, map);
    if (map->variable.may_be_link && map->passing != PASS_COPY &&
        map->passing != PASS_DESCRIPTOR && !ferry_is_pointer_map(map) &&
        plan->construct->kind <= CONSTRUCT_ENTER)
      ferry_plan_reference(plan, map,
                           map->by_value ? ferry_place(plan, map)->address
                                         : plan->entries.items[first].begin);
  }
}

bool ferry_plan(Plan *plan, Arena *arena, const Construct *construct) {
  *plan = (Plan){.construct = construct,
                 .exprs = {.arena = arena},
                 .places = FERRY_NEW(arena, Place, construct->map_count)};
  /* Most maps take one entry, and a record a few more. */
  size_t room = construct->map_count + 8;
  FERRY_RESERVE(arena, plan->entries, room);
  FERRY_RESERVE(arena, plan->params,
                construct->kind == CONSTRUCT_TARGET ? room : 0);
  for (size_t i = 0; i < construct->map_count; ++i) {
    uint64_t flags = construct->maps[i]->flags;
    plan->places[i] = (Place){.flags = flags, .returned = NO_ENTRY};
    plan->attaches_if_new |= (flags & (MAP_ATTACH | MAP_ALWAYS)) == MAP_ATTACH;
  }

  if (construct->kind == CONSTRUCT_TARGET)
    ferry_share_arguments(plan);
  if (construct->kind == CONSTRUCT_DATA)
    ferry_match_use_device(plan);

  for (size_t i = 0; i < construct->map_count; ++i)
    ferry_place_map(plan, construct->maps[i]);
  plan_clause(plan, construct->mapped);
  plan_clause(plan, construct->implied);

  if (construct->kind == CONSTRUCT_TARGET)
    ferry_finish_kernel(plan);
  if (construct->kind == CONSTRUCT_DATA)
    ferry_plan_use_device(plan);
  if (construct->kind == CONSTRUCT_MAPPER)
    ferry_adapt_to_mapper(plan);
  if (construct->compact && !plan->out_of_reach)
    ferry_compact(plan);
  if (construct->kind == CONSTRUCT_UPDATE && !plan->out_of_reach)
    ferry_put_mappers_first(plan);
  if (construct->kind != CONSTRUCT_MAPPER)
    ferry_amend_entries(plan);
  ferry_step_mappers(plan);
  ferry_plan_kept(plan);
  return !plan->out_of_reach;
}

size_t *ferry_count_entries(Arena *arena, const Plan *plan) {
  size_t *counts = FERRY_NEW(arena, size_t, plan->construct->map_count);
  for (size_t i = 0; i < plan->entries.count; ++i) {
    const Map *map = plan->entries.items[i].map;
    if (map)
      ++counts[ferry_root(map)->index];
  }
  return counts;
}
