/* The life of a record. It starts with an allocation on a device. When that is
 * released, a ghost stays for as long as the host's memory holds bad data. */
#include "runtime/sanitizer/sanitizer.h"

#include "translation/plan/flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_GAP = 128, LARGEST_GAP = 1 << 26 };

/* Where the whole array begins, of which an entry may be a section. */
static const char *origin_of(const Item *item) {
  const char *origin = item->base;
  if (item->type & MAP_PTR_AND_OBJ)
    memcpy((void *)&origin, item->base, sizeof origin);
  return origin <= item->begin ? origin : item->begin;
}

/* An index that misses its section then lands in no other block. */
static size_t gap_for(const DataEvent *event) {
  size_t gap = 2 * event->size;
  if (event->item)
    gap += (size_t)(event->item->begin - origin_of(event->item));
  gap = gap > LARGEST_GAP ? LARGEST_GAP : gap;
  return (gap / SMALLEST_GAP + 1) * SMALLEST_GAP;
}

/* What was bad on the host is now bad on both sides, once it is sent. */
static void inherit_ghosts(Record *record) {
  Cursor cursor = ferry_records_in(record->host, record->size);
  for (Record *ghost; (ghost = ferry_next_record(&cursor)) && !ghost->device;) {

    record->is_temporary |= ghost->is_temporary;
    ptrdiff_t shift = (ghost->host - record->host) / GRANULE;
    Span cells = ferry_cells_of(cursor.bytes);
    if ((ghost->host - record->host) % GRANULE)
      cells.end = cells.begin;
    ferry_notice_writes(ghost, cells, HOST, NULL);
    ferry_inherit_marks(record, cells.begin + shift, ghost, cells);
    for (Span run; cells.begin < cells.end; cells.begin = run.end) {
      run = ferry_run_at(ghost, cells);
      if (ferry_state(ghost, run.begin) != CELL_NEITHER)
        continue;
      Span own = {run.begin + shift, run.end + shift};
      Span bytes = ferry_bytes_of(record, own);
      ferry_remember(record, own, HOST);
      memcpy(record->bytes + bytes.begin, record->past + bytes.begin,
             bytes.end - bytes.begin);
      ferry_inherit_cells(record, own, ghost, run.begin);
    }
    ferry_remove_record(ghost);
  }
}

static bool has_ghost(const char *begin, size_t size) {
  Cursor cursor = ferry_records_in(begin, size);
  const Record *first = ferry_next_record(&cursor);
  return first && !first->device;
}

void ferry_on_allocation(const DataEvent *event) {
  if (!event->size || ferry_allocates_shared)
    return;
  if (!event->is_done) {
    if (!ferry_sim_bytes_of)
      ferry_expect_block(event->size, gap_for(event));
    return;
  }
  bool has_gap = ferry_is_expected_block(event->on_device);
  if (!event->on_device || (!has_gap && !ferry_sim_bytes_of))
    return;
  const Item *item = event->item;
  const Construct *construct = event->call ? event->call->data : NULL;
  Record model = {.block = event->on_device,
                  .device = event->on_device,
                  .size = event->size,
                  .gap = has_gap ? gap_for(event) : 0,
                  .device_number = event->device};
  char name[LONGEST_NAME] = "";
  if (item)
    ferry_name_item(event->call, item, name, sizeof name);
  model.base = model.device;
  if (item && !(item->type & MAP_PRIVATE)) {
    model.host = event->host;
    model.device += event->size - item->size;
    model.size = item->size;
    model.base = model.device - (item->begin - origin_of(item));
  }
  model.bytes = (char *)ferry_readable(model.device, DEVICE);
  model.name = ferry_text("%s", *name       ? name
                                : construct ? "an argument"
                                            : "memory from omp_target_alloc");
  const char *site = construct ? construct->site : ferry_offloading_site;
  model.place = ferry_text("%s", site ? ferry_place_of(site) : "");
  bool inherits = model.host && has_ghost(model.host, model.size);
  bool was_shared = false;
  Record *record = ferry_add_record(model);
  memset(record->bytes, GARBAGE, record->size);
  memset(record->past, GARBAGE, record->size);
  if (inherits) {
    inherit_ghosts(record);
    Cursor cursor = ferry_records_in(record->host, record->size);
    for (Record *other; (other = ferry_next_record(&cursor));)
      was_shared |= other != record;
    record->is_shared = was_shared;
  }
  ferry_refresh(record, ferry_all_cells(record));
}

/* Marks the values that the host will never get. True if it is left with any
 * bad cell. */
static bool mark_losses(Record *record) {
  bool is_bad = false;
  ferry_notice_writes(record, ferry_all_cells(record), HOST, NULL);
  for (Span cells = ferry_all_cells(record), run; cells.begin < cells.end;
       cells.begin = run.end) {
    run = ferry_run_at(record, cells);
    CellState state = ferry_state(record, run.begin);
    is_bad |= state == CELL_NEITHER;
    if (state != CELL_NEITHER && state != CELL_DEVICE)
      memset(record->cells + run.begin, CELL_HOST, run.end - run.begin);
    for (size_t i = run.begin; state == CELL_DEVICE && i < run.end; ++i) {
      Span bytes = ferry_bytes_in_cell(record, i);
      bool is_lost = ferry_first_difference(record, bytes, DEVICE) < bytes.end;
      record->cells[i] =
          is_lost ? (record->cells[i] & ~STATE_MASK) | CELL_NEITHER : CELL_HOST;
      is_bad |= is_lost;
    }
  }
  return is_bad;
}

void ferry_on_release(const DataEvent *event) {
  Record *record =
      event->is_done ? NULL : ferry_record_on_device(event->on_device);
  if (!record)
    return;
  ferry_expect_free(record->block, record->gap);
  if (!record->host || (!mark_losses(record) && !record->pending)) {
    ferry_remove_record(record);
    return;
  }
  ferry_drop_device(record);
  ferry_refresh(record, ferry_all_cells(record));
}

static void report_freed(const Record *record, const char *site) {
  bool leaves = site && (*site & SITE_ACTION) != SITE_FREES;
  const char *place = site ? ferry_place_of(site) : record->place;
  if (!ferry_report(KIND_FREED_WHILE_MAPPED, place,
                    "'%s' %s while it is still mapped", record->name,
                    leaves ? "goes out of scope" : "is freed"))
    return;
  ferry_note_mapping(record, 0, 0);
  ferry_note(site ? place : NULL,
             "add 'target exit data map(delete: %s)' before %s, or whatever "
             "lies at that address next will get its copy",
             record->name,
             leaves ? "the routine returns"
             : site ? "this statement"
                    : "code without --sanitize frees it");
  ferry_end_report();
}

void ferry_end_host_memory(const char *begin, size_t size, const char *site) {
  if (!ferry_lock())
    return;
  Cursor cursor = ferry_records_in(begin, size);
  bool is_known = ferry_next_record(&cursor);
  ferry_unlock();
  if (!is_known)
    return;
  ferry_lock_all();
  cursor = ferry_records_in(begin, size);
  for (Record *record; (record = ferry_next_record(&cursor));) {
    if (site)
      ferry_check_order(record, cursor.bytes, USE_WRITE, site);
    if (!record->device) {
      ferry_remove_record(record);
      continue;
    }
    if (!ferry_is_descriptor(record->host, record->size))
      report_freed(record, site);
    ferry_drop_host(record);
  }
  ferry_unlock_all();
}

typedef struct {
  size_t count, bytes;
  const Record *largest;
} Leftovers;

static bool count_leftover(Record *record, void *data) {
  Leftovers *left = data;
  if (!record->host || record->is_global ||
      ferry_is_descriptor(record->past, record->size))
    return false;
  ++left->count;
  left->bytes += record->size;
  if (!left->largest || record->size > left->largest->size)
    left->largest = record;
  return false;
}

void ferry_warn_of_mappings(void) {
  if (ferry_is_silenced(KIND_STILL_MAPPED) || !ferry_lock())
    return;
  Leftovers left = {0};
  ferry_find_record(count_leftover, &left);
  if (left.count == 1)
    fprintf(stderr,
            "%s: warning: '%s' is still mapped at exit [still-mapped]\n",
            *left.largest->place ? left.largest->place : "ferry",
            left.largest->name);
  else if (left.count)
    fprintf(
        stderr,
        "%s: warning: '%s' and %zu more, %zu bytes in all, are still mapped "
        "at exit [still-mapped]\n",
        *left.largest->place ? left.largest->place : "ferry",
        left.largest->name, left.count - 1, left.bytes);
  ferry_unlock();
}
