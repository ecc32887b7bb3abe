/* Spin locks, and OpenMP's lock routines. A lock variable has eight bytes, of
 * which a nestable one uses the second four for its depth. */
#include "runtime/device/openmp/team.h"

typedef struct {
  uint32_t owner, depth;
} NestLock;

static bool try_lock_as(uint32_t *word, uint32_t owner) {
  uint32_t is_free = 0;
  /* A GPU has no atomics on a thread's stack, and needs none there. */
  if (__gpu_is_ptr_private(word)) {
    if (*word)
      return false;
    *word = owner;
    return true;
  }
  if (!__scoped_atomic_compare_exchange_n(word, &is_free, owner, false,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                          __MEMORY_SCOPE_DEVICE))
    return false;
  fence();
  return true;
}

void __ferry_lock(uint32_t *word) {
  while (!try_lock_as(word, 1))
    __gpu_thread_suspend();
}

void __ferry_unlock(uint32_t *word) {
  fence();
  *(volatile uint32_t *)word = 0;
}

void omp_init_lock(uint32_t *lock) { *lock = 0; }
void omp_init_lock_with_hint(uint32_t *lock, int32_t hint) { *lock = 0; }
void omp_destroy_lock(void *lock) {}
void omp_set_lock(uint32_t *lock) { __ferry_lock(lock); }
void omp_unset_lock(uint32_t *lock) { __ferry_unlock(lock); }
int32_t omp_test_lock(uint32_t *lock) { return try_lock_as(lock, 1); }

void omp_init_nest_lock(NestLock *lock) { *lock = (NestLock){0}; }

void omp_init_nest_lock_with_hint(NestLock *lock, int32_t hint) {
  omp_init_nest_lock(lock);
}

void omp_destroy_nest_lock(NestLock *lock) {}

int32_t omp_test_nest_lock(NestLock *lock) {
  uint32_t self = __gpu_block_id_x() * MOST_THREADS + hardware_thread() + 1;
  if (*(volatile uint32_t *)&lock->owner != self &&
      !try_lock_as(&lock->owner, self))
    return 0;
  return (int32_t)++lock->depth;
}

void omp_set_nest_lock(NestLock *lock) {
  while (!omp_test_nest_lock(lock))
    __gpu_thread_suspend();
}

void omp_unset_nest_lock(NestLock *lock) {
  if (--lock->depth == 0)
    __ferry_unlock(&lock->owner);
}
