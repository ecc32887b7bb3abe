/* The search for waste. Each copy of a range is compared with its last one.
 *
 * Equal bytes from the host do not make a copy useless: it may reset an array
 * that a kernel has changed. So the device's bytes are read before a copy is
 * counted. The launcher gives advice only where waste is the rule. */
#include "runtime/profile/profiler.h"

#include <stdlib.h>

/* A copy into a new block, of the bytes that an earlier block was also given.
 * If the kernels leave them alone, one block and one copy would have done. */
struct Suspect {
  Suspect *next;
  TallyRecord *tally;
  const char *on_device;
  uint64_t size, digest;
};

struct Fetch {
  Fetch *next;
  TallyRecord *tally;
  const char *host, *on_device;
  uint64_t size, block;
  bool has_pointers;
};

static FERRY_THREAD_LOCAL bool is_searching;

bool ferry_is_searching(void) { return is_searching; }

static bool device_holds(int device, const char *bytes, size_t size,
                         uint64_t digest) {
  is_searching = true;
  bool holds = ferry_device_holds(device, bytes, size, digest);
  is_searching = false;
  return holds;
}

/* 0 for a declare-target variable, which is always on the device. */
static uint64_t serial_at(int device, const char *address) {
  const Block *block = ferry_find_block(device, address);
  return block ? block->serial : 0;
}

/* WASTE_ALLOCATION: a range is given a block that has had one before. */
void ferry_search_allocation(const DataEvent *event, TallyRecord *tally) {
  ferry_lock();
  History *range =
      ferry_history(event->device, event->item->begin, event->item->size);
  if (range->was_allocated)
    ferry_count(&tally->counts.wastes[WASTE_ALLOCATION], event->item->size);
  range->was_allocated = true;
  ferry_unlock();
}

static void count_send(TallyRecord *tally, Waste waste, const History *before) {
  ferry_count(&tally->counts.wastes[waste], before->size);
  if (before->last != LAST_SENT)
    tally->source = before->site;
}

/* WASTE_NO_REGION: a new block gets what the last one held at its end. That is
 * certain if the end brought the data back. */
static void search_new_block(const DataEvent *event, TallyRecord *tally,
                             Block *block, const History *before) {
  if (before->last == LAST_RELEASED) {
    count_send(tally, WASTE_NO_REGION, before);
    return;
  }
  Suspect *suspect = ferry_resize(NULL, sizeof *suspect);
  *suspect = (Suspect){block->suspects, tally, event->on_device, event->size,
                       before->digest};
  block->suspects = suspect;
}

/* WASTE_SENT_UNCHANGED and WASTE_ROUND_TRIP: the block has these bytes already,
 * which the host has sent or fetched before. */
void ferry_search_send(const DataEvent *event, TallyRecord *tally) {
  uint64_t digest = ferry_digest_host(event->host, event->size);
  ferry_lock();
  Block *block = ferry_find_block(event->device, event->on_device);
  History *range = ferry_history(event->device, event->host, event->size);
  History before = *range;
  range->last = LAST_SENT;
  range->digest = digest;
  range->block = block ? block->serial : 0;
  bool is_same_block = range->block == before.block;
  bool is_unchanged = before.last != LAST_UNKNOWN && before.digest == digest;
  if (before.last != LAST_UNKNOWN)
    tally->counts.bytes_resent += event->size;
  if (is_unchanged && !is_same_block && block)
    search_new_block(event, tally, block, &before);
  ferry_unlock();

  if (!is_unchanged || !is_same_block ||
      !device_holds(event->device, event->on_device, event->size, digest))
    return;
  ferry_lock();
  count_send(tally,
             before.last == LAST_SENT ? WASTE_SENT_UNCHANGED : WASTE_ROUND_TRIP,
             &before);
  ferry_unlock();
}

void ferry_search_release(int device, Suspect *list) {
  for (Suspect *next; list; list = next) {
    next = list->next;
    if (device_holds(device, list->on_device, list->size, list->digest)) {
      ferry_lock();
      ferry_count(&list->tally->counts.wastes[WASTE_NO_REGION], list->size);
      ferry_unlock();
    }
    free(list);
  }
}

void ferry_note_fetch(const DataEvent *event, TallyRecord *tally,
                      Fetch **list) {
  Fetch *fetch = ferry_resize(NULL, sizeof *fetch);
  ferry_lock();
  const Block *block = ferry_find_block(event->device, event->on_device);
  *fetch = (Fetch){.next = *list,
                   .tally = tally,
                   .host = event->host,
                   .on_device = event->on_device,
                   .size = event->size,
                   .block = block ? block->serial : 0,
                   .has_pointers = block && block->has_pointers};
  ferry_unlock();
  *list = fetch;
}

/* WASTE_RETURNED_UNCHANGED: the host gets back what it has just sent. After a
 * `nowait` call the data may still be on their way, so they are not read. A
 * record with pointers may be `tofrom` for the sake of what they point at. */
static void search_fetch(const Call *call, const Fetch *fetch) {
  uint64_t digest =
      call->is_nowait ? 0 : ferry_digest_host(fetch->host, fetch->size);
  ferry_lock();
  History *range = ferry_history(call->device, fetch->host, fetch->size);
  if (!call->is_nowait && !fetch->has_pointers && range->last == LAST_SENT &&
      range->block == fetch->block && range->digest == digest)
    ferry_count(&fetch->tally->counts.wastes[WASTE_RETURNED_UNCHANGED],
                fetch->size);
  bool stays = serial_at(call->device, fetch->on_device) == fetch->block;
  range->last = call->is_nowait ? LAST_UNKNOWN
                : stays         ? LAST_FETCHED
                                : LAST_RELEASED;
  range->digest = digest;
  range->block = fetch->block;
  range->site = fetch->tally->site;
  ferry_unlock();
}

void ferry_search_fetches(const Call *call, Fetch *list) {
  for (Fetch *next; list; list = next) {
    next = list->next;
    search_fetch(call, list);
    free(list);
  }
}
