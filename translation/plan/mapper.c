/* What mappers change in a plan.
 *
 * The entries of a mapper describe one element. The mapper's function
 * allocates all elements with one entry of its own, so whatever lies inside the
 * element only moves bytes. The runtime asks of MEMBER_OF only whether it is
 * set; a fixed position therefore serves any number of elements, where a true
 * one would overflow its 16 bits. */
#include "translation/plan/rules.h"

void ferry_adapt_to_mapper(Plan *plan) {
  size_t kept = 0;
  for (size_t i = 0; i < plan->entries.count; ++i) {
    Entry entry = plan->entries.items[i];
    bool inside = entry.map->in_mapped_object;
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
