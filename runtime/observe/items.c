/* The entries of one call, and finding one by its address. A mapper can add
 * millions, so a long list gets a hash table of positions. */
#include "runtime/observe/observe.h"
#include "translation/plan/flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SEARCHED = 32 };

void *ferry_resize(void *block, size_t size) {
  void *resized = realloc(block, size);
  if (!resized) {
    fputs("ferry: error: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
  }
  return resized;
}

Label ferry_read_label(const char *label) {
  Label fields = {"", "", 0, 0, 0, 0};
  const char *second = label && *label ? strchr(label + 1, ';') : NULL;
  const char *numbers = second ? strchr(second + 1, ';') : NULL;
  if (!numbers)
    return fields;
  fields = (Label){label + 1,
                   second + 1,
                   (int)(second - label - 1),
                   (int)(numbers - second - 1),
                   0,
                   0};
  char *rest = NULL;
  fields.line = (unsigned)strtoul(numbers + 1, &rest, 10);
  fields.column = *rest ? (unsigned)strtoul(rest + 1, NULL, 10) : 0;
  return fields;
}

void ferry_add_item(Call *call, Item item) {
  if (call->count == call->room) {
    call->room = call->room ? 2 * call->room : LONGEST_SEARCHED / 2;
    call->items = ferry_resize(call->items, call->room * sizeof(Item));
  }
  call->items[call->count++] = item;
}

static size_t first_slot(const Call *call, const char *begin) {
  return ((uintptr_t)begin * UINT64_C(0x9e3779b97f4a7c15) >> 32) %
         call->slot_count;
}

/* A slot holds a position plus one. Entries of one address stay in order. */
static void index_items(Call *call) {
  if (call->slot_count < 2 * call->room) {
    call->slot_count = 2 * call->room;
    call->slots =
        ferry_resize(call->slots, call->slot_count * sizeof(uint32_t));
    memset(call->slots, 0, call->slot_count * sizeof(uint32_t));
    call->indexed = 0;
  }
  for (; call->indexed < call->count; ++call->indexed) {
    const Item *item = &call->items[call->indexed];
    if (!item->size)
      continue;
    size_t slot = first_slot(call, item->begin);
    while (call->slots[slot])
      slot = (slot + 1) % call->slot_count;
    call->slots[slot] = (uint32_t)call->indexed + 1;
  }
}

typedef struct {
  const char *begin;
  uint64_t least, most, attach;
} Wanted;

static bool matches(const Item *item, Wanted wanted) {
  return item->begin == wanted.begin && item->size >= wanted.least &&
         item->size <= wanted.most &&
         (item->type & (MAP_ATTACH | MAP_LITERAL)) == wanted.attach;
}

static inline const Item *find(Call *call, Wanted wanted) {
  if (call->count <= LONGEST_SEARCHED) {
    for (size_t i = 0; i < call->count; ++i)
      if (matches(&call->items[i], wanted))
        return &call->items[i];
    return NULL;
  }
  index_items(call);
  for (size_t slot = first_slot(call, wanted.begin); call->slots[slot];
       slot = (slot + 1) % call->slot_count)
    if (matches(&call->items[call->slots[slot] - 1], wanted))
      return &call->items[call->slots[slot] - 1];
  return NULL;
}

const Item *ferry_find_item(Call *call, const char *begin, uint64_t least,
                            uint64_t most) {
  return find(call, (Wanted){begin, least, most, 0});
}

const Item *ferry_find_attach(Call *call, const Item *data) {
  return find(call, (Wanted){data->begin, 1, UINT64_MAX, MAP_ATTACH});
}
