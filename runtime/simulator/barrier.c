/* A team's numbered barriers, as PTX defines them. A warp has arrived when all
 * of its threads that have not exited have. A barrier opens when as many warps
 * have arrived as its count asks for, or all that are left. */
#include "runtime/simulator/machine.h"

#include <inttypes.h>

static void check_agreement(const Barrier *barrier, const Thread *thread,
                            bool is_aligned, uint64_t count) {
  const Thread *first = barrier->first;
  uint32_t site = thread->wait.site, id = thread->wait.barrier;
  if (count != barrier->count)
    ferry_report_error(thread, site,
                       "barrier %u can never complete: its threads disagree on "
                       "how many take part",
                       id);
  else if ((is_aligned || barrier->is_aligned) && site != first->wait.site)
    ferry_report_error(thread, site,
                       "barrier %u can never complete: it is aligned, so all "
                       "threads must reach the same instruction",
                       id);
  else
    return;
  ferry_report_note(first, first->wait.site, "waits here");
  ferry_end_report(thread);
}

void ferry_sim_barrier(uint32_t site, uint32_t is_aligned, uint64_t id,
                       uint64_t count) {
  Thread *thread = ferry_running;
  if (id >= BARRIER_COUNT)
    ferry_stop_thread(site, "there is no barrier %" PRIu64 "; a team has %d",
                      id, BARRIER_COUNT);
  if (count % ferry_settings.lanes)
    ferry_stop_thread(site,
                      "a barrier for %" PRIu64 " threads, which is no whole "
                      "number of warps",
                      count);
  thread->wait.site = site;
  thread->wait.barrier = id;
  Barrier *barrier = &thread->team->barriers[id];
  if (barrier->first) {
    check_agreement(barrier, thread, is_aligned, count);
  } else {
    barrier->first = thread;
    barrier->count = count;
    barrier->is_aligned = is_aligned;
  }
  barrier->arrived[ferry_warp_index(thread)] |= UINT64_C(1)
                                                << ferry_lane(thread);
  ferry_block(thread, THREAD_AT_BARRIER);
}

static void open_if_complete(Team *team, Barrier *barrier) {
  unsigned live = 0, arrived = 0;
  for (unsigned w = 0; w < team->warp_count; w++) {
    live += team->warps[w].live != 0;
    arrived +=
        barrier->arrived[w] && barrier->arrived[w] == team->warps[w].live;
  }
  if (arrived < live &&
      (!barrier->count || arrived < barrier->count / ferry_settings.lanes))
    return;
  /* A warp that has only partly arrived stays for the next round. */
  barrier->first = NULL;
  for (unsigned w = 0; w < team->warp_count; w++) {
    uint64_t lanes = barrier->arrived[w];
    if (lanes == team->warps[w].live)
      while (barrier->arrived[w])
        ferry_unblock(ferry_take_lane(team, w, &barrier->arrived[w]));
    else if (lanes)
      barrier->first = ferry_take_lane(team, w, &lanes);
  }
}

void ferry_settle_barriers(Team *team, const Thread *mover) {
  unsigned warp = ferry_warp_index(mover);
  bool has_exited = mover->state == THREAD_EXITED;
  unsigned begin = has_exited ? 0 : mover->wait.barrier;
  unsigned end = has_exited ? BARRIER_COUNT : begin + 1;
  for (Barrier *b = &team->barriers[begin]; b < &team->barriers[end]; b++)
    if (b->first && b->arrived[warp] == team->warps[warp].live)
      open_if_complete(team, b);
}
