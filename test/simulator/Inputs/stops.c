/* stops CASE WRONG: each case has a fault when WRONG is 1, and none when 0. */
#include "kernels.h"

#include <string.h>

// NOLINTBEGIN: the faults are on purpose.
#pragma omp begin declare target
int variable = 1;
const int constant = 1;
[[clang::loader_uninitialized]] static int in_team;
#pragma omp allocate(in_team) allocator(omp_pteam_mem_alloc)
static int depth(int n) { return n ? depth(n - 1) + 1 : 0; }
#pragma omp end declare target

static int wrong;
static int *block;

static void touch(int *p) {
  KERNEL(1, 1, is_device_ptr(p)) { *p = 1; }
}

static void host(void) { touch(wrong ? &wrong : block); }
static void after(void) { touch(block + 3 + wrong); }
static void before(void) { touch(block - wrong); }
static void misaligned(void) { touch((int *)((char *)block + 4 - wrong)); }
static void foreign(void) { touch(omp_target_alloc(4, wrong)); }
static void pinned(void) {
  int *p = omp_alloc(4, llvm_omp_target_host_mem_alloc);
  touch(p + wrong);
  if (*p != 1)
    abort();
}

static void freed(void) {
  if (wrong)
    omp_target_free(block, 0);
  omp_target_alloc(16, 0);
  touch(block);
}

static void read_only(void) {
  KERNEL(1, 1) { *(wrong ? (int *)&constant : &variable) = 2; }
}

static void stack(void) {
  int *slots[2];
  KERNEL(1, 2, map(alloc : slots)) {
    int own;
    slots[THREAD] = &own;
    SYNC_TEAM();
    *slots[wrong ? 0 : THREAD] = 1;
  }
}

static void shared(void) {
  int *slot;
  KERNEL(1, 1, map(from : slot)) { slot = &in_team; }
  KERNEL(1, 1, is_device_ptr(slot)) { *(wrong ? slot : &in_team) = 1; }
}

static void atomic(void) {
  KERNEL(1, 1) {
    int own = 0;
    __atomic_fetch_add(wrong ? &own : &variable, 1, __ATOMIC_RELAXED);
  }
}

static void barrier(void) {
  KERNEL(1, 96) {
    int id = wrong;
    if (THREAD < 32)
      (void)GPU(__nvvm_barrier_sync(0));
    else if (THREAD < 70)
      (void)GPU(__nvvm_barrier_sync(id));
  }
}

static void aligned(void) {
  KERNEL(1, 2) {
    if (THREAD && wrong)
      (void)GPU(__syncthreads());
    else
      (void)GPU(__syncthreads());
  }
}

static void warp(void) {
  KERNEL(1, 32) {
    int mask = wrong ? 0x1ffff : 0xffff;
    if (THREAD < 16)
      (void)GPU(__gpu_sync_lane(mask));
    SYNC_TEAM();
  }
}

static void spin(void) {
  KERNEL(8, 8) {
    while (__atomic_exchange_n(&variable, 0, __ATOMIC_ACQUIRE) == 0) {
    }
    if (!wrong)
      __atomic_store_n(&variable, 1, __ATOMIC_RELEASE);
  }
}

static void trap(void) {
  KERNEL(1, 1) {
    if (wrong)
      __builtin_trap();
  }
}

static void unreachable(void) {
  KERNEL(1, 1) {
    if (wrong)
      __builtin_unreachable();
  }
}

static void overflow(void) {
  KERNEL(1, 1) { *(volatile char *)__builtin_alloca(1024 + wrong) = 0; }
}

static void recursion(void) {
  KERNEL(1, 1) { variable = depth(wrong ? 1000 : 10); }
}

static void division(void) {
  KERNEL(1, 1) { variable /= 1 - wrong; }
}

static void host_block(void) { printf("%d\n", *(wrong ? block : &wrong)); }

static void host_global(void) {
  int *p = &variable;
  if (wrong)
    KERNEL(1, 1, map(from : p)) { p = &variable; }
  printf("%d\n", *p);
}

static void copy(void) {
  int from[5] = {0};
  omp_target_memcpy(block, from, 16 + wrong, 0, 0, 0, omp_get_initial_device());
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  wrong = atoi(argv[2]);
  block = omp_target_alloc(4 * sizeof *block, 0);
  // clang-format off
#define CASE(name) if (!strcmp(argv[1], #name)) return name(), 0;
  CASE(host) CASE(after) CASE(before) CASE(misaligned) CASE(foreign) CASE(pinned)
  CASE(freed) CASE(read_only) CASE(stack) CASE(shared) CASE(atomic) CASE(barrier)
  CASE(aligned) CASE(warp) CASE(spin) CASE(trap) CASE(unreachable) CASE(overflow)
  CASE(recursion) CASE(division) CASE(host_block) CASE(host_global) CASE(copy)
      // clang-format on
      return 2;
}
// NOLINTEND
