/* The functions of memory that compilers call by name. The back ends expand
 * LLVM's intrinsics in place, so the first three need no loops of their own. */
#include "runtime/device/libc/libc.h"

void *memcpy(void *restrict to, const void *restrict from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}

void *memmove(void *to, const void *from, size_t bytes) {
  return __builtin_memmove(to, from, bytes);
}

void *memset(void *to, int byte, size_t bytes) {
  return __builtin_memset(to, byte, bytes);
}

int memcmp(const void *left, const void *right, size_t bytes) {
  const unsigned char *a = left, *b = right;
  for (size_t i = 0; i < bytes; i++)
    if (a[i] != b[i])
      return a[i] - b[i];
  return 0;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

__attribute__((malloc)) void *__ferry_allocate(size_t bytes) {
  void *block = malloc(bytes ? bytes : 1);
  if (!block)
    __ferry_fail("the device's heap is full; on NVIDIA GPUs, "
                 "LIBOMPTARGET_HEAP_SIZE sets its size in bytes");
  return block;
}

#ifdef __AMDGPU__
/* Tells clang's code where a kernel finds its launch's sizes. Versions 5 and 6
 * of AMD's code objects agree on that. */
const __attribute__((address_space(4))) uint32_t __oclc_ABI_version = 600;
#endif
