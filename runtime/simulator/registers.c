/* The special registers, from which a thread learns its place in the grid. */
#include "runtime/simulator/machine.h"

#include <inttypes.h>
#include <time.h>

static uint64_t coordinate(uint64_t index, const uint32_t extents[3],
                           unsigned axis) {
  for (unsigned i = 0; i < axis; i++)
    index /= extents[i];
  return index < extents[axis] ? index : index % extents[axis];
}

static uint64_t nanoseconds(Thread *thread) {
  /* A loop that watches the clock will end. */
  thread->worker->has_progressed = true;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* libomptarget's AMD plugin writes them after the parameters that the program
 * passes, and a kernel reads them after those that it declares. */
static uint64_t implicit_arguments(const Launch *launch, uint32_t site) {
  uint64_t declared = (launch->parameter_size + 7) & -UINT64_C(8);
  if (launch->passed_size && launch->passed_size != declared)
    ferry_stop_thread(site,
                      "the kernel reads its implicit arguments after %" PRIu64
                      " bytes of parameters, but the host passes %" PRIu64
                      ", so an AMD GPU would read a wrong grid",
                      declared, launch->passed_size);
  return launch->implicit_address;
}

uint64_t ferry_sim_register(uint32_t site, SimRegister which) {
  Thread *thread = ferry_running;
  const Launch *launch = thread->team->launch;
  switch (which) {
  case SIM_THREAD_X:
  case SIM_THREAD_Y:
  case SIM_THREAD_Z:
    return coordinate(thread->index, launch->threads, which - SIM_THREAD_X);
  case SIM_THREADS_X:
  case SIM_THREADS_Y:
  case SIM_THREADS_Z:
    return launch->threads[which - SIM_THREADS_X];
  case SIM_TEAM_X:
  case SIM_TEAM_Y:
  case SIM_TEAM_Z:
    return coordinate(thread->team->index, launch->teams, which - SIM_TEAM_X);
  case SIM_TEAMS_X:
  case SIM_TEAMS_Y:
  case SIM_TEAMS_Z:
    return launch->teams[which - SIM_TEAMS_X];
  case SIM_LANE:
    return ferry_lane(thread);
  case SIM_LANES:
    return ferry_settings.lanes;
  case SIM_WARP:
    return ferry_warp_index(thread);
  case SIM_NANOSECONDS:
    return nanoseconds(thread);
  case SIM_TICKS_100_MHZ:
    return nanoseconds(thread) / 10;
  case SIM_SHARED_BASE:
    return thread->team->shared_address;
  case SIM_DYNAMIC_SHARED_SIZE:
    return launch->dynamic_shared_size;
  case SIM_PARAMETERS:
    return launch->parameter_address;
  case SIM_IMPLICIT_ARGUMENTS:
    return implicit_arguments(launch, site);
  case SIM_DISPATCH_PACKET:
    return launch->packet_address;
  }
  __builtin_unreachable();
}

/* AMD's mbcnt: the lanes of a 32-bit mask that are below this one. */
uint64_t ferry_sim_count_lanes(uint32_t site, uint32_t first_lane,
                               uint64_t mask, uint64_t addend) {
  (void)site;
  uint64_t below = (UINT64_C(1) << ferry_lane(ferry_running)) - 1;
  return addend + __builtin_popcountll((mask << first_lane) & below);
}
