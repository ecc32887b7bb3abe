/* The entries of a mapper, which describe one element. The mapper's function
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
