/* A team is one block of the GPU's threads, and its state lies in the block's
 * shared memory.
 *
 * In SPMD mode every thread runs the kernel from its start, and all enter each
 * parallel region together. In generic mode one thread, the leader, runs the
 * code outside parallel regions, and the others wait for work. The leader has a
 * warp to itself, because the lanes of a warp may move in lock step.
 *
 * Only the outermost parallel region has more than one thread. The entry points
 * and their meanings are those of LLVM's own device runtime. */
#ifndef FERRY_RUNTIME_OPENMP_TEAM_H
#define FERRY_RUNTIME_OPENMP_TEAM_H

#include <gpuintrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Shared memory cannot have an initial value. */
#define PER_TEAM __gpu_local __attribute__((loader_uninitialized))

enum { MOST_THREADS = 1024 };

/* The source position that most entry points are given, and none reads. */
typedef struct Ident Ident;

/* What libomptarget allocates for a kernel that has a reduction buffer. */
typedef struct {
  uint32_t teams_done, lock;
  void *reduction_buffer;
} LaunchEnvironment;

/* Each is a variable of its own, so that a kernel keeps only those it reads. */
extern __gpu_local bool __ferry_is_spmd;
extern __gpu_local uint32_t __ferry_team_size; /* of the outermost region */
extern __gpu_local uint32_t __ferry_wanted_threads; /* or 0 for all */
extern __gpu_local uint32_t __ferry_stack_used;
extern __gpu_local uint64_t __ferry_arrivals; /* at this region's barriers */
extern __gpu_local uint8_t __ferry_levels[MOST_THREADS];
extern LaunchEnvironment *__gpu_local __ferry_launch;

/* From the support library. */
void *malloc(size_t bytes);
void free(void *block);
_Noreturn void __ferry_fail(const char *message);

static inline uint32_t hardware_thread(void) { return __gpu_thread_id_x(); }

static inline uint32_t leader(void) {
  return __ferry_is_spmd ? 0 : (__gpu_num_threads_x() - 1) & -__gpu_num_lanes();
}

/* How many threads can work on a parallel region. A generic kernel with one
 * warp has none, and its leader runs the regions itself. */
static inline uint32_t workers(void) {
  uint32_t threads = __gpu_num_threads_x();
  uint32_t reserved = __ferry_is_spmd ? 0 : __gpu_num_lanes();
  return threads > reserved ? threads - reserved : 0;
}

/* How many parallel regions this thread is in. */
static inline uint32_t level(void) { return __ferry_levels[hardware_thread()]; }

static inline uint32_t team_size(void) {
  return level() == 1 ? __ferry_team_size : 1;
}

static inline uint32_t thread_number(void) {
  return team_size() > 1 ? hardware_thread() : 0;
}

/* NVIDIA's barriers have numbers. With two of them, a thread that skips one of
 * the program's barriers hangs, and does not slip through at the next join. */
typedef enum { BARRIER_FORK_JOIN, BARRIER_PROGRAM } Barrier;

/* Waits for all threads of the block that have not left the kernel. */
__attribute__((always_inline)) static inline void sync_block(Barrier barrier) {
#ifdef __NVPTX__
  __nvvm_barrier_sync(barrier);
#else
  (void)barrier;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __gpu_sync_threads();
#endif
}

/* Orders this thread's accesses for every thread of the device. */
static inline void fence(void) {
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);
}

/* Heap memory that the runtime cannot go on without. */
void *__ferry_must_allocate(size_t bytes);

/* A lock is a word that is zero when it is free. */
void __ferry_lock(uint32_t *word);
void __ferry_unlock(uint32_t *word);

#endif
