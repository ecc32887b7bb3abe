/* The rules for a map without members: one entry each. */
#include "translation/plan/rules.h"

size_t ferry_add_entry(Plan *plan, Entry entry) {
  *FERRY_PUSH(plan->exprs.arena, plan->entries) = entry;
  return plan->entries.count - 1;
}

/* The device finds a declare-target global by itself. A link variable's
 * reference pointer is attached like any other pointer. */
static size_t add_global_entry(Plan *plan, const Map *root, Entry entry) {
  if (root->global_kind != GLOBAL_COPY && !ferry_is_pointer_map(root))
    entry.base = ferry_expr(
        &plan->exprs, (Expr){.kind = EXPR_REFERENCE, .handle = root->global});
  if (root->global_kind == GLOBAL_LINK)
    entry.flags |= MAP_PTR_AND_OBJ;
  if (entry.rule == RULE_VARIABLE)
    entry.rule = RULE_GLOBAL;
  return ferry_add_entry(plan, entry);
}

size_t ferry_add_leading_entry(Plan *plan, const Map *root, Entry entry) {
  if (root->global_kind != GLOBAL_NONE)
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
             !ferry_is_pointer_map(root) && !root->guard.handle) {
    kind = PARAM_PRIVATE;
  }
  ferry_add_param(plan, kind, root, entry);
  return plan->entries.count - 1;
}

/* An attach entry moves no data: it points the device's copy of a pointer at
 * the device's copy of its target. The runtime takes the pointer from the first
 * bytes of the base, and refreshes the rest of `size` from the host. So the
 * entry covers a whole descriptor only if that begins with its one pointer. */
void ferry_plan_attach(Plan *plan, const Map *map) {
  Exprs *x = &plan->exprs;
  const Holder *holder = &map->holder;
  uint64_t size = plan->construct->pointer_size;
  Entry entry = ferry_data_entry(plan, map, RULE_ATTACH);
  entry.mapper = NULL;
  if (map->generation == GENERATION_23 && (map->ref_ptr || map->ref_ptee) &&
      (!holder->has_slot || holder->offset == 0) && holder->type.size >= size) {
    entry.base = ferry_place(plan, map)->address;
    size = holder->has_siblings ? size : holder->type.size;
  }
  entry.size = ferry_zero_if(x, ferry_absent(plan, map),
                             ferry_constant(x, (int64_t)size));
  if (map->generation == GENERATION_23 || map->parent) {
    ferry_add_entry(plan, entry);
    return;
  }
  entry.flags |= MAP_PTR_AND_OBJ;
  ferry_add_leading_entry(plan, map, entry);
}

/* Routines of the file that declared a variable link reach it by its reference
 * pointer. If no file did, the device has none, and this attaches nothing. */
void ferry_plan_reference(Plan *plan, const Map *root, const Expr *begin) {
  Exprs *x = &plan->exprs;
  ferry_add_entry(
      plan,
      (Entry){.map = root,
              .rule = RULE_REFERENCE,
              .base = ferry_expr(
                  x, (Expr){.kind = EXPR_REFERENCE, .handle = root->global}),
              .begin = begin,
              .size = ferry_constant(x, (int64_t)plan->construct->pointer_size),
              .flags = MAP_ATTACH | MAP_ALWAYS});
}

/* A value that fits travels in the argument. A larger one gets storage that
 * lasts for the launch. Neither can say that it is absent, so an optional one
 * is followed by its host address. */
static void plan_by_copy(Plan *plan, const Map *map) {
  Exprs *x = &plan->exprs;
  const Place *place = ferry_place(plan, map);
  bool fits = map->type.size <= plan->construct->pointer_size;
  Entry entry = {.map = map,
                 .rule = fits ? RULE_BY_COPY : RULE_BY_COPY_LARGE,
                 .begin = ferry_readable(plan, map, place->address),
                 .size = ferry_constant(x, (int64_t)map->type.size)};
  if (fits) {
    entry.flags = place->flags | MAP_LITERAL;
    entry.begin = ferry_expr(x, (Expr){.kind = EXPR_BITS,
                                       .a = entry.begin,
                                       .handle = map->type.handle,
                                       .number = (int64_t)map->type.size});
  } else {
    entry.flags = (place->flags & MAP_IMPLICIT) | MAP_PRIVATE | MAP_TO;
    entry.size = ferry_select(x, ferry_absent(plan, map), ferry_constant(x, 1),
                              entry.size);
  }
  entry.base = entry.begin;
  if (plan->construct->kind != CONSTRUCT_TARGET) {
    ferry_add_entry(plan, entry);
    return;
  }
  ferry_add_param(plan, fits ? PARAM_BITS : PARAM_PRIVATE, map, entry);
  if (map->guard.handle) {
    const Expr *guard = ferry_address(x, map->guard);
    ferry_add_param(plan, PARAM_PRESENCE, map,
                    (Entry){.map = map,
                            .rule = RULE_PRESENCE,
                            .base = guard,
                            .begin = guard,
                            .size = ferry_constant(x, 0),
                            .flags = MAP_LITERAL});
  }
}

void ferry_plan_lone_map(Plan *plan, const Map *map) {
  if (ferry_is_attach_map(map)) {
    ferry_plan_attach(plan, map);
    return;
  }
  if (map->by_copy) {
    plan_by_copy(plan, map);
    return;
  }
  bool is_pointer = ferry_is_pointer_map(map);
  Entry entry =
      ferry_data_entry(plan, map, is_pointer ? RULE_POINTEE : RULE_VARIABLE);
  if (is_pointer && map->generation == GENERATION_22)
    entry.flags |= MAP_PTR_AND_OBJ;
  size_t index = ferry_add_leading_entry(plan, map, entry);
  if (!is_pointer && !entry.mapper && map->global_kind <= GLOBAL_COPY)
    ferry_place(plan, map)->returned = index;
}
