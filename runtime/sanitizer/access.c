/* What a read finds in the cells, and what a write makes of them. */
#include "runtime/sanitizer/sanitizer.h"

#include <string.h>

static bool is_bad(CellState state, Side side) {
  return state == CELL_NEITHER ||
         (side == HOST ? state == CELL_DEVICE
                       : state == CELL_HOST || state == CELL_REPOINTED);
}

static bool lies_as_far(Record *record, void *distance) {
  return record->host &&
         record->device - record->host == *(ptrdiff_t *)distance;
}

/* The runtime does not attach a pointer again if the device's is right already,
 * as it is when new data have got the block of the old. */
static bool is_attached(Record *record, Span pointer) {
  char *host = NULL, *device = NULL;
  if (pointer.end > record->size)
    return false;
  memcpy((void *)&host, record->host + pointer.begin, sizeof host);
  memcpy((void *)&device, record->bytes + pointer.begin, sizeof device);
  ptrdiff_t distance = (ptrdiff_t)((uintptr_t)device - (uintptr_t)host);
  Record *target = ferry_record_on_device(device);
  return (target && lies_as_far(target, &distance)) ||
         ferry_find_record(lies_as_far, &distance);
}

/* Of the bytes in a run of cells that the host has written, the first that the
 * device lacks. The pointers that turn out to be attached are marked so. */
static size_t first_unsent(Record *record, Span bytes, CellState state) {
  if (state == CELL_REPOINTED && !ferry_has_changed(record, bytes, HOST)) {
    ferry_set_cells(record, ferry_cells_of(bytes), CELL_ATTACHED, NULL);
    return bytes.end;
  }
  for (;;) {
    size_t byte = ferry_first_difference(record, bytes, HOST);
    size_t before = (uintptr_t)(record->host + byte) % sizeof(void *);
    Span pointer = {byte - before, byte - before + sizeof(void *)};
    if (byte >= bytes.end || before > byte || !is_attached(record, pointer))
      return byte;
    ferry_remember(record, ferry_cells_of(pointer), HOST);
    ferry_set_cells(record, ferry_cells_of(pointer), CELL_ATTACHED, NULL);
    bytes.begin = pointer.end;
  }
}

/* The first cell that holds nothing but garbage, as a byte. */
static size_t first_garbage(const Record *record, Span bytes) {
  for (Span cells = ferry_cells_of(bytes); cells.begin < cells.end;
       ++cells.begin) {
    Span own = ferry_bytes_in_cell(record, cells.begin);
    if (ferry_is_garbage(record->past + own.begin, own.end - own.begin))
      return ferry_meet(own, bytes).begin;
  }
  return bytes.end;
}

/* The first byte of a run of bad cells that must not be read, or the end. */
static size_t first_mistake(const Access *access, Record *record, Span bytes,
                            bool allows_garbage) {
  CellState state = ferry_state(record, bytes.begin / GRANULE);
  while (bytes.begin < bytes.end) {
    size_t garbage =
        state == CELL_DEVICE ? bytes.end : first_garbage(record, bytes);
    Span values = {bytes.begin, garbage};
    size_t byte = values.begin;
    if (values.begin < values.end && state != CELL_NEITHER)
      byte = access->side == HOST
                 ? ferry_first_difference(record, values, DEVICE)
                 : first_unsent(record, values, state);
    if (byte < garbage)
      return byte;
    if (!allows_garbage)
      return garbage;
    bytes.begin = (garbage / GRANULE + 1) * GRANULE;
  }
  return bytes.end;
}

/* Stale cells whose values agree need not be looked at again. */
static void settle(Record *record, Span run) {
  Span bytes = ferry_bytes_of(record, run);
  if (!record->host || !record->bytes ||
      ferry_state(record, run.begin) > CELL_DEVICE ||
      memcmp(record->host + bytes.begin, record->bytes + bytes.begin,
             bytes.end - bytes.begin) != 0)
    return;
  ferry_remember(record, run, HOST);
  ferry_set_cells(record, run, CELL_SAME, NULL);
}

/* The host's descriptors stay valid, whatever a kernel did to its copies. */
static bool is_hosts_descriptor(const Record *record, size_t byte, Side side) {
  return (side == HOST ||
          ferry_state(record, byte / GRANULE) == CELL_NEITHER) &&
         ferry_is_in_descriptor(record, byte);
}

static bool has_bad_cell(const Record *record, Span cells, Side side) {
  for (; cells.begin < cells.end; cells.begin = ferry_run_at(record, cells).end)
    if (is_bad(ferry_state(record, cells.begin), side))
      return true;
  return false;
}

void ferry_read(const Access *access, Record *record, Span bytes) {
  Side side = access->side;
  Span cells = ferry_cells_of(bytes);
  ferry_check_order(record, bytes, side == HOST ? USE_READ : USE_KERNEL_READ,
                    access->site);
  /* Code that has written some of this unseen may have written the rest too,
   * with the values that it had. */
  if (!has_bad_cell(record, cells, side) ||
      ferry_notice_writes(record, cells, side, NULL))
    return;
  /* Padding is never initialised, but it is never all that is copied. */
  bool allows_garbage =
      access->action == SITE_COPIES &&
      !ferry_is_garbage(ferry_memory(record, side) + bytes.begin,
                        bytes.end - bytes.begin);
  for (Span run; cells.begin < cells.end; cells.begin = run.end) {
    run = ferry_run_at(record, cells);
    if (!is_bad(ferry_state(record, run.begin), side))
      continue;
    Span part = ferry_meet(ferry_bytes_of(record, run), bytes);
    size_t byte = first_mistake(access, record, part, allows_garbage);
    if (byte >= part.end) {
      settle(record, run);
    } else if (!is_hosts_descriptor(record, byte, side)) {
      ferry_report_read(access, record, byte);
      return;
    }
  }
}

static void write_run(const Access *access, Record *record, Span run,
                      bool is_whole) {
  Side side = access->side, other = side == HOST ? DEVICE : HOST;
  CellState state = ferry_state(record, run.begin);
  CellState next = side == HOST ? CELL_HOST : CELL_DEVICE;
  if (state == next || state == CELL_IGNORED) {
    /* The shadow may have been made to stop a deferred kernel. */
    if (side == DEVICE)
      ferry_refresh(record, run);
    return;
  }
  /* A kernel that sets a pointer attaches it by hand, and leaves the host's. */
  if (!record->host || (side == DEVICE && (*access->site & SITE_POINTER))) {
    next = CELL_IGNORED;
  } else if (state == CELL_ATTACHED || state == CELL_REPOINTED) {
    next = side == HOST ? CELL_REPOINTED : CELL_IGNORED;
  } else if (state != CELL_SAME && state != CELL_NEITHER) {
    /* The rest of such a cell would keep the other side's newer bytes. */
    if (!is_whole && !ferry_is_garbage(record->past + run.begin * GRANULE, 1))
      next = CELL_IGNORED;
    ferry_remember(record, run, other);
  }
  ferry_set_cells(record, run, next, access->site);
}

void ferry_write(const Access *access, Record *record, Span bytes) {
  Span cells = ferry_cells_of(bytes), covered = ferry_bytes_of(record, cells);
  ferry_check_order(record, bytes,
                    access->side == HOST ? USE_WRITE : USE_KERNEL_WRITE,
                    access->site);
  bool is_whole = covered.begin == bytes.begin && covered.end == bytes.end;
  for (Span rest = cells, run; rest.begin < rest.end; rest.begin = run.end) {
    run = ferry_run_at(record, rest);
    write_run(access, record, run, is_whole);
  }
  if (access->side == DEVICE && !(*access->site & SITE_ATOMIC))
    ferry_mark_computed(record, cells);
}

static void apply(const Access *access, Record *record, Span bytes) {
  (access->action == SITE_WRITES ? ferry_write : ferry_read)(access, record,
                                                             bytes);
}

void ferry_access_host(const Access *access, const char *address, size_t size) {
  bool is_mapped = false;
  Cursor cursor = ferry_records_in(address, size);
  for (Record *record; (record = ferry_next_record(&cursor)); is_mapped = true)
    apply(access, record, cursor.bytes);
  if (!is_mapped)
    ferry_check_device_address(access, address);
}

static void access_device(const Access *access, const char *address,
                          size_t size) {
  Record *record = ferry_record_on_device(address);
  if (!record || address < record->device) {
    ferry_check_stray(access, address, size);
    return;
  }
  size_t offset = (size_t)(address - record->device);
  if (size > record->size - offset) {
    ferry_check_stray(access, record->device + record->size,
                      size - (record->size - offset));
    size = record->size - offset;
  }
  apply(access, record, (Span){offset, offset + size});
}

void ferry_access(const Access *access, const char *address, size_t size) {
  if (!size ||
      ferry_passes(address, size, access->side,
                   access->action == SITE_WRITES) ||
      !ferry_lock())
    return;
  (access->side == HOST ? ferry_access_host : access_device)(access, address,
                                                             size);
  ferry_unlock();
}
