/* Adds entries to a plan, and the kernel parameters that go with some. */
#include "translation/plan/rules.h"

size_t ferry_add_entry(Plan *plan, Entry entry) {
  *FERRY_PUSH(plan->exprs.arena, plan->entries) = entry;
  return plan->entries.count - 1;
}

/* The runtime packs the launch's own copies into one block. It pads them
 * wrongly after one whose size is no multiple of the next one's alignment.
 * Gives whether that may befall this entry. */
static bool pack(Plan *plan, const Map *map, const Entry *entry) {
  enum { LARGEST_PACKED = 1024 };
  if (!(entry->flags & MAP_PRIVATE))
    return false;
  bool is_holder =
      entry->rule == RULE_HOLDER ||
      (entry->rule == RULE_PRIVATE_DESCRIPTOR && ferry_is_pointer_map(map));
  Type type = is_holder ? map->holder.type : map->type;
  bool is_whole = entry->rule == RULE_BY_COPY_LARGE ||
                  (ferry_equals(entry->size, (int64_t)type.size) &&
                   (is_holder || !ferry_is_pointer_map(map)));
  if (is_whole && type.size > LARGEST_PACKED && !map->variable.guard.handle)
    return false;
  bool is_misaligned = type.alignment && plan->packed_sizes % type.alignment;
  plan->packed_sizes |=
      ferry_is_constant(entry->size) ? (uint64_t)entry->size->number : 1;
  return is_misaligned && is_whole && type.size <= LARGEST_PACKED;
}

void ferry_add_param(Plan *plan, ParamKind kind, const Map *map, Entry entry) {
  entry.flags |= MAP_TARGET_PARAM;
  ferry_add_entry(plan, entry);
  bool as_is = kind == PARAM_VALUE || kind == PARAM_PRESENCE;
  *FERRY_PUSH(plan->exprs.arena, plan->params) =
      (Param){.kind = kind,
              .map = map,
              .position = plan->argument_count++,
              .operand = kind == PARAM_VALUE ? entry.base->handle : NULL,
              .device = entry.base,
              .fallback = as_is ? entry.base : ferry_place(plan, map)->address,
              .is_misaligned = pack(plan, map, &entry)};
}

void ferry_plan_presence(Plan *plan, const Map *map) {
  if (!map->variable.guard.handle)
    return;
  const Expr *guard = ferry_address(&plan->exprs, map->variable.guard);
  ferry_add_param(plan, PARAM_PRESENCE, map,
                  (Entry){.map = map,
                          .rule = RULE_PRESENCE,
                          .base = guard,
                          .begin = guard,
                          .size = ferry_constant(&plan->exprs, 0),
                          .flags = MAP_LITERAL});
}

/* The device finds a declare-target global by itself. A link variable's
 * reference pointer is attached like any other pointer. */
static size_t add_global_entry(Plan *plan, const Map *root, Entry entry) {
  if (root->variable.kind != GLOBAL_COPY && !ferry_is_pointer_map(root))
    entry.base =
        ferry_expr(&plan->exprs, (Expr){.kind = EXPR_REFERENCE,
                                        .handle = root->variable.global});
  if (root->variable.kind == GLOBAL_LINK)
    entry.flags |= MAP_PTR_AND_OBJ;
  if (entry.rule == RULE_VARIABLE)
    entry.rule = RULE_GLOBAL;
  return ferry_add_entry(plan, entry);
}

size_t ferry_add_leading_entry(Plan *plan, const Map *root, Entry entry) {
  if (root->variable.kind != GLOBAL_NONE)
    return add_global_entry(plan, root, entry);
  if (plan->construct->kind != CONSTRUCT_TARGET)
    return ferry_add_entry(plan, entry);

  const Place *place = ferry_place(plan, root);
  ParamKind kind = PARAM_ADDRESS;
  if (place->needs_holder) {
    /* The argument is the device's counterpart of the base, and the slot has
     * none. With MAP_PTR_AND_OBJ the runtime loads from the base itself. */
    kind = PARAM_POINTEE;
    if (!(entry.flags & MAP_PTR_AND_OBJ))
      entry.base = place->origin;
  } else if ((entry.flags & MAP_PRIVATE) && !root->rank &&
             !ferry_is_pointer_map(root) && !root->variable.guard.handle) {
    kind = PARAM_PRIVATE;
  }
  ferry_add_param(plan, kind, root, entry);
  return plan->entries.count - 1;
}
