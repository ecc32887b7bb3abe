/* What a report says about the data of a record. */
#include "runtime/sanitizer/sanitizer.h"

void ferry_note_mapping(const Record *record, size_t byte, size_t element) {
  const char *verb = record->is_temporary && !record->device
                         ? "copied for a call"
                     : record->is_global ? "declared target, and first used"
                     : record->host      ? "mapped"
                                         : "allocated";
  if (element && element < record->size && record->size % element == 0)
    ferry_note(record->place,
               "'%s' was %s here; this is element %zu of its %zu", record->name,
               verb, byte / element + 1, record->size / element);
  else if (byte >= sizeof(double))
    ferry_note(record->place,
               "'%s' was %s here; this is at offset %zu of its %zu bytes",
               record->name, verb, byte - byte % GRANULE, record->size);
  else
    ferry_note(record->place, "'%s' was %s here", record->name, verb);
}

void ferry_note_writer(const Record *record, size_t byte, Side side) {
  const char *place = ferry_writer_of(record, byte / GRANULE);
  const char *who = side == HOST ? "the host" : "a kernel";
  if (place)
    ferry_note(place, "%s wrote the newer value here", who);
  else if (record->writer_count < MOST_WRITERS)
    ferry_note(
        NULL, "%s wrote the newer value %sin code without --sanitize", who,
        record->is_global && side == HOST ? "before the first construct, or "
                                          : "");
}

void ferry_note_end_of_region(void) {
  const Call *call = ferry_current_call();
  if (call && call->kind == CALL_END)
    ferry_note(
        NULL, "if that directive begins a data region, the copy is at its end");
}

/* Where a directive has to go to come before an access. */
static const char *before(const Access *access, const char **what) {
  const Construct *kernel = access->side == DEVICE ? ferry_kernels() : NULL;
  *what = kernel ? "construct" : "statement";
  return ferry_place_of(kernel ? kernel->site : access->site);
}

static void report_stale(const Access *access, const Record *record,
                         size_t byte) {
  bool on_host = access->side == HOST;
  if (!ferry_report(on_host ? KIND_STALE_ON_HOST : KIND_STALE_ON_DEVICE,
                    ferry_place_of(access->site),
                    on_host ? "the host reads '%s', whose newest value is on "
                              "the device"
                            : "a kernel reads '%s', whose newest value is on "
                              "the host",
                    record->name))
    return;
  const char *what, *place = before(access, &what);
  ferry_note_mapping(record, byte, access->element);
  ferry_note_writer(record, byte, on_host ? DEVICE : HOST);
  if (!on_host && ferry_is_in_descriptor(record, byte))
    ferry_note(place, "that changed a pointer or an allocation; map the "
                      "component or variable again before this construct");
  else if (record->is_temporary && !record->device)
    ferry_note(record->place, "copy '%s' back before this call", record->name);
  else if (record->device_number)
    ferry_note(place, "add 'target update %s(%s) device(%d)' before this %s",
               on_host ? "from" : "to", record->name, record->device_number,
               what);
  else
    ferry_note(place, "add 'target update %s(%s)' before this %s",
               on_host ? "from" : "to", record->name, what);
  ferry_end_report();
}

static void report_garbage(const Access *access, const Record *record,
                           size_t byte) {
  bool came_back = ferry_state(record, byte / GRANULE) == CELL_NEITHER;
  if (!ferry_report(
          KIND_UNINITIALIZED, ferry_place_of(access->site),
          "%s reads '%s', which nothing has initialised on the device",
          access->side == HOST ? "the host" : "a kernel", record->name))
    return;
  const char *what, *place = before(access, &what);
  ferry_note_mapping(record, byte, access->element);
  const char *copy = ferry_writer_of(record, byte / GRANULE);
  if (came_back)
    ferry_note(copy,
               "this copied the device's garbage to the host; map '%s' "
               "'tofrom', or copy back only what the kernels write",
               record->name);
  else if (record->host)
    ferry_note(place,
               "map it 'to', or add 'target update to(%s)' before this %s",
               record->name, what);
  else
    ferry_note(place,
               "fill it with a kernel or omp_target_memcpy before this %s",
               what);
  ferry_end_report();
}

static void report_lost(const Access *access, const Record *record,
                        size_t byte) {
  if (!ferry_report(KIND_LOST_WRITE, ferry_place_of(access->site),
                    "%s reads '%s', whose newest value was left on the device",
                    access->side == HOST ? "the host" : "a kernel",
                    record->name))
    return;
  ferry_note_mapping(record, byte, access->element);
  ferry_note_writer(record, byte, DEVICE);
  ferry_note(record->device ? NULL : record->place,
             "copy it back before its mapping ends: map it 'from' or 'tofrom', "
             "or add 'target update from(%s)'",
             record->name);
  ferry_end_report();
}

static void report_copied_in(const Access *access, const Record *record,
                             size_t byte) {
  if (!ferry_report(KIND_STALE_ON_HOST, ferry_place_of(access->site),
                    "a kernel reads '%s', which is a copy that the host made "
                    "of stale data",
                    record->name))
    return;
  ferry_note_writer(record, byte, DEVICE);
  ferry_note(
      record->place,
      "a section with gaps was passed to this routine, and so copied; give the "
      "dummy argument an assumed shape, or pass contiguous data");
  ferry_end_report();
}

void ferry_report_read(const Access *access, const Record *record,
                       size_t byte) {
  Span cell = ferry_bytes_in_cell(record, byte / GRANULE);
  CellState state = ferry_state(record, byte / GRANULE);
  if (state != CELL_DEVICE &&
      ferry_is_garbage(record->past + cell.begin, cell.end - cell.begin))
    report_garbage(access, record, byte);
  else if (state == CELL_NEITHER && !record->is_temporary)
    report_lost(access, record, byte);
  else if (state == CELL_NEITHER && record->device)
    report_copied_in(access, record, byte);
  else
    report_stale(access, record, byte);
}
