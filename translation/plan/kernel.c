/* How a kernel reaches its block arguments. Each stands for its map's var_ptr.
 * Most have a parameter; the others are found from one that has, or get an
 * entry whose only purpose is to be a parameter. */
#include "translation/plan/rules.h"
#include "translation/support/table.h"

static bool is_at_known_offset(const Map *member) {
  return member->address_offset != UNKNOWN_OFFSET &&
         !member->position.is_remote && !ferry_is_pointer_map(member->parent);
}

/* Whether the region can reach the map's variable with no further entry. */
static bool is_reachable(const Map *map) {
  if (ferry_is_pointer_map(map) && map->passing != PASS_DESCRIPTOR &&
      !(map->purpose == PURPOSE_HAS_DEVICE && !map->parent))
    return false;
  return !map->parent || is_at_known_offset(map);
}

void ferry_share_arguments(Plan *plan) {
  const Construct *construct = plan->construct;
  Table variables = {0};
  bool any_wanted = false;
  for (size_t i = 0; i < construct->map_count; ++i)
    any_wanted |=
        construct->maps[i]->is_used && !is_reachable(construct->maps[i]);
  for (size_t i = construct->map_count; i-- > 0;) {
    const Map *map = construct->maps[i];
    if (any_wanted && is_reachable(map))
      ferry_table_set(plan->exprs.arena, &variables, map->address.handle, map);
    if (map->parent && is_at_known_offset(map)) {
      ferry_place(plan, map)->via = map->parent;
      ferry_place(plan, map)->via_offset = map->address_offset;
    }
  }
  /* A pointee and an attach map share the argument of their descriptor. With no
   * map of the descriptor, the first pointee's is rebuilt in the kernel. */
  for (int attach = 0; any_wanted && attach <= 1; ++attach) {
    for (size_t i = 0; i < construct->map_count; ++i) {
      const Map *map = construct->maps[i];
      Place *place = ferry_place(plan, map);
      if (is_reachable(map) || place->via ||
          map->variable.kind != GLOBAL_NONE ||
          ferry_is_attach_map(map) != attach)
        continue;
      place->via = ferry_table_get(&variables, map->address.handle);
      if (!place->via && !map->parent && !attach)
        ferry_table_set(plan->exprs.arena, &variables, map->address.handle,
                        map);
    }
  }
  for (size_t i = 0; any_wanted && i < construct->map_count; ++i) {
    const Map *map = construct->maps[i];
    const Map *source = ferry_table_get(&variables, map->address.handle);
    if (map->is_used && source && !is_reachable(source))
      ferry_place(plan, source)->needs_holder = true;
  }
  /* Other pointees of a rebuilt descriptor are stored into the same one. */
  for (size_t i = 0; any_wanted && i < construct->map_count; ++i) {
    const Map *map = construct->maps[i];
    Place *place = ferry_place(plan, map);
    if (place->via && !map->parent && !ferry_is_attach_map(map))
      place->needs_holder = ferry_place(plan, place->via)->needs_holder;
  }
}

/* The address is the device's already, and goes in the argument. A descriptor
 * or a c_ptr holds such an address, and has itself to be copied. */
static void plan_has_device_addr(Plan *plan, const Map *map) {
  if (map->by_value) {
    ferry_plan_words(plan, map, NULL);
    return;
  }
  Entry entry = ferry_data_entry(plan, map, RULE_HAS_DEVICE);
  const Place *place = ferry_place(plan, map);
  entry.mapper = NULL;
  entry.base = entry.begin = place->address;
  if (map->array.is_typed && !map->variable.guard.handle)
    entry.size = ferry_constant(&plan->exprs, (int64_t)map->type.size);
  if (ferry_is_pointer_map(map) ||
      (!(entry.flags & MAP_ALWAYS) && !map->says.is_device_ptr))
    entry.flags = MAP_LITERAL;
  ferry_add_param(plan, PARAM_ADDRESS, map, entry);
}

/* Sends the rest of the variable that holds a lone pointee. */
static void plan_holder(Plan *plan, const Map *map) {
  const Expr *address = ferry_place(plan, map)->address;
  uint64_t size = map->holder.type.size;
  if (size > plan->construct->pointer_size)
    ferry_add_param(plan, PARAM_HOLDER, map,
                    (Entry){.map = map,
                            .rule = RULE_HOLDER,
                            .base = address,
                            .begin = address,
                            .size = ferry_constant(&plan->exprs, (int64_t)size),
                            .flags = MAP_PRIVATE | MAP_TO});
}

/* An empty member of the first entry: it finds the address, and counts for
 * nothing. */
static void plan_lookup(Plan *plan, const Map *map) {
  const Place *place = ferry_place(plan, map);
  ferry_add_param(
      plan, PARAM_ADDRESS, map,
      (Entry){.map = map,
              .rule = RULE_LOOKUP,
              .base = place->address,
              .begin = ferry_is_pointer_map(map) ? place->slot : place->begin,
              .size = ferry_constant(&plan->exprs, 0),
              .flags = MAP_MEMBER_OF(1)});
}

static void plan_value(Plan *plan, Value value) {
  if (!value.handle || value.is_constant)
    return;
  const Expr *bits = ferry_expr(
      &plan->exprs, (Expr){.kind = EXPR_AS_BITS, .handle = value.handle});
  ferry_add_param(plan, PARAM_VALUE, NULL,
                  (Entry){.rule = RULE_HOST_VALUE,
                          .base = bits,
                          .begin = bits,
                          .size = ferry_constant(&plan->exprs, 0),
                          .flags = MAP_LITERAL});
}

void ferry_finish_kernel(Plan *plan) {
  const Construct *construct = plan->construct;
  for (size_t i = 0; i < construct->has_device_addr.count; ++i)
    if (!construct->has_device_addr.items[i]->parent)
      plan_has_device_addr(plan, construct->has_device_addr.items[i]);

  for (size_t i = 0; i < construct->map_count; ++i) {
    const Map *map = construct->maps[i];
    const Place *place = ferry_place(plan, map);
    bool has_param = !map->parent && (map->generation->attaches_pointees ||
                                      map->passing == PASS_DESCRIPTOR ||
                                      !ferry_is_attach_map(map));
    if (place->needs_holder && !place->via)
      plan_holder(plan, map);
    else if (map->is_used && !place->via && !has_param &&
             map->variable.kind == GLOBAL_NONE)
      plan_lookup(plan, map);
  }

  for (size_t i = 0; i < construct->allocation_count; ++i)
    plan_value(plan, construct->allocations[i].allocator);
  for (size_t i = 0; i < construct->host_value_count; ++i)
    if (construct->passes_host_values)
      plan_value(plan, construct->host_values[i].value);

  if (construct->launch.teams_inherit_limit)
    plan_value(plan, construct->launch.target_limit);

  if (construct->generation->reserves_argument) {
    const Expr *null = ferry_leaf(&plan->exprs, EXPR_NULL);
    ferry_add_entry(plan, (Entry){.rule = RULE_LAUNCH_ENVIRONMENT,
                                  .base = null,
                                  .begin = null,
                                  .size = ferry_constant(&plan->exprs, 0),
                                  .flags = MAP_TARGET_PARAM | MAP_LITERAL});
  }
}
