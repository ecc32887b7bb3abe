/* What the search for waste remembers: a digest of the last copy of each range
 * of the host's memory. The table has a fixed size. When a part of it is full,
 * a range is forgotten, which can hide waste but never invents any. */
#include "runtime/profile/profiler.h"

#include <stdlib.h>
#include <string.h>

enum { RANGES = 1 << 16, NEIGHBOURS = 8, PIECE = 1 << 20 };

static History ranges[RANGES];
static bool is_used;

History *ferry_history(int device, const char *host, uint64_t size) {
  static size_t turn;
  size_t first = ferry_mix(ferry_mix((uintptr_t)host, (uint64_t)device), size);
  History *chosen = NULL;
  is_used = true;
  for (size_t i = 0; i < NEIGHBOURS && !chosen; ++i) {
    History *range = &ranges[(first + i) % RANGES];
    if (range->host == host && range->size == size && range->device == device)
      return range;
    chosen = range->host ? NULL : range;
  }
  chosen = chosen ? chosen : &ranges[(first + turn++ % NEIGHBOURS) % RANGES];
  *chosen = (History){.host = host, .size = size, .device = device};
  return chosen;
}

/* An unused table has no pages yet, and should not get them. */
void ferry_forget_history(void) {
  if (is_used)
    memset(ranges, 0, sizeof ranges);
  is_used = false;
}

/* The lanes are independent, so that the multiplications overlap. */
static uint64_t digest_piece(uint64_t digest, const char *bytes, size_t size) {
  enum { LANES = 8, STEP = LANES * sizeof(uint64_t) };
  uint64_t lanes[LANES] = {0}, words[LANES];
  for (; size >= STEP; bytes += STEP, size -= STEP) {
    memcpy(words, bytes, sizeof words);
    for (size_t i = 0; i < LANES; ++i)
      lanes[i] = ferry_mix(lanes[i] + 1, words[i]);
  }
  memset(words, 0, sizeof words);
  memcpy(words, bytes, size);
  for (size_t i = 0; i < LANES; ++i)
    digest = ferry_mix(digest + 1, ferry_mix(lanes[i] + 1, words[i]));
  return digest;
}

static size_t piece_at(size_t offset, size_t size) {
  return size - offset < PIECE ? size - offset : PIECE;
}

uint64_t ferry_digest_host(const char *bytes, size_t size) {
  uint64_t digest = 0;
  for (size_t at = 0; at < size; at += PIECE)
    digest = digest_piece(digest, bytes + at, piece_at(at, size));
  return digest;
}

bool ferry_device_holds(int device, const char *bytes, size_t size,
                        uint64_t digest) {
  char *buffer = ferry_resize(NULL, piece_at(0, size));
  uint64_t found = 0;
  /* These copies are no part of the construct that is running. */
  Call *call = ferry_innermost_call;
  ferry_innermost_call = NULL;
  bool is_read = true;
  for (size_t at = 0; is_read && at < size; at += PIECE) {
    is_read =
        FERRY_NEXT(omp_target_memcpy)(buffer, bytes, piece_at(at, size), 0, at,
                                      ferry_host_device(), device) == 0;
    if (is_read)
      found = digest_piece(found, buffer, piece_at(at, size));
  }
  ferry_innermost_call = call;
  free(buffer);
  return is_read && found == digest;
}
