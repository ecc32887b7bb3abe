/* Barriers, the constructs that one thread runs, and critical sections. */
#include "runtime/device/openmp/team.h"

/* The hardware's barrier is for a whole block. A part of one counts arrivals:
 * the count only grows, so the lanes of a warp need not take turns. */
static void sync_some(uint32_t threads) {
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
  uint64_t ticket = __scoped_atomic_fetch_add(
      &__ferry_arrivals, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  uint64_t all = ticket - ticket % threads + threads;
  while (__scoped_atomic_load_n(&__ferry_arrivals, __ATOMIC_RELAXED,
                                __MEMORY_SCOPE_WRKGRP) < all)
    __gpu_thread_suspend();
  __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP);
}

void __kmpc_barrier(const Ident *ident, int32_t thread) {
  uint32_t threads =
      __ferry_is_spmd && level() == 0 ? __gpu_num_threads_x() : team_size();
  if (threads == __gpu_num_threads_x())
    sync_block(BARRIER_PROGRAM);
  else if (threads > 1)
    sync_some(threads);
}

/* Cancellation is never on. */
int32_t __kmpc_cancel_barrier(const Ident *ident, int32_t thread) {
  __kmpc_barrier(ident, thread);
  return 0;
}

int32_t __kmpc_cancel(const Ident *ident, int32_t thread, int32_t kind) {
  return 0;
}

int32_t __kmpc_cancellationpoint(const Ident *ident, int32_t thread,
                                 int32_t kind) {
  return 0;
}

void __kmpc_flush(const Ident *ident) { fence(); }

int32_t __kmpc_masked(const Ident *ident, int32_t thread, int32_t filter) {
  return thread_number() == (uint32_t)filter;
}

int32_t __kmpc_master(const Ident *ident, int32_t thread) {
  return thread_number() == 0;
}

int32_t __kmpc_single(const Ident *ident, int32_t thread) {
  return thread_number() == 0;
}

void __kmpc_end_masked(const Ident *ident, int32_t thread) {}
void __kmpc_end_master(const Ident *ident, int32_t thread) {}
void __kmpc_end_single(const Ident *ident, int32_t thread) {}

/* One thread runs the whole of an ordered loop. */
void __kmpc_ordered(const Ident *ident, int32_t thread) {}
void __kmpc_end_ordered(const Ident *ident, int32_t thread) {}

/* The compiler has the lanes of a warp come here one at a time. */
void __kmpc_critical(const Ident *ident, int32_t thread, uint32_t *name) {
  __ferry_lock(name);
}

void __kmpc_critical_with_hint(const Ident *ident, int32_t thread,
                               uint32_t *name, int32_t hint) {
  __ferry_lock(name);
}

void __kmpc_end_critical(const Ident *ident, int32_t thread, uint32_t *name) {
  __ferry_unlock(name);
}

uint64_t __kmpc_warp_active_thread_mask(void) { return __gpu_lane_mask(); }

void __kmpc_syncwarp(uint64_t lanes) { __gpu_sync_lane(lanes); }
