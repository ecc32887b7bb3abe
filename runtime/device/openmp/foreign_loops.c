/* Loop schedules for the kernels of clang, of the stock flang, and of Ferry's
 * first release. Today's Ferry computes a thread's iterations in place. Loops
 * come normalised: they step by one, and their bounds are inclusive. */
#include "runtime/device/openmp/team.h"

enum {
  STATIC = 34,
  FIRST_ORDERED = 65,
  LAST_ORDERED = 72,
  DISTRIBUTE = 92,
  DISTRIBUTE_AND_THREADS = 93,
  MODIFIERS = 3 << 29,
};

/* One of `count` threads or teams that share a loop. */
typedef struct {
  uint64_t number, count;
} Sharer;

static Sharer this_thread(void) {
  return (Sharer){thread_number(), team_size()};
}

static Sharer this_team(void) {
  return (Sharer){__gpu_block_id_x(), __gpu_num_blocks_x()};
}

static Sharer in_grid(void) {
  Sharer team = this_team(), thread = this_thread();
  return (Sharer){team.number * thread.count + thread.number,
                  team.count * thread.count};
}

/* `length` iterations from `first`, and again every `period`. */
typedef struct {
  uint64_t first, length, period;
  bool has_last;
} Share;

static Share share(Sharer sharer, int32_t schedule, uint64_t total,
                   int64_t chunk) {
  schedule &= ~MODIFIERS;
  if (schedule == DISTRIBUTE_AND_THREADS)
    sharer = in_grid();
  if (schedule != STATIC && schedule != DISTRIBUTE) {
    uint64_t length = chunk > 0 ? (uint64_t)chunk : 1;
    return (Share){sharer.number * length, length, sharer.count * length,
                   (total - 1) / length % sharer.count == sharer.number};
  }
  uint64_t each = total / sharer.count, rest = total % sharer.count;
  bool has_extra = sharer.number < rest;
  uint64_t first = sharer.number * each + (has_extra ? sharer.number : rest);
  uint64_t length = each + has_extra;
  return (Share){first, length, total, length && first + length == total};
}

/* A dispatched loop in progress. Its chunks go round the threads. */
typedef struct Dispatch Dispatch;
struct Dispatch {
  Dispatch *outer;
  uint64_t lower, total;
  Share share;
};

static Dispatch *PER_TEAM dispatches[MOST_THREADS];

static void begin_dispatch(int32_t schedule, uint64_t lower, uint64_t total,
                           int64_t chunk) {
  Dispatch *loop = __ferry_must_allocate(sizeof *loop);
  *loop = (Dispatch){dispatches[hardware_thread()], lower, total,
                     share(this_thread(), schedule, total, chunk)};
  schedule &= ~MODIFIERS;
  if (FIRST_ORDERED <= schedule && schedule <= LAST_ORDERED)
    loop->share = (Share){thread_number() ? total : 0, total, total, false};
  dispatches[hardware_thread()] = loop;
}

/* The next chunk, whose length is 0 when the loop is over. */
static Share next_chunk(void) {
  Dispatch *loop = dispatches[hardware_thread()];
  Share chunk = loop->share;
  if (chunk.first >= loop->total || !chunk.length) {
    dispatches[hardware_thread()] = loop->outer;
    free(loop);
    return (Share){0};
  }
  chunk.has_last = chunk.length >= loop->total - chunk.first;
  if (chunk.has_last)
    chunk.length = loop->total - chunk.first;
  chunk.first += loop->lower;
  loop->share.first += chunk.period;
  return chunk;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define STATIC_INIT(name, sharer, Type, Signed)                                \
  void name(const Ident *ident, int32_t thread, int32_t schedule,              \
            int32_t *has_last, Type *lower, Type *upper, Signed *stride,       \
            Signed step, Signed chunk) {                                       \
    Share own =                                                                \
        share(sharer, schedule, (uint64_t)(*upper - *lower) + 1, chunk);       \
    *has_last = own.has_last;                                                  \
    *lower += (Type)own.first;                                                 \
    *upper = *lower + (Type)own.length - 1;                                    \
    *stride = (Signed)own.period;                                              \
  }

/* The stock flang passes the loop's body as a function. */
#define CALLBACK_LOOP(name, sharer, Type, ...)                                 \
  void name(const Ident *ident, void (*body)(Type, void *), void *data,        \
            Type total, __VA_ARGS__, uint8_t has_one_iteration_each) {         \
    Sharer own = sharer;                                                       \
    for (uint64_t i = own.number; i < (uint64_t)total; i += own.count)         \
      body((Type)i, data);                                                     \
  }

#define SCHEDULES(suffix, Type, Signed)                                        \
  STATIC_INIT(__kmpc_for_static_init_##suffix, this_thread(), Type, Signed)    \
  STATIC_INIT(__kmpc_distribute_static_init_##suffix, this_team(), Type,       \
              Signed)                                                          \
  CALLBACK_LOOP(__kmpc_for_static_loop_##suffix, this_thread(), Type,          \
                Type threads, Type chunk)                                      \
  CALLBACK_LOOP(__kmpc_distribute_static_loop_##suffix, this_team(), Type,     \
                Type chunk)                                                    \
  CALLBACK_LOOP(__kmpc_distribute_for_static_loop_##suffix, in_grid(), Type,   \
                Type threads, Type team_chunk, Type thread_chunk)              \
  void __kmpc_dispatch_init_##suffix(const Ident *ident, int32_t thread,       \
                                     int32_t schedule, Type lower, Type upper, \
                                     Signed step, Signed chunk) {              \
    uint64_t total = upper < lower ? 0 : (uint64_t)(upper - lower) + 1;        \
    begin_dispatch(schedule, (uint64_t)lower, total, chunk);                   \
  }                                                                            \
  int32_t __kmpc_dispatch_next_##suffix(const Ident *ident, int32_t thread,    \
                                        int32_t *has_last, Type *lower,        \
                                        Type *upper, Signed *stride) {         \
    Share chunk = next_chunk();                                                \
    if (!chunk.length)                                                         \
      return 0;                                                                \
    *has_last = chunk.has_last;                                                \
    *lower = (Type)chunk.first;                                                \
    *upper = (Type)(chunk.first + chunk.length - 1);                           \
    *stride = 1;                                                               \
    return 1;                                                                  \
  }                                                                            \
  void __kmpc_dispatch_fini_##suffix(const Ident *ident, int32_t thread) {}
/* NOLINTEND(bugprone-macro-parentheses) */

SCHEDULES(4, int32_t, int32_t)
SCHEDULES(4u, uint32_t, int32_t)
SCHEDULES(8, int64_t, int64_t)
SCHEDULES(8u, uint64_t, int64_t)

void __kmpc_for_static_fini(const Ident *ident, int32_t thread) {}
void __kmpc_distribute_static_fini(const Ident *ident, int32_t thread) {}
void __kmpc_dispatch_deinit(const Ident *ident, int32_t thread) {}
