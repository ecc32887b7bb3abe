/* Finding waits that can never end.
 *
 * A team whose threads are all blocked is the easy case. A thread that waits in
 * a loop looks like one that computes, so the simulator asks for proof. The
 * epoch is a number that grows whenever memory may have changed. If a thread's
 * registers and stack come back to the same contents within one epoch, it will
 * go round until the epoch ends. If that holds for every thread that is not
 * blocked, on every worker, nothing is left that could end it. */
#include "runtime/simulator/machine.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* How long a host thread has to start a kernel or a copy that ends the wait. */
enum { GRACE_SECONDS = 1, MOST_WAITS_SHOWN = 8 };

static _Atomic uint64_t epoch = 1;

static struct {
  pthread_mutex_t lock;
  int workers, stuck_workers;
  uint64_t epoch;
} stall = {.lock = PTHREAD_MUTEX_INITIALIZER};

void ferry_note_progress(void) { epoch++; }

void ferry_count_workers(int change) {
  pthread_mutex_lock(&stall.lock);
  stall.workers += change;
  ferry_note_progress();
  pthread_mutex_unlock(&stall.lock);
}

static uint64_t polled_value(const Spin *spin) {
  uint64_t value = 0;
  memcpy(&value, spin->polled, spin->polled_size);
  return value;
}

void ferry_watch(Thread *thread, const void *bytes, uint64_t size,
                 bool writes) {
  Spin *spin = &thread->spin;
  spin->polled_before = spin->polled;
  spin->polled = bytes;
  spin->polled_size = size;
  spin->poll_writes = writes;
  spin->polled_value = polled_value(spin);
}

/* An attempt to take a lock that is held writes nothing new. */
void ferry_sim_polled(void) {
  Thread *thread = ferry_running;
  const Spin *spin = &thread->spin;
  if (spin->poll_writes && polled_value(spin) != spin->polled_value)
    thread->worker->has_progressed = true;
  else if (spin->polled == spin->polled_before)
    ferry_pause(thread);
}

static bool waits_alike(const Thread *a, const Thread *b) {
  return a->state == b->state && a->wait.site == b->wait.site &&
         (a->state != THREAD_AT_BARRIER || a->wait.barrier == b->wait.barrier);
}

/* Notes one thread for each place at which some wait. */
static void note_waits(const Team *team, const Thread *reported) {
  const Thread *shown[MOST_WAITS_SHOWN] = {reported};
  unsigned count = 1;
  for (uint32_t i = 0;
       i < team->launch->thread_count && count < MOST_WAITS_SHOWN; i++) {
    const Thread *thread = &team->threads[i];
    bool is_new = thread->state != THREAD_EXITED;
    for (unsigned j = 0; j < count && is_new; j++)
      is_new = !waits_alike(thread, shown[j]);
    if (!is_new)
      continue;
    shown[count++] = thread;
    const Wait *wait = &thread->wait;
    if (thread->state == THREAD_AT_BARRIER)
      ferry_report_note(thread, wait->site, "waits at barrier %u",
                        wait->barrier);
    else if (thread->state == THREAD_AT_WARP_OP)
      ferry_report_note(thread, wait->site, "waits for the lanes %#" PRIx64,
                        wait->mask);
    else if (thread->state == THREAD_CONVERGING)
      ferry_report_note(thread, wait->site, "waits for the rest of its warp");
    else
      ferry_report_note(thread, wait->site, "waits in a loop");
  }
}

void ferry_report_deadlock(const Team *team) {
  const Thread *thread = team->threads;
  while (thread->state == THREAD_EXITED)
    thread++;
  const Wait *wait = &thread->wait;
  if (thread->state == THREAD_AT_BARRIER)
    ferry_report_error(thread, wait->site,
                       "barrier %u can never complete: the team's other "
                       "threads wait elsewhere",
                       wait->barrier);
  else
    ferry_report_error(thread, wait->site,
                       "the warp operation for the lanes %#" PRIx64
                       " can never complete: some of them wait elsewhere",
                       wait->mask);
  note_waits(team, thread);
  ferry_end_report(thread);
}

static bool is_last_stuck_thread(Worker *worker, uint64_t now) {
  if (worker->stuck_epoch != now) {
    worker->stuck_epoch = now;
    worker->stuck_count = 0;
  }
  uint32_t runnable = 0;
  for (int i = 0; i < RESIDENT_TEAMS; i++)
    runnable += worker->teams[i].live - worker->teams[i].blocked;
  return ++worker->stuck_count == runnable - worker->held_count;
}

static bool is_last_stuck_worker(uint64_t now) {
  pthread_mutex_lock(&stall.lock);
  if (stall.epoch < now) {
    stall.epoch = now;
    stall.stuck_workers = 0;
  }
  bool is_last = stall.epoch == now && ++stall.stuck_workers == stall.workers;
  pthread_mutex_unlock(&stall.lock);
  return is_last;
}

static void report_if_all_are_stuck(Thread *thread, uint64_t now) {
  if (!is_last_stuck_thread(thread->worker, now) || !is_last_stuck_worker(now))
    return;
  if (epoch == now)
    sleep(GRACE_SECONDS);
  if (epoch != now)
    return;
  ferry_report_error(thread, thread->wait.site,
                     "this loop can never complete: it waits for a change in "
                     "memory that no running thread will make");
  note_waits(thread->team, thread);
  ferry_end_report(thread);
}

/* The simulated stack begins where the fiber's ends, so they are one range. */
static uint64_t fingerprint(const uint64_t *begin, const uint64_t *end) {
  uint64_t hash = 0;
  for (const uint64_t *word = begin; word < end; word++) {
    hash ^= *word;
    hash = ferry_random(&hash);
  }
  return hash;
}

void ferry_look_at_loop(uint32_t site, const uint64_t *stack_pointer) {
  Thread *thread = ferry_running;
  Spin *spin = &thread->spin;
  spin->loops_until_look = LOOPS_BETWEEN_LOOKS;
  thread->wait.site = site;
  if (thread->worker->has_progressed) {
    thread->worker->has_progressed = false;
    ferry_note_progress();
  }

  uint64_t now = epoch;
  if (spin->epoch != now) {
    spin->epoch = now;
    spin->looks = 0;
    spin->is_stuck = false;
  } else if (!spin->is_stuck) {
    const uint64_t *end =
        (const uint64_t *)thread->stack + (thread->stack_size + 7) / 8;
    /* The larger the stack, the rarer the look, so the cost stays linear. */
    spin->loops_until_look += end - stack_pointer;
    uint64_t state = fingerprint(stack_pointer, end);
    spin->is_stuck = spin->looks && state == spin->fingerprint;
    if (spin->is_stuck)
      report_if_all_are_stuck(thread, now);
    /* Brent's method finds a cycle of any length with one stored state. */
    spin->looks++;
    if ((spin->looks & (spin->looks - 1)) == 0)
      spin->fingerprint = state;
  }
  if (spin->is_stuck)
    ferry_pause(thread);
}

/* The tail call keeps this function's own frame out of the fingerprint. */
void ferry_sim_loop(uint32_t site) {
  if (--ferry_running->spin.loops_until_look == 0) __attribute__
    ((musttail)) return ferry_save_registers_and_look(site);
}
