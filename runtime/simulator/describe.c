/* Saying what lies at an address, for the message about a fault. */
#include "runtime/simulator/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { FIRST_PAGE_SIZE = 4096, HOST_ADDRESS_BITS = 47 };

PRINTS(1) static Description say(const char *format, ...) {
  Description description;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(description.text, sizeof description.text, format, arguments);
  va_end(arguments);
  return description;
}

Arena *ferry_arena_of(uint64_t address) {
  for (unsigned i = 0; i < ferry_settings.devices; i++)
    if (ferry_arena_has(&ferry_devices[i].arena, address))
      return &ferry_devices[i].arena;
  Arena *pinned = &ferry_address_space.pinned;
  return ferry_arena_has(pinned, address) ? pinned : NULL;
}

bool ferry_is_device_address(uint64_t address) {
  const Arena *arena = ferry_arena_of(address);
  return arena ? arena != &ferry_address_space.pinned
               : !ferry_sim_is_in(0, SIM_GLOBAL, address);
}

static Description place_in(const char *object, uint64_t size,
                            uint64_t offset) {
  if (offset >= size)
    return say("%" PRIu64 " bytes past the end of %s (%" PRIu64 " bytes)",
               offset - size, object, size);
  return say("at offset %" PRIu64 " of %s (%" PRIu64 " bytes)", offset, object,
             size);
}

static Description name_block(const Block *block) {
  if (block->name)
    return say("'%s'", block->name);
  return say(block->kind == BLOCK_FREED ? "a freed block" : "a block");
}

static Description describe_block(const Arena *arena, uint64_t address) {
  uint64_t offset, ignored;
  const Block *block = ferry_block_at(arena, address, &offset);
  uint64_t to_next = ferry_slot_size(arena, address) - offset;
  bool is_nearer_to_next =
      block->kind == BLOCK_UNUSED ||
      (offset >= block->size && to_next < offset - block->size);
  if (is_nearer_to_next && ferry_arena_has(arena, address + to_next)) {
    const Block *next = ferry_block_at(arena, address + to_next, &ignored);
    /* Either block may be the one that was meant. */
    Description before = say("%" PRIu64 " bytes before %s (%" PRIu64 " bytes)",
                             to_next, name_block(next).text, next->size);
    if (next->kind != BLOCK_UNUSED && block->kind == BLOCK_UNUSED)
      return before;
    if (next->kind != BLOCK_UNUSED)
      return say("%s, and %s", before.text,
                 place_in(name_block(block).text, block->size, offset).text);
  }
  if (block->kind == BLOCK_UNUSED)
    return say("outside every block");
  return place_in(name_block(block).text, block->size, offset);
}

static Description describe_stack(uint64_t address) {
  const Thread *thread = ferry_running;
  if (!thread)
    return say("on the stack of a kernel's thread");
  uint64_t offset = address - thread->stack_address;
  if (offset < thread->stack_size)
    return say("on this thread's stack");
  if (offset < MOST_STACK || -offset < MOST_STACK / 2)
    return say("on this thread's stack, but outside its live variables");
  uint64_t owner =
      (address - thread->team->threads[0].stack_address) >> STACK_SHIFT;
  if (owner < thread->team->launch->thread_count)
    return say("on another thread's stack, that of thread %" PRIu64, owner);
  return say("on another thread's stack, in another team");
}

static Description describe_shared(uint64_t address) {
  if (!ferry_running)
    return say("in the shared memory of a team");
  const Team *team = ferry_running->team;
  const SimImage *image = team->launch->module->image;
  uint64_t place = address - team->shared_address;
  if (place >> TEAM_SHARED_SHIFT)
    return say("in another team's shared memory");
  uint64_t index = place >> SIM_SHARED_SHIFT;
  uint64_t offset = place - (index << SIM_SHARED_SHIFT);
  if (index >= image->shared_count || offset >= MOST_SHARED)
    return say("outside every shared variable");
  if (index == 0)
    return place_in("the dynamic shared memory",
                    team->launch->dynamic_shared_size, offset);
  const SimShared *variable = &image->shared[index];
  return place_in(say("shared '%s'", variable->name).text, variable->size,
                  offset);
}

Description ferry_describe(uint64_t address) {
  for (unsigned i = 0; i < ferry_settings.devices; i++) {
    const Arena *arena = &ferry_devices[i].arena;
    if (!ferry_arena_has(arena, address))
      continue;
    bool is_foreign = ferry_running && ferry_running->arena != arena;
    return say("%s on %sGPU %u", describe_block(arena, address).text,
               is_foreign ? "another device, " : "", i);
  }
  const Arena *pinned = &ferry_address_space.pinned;
  if (ferry_arena_has(pinned, address))
    return say("%s in pinned memory", describe_block(pinned, address).text);
  if (ferry_sim_is_in(0, SIM_LOCAL, address))
    return describe_stack(address);
  if (ferry_sim_is_in(0, SIM_SHARED, address))
    return describe_shared(address);
  if (address < FIRST_PAGE_SIZE)
    return say("a null pointer");
  if (address >> HOST_ADDRESS_BITS)
    return say("no address at all; the pointer or an index may be undefined");
  return say("host memory");
}
