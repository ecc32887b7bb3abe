/* Reading and changing a record's cells, and comparing its contents. */
#include "runtime/sanitizer/sanitizer.h"

#include <pthread.h>
#include <string.h>

enum { WORD = sizeof(uint64_t), COMPARED_AT_ONCE = 256 };

Span ferry_run_at(const Record *record, Span cells) {
  const uint64_t each_byte = UINT64_MAX / UINT8_MAX;
  CellState state = ferry_state(record, cells.begin);
  size_t end = cells.begin + 1;
  for (uint64_t word; cells.end - end >= WORD; end += WORD) {
    memcpy(&word, record->cells + end, WORD);
    if ((word & STATE_MASK * each_byte) != state * each_byte)
      break;
  }
  while (end < cells.end && ferry_state(record, end) == state)
    ++end;
  return (Span){cells.begin, end};
}

static unsigned find_writer(const Record *record, const char *site) {
  for (unsigned i = record->writer_count; i-- > 0;)
    if (record->writers[i].site == site)
      return i + 1;
  return 0;
}

/* The place is copied, because its library may be closed before it is
 * needed. */
static unsigned number_of_writer(Record *record, const char *site,
                                 const char *place) {
  static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;
  unsigned number = site ? find_writer(record, site) : 0;
  if (number || !site || record->writer_count == MOST_WRITERS)
    return number;
  pthread_mutex_lock(&adding);
  number = find_writer(record, site);
  if (!number && record->writer_count < MOST_WRITERS) {
    if (!record->writers)
      record->writers = ferry_resize(NULL, MOST_WRITERS * sizeof(Writer));
    record->writers[record->writer_count] =
        (Writer){site, ferry_text("%s", place ? place : ferry_place_of(site))};
    number = ++record->writer_count;
  }
  pthread_mutex_unlock(&adding);
  return number;
}

const char *ferry_writer_of(const Record *record, size_t cell) {
  unsigned number = record->cells[cell] >> STATE_BITS;
  return number ? record->writers[number - 1].place : NULL;
}

static void fill(Record *record, Span cells, CellState state, unsigned writer) {
  uint8_t cell = (uint8_t)(state | writer << STATE_BITS);
  if (cells.end - cells.begin <= 2)
    record->cells[cells.begin] = record->cells[cells.end - 1] = cell;
  else
    memset(record->cells + cells.begin, cell, cells.end - cells.begin);
  ferry_refresh(record, cells);
}

void ferry_set_cells(Record *record, Span cells, CellState state,
                     const char *site) {
  fill(record, cells, state, number_of_writer(record, site, NULL));
}

void ferry_inherit_cells(Record *record, Span cells, const Record *source,
                         size_t cell) {
  unsigned number = source->cells[cell] >> STATE_BITS;
  Writer writer = number ? source->writers[number - 1] : (Writer){0};
  fill(record, cells, CELL_NEITHER,
       number_of_writer(record, writer.site, writer.place));
}

void ferry_remember(Record *record, Span cells, Side side) {
  Span bytes = ferry_bytes_of(record, cells);
  const char *memory = ferry_memory(record, side);
  if (memory)
    memcpy(record->past + bytes.begin, memory + bytes.begin,
           bytes.end - bytes.begin);
}

bool ferry_has_changed(const Record *record, Span bytes, Side side) {
  const char *memory = ferry_memory(record, side);
  return memory && memcmp(memory + bytes.begin, record->past + bytes.begin,
                          bytes.end - bytes.begin) != 0;
}

bool ferry_is_garbage(const char *bytes, size_t size) {
  return (uint8_t)*bytes == GARBAGE && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* A write of one character leaves garbage in the rest of its cell. */
size_t ferry_first_difference(const Record *record, Span bytes, Side newer) {
  const char *new = ferry_memory(record, newer);
  const char *old = ferry_memory(record, newer == HOST ? DEVICE : HOST);
  size_t i = bytes.begin;
  while (i < bytes.end && (new[i] == old[i] || (uint8_t)new[i] == GARBAGE))
    ++i;
  return i;
}

/* Whether a side should hold the past in this state. */
static bool holds_past(CellState state, Side side) {
  if (state == CELL_SAME || state == CELL_NEITHER)
    return true;
  return side == HOST ? state == CELL_DEVICE || state == CELL_DOUBTFUL
                      : state == CELL_HOST;
}

/* A new value of eight bytes may have the same half as the old one. */
static void enter_write(Record *record, size_t cell, Side side,
                        const char *site) {
  Span own = {cell, cell + 1}, other = {cell ^ 1, (cell ^ 1) + 1};
  ferry_remember(record, own, side == HOST ? DEVICE : HOST);
  ferry_set_cells(record, own, side == HOST ? CELL_HOST : CELL_DEVICE, site);
  if (other.end > ferry_cell_count(record->size))
    return;
  CellState state = ferry_state(record, other.begin);
  if (holds_past(state, side) && state != CELL_SAME &&
      !ferry_has_changed(record, ferry_bytes_of(record, other), side)) {
    ferry_remember(record, other, HOST);
    ferry_set_cells(record, other, CELL_DOUBTFUL, NULL);
  }
}

static bool notice_in_run(Record *record, Span run, Side side,
                          const char *site) {
  bool found = false;
  for (; run.begin < run.end; run.begin += COMPARED_AT_ONCE) {
    Span part =
        ferry_meet(run, (Span){run.begin, run.begin + COMPARED_AT_ONCE});
    if (!ferry_has_changed(record, ferry_bytes_of(record, part), side))
      continue;
    for (size_t i = part.begin; i < part.end; ++i)
      if (holds_past(ferry_state(record, i), side) &&
          ferry_has_changed(record, ferry_bytes_in_cell(record, i), side)) {
        enter_write(record, i, side, site);
        found = true;
      }
  }
  return found;
}

bool ferry_notice_writes(Record *record, Span cells, Side side,
                         const char *site) {
  bool found = false;
  for (Span run; cells.begin < cells.end; cells.begin = run.end) {
    run = ferry_run_at(record, cells);
    if (holds_past(ferry_state(record, run.begin), side))
      found |= notice_in_run(record, run, side, site);
  }
  return found;
}
