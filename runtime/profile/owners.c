/* Telling a variable's data from the traffic that serves them.
 *
 * An allocatable array makes several entries in a row under one label: the
 * pieces of its descriptor, and one that names both the pointer and the data.
 * The runtime also sets the device's pointer, by a copy that has no entry. */
#include "runtime/profile/profiler.h"
#include "translation/flang/descriptor.h"
#include "translation/plan/flags.h"

#include <string.h>

/* A descriptor's entries are its whole, two gaps and its pointer. */
enum { MOST_PIECES = 4 };

static bool names_pointer(const Item *item) {
  return item->type & (MAP_PTR_AND_OBJ | MAP_ATTACH);
}

static bool is_within_descriptor(const Item *item, const Item *pointer) {
  /* A polymorphic descriptor ends in two words, less than a dimension. */
  uint64_t longest =
      (uint64_t)ferry_dimension_offset(DESCRIPTOR_HIGHEST_RANK + 1, 0);
  uint64_t offset = (uintptr_t)item->begin - (uintptr_t)pointer->base;
  return offset < longest && offset + item->size <= longest;
}

/* Labels of one name may differ in their places. */
static bool has_same_name(const Item *a, const Item *b) {
  if (a->label == b->label || !b->label)
    return a->label == b->label;
  Label first = ferry_read_label(a->label), second = ferry_read_label(b->label);
  return first.first_length == second.first_length &&
         memcmp(first.first, second.first, (size_t)first.first_length) == 0;
}

static bool describes(const Item *item, const Item *pointer) {
  return names_pointer(pointer) && pointer->begin != item->begin &&
         is_within_descriptor(item, pointer) && has_same_name(item, pointer);
}

bool ferry_is_descriptor(const Call *call, const Item *item) {
  if (names_pointer(item) || !item->label)
    return false;
  size_t position = (size_t)(item - call->items);
  for (size_t n = 1; n <= MOST_PIECES && position + n < call->count; ++n)
    if (describes(item, item + n))
      return true;
  for (size_t n = 1; n <= MOST_PIECES && n <= position; ++n)
    if (describes(item, item - n))
      return true;
  return false;
}

/* The runtime attaches in the order of the entries, so the search goes on from
 * where it last ended. */
const Item *ferry_attached_item(const DataEvent *event, size_t *cursor) {
  const Call *call = event->call;
  Block *block = ferry_find_block(event->device, event->on_device);
  if (block && !block->host_end)
    return NULL;
  if (block)
    block->has_pointers = true;
  for (size_t n = 0, i = *cursor; n < call->count; ++n, ++i) {
    i = i < call->count ? i : 0;
    const Item *item = &call->items[i];
    if (!names_pointer(item))
      continue;
    /* A declare-target variable has no block. Its data then tell: the copy
     * carries their address on the device. */
    const Block *target =
        block ? NULL : ferry_find_block(event->device, *(char **)event->host);
    bool matches =
        block ? item->base == block->host_end - (block->end - event->on_device)
              : target && target->host_end == item->begin + item->size;
    if (matches) {
      *cursor = i;
      return item;
    }
  }
  return NULL;
}
