/* Reserving the address space, and allocating blocks in it. A freed slot waits
 * in a queue before it is used again, so that a stale pointer finds it dead. */
#include "runtime/simulator/memory.h"

#include "runtime/simulator/report.h"
#include "runtime/simulator/settings.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum {
  /* The least gap between two blocks. */
  GAP = 256,
  /* The freed slots of one size that wait. */
  QUARANTINE = 1024,
  /* The pages of a freed slot this large go back to the system. */
  RETURNED_SLOT_SIZE = 1 << 15,
};

AddressSpace ferry_address_space;

static void *map(uint64_t size, int rights) {
  void *start = mmap(NULL, size, rights,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    ferry_stop_host("the simulator cannot reserve its address space (%s); it "
                    "needs `ulimit -v unlimited` and vm.overcommit_memory "
                    "below 2",
                    strerror(errno));
  /* The memory is used sparsely. */
  madvise(start, size, MADV_NOHUGEPAGE);
  madvise(start, size, MADV_DONTDUMP);
  return start;
}

void *ferry_reserve(uint64_t size) { return map(size, PROT_READ | PROT_WRITE); }

static uint64_t reserve_addresses(uint64_t size) {
  return (uintptr_t)map(size, PROT_NONE);
}

static uint32_t slot_count(unsigned region) {
  return UINT32_C(1) << (REGION_SHIFT - SMALLEST_SLOT_SHIFT - region);
}

static void create_regions(Arena *arena) {
  arena->bytes = ferry_reserve(ARENA_SIZE);
  for (unsigned i = 0; i < REGION_COUNT; i++)
    /* The first slot stays unused, as a gap before the first block. */
    arena->regions[i] = (Region){
        .blocks = ferry_reserve(slot_count(i) * sizeof(Block)), .used = 1};
  pthread_mutex_init(&arena->lock, NULL);
}

void ferry_create_arena(Arena *arena) {
  create_regions(arena);
  arena->address = reserve_addresses(ARENA_SIZE);
}

void ferry_create_address_space(void) {
  AddressSpace *space = &ferry_address_space;
  space->stacks = reserve_addresses((uint64_t)TEAM_PLACES << TEAM_STACKS_SHIFT);
  space->shared = reserve_addresses((uint64_t)TEAM_PLACES << TEAM_SHARED_SHIFT);
  create_regions(&space->pinned);
  space->pinned.address = (uintptr_t)space->pinned.bytes;
}

/* Returns 0 if the region is full. */
static uint32_t take_slot(Region *region, uint32_t count) {
  if (region->freed <= QUARANTINE && region->used < count)
    return region->used++;
  if (!region->freed)
    return 0;
  uint32_t slot = region->oldest_freed;
  region->oldest_freed = region->blocks[slot].next_freed;
  region->freed--;
  return slot;
}

uint64_t ferry_allocate(Arena *arena, uint64_t size, BlockKind kind,
                        const char *name) {
  if (size > ARENA_CAPACITY)
    return 0;
  unsigned index = 0;
  while (size + GAP > UINT64_C(1) << (index + SMALLEST_SLOT_SHIFT))
    index++;
  Region *region = &arena->regions[index];

  pthread_mutex_lock(&arena->lock);
  uint64_t slot = arena->allocated + size <= ARENA_CAPACITY
                      ? take_slot(region, slot_count(index))
                      : 0;
  if (slot) {
    region->blocks[slot] = (Block){.size = size, .name = name, .kind = kind};
    arena->allocated += size;
  }
  pthread_mutex_unlock(&arena->lock);
  if (!slot)
    return 0;

  uint64_t address = arena->address + ((uint64_t)index << REGION_SHIFT) +
                     (slot << (index + SMALLEST_SLOT_SHIFT));
  memset(ferry_bytes_at(arena, address), ferry_settings.garbage, size);
  return address;
}

static void queue_slot(Region *region, Block *block) {
  uint32_t slot = block - region->blocks;
  if (region->freed++)
    region->blocks[region->newest_freed].next_freed = slot;
  else
    region->oldest_freed = slot;
  region->newest_freed = slot;
}

bool ferry_release(Arena *arena, uint64_t address, BlockKind kind) {
  if (!ferry_arena_has(arena, address))
    return false;
  uint64_t offset;
  Block *block = ferry_block_at(arena, address, &offset);
  pthread_mutex_lock(&arena->lock);
  bool is_live = offset == 0 && block->kind == kind;
  if (is_live) {
    block->kind = BLOCK_FREED;
    block->name = NULL;
    arena->allocated -= block->size;
    if (ferry_slot_size(arena, address) >= RETURNED_SLOT_SIZE)
      madvise(ferry_bytes_at(arena, address), block->size, MADV_DONTNEED);
    queue_slot(&arena->regions[(address - arena->address) >> REGION_SHIFT],
               block);
  }
  pthread_mutex_unlock(&arena->lock);
  return is_live;
}
