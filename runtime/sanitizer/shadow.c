/* The shadow follows from the cells. A granule that is not exactly one cell of
 * one record stops every access, so that the cells decide. */
#include "runtime/sanitizer/sanitizer.h"

#include <string.h>
#include <sys/mman.h>

enum {
  HOST_STOPS = HOST_READ_STOPS | HOST_WRITE_STOPS,
  DEVICE_PASSES = DEVICE_READ_PASSES | DEVICE_WRITE_PASSES,
  PAGE = 4096,
  RETURNED_BYTES = 1 << 20,
};

static const uint8_t shadows[] = {
    [CELL_HOST] = 0,
    [CELL_DEVICE] = HOST_STOPS | DEVICE_PASSES,
    [CELL_SAME] = HOST_WRITE_STOPS | DEVICE_READ_PASSES,
    [CELL_NEITHER] = HOST_STOPS,
    [CELL_ATTACHED] = HOST_WRITE_STOPS | DEVICE_READ_PASSES,
    [CELL_REPOINTED] = 0,
    [CELL_DOUBTFUL] = HOST_WRITE_STOPS | DEVICE_READ_PASSES,
    [CELL_IGNORED] = DEVICE_PASSES,
};

uint8_t *ferry_sanitizer_shadow;

static size_t granules(const char *address, size_t size) {
  return ferry_cell_count((uintptr_t)address % GRANULE + size);
}

bool ferry_passes(const char *address, size_t size, Side side, bool writes) {
  const uint8_t *shadow = ferry_shadow_of(address);
  uint8_t any = 0, all = UINT8_MAX;
  for (size_t i = granules(address, size); i-- > 0;) {
    any |= shadow[i];
    all &= shadow[i];
  }
  return side == HOST
             ? !(any & (writes ? HOST_WRITE_STOPS : HOST_READ_STOPS))
             : all & (writes ? DEVICE_WRITE_PASSES : DEVICE_READ_PASSES);
}

void ferry_let_kernels_pass(const char *address, size_t size) {
  uint8_t *shadow = ferry_shadow_of(address);
  for (size_t i = granules(address, size); i-- > 0;)
    if (!shadow[i])
      shadow[i] = DEVICE_PASSES;
}

/* A granule at either end may be a neighbour's too. The first access that finds
 * no record there clears it. */
void ferry_clear_shadow(const char *address, size_t size) {
  size_t skipped = -(uintptr_t)address % GRANULE;
  if (size <= skipped)
    return;
  uint8_t *begin = ferry_shadow_of(address + skipped);
  size_t count = (size - skipped) / GRANULE;
  if (count >= RETURNED_BYTES) {
    size_t head = -(uintptr_t)begin % PAGE;
    size_t pages = (count - head) / PAGE * PAGE;
    memset(begin, 0, head);
    madvise(begin + head, pages, MADV_DONTNEED);
    begin += head + pages;
    count -= head + pages;
  }
  memset(begin, 0, count);
}

static void fill(const char *origin, bool is_exact, const Record *record,
                 Span cells, uint8_t value) {
  Span bytes = ferry_bytes_of(record, cells);
  const char *begin = origin + bytes.begin;
  size_t size = bytes.end - bytes.begin;
  uint8_t *shadow = ferry_shadow_of(begin);
  if (!is_exact || (uintptr_t)origin % GRANULE) {
    memset(shadow, HOST_STOPS, granules(begin, size));
    return;
  }
  if (size == GRANULE || size == 2 * (size_t)GRANULE)
    shadow[0] = shadow[size / GRANULE - 1] = value;
  else
    memset(shadow, value, size / GRANULE);
  if (size % GRANULE)
    shadow[size / GRANULE] = HOST_STOPS;
}

void ferry_refresh(const Record *record, Span cells) {
  for (Span run; cells.begin < cells.end; cells.begin = run.end) {
    run = ferry_run_at(record, cells);
    uint8_t shadow = shadows[ferry_state(record, run.begin)];
    if (record->device)
      fill(record->device, true, record, run,
           HOST_STOPS | (shadow & DEVICE_PASSES));
    if (!record->host)
      continue;
    fill(record->host, !record->is_shared, record, run, shadow & HOST_STOPS);
    for (size_t i = run.begin; record->pending && i < run.end; ++i)
      *ferry_shadow_of(record->host + i * GRANULE) |=
          ferry_pending_shadow(record, i);
  }
}
