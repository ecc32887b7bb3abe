/* With unified shared memory a kernel follows the host's pointers. */
#include "kernels.h"

#pragma omp requires unified_shared_memory

int main(void) {
  int value = 1, *pointer = &value;
  KERNEL(1, 1, is_device_ptr(pointer)) { *pointer = 2; }
  return value != 2;
}
