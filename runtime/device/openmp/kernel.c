/* The start and the end of a kernel, and the parallel regions between them. */
#include "runtime/device/openmp/team.h"

enum { MODE_SPMD = 2, MOST_ARGUMENTS = 16 };

/* The first fields of what the compiler says about a kernel. */
typedef struct {
  uint8_t uses_state_machine, may_nest, mode;
} KernelEnvironment;

/* What a worker calls. It fetches the region's arguments itself. */
typedef void Work(uint16_t level, uint32_t thread);

PER_TEAM bool __ferry_is_spmd;
PER_TEAM uint32_t __ferry_team_size, __ferry_wanted_threads, __ferry_stack_used;
PER_TEAM uint64_t __ferry_arrivals;
PER_TEAM uint8_t __ferry_levels[MOST_THREADS];
LaunchEnvironment *PER_TEAM __ferry_launch;

/* The region that the leader offers; null when the kernel is over. */
static Work *PER_TEAM offered_work;
static void **PER_TEAM offered_arguments;
static void *PER_TEAM few_arguments[MOST_ARGUMENTS];

/* These three are public because LLVM may give a kernel a waiting loop of its
 * own, made of them. */
bool __kmpc_kernel_parallel(Work **work) {
  *work = offered_work;
  bool takes_part = *work && hardware_thread() < __ferry_team_size;
  __ferry_levels[hardware_thread()] = takes_part;
  return takes_part;
}

void __kmpc_kernel_end_parallel(void) { __ferry_levels[hardware_thread()] = 0; }

void __kmpc_barrier_simple_generic(const Ident *ident, int32_t thread) {
  sync_block(BARRIER_FORK_JOIN);
}

void __kmpc_barrier_simple_spmd(const Ident *ident, int32_t thread) {
  sync_block(BARRIER_FORK_JOIN);
}

void __kmpc_get_shared_variables(void ***arguments) {
  *arguments = offered_arguments;
}

/* Each kernel gets its own copy, whose call the device link makes direct. */
__attribute__((always_inline)) static void serve_leader(void) {
  for (;;) {
    sync_block(BARRIER_FORK_JOIN);
    Work *work = NULL;
    bool takes_part = __kmpc_kernel_parallel(&work);
    if (!work)
      return;
    if (takes_part) {
      work(0, hardware_thread());
      __kmpc_kernel_end_parallel();
    }
    sync_block(BARRIER_FORK_JOIN);
  }
}

/* Returns -1 to the threads that are to run the kernel's own code. No barrier
 * is needed, because each thread writes all that it reads before the first. */
__attribute__((always_inline)) int32_t
__kmpc_target_init(const KernelEnvironment *kernel, LaunchEnvironment *launch) {
  bool is_spmd = kernel->mode & MODE_SPMD;
  __ferry_is_spmd = is_spmd;
  __ferry_levels[hardware_thread()] = 0;
  if (is_spmd || hardware_thread() == leader()) {
    __ferry_wanted_threads = 0;
    __ferry_stack_used = 0;
    __ferry_launch = launch;
    return -1;
  }
  if (kernel->uses_state_machine && hardware_thread() < workers())
    serve_leader();
  return (int32_t)hardware_thread();
}

__attribute__((always_inline)) void __kmpc_target_deinit(void) {
  if (__ferry_is_spmd)
    return;
  offered_work = NULL;
  sync_block(BARRIER_FORK_JOIN);
}

/* A region takes two thread numbers and then its arguments. The count is a
 * constant in each call, so one case remains after inlining. */
__attribute__((always_inline)) static void
call_region(void (*region)(void), void **a, int64_t count) {
#define TWO(i) a[i], a[(i) + 1]
#define FOUR(i) TWO(i), TWO((i) + 2)
#define EIGHT(i) FOUR(i), FOUR((i) + 4)
#define SIXTEEN(i) EIGHT(i), EIGHT((i) + 8)
#define CASE(n, ...)                                                           \
  case n:                                                                      \
    ((void (*)())region)(&thread, &bound __VA_OPT__(, ) __VA_ARGS__);          \
    return;
#define FOUR_CASES(n, ...)                                                     \
  CASE(n, __VA_ARGS__)                                                         \
  CASE((n) + 1, __VA_ARGS__ __VA_OPT__(, ) a[n])                               \
  CASE((n) + 2, __VA_ARGS__ __VA_OPT__(, ) TWO(n))                             \
  CASE((n) + 3, __VA_ARGS__ __VA_OPT__(, ) TWO(n), a[(n) + 2])
  int32_t thread = (int32_t)hardware_thread(), bound = 0;
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"
  switch (count) {
    FOUR_CASES(0, )
    FOUR_CASES(4, FOUR(0))
    FOUR_CASES(8, EIGHT(0))
    FOUR_CASES(12, EIGHT(0), FOUR(8))
    FOUR_CASES(16, SIXTEEN(0))
    FOUR_CASES(20, SIXTEEN(0), FOUR(16))
    FOUR_CASES(24, SIXTEEN(0), EIGHT(16))
    FOUR_CASES(28, SIXTEEN(0), EIGHT(16), FOUR(24))
    CASE(32, SIXTEEN(0), SIXTEEN(16))
  default:
    __ferry_fail("a parallel region of C code shares more than 32 variables; "
                 "put some of them in a struct");
  }
#pragma clang diagnostic pop
}

/* The leader's list of arguments is on its stack, which workers cannot read. */
static void offer(Work *work, void **arguments, int64_t count) {
  void **copy = count > MOST_ARGUMENTS
                    ? (void **)__ferry_must_allocate(count * sizeof *copy)
                    : (void **)few_arguments;
  for (int64_t i = 0; i < count; ++i)
    copy[i] = arguments[i];
  offered_arguments = copy;
  offered_work = work;
  sync_block(BARRIER_FORK_JOIN);
  sync_block(BARRIER_FORK_JOIN);
  if (count > MOST_ARGUMENTS)
    free((void *)copy);
}

static uint32_t choose_size(bool is_parallel, int32_t clause) {
  uint32_t wanted = clause > 0 ? (uint32_t)clause : __ferry_wanted_threads;
  if (!is_parallel || !workers())
    return 1;
  return wanted && wanted < workers() ? wanted : workers();
}

__attribute__((always_inline)) void
__kmpc_parallel_60(const Ident *ident, int32_t thread, int32_t is_parallel,
                   int32_t num_threads, int32_t proc_bind, void (*region)(void),
                   Work *work, void **arguments, int64_t count,
                   int32_t is_strict) {
  bool is_outermost = level() == 0, takes_part = true;
  bool is_joint = is_outermost && __ferry_is_spmd;
  if (is_outermost) {
    uint32_t size = choose_size(is_parallel, num_threads);
    if (hardware_thread() == leader()) {
      __ferry_team_size = size;
      __ferry_arrivals = 0;
    }
    if (!__ferry_is_spmd && size > 1) {
      offer(work, arguments, count);
      return;
    }
    takes_part = !is_joint || hardware_thread() < size;
  }
  if (is_joint)
    sync_block(BARRIER_FORK_JOIN);
  if (takes_part) {
    ++__ferry_levels[hardware_thread()];
    call_region(region, arguments, count);
    --__ferry_levels[hardware_thread()];
  }
  if (is_joint)
    sync_block(BARRIER_FORK_JOIN);
}

/* The device link gives these three to a kernel that never reads its team's
 * state. In generic mode such a kernel has no parallel region. */
__attribute__((always_inline)) int32_t
__ferry_lean_init(const KernelEnvironment *kernel, LaunchEnvironment *launch) {
  return (kernel->mode & MODE_SPMD) || hardware_thread() == 0
             ? -1
             : (int32_t)hardware_thread();
}

__attribute__((always_inline)) void __ferry_lean_deinit(void) {}

__attribute__((always_inline)) void
__ferry_lean_parallel(const Ident *ident, int32_t thread, int32_t is_parallel,
                      int32_t num_threads, int32_t proc_bind,
                      void (*region)(void), Work *work, void **arguments,
                      int64_t count, int32_t is_strict) {
  if (num_threads <= 0 || hardware_thread() < (uint32_t)num_threads)
    call_region(region, arguments, count);
}
