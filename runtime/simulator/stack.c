/* A thread's simulated stack, which holds the variables that have an address.
 *
 * A GPU's tools add up the frames of a kernel's calls and reserve that much.
 * What they cannot foresee, which is variables of run-time size and recursion,
 * must fit into the device's stack limit. */
#include "runtime/simulator/machine.h"

#include <inttypes.h>
#include <string.h>

enum {
  /* The least that a call takes: a return address and a saved register. */
  CALL_SIZE = 16,
  /* Room for the frames of the simulator and of the C library. */
  FIBER_MARGIN = 256 << 10,
};

static uint64_t push(Thread *thread, uint64_t size, uint64_t alignment,
                     bool is_planned, uint32_t site) {
  uint64_t limit = thread->team->launch->module->device->stack_limit;
  uint64_t start = (thread->stack_size + alignment - 1) & -alignment;
  if (!is_planned && !ferry_fits(thread->stack_unplanned, size, limit))
    ferry_stop_thread(site,
                      "stack overflow: variables of run-time size and "
                      "recursive calls need %" PRIu64 " bytes, and a thread "
                      "has %" PRIu64 "; raise LIBOMPTARGET_STACK_SIZE, here as "
                      "on a real GPU",
                      thread->stack_unplanned + size, limit);
  if (!ferry_fits(start, size, MOST_STACK))
    ferry_stop_thread(site,
                      "stack overflow: the thread needs %" PRIu64 " bytes, and "
                      "a GPU has at most %d for each",
                      start + size, MOST_STACK);
  if (!is_planned)
    thread->stack_unplanned += size;
  if (size)
    memset(thread->stack + start, ferry_settings.garbage, size);
  thread->stack_size = start + size;
  return thread->stack_address + start;
}

uint64_t ferry_sim_alloca(uint64_t size, uint64_t alignment, uint32_t site) {
  return push(ferry_running, size, alignment, /*is_planned=*/false, site);
}

uint64_t ferry_sim_stack_save(void) {
  const Thread *thread = ferry_running;
  return (uint64_t)thread->stack_unplanned << 32 | thread->stack_size;
}

void ferry_sim_stack_restore(uint32_t site, uint64_t mark) {
  Thread *thread = ferry_running;
  if ((uint32_t)mark > thread->stack_size)
    ferry_stop_thread(site, "the saved stack pointer has been overwritten");
  thread->stack_size = (uint32_t)mark;
  thread->stack_unplanned = mark >> 32;
}

uint64_t ferry_sim_enter(SimFrame *frame, uint64_t size, uint64_t alignment,
                         uint32_t site) {
  Thread *thread = ferry_running;
  const SimFrame *earlier = thread->frame;
  while (earlier && earlier->function != site)
    earlier = earlier->caller;
  *frame = (SimFrame){.site = site,
                      .function = site,
                      .mark = ferry_sim_stack_save(),
                      .caller = thread->frame};
  thread->frame = frame;
  if (thread->fiber_top - (char *)frame > FIBER_STACK - FIBER_MARGIN)
    ferry_stop_thread(site, "stack overflow: the calls are nested too deeply");
  return push(thread, earlier ? size + CALL_SIZE : size, alignment, !earlier,
              site);
}

void ferry_sim_leave(void) {
  Thread *thread = ferry_running;
  ferry_sim_stack_restore(thread->frame->site, thread->frame->mark);
  thread->frame = thread->frame->caller;
}
