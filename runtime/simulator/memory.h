/* The simulated address space.
 *
 * Device addresses are reserved with no access rights, so the host faults on
 * them, and their bytes are kept elsewhere. Each device has an arena. An arena
 * has a region for each power of two, cut into slots of that size, and a block
 * starts at its slot's start and ends well before the next. So an address alone
 * gives its block in a few shifts, with no search and no lock.
 *
 * Two more windows give each thread's stack and each team's shared memory
 * addresses of their own. */
#ifndef FERRY_SIMULATOR_MEMORY_H
#define FERRY_SIMULATOR_MEMORY_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  REGION_SHIFT = 36,
  SMALLEST_SLOT_SHIFT = 9,
  REGION_COUNT = 27,
  /* Teams take turns with this many places in the two windows. */
  TEAM_PLACES = 256,
  STACK_SHIFT = 20,
  TEAM_STACKS_SHIFT = 30,
  TEAM_SHARED_SHIFT = 32,
};

#define ARENA_SIZE ((uint64_t)REGION_COUNT << REGION_SHIFT)
#define ARENA_CAPACITY (UINT64_C(16) << 30)

typedef enum {
  BLOCK_UNUSED,
  BLOCK_FREED,
  /* The live kinds follow. */
  BLOCK_CONSTANT,
  BLOCK_GLOBAL,
  BLOCK_OF_HOST,
  BLOCK_OF_KERNEL,
} BlockKind;

typedef struct {
  uint64_t size;
  /* The variable that it holds, if any. */
  const char *name;
  BlockKind kind;
  uint32_t next_freed;
} Block;

typedef struct {
  Block *blocks;
  uint32_t used, freed, oldest_freed, newest_freed;
} Region;

typedef struct {
  uint64_t address;
  char *bytes;
  Region regions[REGION_COUNT];
  uint64_t allocated;
  pthread_mutex_t lock;
} Arena;

typedef struct {
  uint64_t stacks, shared;
  /* Pinned and managed memory, whose addresses are those of its bytes. */
  Arena pinned;
} AddressSpace;

extern AddressSpace ferry_address_space;

/* Zeroed memory that costs nothing until it is touched. */
void *ferry_reserve(uint64_t size);
void ferry_create_address_space(void);
void ferry_create_arena(Arena *arena);

/* Returns the address of a block of garbage, or 0 if there is no room. */
uint64_t ferry_allocate(Arena *arena, uint64_t size, BlockKind kind,
                        const char *name);
/* Returns false if no live block of this kind starts at the address. */
bool ferry_release(Arena *arena, uint64_t address, BlockKind kind);

static inline bool ferry_arena_has(const Arena *arena, uint64_t address) {
  return address - arena->address < ARENA_SIZE;
}

static inline char *ferry_bytes_at(const Arena *arena, uint64_t address) {
  return arena->bytes + (address - arena->address);
}

static inline uint64_t ferry_slot_size(const Arena *arena, uint64_t address) {
  uint64_t region = (address - arena->address) >> REGION_SHIFT;
  return UINT64_C(1) << (region + SMALLEST_SLOT_SHIFT);
}

/* The block of the slot that holds the address, and the offset in the slot. */
static inline Block *ferry_block_at(const Arena *arena, uint64_t address,
                                    uint64_t *offset) {
  uint64_t region = (address - arena->address) >> REGION_SHIFT;
  uint64_t place = (address - arena->address) % (UINT64_C(1) << REGION_SHIFT);
  *offset = place & (ferry_slot_size(arena, address) - 1);
  return &arena->regions[region]
              .blocks[place >> (region + SMALLEST_SLOT_SHIFT)];
}

static inline bool ferry_fits(uint64_t offset, uint64_t size, uint64_t room) {
  return offset <= room && size <= room - offset;
}

/* The live block that holds all of the range, or null. */
static inline const Block *
ferry_block_holding(const Arena *arena, uint64_t address, uint64_t size) {
  if (!ferry_arena_has(arena, address))
    return NULL;
  uint64_t offset;
  const Block *block = ferry_block_at(arena, address, &offset);
  return block->kind > BLOCK_FREED && ferry_fits(offset, size, block->size)
             ? block
             : NULL;
}

#endif
