/* A variable that travels in the kernel's own arguments, a pointer's width at a
 * time, so that the launch allocates and copies nothing for it. The kernel puts
 * it together on its stack. In place of a pointer that is to be attached, the
 * entry of its pointee is the parameter: the runtime passes the device's
 * address of the data. The few elements of a firstprivate array go along with
 * their descriptor. */
#include "translation/plan/rules.h"

/* The newer rules leave a pointer as it is if its data are not on the device.
 * The kernel can tell by what the runtime then passes. */
static bool may_keep_pointer(const Map *pointee) {
  return !pointee->generation->attaches_pointees;
}

size_t ferry_count_word_params(const Construct *c, const Map *map) {
  size_t count = ferry_count_words(c, map->type.size) +
                 (map->variable.guard.handle != NULL);
  for (size_t i = 0; i < map->top_count; ++i)
    count += may_keep_pointer(map->top_members[i]) ? 2 : 0;
  return count;
}

static void add_at(Plan *plan, ParamKind kind, const Map *map, uint64_t offset,
                   Entry entry) {
  ferry_add_param(plan, kind, map, entry);
  plan->params.items[plan->params.count - 1].offset = offset;
}

static void add_literal(Plan *plan, ParamKind kind, const Map *map,
                        uint64_t offset, const Expr *bits, uint64_t size) {
  add_at(plan, kind, map, offset,
         (Entry){.map = map,
                 .rule = RULE_WORD,
                 .base = bits,
                 .begin = bits,
                 .size = ferry_constant(&plan->exprs, (int64_t)size),
                 .flags = MAP_LITERAL});
}

void ferry_add_slot(Plan *plan, const Map *pointee, Entry entry) {
  add_at(plan, PARAM_SLOT, pointee->parent, (uint64_t)pointee->offset, entry);
}

/* For data that it does not find, the runtime takes the section's offset off
 * null. */
static void plan_miss(Plan *plan, const Map *pointee) {
  Exprs *x = &plan->exprs;
  const Expr *begin = ferry_data_entry(plan, pointee, RULE_POINTEE).begin;
  const Expr *offset =
      ferry_binary(x, EXPR_DISTANCE, ferry_place(plan, pointee)->origin, begin);
  add_literal(plan, PARAM_MISS, pointee->parent, (uint64_t)pointee->offset,
              ferry_binary(x, EXPR_OFFSET, ferry_leaf(x, EXPR_NULL), offset),
              0);
}

/* One word of the `size` bytes at `first`. */
static void add_word(Plan *plan, ParamKind kind, const Map *map,
                     const Expr *first, uint64_t size, size_t index) {
  Exprs *x = &plan->exprs;
  uint64_t width = plan->construct->pointer_size, offset = index * width;
  uint64_t length = size - offset < width ? size - offset : width;
  const Expr *word = ferry_with(x, EXPR_OFFSET, first, (int64_t)offset);
  add_literal(
      plan, kind, map, offset,
      ferry_expr(
          x, (Expr){.kind = EXPR_BITS, .a = word, .number = (int64_t)length}),
      length);
}

void ferry_plan_words(Plan *plan, const Map *map, const Map *const *pointees) {
  const Construct *c = plan->construct;
  const Expr *first =
      ferry_readable(plan, map, ferry_place(plan, map)->address);
  for (size_t i = 0; i < ferry_count_words(c, map->type.size); ++i) {
    const Map *pointee = pointees ? pointees[i] : NULL;
    if (pointee ? may_keep_pointer(pointee) : i || !map->data_size)
      add_word(plan, PARAM_WORD, map, first, map->type.size, i);
    if (pointee && may_keep_pointer(pointee))
      plan_miss(plan, pointee);
  }
  for (size_t i = 0; i < ferry_count_words(c, map->data_size); ++i)
    add_word(plan, PARAM_DATA, map,
             ferry_place(plan, map->base_address)->origin, map->data_size, i);
  ferry_plan_presence(plan, map);
}
