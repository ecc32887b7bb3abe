/* The C library's heap, which the host, libomptarget's CPU device and its
 * kernels all share. */
#include "runtime/sanitizer/sanitizer.h"

#include <malloc.h>

_Thread_local const char *ferry_freeing_site;
_Thread_local bool ferry_allocates_shared;

static _Thread_local struct {
  size_t size, gap;
  const char *block;
} allocating, freeing;

void ferry_expect_block(size_t size, size_t gap) {
  allocating.size = size;
  allocating.gap = gap;
}

bool ferry_is_expected_block(const char *block) {
  bool is_expected = block && block == allocating.block;
  allocating.size = 0;
  allocating.block = NULL;
  return is_expected;
}

void ferry_expect_free(const char *block, size_t gap) {
  freeing.block = block;
  freeing.gap = gap;
}

static void end_block(char *block) {
  if (!block || !ferry_sanitizer_shadow)
    return;
  if (ferry_host_records)
    ferry_end_host_memory(block, malloc_usable_size(block), ferry_freeing_site);
  if (*ferry_shadow_of(block) & DEVICE_READ_PASSES)
    ferry_clear_shadow(block, malloc_usable_size(block));
}

static void *allocate_shared(void *(*allocate)(size_t, int), size_t size,
                             int device) {
  ferry_allocates_shared = true;
  char *block = allocate(size, device);
  ferry_allocates_shared = false;
  if (block)
    ferry_let_kernels_pass(block, size);
  return block;
}

#pragma GCC visibility push(default)
// NOLINTBEGIN(misc-use-internal-linkage,readability-inconsistent-declaration-parameter-name)

/* What is allocated while a kernel runs may be that kernel's. */
void *malloc(size_t size) {
  if (size && size == allocating.size) {
    char *block = FERRY_NEXT(malloc)(size + 2 * allocating.gap);
    allocating.size = 0;
    allocating.block = block ? block + allocating.gap : NULL;
    return (void *)allocating.block;
  }
  char *block = FERRY_NEXT(malloc)(size);
  if (block && ferry_running_kernels && !ferry_sim_bytes_of)
    ferry_let_kernels_pass(block, size);
  return block;
}

void free(void *block) {
  if (block && block == freeing.block) {
    freeing.block = NULL;
    block = (char *)block - freeing.gap;
  } else {
    end_block(block);
  }
  FERRY_NEXT(free)(block);
}

void *realloc(void *block, size_t size) {
  end_block(block);
  return FERRY_NEXT(realloc)(block, size);
}

void *llvm_omp_target_alloc_host(size_t size, int device) {
  return allocate_shared(FERRY_NEXT(llvm_omp_target_alloc_host), size, device);
}

void *llvm_omp_target_alloc_shared(size_t size, int device) {
  return allocate_shared(FERRY_NEXT(llvm_omp_target_alloc_shared), size,
                         device);
}

// NOLINTEND(misc-use-internal-linkage,readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
