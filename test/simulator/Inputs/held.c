// Half of a wavefront shuffles, while the other half waits for it in a loop.
// NOLINTBEGIN
#include "kernels.h"

int main(void) {
  int done = 0;
  KERNEL(1, 64, map(done)) {
    if (THREAD < 32)
      __atomic_store_n(&done, GPU(__gpu_shuffle_idx_u32(-1, 0, 1, 64)),
                       __ATOMIC_RELEASE);
    while (!__atomic_load_n(&done, __ATOMIC_ACQUIRE)) {
    }
  }
}
// NOLINTEND
