/* The profiler: a client of runtime/observe that counts in a log.
 *
 * One lock guards all of its state. It is never held while data are read or the
 * runtime is called, and neither around the loader, which calls in with a lock
 * of its own. */
#ifndef FERRY_RUNTIME_PROFILE_PROFILER_H
#define FERRY_RUNTIME_PROFILE_PROFILER_H

#include "runtime/observe/observe.h"
#include "runtime/profile/log.h"

#include <sched.h>
#include <stdatomic.h>

/* log.c */

/* A small launch takes it twenty times, each for a few instructions. A mutex
 * would cost more than the counting. */
extern atomic_flag ferry_is_locked;
static inline void ferry_lock(void) {
  while (
      atomic_flag_test_and_set_explicit(&ferry_is_locked, memory_order_acquire))
    sched_yield();
}
static inline void ferry_unlock(void) {
  atomic_flag_clear_explicit(&ferry_is_locked, memory_order_release);
}

/* These need the lock. The first use of either makes the file. */
ProcessRecord *ferry_process(void);
void *ferry_append(RecordKind kind, size_t size);
/* In the child of a fork, which must not count in its parent's file. */
void ferry_forget_log(void);

/* sites.c. The first takes the lock, and the others need it. */

SiteRecord *ferry_site(const char *label, const void *code, int device);
/* The name must stay where it is. */
TallyRecord *ferry_tally_named(const SiteRecord *site, const char *name);
TallyRecord *ferry_tally_of(const SiteRecord *site, const Call *call,
                            const Item *item);
void ferry_forget_sites(void);

/* blocks.c. All need the lock. */

typedef struct Suspect Suspect;

/* An allocation on a device. */
typedef struct {
  int device;
  const char *begin, *end;
  const char *host_end; /* null unless it is the copy of a host's variable */
  const char *name;
  uint64_t serial;   /* from 1; unlike an address, it is never used again */
  bool has_pointers; /* that the runtime has attached */
  Suspect *suspects;
} Block;

void ferry_add_block(const DataEvent *event, const char *name);
/* The block that holds an address, or null. */
Block *ferry_find_block(int device, const char *address);
void ferry_remove_block(Block *block);

/* owners.c */

/* Whether an entry holds a descriptor or a pointer, and not the data. */
bool ferry_is_descriptor(const Call *call, const Item *item);
/* The entry whose pointer the runtime sets with this copy, or null. `cursor`
 * is the call's own, and starts at 0. It needs the lock. */
const Item *ferry_attached_item(const DataEvent *event, size_t *cursor);

/* waste.c. Each takes the lock. */

/* A copy from the device, whose data are there once its call returns. */
typedef struct Fetch Fetch;

/* Whether this thread is in a copy that the search itself has made. */
bool ferry_is_searching(void);
void ferry_search_allocation(const DataEvent *event, TallyRecord *tally);
/* Before the copy. */
void ferry_search_send(const DataEvent *event, TallyRecord *tally);
void ferry_note_fetch(const DataEvent *event, TallyRecord *tally, Fetch **list);
/* When the call returns. It frees the list. */
void ferry_search_fetches(const Call *call, Fetch *list);
/* Before the block is freed. It frees the list. */
void ferry_search_release(int device, Suspect *list);

/* history.c */

typedef enum { LAST_UNKNOWN, LAST_SENT, LAST_FETCHED, LAST_RELEASED } LastCopy;

/* What is known of one range of the host's bytes, for one device. */
typedef struct {
  const char *host;
  uint64_t size;
  int device;
  bool was_allocated;
  /* Its last copy. LAST_RELEASED is a fetch that ended the mapping. */
  LastCopy last;
  uint64_t digest, block, site;
} History;

/* It needs the lock. A range that is new, or was forgotten, has all zeros. */
History *ferry_history(int device, const char *host, uint64_t size);
void ferry_forget_history(void);
uint64_t ferry_digest_host(const char *bytes, size_t size);
/* Whether the device's bytes have that digest. */
bool ferry_device_holds(int device, const char *bytes, size_t size,
                        uint64_t digest);

static inline uint64_t ferry_mix(uint64_t state, uint64_t word) {
  state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  state ^= state >> 32;
  state *= UINT64_C(0xd6e8feb86659fd93);
  return state ^ (state >> 29);
}

static inline void ferry_count(Traffic *traffic, uint64_t bytes) {
  ++traffic->count;
  traffic->bytes += bytes;
}

#endif
