/* What a copy does to the cells. One between a record's own two sides makes
 * them agree. Any other, as omp_target_memcpy can make, is a read and a
 * write. */
#include "runtime/sanitizer/sanitizer.h"

#include <string.h>

static const char *site_of(const DataEvent *event) {
  static const char unknown[] = {SITE_OFFLOADS, '\0'};
  if (event->call)
    return ((const Construct *)event->call->data)->site;
  return ferry_offloading_site ? ferry_offloading_site : unknown;
}

static void report_overwrite(const DataEvent *event, const Record *record,
                             size_t byte, Side newer) {
  const char *place = ferry_place_of(site_of(event));
  if (!ferry_report(KIND_OVERWRITE, place,
                    newer == HOST ? "this copy from the device overwrites the "
                                    "host's newer value of '%s'"
                                  : "this copy to the device overwrites its "
                                    "newer value of '%s'",
                    record->name))
    return;
  ferry_note_mapping(record, byte, 0);
  ferry_note_writer(record, byte, newer);
  ferry_note_end_of_region();
  ferry_note(place,
             "add 'target update %s(%s)' after that write, or copy only the "
             "elements that the %s has changed",
             newer == HOST ? "to" : "from", record->name,
             newer == HOST ? "device" : "host");
  ferry_end_report();
}

/* Garbage that overwrites the host's data is reported where it is read. */
static size_t first_overwritten(const Record *record, Span bytes, Side newer) {
  for (;;) {
    size_t byte = ferry_first_difference(record, bytes, newer);
    if (byte >= bytes.end)
      return bytes.end;
    Span cell = ferry_bytes_in_cell(record, byte / GRANULE);
    if (!(newer == HOST &&
          ferry_is_garbage(record->past + cell.begin, cell.end - cell.begin)) &&
        !ferry_is_in_descriptor(record, byte))
      return byte;
    bytes.begin = cell.end;
  }
}

/* A procedure without the option may have cleared the data again, unseen. */
static bool may_be_cleared(const Record *record, Span bytes) {
  const char *host = record->host + bytes.begin;
  return ferry_last_plain_procedure == ferry_launch_count + 1 && !*host &&
         memcmp(host, host + 1, bytes.end - bytes.begin - 1) == 0;
}

static void check_overwrite(const DataEvent *event, Record *record, Span bytes,
                            Side target) {
  Span cells = ferry_cells_of(bytes);
  const Construct *construct = event->call ? event->call->data : NULL;
  bool has_unseen_writes =
      ferry_notice_writes(record, cells, target == HOST ? DEVICE : HOST, NULL);
  if (target == HOST)
    ferry_notice_writes(record, cells, HOST, NULL);
  if (has_unseen_writes || (construct && !construct->is_instrumented))
    return;
  for (Span run; cells.begin < cells.end; cells.begin = run.end) {
    run = ferry_run_at(record, cells);
    Span part = ferry_meet(ferry_bytes_of(record, run), bytes);
    if (ferry_state(record, run.begin) !=
            (target == HOST ? CELL_HOST : CELL_DEVICE) ||
        (target == HOST ? ferry_is_garbage(record->past + part.begin,
                                           part.end - part.begin)
                        : may_be_cleared(record, part)))
      continue;
    size_t byte = first_overwritten(record, part, target);
    if (byte < part.end) {
      report_overwrite(event, record, byte, target);
      return;
    }
  }
}

/* After a copy back, the cells that never had a value hold garbage twice. */
static void settle_unsent(Record *record, Span run, const char *site) {
  for (size_t i = run.begin; i < run.end; ++i) {
    Span bytes = ferry_bytes_in_cell(record, i);
    bool is_garbage =
        ferry_is_garbage(record->bytes + bytes.begin, bytes.end - bytes.begin);
    ferry_set_cells(record, (Span){i, i + 1},
                    is_garbage ? CELL_NEITHER : CELL_SAME,
                    is_garbage ? site : NULL);
  }
}

static void settle_run(const DataEvent *event, Record *record, Span run) {
  CellState state = ferry_state(record, run.begin);
  bool is_back = event->kind == DATA_FROM_DEVICE;
  /* The runtime puts the host's pointers back afterwards. */
  if (is_back && (state == CELL_ATTACHED || state == CELL_REPOINTED))
    return;
  ferry_remember(record, run, DEVICE);
  if (is_back && state == CELL_HOST)
    settle_unsent(record, run, site_of(event));
  else if (state != CELL_NEITHER)
    ferry_set_cells(record, run, CELL_SAME, NULL);
}

/* A cell that was copied in part may still differ in the rest. */
static bool is_left_unequal(Record *record, size_t cell) {
  Span bytes = ferry_bytes_in_cell(record, cell);
  if (memcmp(record->host + bytes.begin, record->bytes + bytes.begin,
             bytes.end - bytes.begin) == 0)
    return false;
  CellState state = ferry_state(record, cell);
  if (state == CELL_HOST || state == CELL_DEVICE)
    ferry_remember(record, (Span){cell, cell + 1},
                   state == CELL_HOST ? DEVICE : HOST);
  return true;
}

/* Two constructs may both copy back an array that neither has changed. */
static void order_copy(const DataEvent *event, Record *record, Span bytes) {
  for (Span cells = ferry_cells_of(bytes), run; cells.begin < cells.end;
       cells.begin = run.end) {
    run = ferry_run_at(record, cells);
    bool is_same = ferry_state(record, run.begin) == CELL_SAME;
    bool fetches = event->kind == DATA_FROM_DEVICE && !is_same;
    ferry_check_order(record, ferry_meet(ferry_bytes_of(record, run), bytes),
                      fetches ? USE_FETCH : USE_COPY, site_of(event));
    ferry_mark_deferred(record, run,
                        fetches   ? TASK_FETCHES
                        : is_same ? TASK_RESTORES
                                  : TASK_SENDS);
  }
}

/* Other devices' copies are now older than the host's. */
static void outdate_others(const DataEvent *event, const Record *record) {
  Cursor cursor = ferry_records_in(event->host, event->size);
  for (Record *other; (other = ferry_next_record(&cursor));)
    if (other != record)
      ferry_notice_writes(other, ferry_cells_of(cursor.bytes), HOST,
                          site_of(event));
}

static void copy_between_sides(const DataEvent *event, Record *record,
                               Span bytes) {
  Side target = event->kind == DATA_TO_DEVICE ? DEVICE : HOST;
  if (!event->is_done) {
    order_copy(event, record, bytes);
    check_overwrite(event, record, bytes, target);
    return;
  }
  Span cells = ferry_cells_of(bytes);
  if (target == HOST)
    record->is_partly_back = bytes.end - bytes.begin < record->size;
  if (bytes.begin % GRANULE && is_left_unequal(record, cells.begin))
    ++cells.begin;
  if (bytes.end % GRANULE && cells.begin < cells.end &&
      is_left_unequal(record, cells.end - 1))
    --cells.end;
  for (Span run; cells.begin < cells.end; cells.begin = run.end) {
    run = ferry_run_at(record, cells);
    settle_run(event, record, run);
  }
  if (target == HOST && record->is_shared)
    outdate_others(event, record);
}

/* The runtime sends a pointer, and for a descriptor the words after it. */
static void attach(Record *record, Span bytes) {
  for (; bytes.begin < bytes.end; bytes.begin += sizeof(void *)) {
    Span word =
        ferry_meet(bytes, (Span){bytes.begin, bytes.begin + sizeof(void *)});
    bool is_same = memcmp(record->host + word.begin, record->bytes + word.begin,
                          word.end - word.begin) == 0;
    ferry_remember(record, ferry_cells_of(word), HOST);
    ferry_set_cells(record, ferry_cells_of(word),
                    is_same ? CELL_SAME : CELL_ATTACHED, NULL);
  }
}

static Record *locate(const char *address, size_t size, Span *bytes) {
  Record *record = ferry_record_on_device(address);
  if (!record || address < record->device)
    return NULL;
  size_t offset = (size_t)(address - record->device);
  *bytes = ferry_meet((Span){offset, offset + size}, (Span){0, record->size});
  return record;
}

static void copy_by_hand(const DataEvent *event, Record *record, Span bytes) {
  const char *site = site_of(event);
  bool to_host = event->kind == DATA_FROM_DEVICE;
  Access device = {DEVICE, to_host ? SITE_COPIES : SITE_WRITES, site, NULL, 0};
  Access other = {HOST, to_host ? SITE_WRITES : SITE_COPIES, site, NULL, 0};
  Span from;
  Record *source = event->kind == DATA_BETWEEN_DEVICES
                       ? locate(event->host, event->size, &from)
                       : NULL;
  other.side = source ? DEVICE : HOST;
  if (source)
    ferry_read(&other, source, from);
  else if (event->kind != DATA_BETWEEN_DEVICES && !event->call)
    ferry_access_host(&other, event->host, event->size);
  if (record)
    (to_host ? ferry_read : ferry_write)(&device, record, bytes);
}

void ferry_on_copy(const DataEvent *event) {
  Span bytes = {0, 0};
  if (!event->size)
    return;
  Record *record = locate(event->on_device, event->size, &bytes);
  bool has_host = record && record->host;
  if (has_host && event->kind != DATA_BETWEEN_DEVICES &&
      event->host == record->host + bytes.begin)
    copy_between_sides(event, record, bytes);
  else if (has_host && event->call && event->is_done)
    attach(record, bytes);
  else if (!event->is_done && !(has_host && event->call))
    copy_by_hand(event, record, bytes);
}
