/* malloc and free on AMD GPUs. The array takes no room in the program's file,
 * and none on the device unless a kernel allocates. */
#include "runtime/device/libc/libc.h"

#ifdef __AMDGPU__
#include "runtime/device/libc/heap.h"

static Heap heap;

void *malloc(size_t bytes) { return heap_allocate(&heap, bytes); }

void free(void *block) { heap_free(&heap, block); }
#endif
