/* The order in which a worker runs its threads.
 *
 * It draws a ready thread at random, and lets it make a random number of
 * accesses to memory that others can see. Many turns are very short, so that a
 * thread is often stopped between a read and the write that depends on it.
 * Threads that wait in a loop are kept apart and get few turns, or hundreds of
 * them would crowd out the one that holds the lock. */
#include "runtime/simulator/machine.h"

#include <sched.h>

enum {
  /* A turn is below 2, 4, ... or 2 << (TURN_SCALES - 1) accesses. */
  TURN_SCALES = 10,
  /* One turn in this many goes to a paused thread. */
  PAUSED_SHARE = 8,
  IDLE_TURNS_BEFORE_YIELDING_CORE = 256,
  /* How often a thread may pause in one round of a waiting loop, and once
   * more. */
  TURNS_TO_LEAVE_A_WAIT = 3,
};

_Thread_local Thread *ferry_running;

void ferry_make_ready(Thread *thread) {
  Worker *worker = thread->worker;
  thread->state = THREAD_RUNNABLE;
  worker->ready[worker->ready_count++] = thread;
}

static void suspend(Thread *thread) {
  ferry_switch_fiber(&thread->fiber, thread->worker->scheduler);
}

void ferry_yield(Thread *thread) {
  ferry_make_ready(thread);
  suspend(thread);
}

void ferry_pause(Thread *thread) {
  Worker *worker = thread->worker;
  thread->next_paused = NULL;
  if (worker->first_paused)
    worker->last_paused->next_paused = thread;
  else
    worker->first_paused = thread;
  worker->last_paused = thread;
  worker->paused_count++;
  suspend(thread);
}

void ferry_sim_sleep(void) { ferry_pause(ferry_running); }

void ferry_block(Thread *thread, ThreadState state) {
  thread->state = state;
  if (state == THREAD_CONVERGING) {
    thread->worker->converging_count++;
    thread->worker->turns_since_arrival = 0;
  } else {
    thread->team->blocked++;
    thread->worker->has_progressed = true;
  }
  suspend(thread);
}

void ferry_unblock(Thread *thread) {
  if (thread->state == THREAD_CONVERGING)
    thread->worker->converging_count--;
  else
    thread->team->blocked--;
  ferry_make_ready(thread);
}

void ferry_sim_exit(void) {
  Thread *thread = ferry_running;
  Team *team = thread->team;
  thread->state = THREAD_EXITED;
  thread->worker->has_progressed = true;
  team->warps[ferry_warp_index(thread)].live &=
      ~(UINT64_C(1) << ferry_lane(thread));
  team->live--;
  suspend(thread);
  __builtin_unreachable();
}

/* Runs after the thread has left its fiber, so that it can be made ready. */
static void settle(Thread *thread) {
  Team *team = thread->team;
  if (!team->blocked || thread->state == THREAD_RUNNABLE)
    return;
  ThreadState state = thread->state;
  if (state == THREAD_AT_WARP_OP || state == THREAD_EXITED)
    ferry_settle_warp(team, ferry_warp_index(thread));
  if (state == THREAD_AT_BARRIER || state == THREAD_EXITED)
    ferry_settle_barriers(team, thread);
  if (team->blocked == team->live)
    ferry_report_deadlock(team);
}

/* A paused lane may be free to go on, and then belongs with the others. */
static bool have_all_arrived(const Worker *worker) {
  return !worker->ready_count &&
         worker->turns_since_arrival >=
             TURNS_TO_LEAVE_A_WAIT * worker->paused_count;
}

static Thread *choose(Worker *worker, uint64_t random) {
  if (worker->converging_count && have_all_arrived(worker)) {
    ferry_release_converged(worker);
    worker->turns_since_arrival = 0;
  }
  if (worker->ready_count &&
      (!worker->first_paused || random % PAUSED_SHARE != 0)) {
    Thread **slot = &worker->ready[(random >> 32) * worker->ready_count >> 32];
    Thread *thread = *slot;
    *slot = worker->ready[--worker->ready_count];
    worker->idle_turns = 0;
    return thread;
  }
  /* What they all wait for may have to come from another host thread. */
  if (++worker->idle_turns % IDLE_TURNS_BEFORE_YIELDING_CORE == 0)
    sched_yield();
  Thread *thread = worker->first_paused;
  worker->first_paused = thread->next_paused;
  worker->paused_count--;
  worker->turns_since_arrival++;
  return thread;
}

void ferry_work(Worker *worker) {
  ferry_count_workers(1);
  unsigned resident = 0;
  while (resident < RESIDENT_TEAMS &&
         ferry_start_team(worker, &worker->teams[resident]))
    resident++;
  while (resident) {
    uint64_t random = ferry_random(&worker->random);
    Thread *thread = choose(worker, random);
    unsigned scale = (uint8_t)(random >> 8) % TURN_SCALES;
    worker->turn = (random >> 16) & ((2U << scale) - 1);
    ferry_running = thread;
    ferry_switch_fiber(&worker->scheduler, thread->fiber);
    ferry_running = NULL;
    settle(thread);
    if (!thread->team->live && !ferry_start_team(worker, thread->team))
      resident--;
  }
  ferry_count_workers(-1);
}
