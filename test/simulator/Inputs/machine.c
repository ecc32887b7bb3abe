/* Prints what the simulated machine is like. */
#include "kernels.h"

#include <sys/wait.h>
#include <unistd.h>

// NOLINTBEGIN: it reads fresh memory on purpose.
#pragma omp begin declare target
int counter = 10;
int *to_counter = &counter;
[[clang::loader_uninitialized]] static int in_team;
#pragma omp allocate(in_team) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

static int bump(int device) {
  int value;
  KERNEL(1, 1, device(device) map(from : value)) { value = ++*to_counter; }
  return value;
}

static void garbage(void) {
  int fresh[1], seen[3];
  KERNEL(1, 1, map(alloc : fresh) map(from : seen)) {
    volatile int own[2];
    seen[0] = fresh[0];
    seen[1] = *(volatile int *)&in_team;
    seen[2] = own[1];
  }
  printf("garbage %x %x %x\n", seen[0], seen[1], seen[2]);
}

static void warps(void) {
  int lanes, next[128], misses = 0;
  KERNEL(1, 128, map(from : lanes, next)) {
    lanes = GPU(__gpu_num_lanes());
    next[THREAD] = GPU(__gpu_shuffle_idx_u32(
        __gpu_lane_mask(), __gpu_lane_id() ^ 1, THREAD, __gpu_num_lanes()));
  }
  for (int i = 0; i < 128; i++)
    misses += next[i] != (i ^ 1);
  printf("lanes %d, wrong shuffles %d\n", lanes, misses);
}

static void order(void) {
  unsigned hash = 0;
  int log[128], count = 0, racy = 0;
  KERNEL(4, 32, map(from : log) map(tofrom : count, racy)) {
    log[__atomic_fetch_add(&count, 1, __ATOMIC_RELAXED)] = TEAM * 32 + THREAD;
    racy++;
  }
  for (int i = 0; i < 128; i++)
    hash = hash * 31 + log[i];
  printf("atomic %d, lost updates %d\norder %x\n", count, racy < 128, hash);
}

static void host_threads(void) {
  int total = 0;
#pragma omp parallel for num_threads(4) reduction(+ : total)
  for (int i = 0; i < 8; i++) {
    int count = 0;
    KERNEL(40, 32, device(i % 2) map(tofrom : count)) {
      __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
    }
    total += count;
  }
  printf("host threads %d\n", total);
}

int main(void) {
  if (fork() == 0) {
    printf("child %d\n", bump(0));
    return 0;
  }
  wait(NULL);
  bump(0);
  printf("devices %d, counters %d %d\n", omp_get_num_devices(), bump(0),
         bump(1));
  garbage();
  warps();
  order();
  host_threads();
}
// NOLINTEND
