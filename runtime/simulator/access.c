/* Every load, store and atomic of a kernel comes here first. A thread may touch
 * the live blocks of its device, its team's shared variables, the part of its
 * own stack that is in use, and pinned memory. */
#include "runtime/simulator/machine.h"

#include <inttypes.h>
#include <string.h>

#define SHARED_SLOT (UINT64_C(1) << SIM_SHARED_SHIFT)

static SimSpace space_of(uint32_t access) {
  return (access >> SIM_SPACE_SHIFT) & 0xff;
}

static uint64_t alignment_of(uint32_t access) {
  return UINT64_C(1) << (access >> SIM_ALIGNMENT_SHIFT);
}

__attribute__((cold, noinline)) static _Noreturn void
refuse(uint64_t address, uint64_t size, uint32_t access, uint32_t site,
       const char *reason) {
  ferry_stop_thread(
      site, "%s%s of %" PRIu64 " byte%s at %#" PRIx64 ", which is %s%s",
      access & SIM_ATOMIC ? "atomic " : "",
      access & SIM_WRITES ? "write" : "read", size, size == 1 ? "" : "s",
      address, ferry_describe(address).text, reason);
}

__attribute__((cold, noinline)) static _Noreturn void
refuse_alignment(uint64_t address, uint64_t size, uint32_t access,
                 uint32_t site) {
  ferry_stop_thread(site,
                    "misaligned %s of %" PRIu64 " bytes at %#" PRIx64
                    ", which must be a multiple of %" PRIu64 " and is %s",
                    access & SIM_WRITES ? "write" : "read", size, address,
                    alignment_of(access), ferry_describe(address).text);
}

/* A variable gets its garbage when a team first touches it, so a team does not
 * pay for the variables of other kernels. */
static char *shared_bytes(Team *team, uint64_t address, uint64_t size) {
  const Module *module = team->launch->module;
  uint64_t index = (address - team->shared_address) / SHARED_SLOT;
  uint64_t offset = (address - team->shared_address) % SHARED_SLOT;
  if (index >= module->image->shared_count)
    return NULL;
  uint64_t room = index ? module->image->shared[index].size
                        : team->launch->dynamic_shared_size;
  if (!ferry_fits(offset, size, room))
    return NULL;
  char *bytes = team->shared + module->shared_offsets[index];
  if (team->shared_owners[index] != team->serial) {
    team->shared_owners[index] = team->serial;
    memset(bytes, ferry_settings.garbage, room);
  }
  return bytes + offset;
}

/* The host may change this memory at any time, so a kernel that reads it is
 * never known to be stuck. */
static char *host_bytes(Thread *thread, uint64_t address, uint64_t size,
                        uint32_t site) {
  const Arena *pinned = &ferry_address_space.pinned;
  thread->worker->has_progressed = true;
  if (ferry_block_holding(pinned, address, size))
    return ferry_bytes_at(pinned, address);
  if (!ferry_settings.has_unified_memory || ferry_is_device_address(address) ||
      ferry_arena_has(pinned, address))
    return NULL;
  /* For the report, if the host has no memory there. */
  thread->frame->site = site;
  return (char *)address; // NOLINT(performance-no-int-to-ptr)
}

static bool is_on_stack(const Thread *thread, uint64_t address, uint64_t size) {
  return ferry_fits(address - thread->stack_address, size, thread->stack_size);
}

static inline char *resolve(Thread *thread, uint64_t address, uint64_t size,
                            uint32_t access, uint32_t site) {
  char *bytes;
  SimSpace space = SIM_GLOBAL;
  const Block *block = ferry_block_holding(thread->arena, address, size);
  if (block) {
    bytes = ferry_bytes_at(thread->arena, address);
    if (block->kind == BLOCK_CONSTANT && (access & SIM_WRITES))
      refuse(address, size, access, site, ": constant memory is read-only");
  } else if (is_on_stack(thread, address, size)) {
    space = SIM_LOCAL;
    bytes = thread->stack + (address - thread->stack_address);
    if ((access & SIM_ATOMIC) && (access & SIM_WRITES))
      refuse(address, size, access, site,
             ": a GPU has no atomic operations on stack memory");
  } else if (!((address - thread->team->shared_address) >> TEAM_SHARED_SHIFT)) {
    space = SIM_SHARED;
    bytes = shared_bytes(thread->team, address, size);
  } else {
    bytes = host_bytes(thread, address, size, site);
  }
  if (!bytes)
    refuse(address, size, access, site, "");

  SimSpace stated = space_of(access);
  if (stated != SIM_GENERIC && stated != space &&
      !(stated == SIM_CONSTANT && space == SIM_GLOBAL))
    refuse(address, size, access, site,
           ": the instruction is for another address space");
  if (address & (alignment_of(access) - 1))
    refuse_alignment(address, size, access, site);
  return bytes;
}

void *ferry_resolve(uint64_t address, uint64_t size, uint32_t access,
                    uint32_t site) {
  return resolve(ferry_running, address, size, access, site);
}

void *ferry_sim_access(uint64_t address, uint64_t size, uint32_t access,
                       uint32_t site) {
  if (!size)
    return NULL;
  Thread *thread = ferry_running;
  Worker *worker = thread->worker;
  /* No other thread can tell when this one touches its stack. */
  if (!is_on_stack(thread, address, size)) {
    if (worker->turn-- == 0)
      ferry_yield(thread);
    if ((access & (SIM_WRITES | SIM_POLLS)) == SIM_WRITES)
      worker->has_progressed = true;
  }
  char *bytes = resolve(thread, address, size, access, site);
  if (access & SIM_POLLS)
    ferry_watch(thread, bytes, size, access & SIM_WRITES);
  return bytes;
}

void ferry_sim_check_callee(const char *callee, uint32_t site) {
  const SimImage *image = ferry_running->team->launch->module->image;
  uintptr_t address = (uintptr_t)callee;
  if (address < (uintptr_t)image->code_begin ||
      address >= (uintptr_t)image->code_end)
    ferry_stop_thread(site,
                      "call to %#" PRIxPTR ", which is no function of this "
                      "device",
                      address);
}

uint64_t ferry_sim_is_in(uint32_t site, SimSpace space, uint64_t address) {
  (void)site;
  const AddressSpace *all = &ferry_address_space;
  if ((address - all->stacks) >> TEAM_STACKS_SHIFT < TEAM_PLACES)
    return space == SIM_LOCAL;
  if ((address - all->shared) >> TEAM_SHARED_SHIFT < TEAM_PLACES)
    return space == SIM_SHARED;
  return space == SIM_GLOBAL;
}

void ferry_sim_fence(void) { atomic_thread_fence(memory_order_seq_cst); }
