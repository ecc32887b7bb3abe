/* The lanes of a warp may move in lock step, and then one that spins on a lock
 * keeps another that holds it from going on. So the lanes that arrive together
 * take turns, and only threads of different warps ever compete. */
#ifndef FERRY_RUNTIME_LOCK_H
#define FERRY_RUNTIME_LOCK_H

#include <gpuintrin.h>
#include <stdint.h>

/* Calls `work` while this thread holds the lowest bit of `lock`. It is always
 * inlined, so that the call is a direct one. */
__attribute__((always_inline)) static inline void
/* NOLINTNEXTLINE(readability-non-const-parameter): the atomics write it. */
exclusively(uint32_t *lock, void (*work)(void *), void *argument) {
  uint64_t lanes = __gpu_lane_mask();
  for (uint64_t waiting = lanes; waiting; waiting &= waiting - 1) {
    if (__gpu_lane_id() == (uint32_t)__builtin_ctzll(waiting)) {
      while (__scoped_atomic_fetch_or(lock, 1, __ATOMIC_RELAXED,
                                      __MEMORY_SCOPE_DEVICE) &
             1)
        __gpu_thread_suspend();
      __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);
      work(argument);
      __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);
      __scoped_atomic_fetch_and(lock, ~1U, __ATOMIC_RELAXED,
                                __MEMORY_SCOPE_DEVICE);
    }
    __gpu_sync_lane(lanes);
  }
}

#endif
