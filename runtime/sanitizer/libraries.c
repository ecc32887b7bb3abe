/* Calls of code that is not instrumented. Its reads leave no trace, so they are
 * inferred from what it is given.
 *
 * A callee that gets stale data, writes none of them and does not offload is
 * taken to read them. A write of the old value would not show, so for the time
 * of the call one bit of the first stale element is flipped: the *probe*. Only
 * a program that reads a wrong value in any case can see it. */
#include "runtime/sanitizer/sanitizer.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 32, SEARCHED_CELLS = 256 };

/* Stale data that a running call was given. */
typedef struct {
  const char *site;
  const char *begin;
  size_t size;
  char *probe;
  bool is_blamed; /* unless the callee turns out to write or to offload */
} Argument;

/* A library may call back, and that code may call another. */
static _Thread_local Argument *given;
static _Thread_local size_t given_count;

static bool is_stale(const Record *record, size_t cell) {
  Span bytes = ferry_bytes_in_cell(record, cell);
  if (ferry_state(record, cell) == CELL_DEVICE)
    return ferry_first_difference(record, bytes, DEVICE) < bytes.end;
  return ferry_state(record, cell) == CELL_NEITHER &&
         !ferry_is_garbage(record->past + bytes.begin, 1);
}

/* Only a kernel makes a cell stale, so between launches the search of a whole
 * array goes on where it stopped. Any other search is short. */
static size_t first_stale(Record *record, Span cells) {
  if (record->searched_after != ferry_launch_count + 1) {
    record->searched_after = ferry_launch_count + 1;
    record->first_stale = 0;
    record->first_doubted = ferry_cell_count(record->size);
    record->is_spared = false;
  }
  size_t cell = cells.begin ? cells.begin : record->first_stale;
  size_t end = cells.begin && cells.end - cell > SEARCHED_CELLS
                   ? cell + SEARCHED_CELLS
                   : cells.end;
  while (cell < end && !is_stale(record, cell))
    ++cell;
  if (!cells.begin)
    record->first_stale = cell;
  return cell < end ? cell : cells.end;
}

/* A callee that gets a whole array may read only its edges, or its front. That
 * is unlikely if none of it was fetched, and most of it is stale. */
static bool is_mostly_stale(Record *record) {
  size_t count = ferry_cell_count(record->size), stale = 0;
  if (record->is_partly_back || record->is_spared)
    return false;
  for (size_t i = 0; i < count; ++i)
    stale += is_stale(record, i);
  record->is_spared = stale <= count / 2;
  return !record->is_spared;
}

static void give(const char *address, size_t size, const char *site,
                 bool may_read) {
  Record *record = ferry_record_on_host(address);
  if (!record)
    return;
  size_t offset = (size_t)(address - record->host);
  Span bytes = {offset,
                size < record->size - offset ? offset + size : record->size};
  Span cells = ferry_cells_of(bytes);
  ferry_expose(record, bytes, site);
  if (may_read)
    ferry_check_order(record, (Span){offset, offset + 1}, USE_READ, site);
  size_t cell = first_stale(record, cells);
  if (cell == cells.end || given_count == MOST_ARGUMENTS ||
      ferry_is_silenced(KIND_STALE_IN_LIBRARY))
    return;
  Span first = ferry_bytes_in_cell(record, cell);
  if (first.begin < offset || ferry_has_changed(record, first, HOST) ||
      ferry_is_in_descriptor(record, first.begin))
    return;
  bool is_first = cell == cells.begin && (offset || !record->is_partly_back);
  given = ferry_resize(given, (given_count + 1) * sizeof *given);
  given[given_count++] = (Argument){
      site, address, bytes.end - offset, record->host + first.begin,
      may_read && (is_first || (!offset && is_mostly_stale(record)))};
  record->host[first.begin] ^= 1;
  record->past[first.begin] ^= 1;
}

/* True if the callee has overwritten it. */
static bool take_back_probe(Record *record, size_t byte) {
  CellState state = ferry_state(record, byte / GRANULE);
  if (state != CELL_DEVICE && state != CELL_NEITHER)
    return true;
  bool is_written = ferry_has_changed(
      record, ferry_bytes_in_cell(record, byte / GRANULE), HOST);
  if (!is_written)
    record->host[byte] ^= 1;
  record->past[byte] ^= 1;
  return is_written;
}

static void blame(const Argument *argument, const Record *record, size_t byte) {
  const char *callee = argument->site + strlen(argument->site) + 1;
  size_t length = strlen(callee);
  length -= length && callee[length - 1] == '_';
  const char *place = ferry_place_of(argument->site);
  bool is_lost = ferry_state(record, byte / GRANULE) == CELL_NEITHER &&
                 !record->is_temporary;
  if (!ferry_report(KIND_STALE_IN_LIBRARY, place,
                    "the host passes '%s' to %s%.*s%s, but its newest value "
                    "%s on the device",
                    record->name, length ? "'" : "a library", (int)length,
                    callee, length ? "'" : "", is_lost ? "was left" : "is"))
    return;
  ferry_note_mapping(record, byte, 0);
  ferry_note_writer(record, byte, DEVICE);
  ferry_note(is_lost ? record->place : place,
             is_lost ? "map '%s' 'from' or 'tofrom'"
                     : "add 'target update from(%s)' before this statement",
             record->name);
  ferry_note(NULL, "the callee wrote none of these data, so it is taken to "
                   "read them; if it does not, build it with --sanitize too");
  ferry_end_report();
}

/* How far a callee has written is unknown, where it wrote the old values. */
static void judge(const Argument *argument) {
  Record *record = ferry_record_on_host(argument->begin);
  size_t byte = record ? (size_t)(argument->probe - record->host) : 0;
  if (!record || byte >= record->size)
    return;
  size_t offset = (size_t)(argument->begin - record->host);
  Span cells = ferry_cells_of(ferry_meet(
      (Span){offset, offset + argument->size}, (Span){0, record->size}));
  bool writes = take_back_probe(record, byte);
  if (!writes && argument->is_blamed) {
    writes = ferry_notice_writes(record, cells, HOST, argument->site);
    if (!writes)
      blame(argument, record, byte);
  }
  if (!writes || cells.begin >= record->first_doubted)
    return;
  ferry_doubt_cells(record,
                    ferry_meet(cells, (Span){0, record->first_doubted}));
  if (cells.end >= record->first_doubted)
    record->first_doubted = cells.begin;
}

/* Null for an argument that leads to no data. */
static const char *data_of(const Callee *callee, int position, size_t *size) {
  char kind = callee->kinds[position];
  const char *address = callee->arguments[position];
  *size = UNKNOWN_SIZE;
  if (address && kind == ARGUMENT_DESCRIPTOR)
    return ferry_described_range(address, size);
  return kind == ARGUMENT_ADDRESS ? address : NULL;
}

/* An MPI that knows about GPUs may be given a device's address. */
static bool find_side(const char *address, Side *side) {
  if (!address || !ferry_lock())
    return false;
  *side = ferry_record_on_device(address) ? DEVICE : HOST;
  bool is_known = *side == DEVICE || ferry_record_on_host(address);
  ferry_unlock();
  return is_known;
}

static void follow_argument(const Callee *callee, int position, Buffer sent,
                            Buffer received, bool may_read) {
  size_t size = 0;
  Side side = HOST;
  const char *address = data_of(callee, position, &size), *site = callee->site;
  if (!find_side(address, &side))
    return;
  if (position == sent.position && sent.size != UNKNOWN_SIZE)
    ferry_access(&(Access){side, SITE_COPIES, site, address, 0}, address,
                 sent.size);
  else if (position == sent.position)
    may_read = true;
  if (position == received.position && received.size != UNKNOWN_SIZE) {
    size = received.size;
    if (side == HOST)
      ferry_doubt(address, size);
    else
      ferry_access(&(Access){side, SITE_WRITES, site, address, 0}, address,
                   size);
  } else if (position == sent.position && !may_read) {
    return;
  }
  if (side == DEVICE || !size)
    return;
  ferry_lock_all();
  give(address, size, site, may_read);
  ferry_unlock_all();
}

bool ferry_is_instrumented(const char *function) {
  uint64_t mark = 0;
  if (function)
    memcpy(&mark, function - sizeof mark, sizeof mark);
  return mark == FERRY_INSTRUMENTED;
}

void ferry_sanitizer_call(const char *function, char *const *arguments,
                          const char *site) {
  if (ferry_is_instrumented(function) || !ferry_host_records)
    return;
  const char *name = site + strlen(site) + 1;
  Callee callee = {site, name, name + strlen(name) + 1, arguments};
  Buffer sent = {-1, 0}, received = {-1, 0};
  bool is_mpi = ferry_read_mpi_call(&callee, &sent, &received);
  /* A procedure of a module is most likely a part of the program itself. */
  bool is_programs = strncmp(name, "_Q", 2) == 0;
  ferry_note_plain_code(is_programs);
  bool may_read = !is_mpi && !is_programs &&
                  strncmp(name, "_Fortran", strlen("_Fortran")) != 0;
  for (int i = 0; callee.kinds[i]; ++i)
    follow_argument(&callee, i, sent, received, may_read);
}

/* With no site, it takes all that the thread has given, and blames none. */
static void take_back(const char *site) {
  if (!given_count || (site && given[given_count - 1].site != site))
    return;
  ferry_lock_all();
  while (given_count && (!site || given[given_count - 1].site == site)) {
    Argument *argument = &given[--given_count];
    argument->is_blamed &= site != NULL;
    judge(argument);
  }
  if (!given_count) {
    free(given);
    given = NULL;
  }
  ferry_unlock_all();
}

void ferry_sanitizer_return(const char *site) { take_back(site); }

void ferry_trust_library(void) { take_back(NULL); }
