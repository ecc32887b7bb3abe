/* What the simulator does for the sanitizer: it passes a kernel's checks on,
 * and finds the bytes behind device addresses. */
#include "runtime/sanitizer/hooks.h"
#include "runtime/simulator/machine.h"

#pragma weak ferry_sanitizer_check

char *ferry_sim_bytes_of(const char *pointer) {
  uint64_t address = (uintptr_t)pointer;
  const Arena *arena = ferry_arena_of(address);
  if (arena)
    return ferry_block_holding(arena, address, 1)
               ? ferry_bytes_at(arena, address)
               : NULL;
  return ferry_running && ferry_is_device_address(address)
             ? ferry_resolve(address, 1, 0, ferry_running->frame->site)
             : NULL;
}

int ferry_sim_is_device_address(const char *address) {
  return ferry_is_device_address((uintptr_t)address);
}

void ferry_sim_sanitize(uint32_t site, const char *address, uint64_t size,
                        const char *base, const char *place) {
  ferry_running->frame->site = site;
  place = ferry_sim_bytes_of(place);
  /* No mapped data lie on a stack or in shared memory. */
  if (ferry_sanitizer_check &&
      ((*place & SITE_DESCRIBED) ||
       ferry_sim_is_in(site, SIM_GLOBAL, (uintptr_t)address)))
    ferry_sanitizer_check(address, size, base, place);
}
