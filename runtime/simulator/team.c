/* Starting a team in one of a worker's places. The place keeps its memory from
 * team to team and from launch to launch, so a thread costs a few stores. */
#include "runtime/simulator/machine.h"

/* The odd number of cache lines spreads the stacks over the cache's sets. */
#define THREAD_MEMORY ((uint64_t)FIBER_STACK + MOST_STACK + UINT64_C(13) * 64)

static void run_thread(void) {
  const Launch *launch = ferry_running->team->launch;
  launch->kernel->entry(launch->parameters, launch->parameter_address);
  ferry_sim_exit();
}

static void provide_memory(Team *team) {
  if (!team->threads) {
    team->threads = ferry_reserve(SIM_MOST_THREADS * sizeof(Thread));
    team->stacks = ferry_reserve(SIM_MOST_THREADS * THREAD_MEMORY);
    team->shared_owners =
        ferry_reserve(SIM_MOST_SHARED_VARIABLES * sizeof(uint64_t));
    team->shared = ferry_reserve(UINT64_C(1) << TEAM_SHARED_SHIFT);
  }
}

static void start_thread(Worker *worker, Team *team, uint32_t index,
                         uint64_t stack_address) {
  /* The fiber's stack grows down from where the simulated one grows up. */
  char *middle = team->stacks + index * THREAD_MEMORY + FIBER_STACK;
  Thread *thread = &team->threads[index];
  *thread = (Thread){
      .worker = worker,
      .team = team,
      .arena = &team->launch->module->device->arena,
      .index = index,
      .stack_address = stack_address,
      .stack = middle,
      .fiber = ferry_create_fiber(middle, run_thread),
      .fiber_top = middle,
      .spin.loops_until_look = LOOPS_BETWEEN_LOOKS,
  };
  team->warps[ferry_warp_index(thread)].live |= UINT64_C(1)
                                                << ferry_lane(thread);
  ferry_make_ready(thread);
}

bool ferry_start_team(Worker *worker, Team *team) {
  static _Atomic uint64_t serials;
  Launch *launch = worker->launch;
  uint64_t turn = launch->teams_started++;
  if (turn >= launch->team_count)
    return false;

  provide_memory(team);
  team->launch = launch;
  team->index = (launch->first_team + (__uint128_t)turn * launch->team_stride) %
                launch->team_count;
  team->serial = ++serials;
  team->live = launch->thread_count;
  team->warp_count = (team->live - 1) / ferry_settings.lanes + 1;
  uint64_t place = team->serial % TEAM_PLACES;
  team->shared_address =
      ferry_address_space.shared + (place << TEAM_SHARED_SHIFT);
  uint64_t stacks = ferry_address_space.stacks + (place << TEAM_STACKS_SHIFT);
  for (uint32_t i = 0; i < launch->thread_count; i++)
    start_thread(worker, team, i, stacks + ((uint64_t)i << STACK_SHIFT));
  return true;
}
