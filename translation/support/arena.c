/* A chain of blocks that double in size up to a cap, handed out in order. */
#include "translation/support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, FIRST_BLOCK = 16 << 10, LARGEST_BLOCK = 256 << 10 };

struct ArenaBlock {
  ArenaBlock *previous;
  _Alignas(ALIGNMENT) char bytes[];
};

static void add_block(Arena *arena, size_t bytes) {
  if (arena->block_size < LARGEST_BLOCK)
    arena->block_size = arena->block_size ? 2 * arena->block_size : FIRST_BLOCK;
  size_t size = bytes > arena->block_size ? bytes : arena->block_size;
  ArenaBlock *block = malloc(sizeof(ArenaBlock) + size);
  /* The compiler around us cannot go on without memory either. */
  if (!block)
    abort();
  block->previous = arena->blocks;
  arena->blocks = block;
  arena->next = block->bytes;
  arena->left = size;
}

void *ferry_allocate(Arena *arena, size_t bytes) {
  bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (!arena->next || bytes > arena->left)
    add_block(arena, bytes);
  void *memory = arena->next;
  arena->next += bytes;
  arena->left -= bytes;
  return memset(memory, 0, bytes);
}

void ferry_free_arena(Arena *arena) {
  while (arena->blocks) {
    ArenaBlock *block = arena->blocks;
    arena->blocks = block->previous;
    free(block);
  }
  *arena = (Arena){0};
}

char *ferry_copy_text(Arena *arena, const char *text, size_t length) {
  char *copy = ferry_allocate(arena, length + 1);
  return length ? memcpy(copy, text, length) : copy;
}

char *ferry_vformat(Arena *arena, const char *format, va_list arguments) {
  char small[256];
  va_list again;
  va_copy(again, arguments);
  int written = vsnprintf(small, sizeof small, format, again);
  va_end(again);
  size_t length = written < 0 ? 0 : (size_t)written;
  if (length < sizeof small)
    return ferry_copy_text(arena, small, length);
  char *text = ferry_allocate(arena, length + 1);
  (void)vsnprintf(text, length + 1, format, arguments);
  return text;
}

char *ferry_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = ferry_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

void *ferry_grow(Arena *arena, void *items, size_t count, size_t *capacity,
                 size_t item_size) {
  if (count < *capacity)
    return items;
  *capacity = *capacity ? 2 * *capacity : 8;
  void *larger = ferry_allocate(arena, *capacity * item_size);
  return count ? memcpy(larger, items, count * item_size) : larger;
}
