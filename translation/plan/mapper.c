/* What mappers change in a plan.
 *
 * The entries of a mapper describe one element. The mapper's function
 * allocates all elements with one entry of its own, so whatever lies inside the
 * element only moves bytes. The runtime asks of MEMBER_OF only whether it is
 * set; a fixed position therefore serves any number of elements, where a true
 * one would overflow its 16 bits. */
#include "translation/plan/rules.h"
#include "translation/plan/section.h"

/* The elements of a polymorphic array are longer than their declared type, and
 * those of `outer%inner` have other data between them. A multiple of what
 * divides all the strides always leads to an object of the elements' type. */
const Expr *ferry_element_step(Plan *plan, const Map *map) {
  Exprs *x = &plan->exprs;
  const Expr *layout = ferry_layout_of(plan, map);
  if (!layout)
    return NULL;
  const Expr *step = ferry_constant(x, 0);
  /* An assumed-rank array may lack all dimensions, and is taken as
   * contiguous. */
  size_t rank = ferry_section_rank(map);
  rank = rank == DESCRIPTOR_HIGHEST_RANK && !map->rank ? 0 : rank;
  for (int64_t d = 0; d < (int64_t)rank; ++d) {
    const Expr *stride = ferry_read_field(
        x, layout, ferry_dimension_offset(d, DIMENSION_STRIDE));
    step = ferry_expr(x, (Expr){.kind = EXPR_GCD, .a = stride, .b = step});
  }
  const Expr *length = ferry_read_field(x, layout, DESCRIPTOR_ELEMENT_LENGTH);
  /* The descriptor of an unallocated array may hold anything. */
  return ferry_max(x, ferry_max(x, step, length), ferry_constant(x, 1));
}

void ferry_step_mappers(Plan *plan) {
  for (size_t i = 0; i < plan->entries.count; ++i) {
    Entry *entry = &plan->entries.items[i];
    if (entry->mapper)
      entry->step = ferry_element_step(plan, entry->map);
  }
}

void ferry_adapt_to_mapper(Plan *plan) {
  size_t kept = 0;
  for (size_t i = 0; i < plan->entries.count; ++i) {
    Entry entry = plan->entries.items[i];
    bool inside = entry.map->variable.is_element;
    bool is_pointee = ferry_is_pointer_map(entry.map);
    if (inside && !is_pointee && entry.rule == RULE_PARENT && !entry.mapper)
      continue;
    if ((entry.flags & MAP_MEMBER_MASK) ||
        (inside && (!is_pointee || (entry.flags & MAP_PTR_AND_OBJ))))
      entry.flags = (entry.flags & ~MAP_MEMBER_MASK) | MAP_MEMBER_OF(1);
    plan->entries.items[kept++] = entry;
  }
  plan->entries.count = kept;
}

/* An update from the device leaves device pointers on the host until the call
 * ends. A mapper reads pointers, so it must run before any bytes come back. */
void ferry_put_mappers_first(Plan *plan) {
  size_t count = plan->entries.count, mappers = 0;
  const Entry *old = plan->entries.items;
  for (size_t i = 0; i < count; ++i)
    mappers += old[i].mapper != NULL;
  if (!mappers)
    return;
  Entry *entries = FERRY_NEW(plan->exprs.arena, Entry, plan->entries.capacity);
  size_t *moved_to = FERRY_NEW(plan->exprs.arena, size_t, count);
  size_t front = 0, back = mappers;
  for (size_t i = 0; i < count; ++i) {
    Entry entry = old[i];
    size_t parent = entry.flags >> MAP_MEMBER_SHIFT;
    if (parent && moved_to[parent - 1] >= MAP_LAST_PARENT)
      plan->out_of_reach = old[parent - 1].map;
    else if (parent)
      entry.flags = (entry.flags & ~MAP_MEMBER_MASK) |
                    MAP_MEMBER_OF(moved_to[parent - 1] + 1);
    moved_to[i] = entry.mapper ? front++ : back++;
    entries[moved_to[i]] = entry;
  }
  plan->entries.items = entries;
}
