/* The rules for a map without members. */
#include "translation/plan/rules.h"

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
  if (map->generation->attaches_holders &&
      (map->says.ref_ptr || map->says.ref_ptee) &&
      (!holder->has_slot || holder->offset == 0) && holder->type.size >= size) {
    entry.base = ferry_place(plan, map)->address;
    size = holder->has_siblings ? size : holder->type.size;
  }
  entry.size = ferry_zero_if(x, ferry_absent(plan, map),
                             ferry_constant(x, (int64_t)size));
  if (!map->generation->attaches_pointees || map->parent) {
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
              .base = ferry_expr(x, (Expr){.kind = EXPR_REFERENCE,
                                           .handle = root->variable.global}),
              .begin = begin,
              .size = ferry_constant(x, (int64_t)plan->construct->pointer_size),
              .flags = MAP_ATTACH | MAP_ALWAYS});
}

/* A value that fits travels in the argument. A larger one gets storage that
 * lasts for the launch. */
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
  ferry_plan_presence(plan, map);
}

/* The runtime counts the pointer of an entry with MAP_PTR_AND_OBJ, unless the
 * entry is a member, and never releases it. Whatever holds the pointer would
 * then never be copied back. So the pointer gets an entry of its own, and this
 * gives the flag that makes the pointee its member. */
static uint64_t hold_pointer(Plan *plan, const Map *map) {
  const Construct *c = plan->construct;
  const Place *place = ferry_place(plan, map);
  if (c->kind >= CONSTRUCT_UPDATE || place->only_lookup ||
      map->variable.kind != GLOBAL_NONE || map->variable.guard.handle)
    return 0;
  size_t index = ferry_add_entry(
      plan,
      (Entry){.map = map,
              .rule = RULE_POINTER,
              .base = place->slot,
              .begin = place->slot,
              .size = ferry_constant(&plan->exprs, (int64_t)c->pointer_size),
              .flags = place->flags & MAP_HOLD});
  if (index >= MAP_LAST_PARENT)
    plan->out_of_reach = map;
  return MAP_MEMBER_OF(index + 1);
}

void ferry_plan_lone_map(Plan *plan, const Map *map) {
  if (ferry_is_attach_map(map)) {
    ferry_plan_attach(plan, map);
    return;
  }
  if (map->by_value) {
    ferry_plan_words(plan, map, NULL);
    return;
  }
  if (map->passing == PASS_COPY) {
    plan_by_copy(plan, map);
    return;
  }
  bool is_pointer = ferry_is_pointer_map(map);
  Entry entry =
      ferry_data_entry(plan, map, is_pointer ? RULE_POINTEE : RULE_VARIABLE);
  if (is_pointer && map->generation->attaches_pointees)
    entry.flags |= MAP_PTR_AND_OBJ | hold_pointer(plan, map);
  size_t index = ferry_add_leading_entry(plan, map, entry);
  if (!is_pointer && !entry.mapper && map->variable.kind <= GLOBAL_COPY)
    ferry_place(plan, map)->returned = index;
}
