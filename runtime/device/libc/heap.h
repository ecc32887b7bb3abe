/* A heap in one array, for a GPU whose driver has none. Sizes are rounded up to
 * a power of two. A block is cut from the array when first needed, and waits on
 * the stack of its size when it is free.
 *
 * No thread ever waits for another, so lanes in lock step are safe. This is a
 * header so that a test can run it on the host's threads. */
#ifndef FERRY_RUNTIME_HEAP_H
#define FERRY_RUNTIME_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HEAP_BYTES = 256 << 20, SIZE_CLASSES = 32 };

/* The unit of the heap, and what precedes each block. */
typedef struct {
  _Alignas(16) uint32_t size_class; /* The block has 2^size_class cells. */
  uint32_t next;                    /* A free block's first cell, or 0. */
} Cell;

/* All zeros is an empty heap. A stack's word holds its top block and, above it,
 * a count of changes, by which a thread notices that the top left and came back
 * while it looked. */
typedef struct {
  uint64_t stacks[SIZE_CLASSES];
  uint32_t cells_used;
  Cell cells[HEAP_BYTES / sizeof(Cell)];
} Heap;

/* NOLINTNEXTLINE(readability-non-const-parameter): the atomic writes both. */
static inline bool replace_top(uint64_t *stack, uint64_t *seen, uint32_t top) {
  uint64_t changed = ((*seen >> 32) + 1) << 32 | top;
  return __atomic_compare_exchange_n(stack, seen, changed, false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

static inline uint32_t reuse_block(Heap *heap, uint32_t size_class) {
  uint64_t *stack = &heap->stacks[size_class];
  uint64_t seen = __atomic_load_n(stack, __ATOMIC_ACQUIRE);
  for (uint32_t top; (top = (uint32_t)seen);)
    if (replace_top(
            stack, &seen,
            __atomic_load_n(&heap->cells[top - 1].next, __ATOMIC_RELAXED)))
      return top;
  return 0;
}

static inline uint32_t cut_block(Heap *heap, uint32_t size_class) {
  uint32_t cells = 1 + (1U << size_class);
  uint32_t used = __atomic_load_n(&heap->cells_used, __ATOMIC_RELAXED);
  while (cells <= (HEAP_BYTES / sizeof(Cell)) - used)
    if (__atomic_compare_exchange_n(&heap->cells_used, &used, used + cells,
                                    false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED)) {
      heap->cells[used].size_class = size_class;
      return used + 1;
    }
  return 0;
}

static inline void *heap_allocate(Heap *heap, size_t bytes) {
  if (bytes > HEAP_BYTES)
    return NULL;
  uint32_t size_class = 0;
  while (sizeof(Cell) << size_class < bytes)
    size_class++;
  uint32_t block = reuse_block(heap, size_class);
  if (!block)
    block = cut_block(heap, size_class);
  while (!block && ++size_class < SIZE_CLASSES)
    block = reuse_block(heap, size_class);
  return block ? &heap->cells[block] : NULL;
}

static inline void heap_free(Heap *heap, void *block) {
  if (!block)
    return;
  Cell *header = (Cell *)block - 1;
  uint64_t *stack = &heap->stacks[header->size_class];
  uint64_t seen = __atomic_load_n(stack, __ATOMIC_RELAXED);
  do
    __atomic_store_n(&header->next, (uint32_t)seen, __ATOMIC_RELAXED);
  while (!replace_top(stack, &seen, (uint32_t)((Cell *)block - heap->cells)));
}

#endif
