/* Analyses a kernel from its block arguments, each of which stands for its
 * map's var_ptr, and says what that means for the data of each map. */
#include "translation/analysis/parts.h"

/* Where a map's var_ptr points: into its record, if it is a member. */
static Reference variable_of(Flow *flow, Table *objects, const Map *map) {
  const Map *root = map->parent ? map->parent : map;
  /* The address of a global is a new value wherever it is taken. */
  Handle key = root->global ? root->global : root->address.handle;
  Usage *usage = ferry_table_get(objects, key);
  if (!usage) {
    usage = ferry_new_usage(flow);
    ferry_table_set(&flow->scratch, objects, key, usage);
  }
  Reference reference = {.usage = usage, .is_sure = true};
  if (!map->parent)
    return reference;
  if (map->address_offset != UNKNOWN_OFFSET)
    return ferry_shift(reference, map->address_offset, map->address_offset);
  return ferry_shift(reference, INT64_MIN, INT64_MAX);
}

static bool is_within_variable(const Map *map) {
  return !map->parent || (!map->is_remote && !map->parent->slot.handle);
}

static void enter_clause(Flow *flow, Table *objects, const Construct *construct,
                         Clause clause, size_t first_argument) {
  MlirBlock body = ferry_entry_block(ferry_as_op(construct->op), 0);
  for (size_t i = 0; i < clause.count; ++i) {
    const Map *map = clause.items[i];
    MlirValue argument =
        mlirBlockGetArgument(body, (intptr_t)(first_argument + i));
    Reference reference = variable_of(flow, objects, map);
    if (is_within_variable(map) || map->address_offset != UNKNOWN_OFFSET)
      ferry_flow_into(flow, argument, reference);
    else if (map->is_used)
      ferry_note_escape(reference);
  }
}

static void enter_kernel(Flow *flow, Table *objects, const Construct *c) {
  enter_clause(flow, objects, c, c->has_device_addr, 0);
  enter_clause(flow, objects, c, c->mapped,
               c->has_device_addr.count + c->host_value_count +
                   c->reduction_count);
  Moment start = {.op = c->op, .is_certain = true};
  for (size_t i = 0; i < c->private_count; ++i)
    if (c->privates[i].mold)
      ferry_use_as_mold(flow, ferry_as_op(c->privates[i].recipe),
                        variable_of(flow, objects, c->privates[i].mold), start);
  for (size_t i = 0; i < c->reduction_count; ++i)
    ferry_note_escape(variable_of(flow, objects, c->reductions[i].map));
  /* Any function can name a declare-target global. */
  for (size_t i = 0; i < c->map_count; ++i)
    if (c->maps[i]->global_kind != GLOBAL_NONE)
      ferry_note_escape(variable_of(flow, objects, c->maps[i]));
}

static Effects only_possible(Effects effects) {
  effects.certain_read = effects.certain_write = effects.first_read = NULL;
  return effects;
}

static Effects data_effects(const Map *map, const Usage *variable) {
  if (!is_within_variable(map))
    return ferry_pointee_effects(variable, UNKNOWN_OFFSET);
  if (!map->slot.handle)
    return map->parent ? only_possible(ferry_effects(variable))
                       : ferry_effects(variable);
  return ferry_pointee_effects(variable,
                               map->parent ? map->offset : map->holder.offset);
}

const MapUsage *ferry_analyze_kernel(Analysis *analysis, Arena *arena,
                                     const Construct *construct) {
  MapUsage *result = FERRY_NEW(arena, MapUsage, construct->map_count);
  Flow flow = {.analysis = analysis, .arena = arena};
  Table objects = {0};
  Usage **variables = FERRY_NEW(arena, Usage *, construct->map_count);
  for (size_t i = 0; i < construct->map_count; ++i)
    variables[i] = variable_of(&flow, &objects, construct->maps[i]).usage;
  enter_kernel(&flow, &objects, construct);
  ferry_finish_flow(&flow);
  for (size_t i = 0; i < construct->map_count; ++i)
    result[i] = (MapUsage){variables[i],
                           data_effects(construct->maps[i], variables[i])};
  return result;
}
