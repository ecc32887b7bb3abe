/* The writes of code that is not instrumented. A read or a copy that would be a
 * mistake looks for them itself. But a read of what seems to be current is not
 * stopped, so around each launch the contents are compared. */
#include "runtime/sanitizer/sanitizer.h"

enum { MOST_EXPOSED = 256, ALWAYS_COMPARED_BYTES = 1 << 16, FIRST_TIMES = 16 };

_Atomic bool ferry_sees_main, ferry_kernel_calls_plain_code;
_Atomic uint64_t ferry_last_plain_procedure;

/* Since the last launch: whether such code has run, and what it was given. */
static _Atomic bool has_run;
static size_t exposed_count;
static struct {
  const char *address, *site;
  size_t size;
} exposed[MOST_EXPOSED];

void ferry_note_plain_code(bool is_programs) {
  if (!has_run)
    has_run = true;
  if (is_programs)
    ferry_last_plain_procedure = ferry_launch_count + 1;
}

void ferry_doubt_cells(Record *record, Span cells) {
  for (Span run; cells.begin < cells.end; cells.begin = run.end) {
    run = ferry_run_at(record, cells);
    CellState state = ferry_state(record, run.begin);
    if (state == CELL_DEVICE || state == CELL_NEITHER)
      ferry_set_cells(record, run, CELL_DOUBTFUL, NULL);
  }
}

void ferry_doubt(const char *address, size_t size) {
  if (!ferry_lock())
    return;
  Cursor cursor = ferry_records_in(address, size);
  for (Record *record; (record = ferry_next_record(&cursor));)
    ferry_doubt_cells(record, ferry_cells_of(cursor.bytes));
  ferry_unlock();
}

void ferry_notice_host_writes(const char *address, size_t size,
                              const char *site) {
  if (!ferry_lock())
    return;
  Cursor cursor = ferry_records_in(address, size);
  for (Record *record; (record = ferry_next_record(&cursor));) {
    ferry_check_order(record, cursor.bytes, USE_WRITE, site);
    ferry_notice_writes(record, ferry_cells_of(cursor.bytes), HOST, site);
  }
  ferry_unlock();
}

void ferry_expose(Record *record, Span bytes, const char *site) {
  if (exposed_count == MOST_EXPOSED || bytes.begin >= record->exposed_from)
    return;
  if (bytes.end == record->size)
    record->exposed_from = bytes.begin;
  exposed[exposed_count].address = record->host + bytes.begin;
  exposed[exposed_count].size = bytes.end - bytes.begin;
  exposed[exposed_count++].site = site;
}

/* A mistake comes back in every step of a program. So large data are compared
 * ever more rarely, which keeps many small kernels from each paying for it. */
static void compare(Record *record, Span bytes, Side side, const char *site,
                    uint64_t *times) {
  uint64_t time =
      bytes.end - bytes.begin > ALWAYS_COMPARED_BYTES ? ++*times : 0;
  if (time <= FIRST_TIMES || !(time & (time - 1)))
    ferry_notice_writes(record, ferry_cells_of(bytes), side, site);
}

void ferry_notice_host(const Call *launch) {
  for (size_t i = 0; i < exposed_count; ++i) {
    Cursor cursor = ferry_records_in(exposed[i].address, exposed[i].size);
    for (Record *record; (record = ferry_next_record(&cursor));) {
      record->exposed_from = record->size;
      compare(record, cursor.bytes, HOST, exposed[i].site, &record->times[0]);
    }
  }
  exposed_count = 0;
  /* It may also have written what it was not given. */
  static uint64_t runs;
  runs += atomic_exchange(&has_run, false) || !ferry_sees_main;
  for (size_t i = 0; i < launch->count; ++i) {
    Cursor cursor =
        ferry_records_in(launch->items[i].begin, launch->items[i].size);
    for (Record *record; (record = ferry_next_record(&cursor));)
      if (record->compared_after != runs) {
        record->compared_after = runs;
        compare(record, (Span){0, record->size}, HOST, NULL, &record->times[1]);
      }
  }
}

void ferry_notice_kernel(const Construct *kernel) {
  const Call *call = kernel->call;
  if (!atomic_exchange(&ferry_kernel_calls_plain_code, false) &&
      kernel->is_instrumented)
    return;
  for (size_t i = 0; i < call->count; ++i) {
    Cursor cursor = ferry_records_in(call->items[i].begin, call->items[i].size);
    for (Record *record; (record = ferry_next_record(&cursor));)
      if (record->device && record->device_number == call->device)
        compare(record, cursor.bytes, DEVICE, kernel->site, &record->times[2]);
  }
}
