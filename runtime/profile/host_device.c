/* To tell a tool of a copy, libomptarget asks itself for the host's number, and
 * takes a lock to answer. That alone slows a small launch by a twentieth, so
 * the profiler answers from memory. The definition has libomptarget's version
 * of the symbol, so it takes no call that is meant for libomp or another
 * runtime. */
#include "runtime/observe/observe.h"

// NOLINTNEXTLINE(misc-use-internal-linkage): the alias below exports it.
__attribute__((visibility("default"))) int ferry_initial_device(void) {
  return ferry_host_device();
}
__asm__(".symver ferry_initial_device, omp_get_initial_device@VERS1.0");
