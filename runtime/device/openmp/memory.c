/* Memory that all threads of a team can reach, and OpenMP's allocators. */
#include "runtime/device/openmp/team.h"

enum { ALIGNMENT = 16, STACK_BYTES = 1024 };

/* The leader of a generic kernel keeps small variables here. */
static PER_TEAM _Alignas(ALIGNMENT) char stack[STACK_BYTES];

void *__ferry_must_allocate(size_t bytes) {
  void *block = malloc(bytes ? bytes : 1);
  if (!block)
    __ferry_fail("the device's heap is full; on NVIDIA GPUs, "
                 "LIBOMPTARGET_HEAP_SIZE sets its size");
  return block;
}

static size_t padded(size_t bytes) { return (bytes + ALIGNMENT) & -ALIGNMENT; }

/* Blocks are freed in the reverse order of their allocation. */
void *__kmpc_alloc_shared(size_t bytes) {
  if (__ferry_is_spmd || hardware_thread() != leader() ||
      padded(bytes) > STACK_BYTES - __ferry_stack_used)
    return __ferry_must_allocate(bytes);
  void *block = (void *)&stack[__ferry_stack_used];
  __ferry_stack_used += padded(bytes);
  return block;
}

void __kmpc_free_shared(void *block, size_t bytes) {
  if (__gpu_is_ptr_local(block))
    __ferry_stack_used -= padded(bytes);
  else
    free(block);
}

/* Every allocator is the heap. This comes just before what is handed out. */
typedef struct {
  void *block;
  size_t bytes;
} Header;

void *omp_aligned_alloc(size_t alignment, size_t bytes, uintptr_t allocator) {
  size_t room = alignment > sizeof(Header) ? alignment : sizeof(Header);
  char *block = bytes && bytes < SIZE_MAX - room ? malloc(bytes + room) : NULL;
  if (!block)
    return NULL;
  char *start = block + room - (uintptr_t)block % room;
  ((Header *)start)[-1] = (Header){block, bytes};
  return start;
}

void *omp_alloc(size_t bytes, uintptr_t allocator) {
  return omp_aligned_alloc(ALIGNMENT, bytes, allocator);
}

void omp_free(void *start, uintptr_t allocator) {
  if (start)
    free(((Header *)start)[-1].block);
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size,
                         uintptr_t allocator) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes))
    return NULL;
  void *start = omp_aligned_alloc(alignment, bytes, allocator);
  return start ? __builtin_memset(start, 0, bytes) : NULL;
}

void *omp_calloc(size_t count, size_t size, uintptr_t allocator) {
  return omp_aligned_calloc(ALIGNMENT, count, size, allocator);
}

void *omp_realloc(void *old, size_t bytes, uintptr_t allocator,
                  uintptr_t old_allocator) {
  void *start = omp_alloc(bytes, allocator);
  if (start && old) {
    size_t had = ((Header *)old)[-1].bytes;
    __builtin_memcpy(start, old, had < bytes ? had : bytes);
  }
  if (start || !bytes)
    omp_free(old, old_allocator);
  return start;
}

void *__kmpc_alloc(int32_t thread, size_t bytes, uintptr_t allocator) {
  return omp_alloc(bytes, allocator);
}

void *__kmpc_aligned_alloc(int32_t thread, size_t alignment, size_t bytes,
                           uintptr_t allocator) {
  return omp_aligned_alloc(alignment, bytes, allocator);
}

void __kmpc_free(int32_t thread, void *start, uintptr_t allocator) {
  omp_free(start, allocator);
}
