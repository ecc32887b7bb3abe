/* AMD's heap, on the host's threads: no block is given out twice, freed blocks
 * are used again, and a full heap says so. */
#include "runtime/device/libc/heap.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Heap heap;

static void require(bool holds, const char *what) {
  if (holds)
    return;
  fprintf(stderr, "not so: %s\n", what);
  exit(EXIT_FAILURE);
}

static void *churn(void *argument) {
  enum { HELD = 8, ROUNDS = 200000, LARGEST = 3000 };
  unsigned seed = *(unsigned *)argument;
  char mark = (char)seed, *blocks[HELD] = {0};
  size_t sizes[HELD] = {0};
  for (int round = 0; round < ROUNDS; round++) {
    int i = rand_r(&seed) % HELD;
    require(!sizes[i] ||
                (blocks[i][0] == mark && blocks[i][sizes[i] - 1] == mark),
            "a block keeps its contents");
    heap_free(&heap, blocks[i]);
    sizes[i] = (size_t)(rand_r(&seed) % LARGEST);
    blocks[i] = heap_allocate(&heap, sizes[i]);
    require(blocks[i] && (uintptr_t)blocks[i] % 16 == 0, "a block is aligned");
    memset(blocks[i], mark, sizes[i]);
  }
  return NULL;
}

int main(void) {
  enum { THREADS = 4 };
  pthread_t threads[THREADS];
  unsigned seeds[THREADS] = {1, 2, 3, 4};
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, churn, &seeds[i]);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  require(heap.cells_used * sizeof(Cell) < 1 << 20, "blocks are used again");

  void *half = heap_allocate(&heap, HEAP_BYTES / 2);
  require(half && !heap_allocate(&heap, HEAP_BYTES / 2) &&
              !heap_allocate(&heap, SIZE_MAX),
          "the heap has an end");
  heap_free(&heap, half);
  require(heap_allocate(&heap, HEAP_BYTES / 2) == half, "room comes back");
  return EXIT_SUCCESS;
}
