/* Operations among the lanes of a warp. Each lane leaves its operands in its
 * Wait and blocks; when the group is complete, all get their results at once.
 *
 * NVIDIA's operations name their group by a mask. activemask, and all of AMD's,
 * act on the lanes that happen to execute together. Fibers never do, so such a
 * lane waits until nothing else can run, and its group is the lanes that then
 * stand at the same instruction. Lanes that wait in a loop may have run ahead,
 * so the group does not wait long for those, unless it exchanges values. */
#include "runtime/simulator/machine.h"

#include <inttypes.h>

static uint64_t bit(unsigned lane) { return UINT64_C(1) << lane; }

/* The lane that PTX's shfl reads. `bounds` holds a clamp and, above it, the
 * bits that select a segment of the warp. */
static unsigned shuffle_source(const Wait *wait, int lane) {
  int operand = (int)(wait->source & 31);
  int segment = (int)(wait->bounds >> 8 & 31);
  int limit = (lane & segment) | ((int)(wait->bounds & 31) & ~segment);
  if (wait->op == SIM_SHUFFLE_UP)
    return lane - operand >= limit ? lane - operand : lane;
  int source = wait->op == SIM_SHUFFLE_DOWN ? lane + operand
               : wait->op == SIM_SHUFFLE_XOR
                   ? lane ^ operand
                   : (lane & segment) | (operand & ~segment);
  return source <= limit ? source : lane;
}

static uint64_t value_of(const Thread *lanes, uint64_t group, uint64_t lane) {
  lane %= ferry_settings.lanes;
  return group & bit(lane) ? lanes[lane].wait.value
                           : ferry_settings.garbage * (UINT64_MAX / 0xff);
}

static uint64_t lanes_holding(const Thread *lanes, uint64_t group,
                              uint64_t value) {
  uint64_t found = 0;
  for (; group; group &= group - 1)
    if (lanes[__builtin_ctzll(group)].wait.value == value)
      found |= group & -group;
  return found;
}

static uint64_t result_of(const Thread *thread, uint64_t group) {
  const Wait *wait = &thread->wait;
  const Thread *lanes = thread - ferry_lane(thread);
  switch (wait->op) {
  case SIM_SYNC_WARP:
  case SIM_ACTIVE_MASK:
    return group;
  case SIM_SHUFFLE_INDEX:
  case SIM_SHUFFLE_UP:
  case SIM_SHUFFLE_DOWN:
  case SIM_SHUFFLE_XOR:
    return value_of(lanes, group,
                    shuffle_source(wait, (int)ferry_lane(thread)));
  case SIM_VOTE_BALLOT:
  case SIM_BALLOT:
    return lanes_holding(lanes, group, 1);
  case SIM_VOTE_ALL:
    return lanes_holding(lanes, group, 1) == group;
  case SIM_VOTE_ANY:
    return lanes_holding(lanes, group, 1) != 0;
  case SIM_MATCH_ANY:
    return lanes_holding(lanes, group, wait->value);
  case SIM_FIRST_LANE:
    return value_of(lanes, group, __builtin_ctzll(group));
  case SIM_READ_LANE:
  case SIM_PERMUTE:
    return value_of(lanes, group, wait->source);
  }
  __builtin_unreachable();
}

static void complete(Team *team, unsigned warp, uint64_t group) {
  for (uint64_t rest = group; rest;) {
    Thread *thread = ferry_take_lane(team, warp, &rest);
    thread->wait.result = result_of(thread, group);
    ferry_unblock(thread);
  }
}

void ferry_settle_warp(Team *team, unsigned index) {
  Warp *warp = &team->warps[index];
  for (uint64_t rest = warp->at_warp_op; rest;) {
    const Wait *wait = &ferry_take_lane(team, index, &rest)->wait;
    uint64_t group = wait->mask & warp->live;
    bool is_complete = (group & ~warp->at_warp_op) == 0;
    for (uint64_t others = group; others && is_complete;) {
      const Wait *other = &ferry_take_lane(team, index, &others)->wait;
      is_complete = other->op == wait->op && other->mask == wait->mask;
    }
    if (is_complete) {
      warp->at_warp_op &= ~group;
      complete(team, index, group);
      rest &= ~group;
    }
  }
}

/* The lanes at the earliest instruction go first, so that those which took a
 * branch can catch up with those which skipped it. */
static uint64_t earliest_group(const Team *team, unsigned warp,
                               uint64_t lanes) {
  uint64_t group = 0;
  uint32_t earliest = UINT32_MAX;
  while (lanes) {
    const Thread *thread = ferry_take_lane(team, warp, &lanes);
    if (thread->wait.site < earliest) {
      earliest = thread->wait.site;
      group = 0;
    }
    if (thread->wait.site == earliest)
      group |= bit(ferry_lane(thread));
  }
  return group;
}

/* The lanes at a shuffle, while others may still be on their way to it. On the
 * hardware, those would have joined them where the branch or the loop ends. */
static uint64_t held_lanes(const Team *team, unsigned warp) {
  uint64_t shuffling = 0;
  bool are_some_behind = false;
  for (uint64_t rest = team->warps[warp].live; rest;) {
    const Thread *thread = ferry_take_lane(team, warp, &rest);
    if (thread->state == THREAD_CONVERGING && thread->wait.op == SIM_PERMUTE)
      shuffling |= bit(ferry_lane(thread));
    else if (thread->state == THREAD_CONVERGING ||
             thread->state == THREAD_RUNNABLE)
      are_some_behind = true;
  }
  return are_some_behind ? shuffling : 0;
}

void ferry_release_converged(Worker *worker) {
  uint32_t held_count = 0;
  for (Team *team = worker->teams; team < worker->teams + RESIDENT_TEAMS;
       team++)
    for (unsigned w = 0; w < team->warp_count; w++) {
      uint64_t *converging = &team->warps[w].converging;
      uint64_t held = *converging ? held_lanes(team, w) : 0;
      uint64_t group = earliest_group(team, w, *converging & ~held);
      held_count += __builtin_popcountll(held);
      *converging &= ~group;
      complete(team, w, group);
    }
  worker->has_progressed |= held_count != worker->held_count;
  worker->held_count = held_count;
}

uint64_t ferry_sim_warp(uint32_t site, SimWarpOp op, uint64_t a, uint64_t b,
                        uint64_t c, uint64_t d) {
  Thread *thread = ferry_running;
  Warp *warp = &thread->team->warps[ferry_warp_index(thread)];
  uint64_t own = bit(ferry_lane(thread));
  if (op < SIM_ACTIVE_MASK) {
    if (!(a & own))
      ferry_stop_thread(site,
                        "the mask %#" PRIx64 " of a warp operation leaves out "
                        "the lane that executes it",
                        a);
    thread->wait = (Wait){.site = site,
                          .op = op,
                          .mask = a,
                          .value = b,
                          .source = c,
                          .bounds = d};
    warp->at_warp_op |= own;
    ferry_block(thread, THREAD_AT_WARP_OP);
  } else {
    /* ds_bpermute names its lane first, and in bytes. */
    thread->wait = (Wait){.site = site,
                          .op = op,
                          .value = op == SIM_PERMUTE ? b : a,
                          .source = op == SIM_PERMUTE ? a / 4 : b};
    warp->converging |= own;
    ferry_block(thread, THREAD_CONVERGING);
  }
  return thread->wait.result;
}
