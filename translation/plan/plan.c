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
    if (map->member_count || map->private_descriptor)
      ferry_plan_parent(plan, map);
    else
      ferry_plan_lone_map(plan, map);
    if (map->may_be_link && !map->by_copy && !map->private_descriptor &&
        !ferry_is_pointer_map(map) && plan->construct->kind <= CONSTRUCT_ENTER)
      ferry_plan_reference(plan, map, plan->entries.items[first].begin);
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
  for (size_t i = 0; i < construct->map_count; ++i)
    plan->places[i] =
        (Place){.flags = construct->maps[i]->flags, .returned = NO_ENTRY};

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
  return !plan->out_of_reach;
}
