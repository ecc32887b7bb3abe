/* The simulated machine.
 *
 * A launch runs on workers, one for each core that it uses. A worker holds a
 * few teams at a time and runs their threads as fibers, so everything in a
 * Worker, a Team and a Thread belongs to one host thread and needs no lock. */
#ifndef FERRY_SIMULATOR_MACHINE_H
#define FERRY_SIMULATOR_MACHINE_H

#include "runtime/abi.h"
#include "runtime/simulator/memory.h"
#include "runtime/simulator/report.h"
#include "runtime/simulator/settings.h"

#include <stdatomic.h>

enum {
  RESIDENT_TEAMS = 4,
  MOST_WARPS = SIM_MOST_THREADS / SIM_NVIDIA_LANES,
  BARRIER_COUNT = 16,
  /* What an sm_90 has for one thread, and for one team. */
  MOST_STACK = 512 << 10,
  MOST_SHARED = 227 << 10,
  /* The host's stack under a fiber holds only spills and return addresses. */
  FIBER_STACK = 4 << 20,
  LOOPS_BETWEEN_LOOKS = 256,
};

typedef struct {
  unsigned index;
  Arena arena;
  uint64_t stack_limit, heap_limit;
  _Atomic uint64_t heap_used;
} Device;

/* An image, loaded on one device. */
typedef struct {
  Device *device;
  const SimImage *image;
  void *library;
  int file;
  /* Where each shared variable lies in a team's bytes. */
  uint64_t *shared_offsets;
  struct Function *functions;
} Module;

typedef struct Function {
  const Module *module;
  const SimKernel *kernel;
} Function;

typedef struct {
  const Module *module;
  const SimKernel *kernel;
  uint32_t teams[3], threads[3];
  uint32_t dynamic_shared_size;
  const void *parameters;
  uint64_t parameter_size;

  /* ferry_run fills in the rest. */
  uint64_t team_count;
  uint32_t thread_count;
  uint64_t passed_size;
  uint64_t parameter_address, implicit_address, packet_address;
  /* The Nth team to start is (first_team + N * team_stride) % team_count. */
  uint64_t first_team, team_stride;
  _Atomic uint64_t teams_started;
} Launch;

typedef enum {
  THREAD_RUNNABLE,
  THREAD_AT_BARRIER,
  THREAD_AT_WARP_OP,
  THREAD_CONVERGING,
  THREAD_EXITED,
} ThreadState;

/* What a thread that is not runnable waits at. */
typedef struct {
  uint32_t site, barrier;
  SimWarpOp op;
  uint64_t mask, value, source, bounds, result;
} Wait;

/* What is known of a thread's waiting in a loop. See progress.c. */
typedef struct {
  const void *polled, *polled_before;
  uint64_t polled_value;
  uint32_t polled_size;
  bool poll_writes, is_stuck;
  uint32_t loops_until_look, looks;
  uint64_t epoch, fingerprint;
} Spin;

struct Thread {
  struct Worker *worker;
  struct Team *team;
  const Arena *arena;
  ThreadState state;
  uint32_t index;

  /* The simulated stack grows upwards. Of the `stack_size` bytes in use,
   * `stack_unplanned` are those that no compiler could have foreseen. */
  uint64_t stack_address;
  char *stack;
  uint32_t stack_size, stack_unplanned;
  SimFrame *frame;

  void *fiber;
  char *fiber_top;
  Thread *next_paused;
  Spin spin;
  Wait wait;
};

/* Each member is a set of lanes. */
typedef struct {
  uint64_t live, at_warp_op, converging;
} Warp;

typedef struct {
  /* The first to arrive, whom the others must agree with. */
  const Thread *first;
  uint32_t count;
  bool is_aligned;
  uint64_t arrived[MOST_WARPS];
} Barrier;

typedef struct Team {
  const Launch *launch;
  uint64_t index;
  /* No other team of the process has this number. */
  uint64_t serial;
  uint32_t live, blocked, warp_count;
  Thread *threads;
  char *stacks;

  uint64_t shared_address;
  char *shared;
  /* The serial of the team for which each shared variable was last filled. */
  uint64_t *shared_owners;

  Warp warps[MOST_WARPS];
  Barrier barriers[BARRIER_COUNT];
} Team;

typedef struct Worker {
  Launch *launch;
  /* The accesses that the running thread may make before another's turn. */
  uint32_t turn;
  /* Whether it did something that another thread could be waiting for. */
  bool has_progressed;
  uint64_t random;
  void *scheduler;

  uint32_t ready_count, paused_count, converging_count;
  uint32_t held_count; /* Of converging lanes, those that wait for others. */
  Thread *first_paused, *last_paused;
  uint32_t turns_since_arrival; /* Of paused threads, since a lane converged. */
  uint32_t idle_turns, stuck_count;
  uint64_t stuck_epoch;

  pthread_t host_thread;
  struct Worker *next_spare;
  Team teams[RESIDENT_TEAMS];
  Thread *ready[RESIDENT_TEAMS * SIM_MOST_THREADS];
} Worker;

extern Device ferry_devices[MOST_DEVICES];

/* Null while the host thread runs anything but a kernel's code. */
extern _Thread_local Thread *ferry_running
    __attribute__((tls_model("initial-exec")));

static inline unsigned ferry_lane(const Thread *thread) {
  return thread->index & (ferry_settings.lanes - 1);
}

static inline unsigned ferry_warp_index(const Thread *thread) {
  return thread->index >> __builtin_ctz(ferry_settings.lanes);
}

/* Takes the lowest lane out of a set that is not empty. */
static inline Thread *ferry_take_lane(const Team *team, unsigned warp,
                                      uint64_t *lanes) {
  unsigned lane = __builtin_ctzll(*lanes);
  *lanes &= *lanes - 1;
  return &team->threads[warp * ferry_settings.lanes + lane];
}

/* SplitMix64. */
static inline uint64_t ferry_random(uint64_t *state) {
  uint64_t z = *state += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

/* module.c */
Module *ferry_load_module(Device *device, const void *elf);
void ferry_unload_module(Module *module);

/* launch.c: returns when the kernel has ended. */
void ferry_run(Launch *launch);

/* team.c: returns false if the launch has no team left to start. */
bool ferry_start_team(Worker *worker, Team *team);

/* fiber.c */
void *ferry_create_fiber(char *top, void (*body)(void));
void ferry_switch_fiber(void **from, void *to);
/* Calls ferry_look_at_loop with the caller's registers pushed on the stack. */
void ferry_save_registers_and_look(uint32_t site);

/* schedule.c */
void ferry_work(Worker *worker);
void ferry_make_ready(Thread *thread);
/* Ends the running thread's turn. */
void ferry_yield(Thread *thread);
/* The same for a thread that waits in a loop: it gets few turns. */
void ferry_pause(Thread *thread);
/* The same until ferry_unblock. */
void ferry_block(Thread *thread, ThreadState state);
void ferry_unblock(Thread *thread);

/* barrier.c and warp.c. An exit can complete what others wait for. */
void ferry_settle_barriers(Team *team, const Thread *mover);
void ferry_settle_warp(Team *team, unsigned index);
void ferry_release_converged(Worker *worker);

/* progress.c */
void ferry_note_progress(void);
void ferry_count_workers(int change);
void ferry_watch(Thread *thread, const void *bytes, uint64_t size, bool writes);
void ferry_look_at_loop(uint32_t site, const uint64_t *stack_pointer);
_Noreturn void ferry_report_deadlock(const Team *team);

/* access.c: ferry_sim_access, without ending the thread's turn. */
void *ferry_resolve(uint64_t address, uint64_t size, uint32_t access,
                    uint32_t site);

/* describe.c: completes "the address is ...". */
typedef struct {
  char text[384];
} Description;
Description ferry_describe(uint64_t address);
bool ferry_is_device_address(uint64_t address);
/* The arena that the address lies in, or null. */
Arena *ferry_arena_of(uint64_t address);

#endif
