/* The allocations that are on the devices now. Most are freed by the construct
 * that made them, so the newest lie in a short array. The rest are in a tree by
 * their addresses. A block may move as soon as the lock is released. */
#include "runtime/profile/profiler.h"

#include <search.h>
#include <stdlib.h>

enum { MOST_YOUNG = 16 };

static Block young[MOST_YOUNG];
static size_t young_count;
static void *tree;
static uint64_t serial;

/* Blocks that overlap are equal, so one of a single byte finds its holder. */
static int compare(const void *left, const void *right) {
  const Block *a = left, *b = right;
  if (a->device != b->device)
    return a->device < b->device ? -1 : 1;
  return ((uintptr_t)a->begin >= (uintptr_t)b->end) -
         ((uintptr_t)a->end <= (uintptr_t)b->begin);
}

static void plant(const Block *from) {
  Block *block = ferry_resize(NULL, sizeof *block);
  *block = *from;
  /* One that is in the way was freed by a routine that tells no tool. */
  for (Block **found;
       (found = (Block **)tsearch(block, &tree, compare)) && *found != block;)
    ferry_remove_block(*found);
}

void ferry_add_block(const DataEvent *event, const char *name) {
  if (young_count == MOST_YOUNG) {
    for (size_t i = 0; i < MOST_YOUNG; ++i)
      plant(&young[i]);
    young_count = 0;
  }
  const Item *item = event->item;
  young[young_count++] =
      (Block){.device = event->device,
              .begin = event->on_device,
              .end = event->on_device + event->size,
              .host_end = item ? item->begin + item->size : NULL,
              .name = name,
              .serial = ++serial};
}

Block *ferry_find_block(int device, const char *address) {
  Block key = {.device = device, .begin = address, .end = address + 1};
  for (size_t i = young_count; i--;)
    if (compare(&key, &young[i]) == 0)
      return &young[i];
  Block **found = (Block **)tfind(&key, &tree, compare);
  return found ? *found : NULL;
}

void ferry_remove_block(Block *block) {
  if ((uintptr_t)block - (uintptr_t)young < sizeof young) {
    *block = young[--young_count];
    return;
  }
  tdelete(block, &tree, compare);
  free(block);
}
