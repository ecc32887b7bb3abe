/* The sanitizer's library.
 *
 * A *record* stands for one allocation on a device, and the host's data that it
 * is a copy of. Each four bytes of it have a *cell*, which says what side holds
 * their newest value. Copies and instrumented writes change the cells.
 *
 * Code that is not instrumented writes unseen. So a record also keeps the
 * *past*: the value that a side should still hold, unless it alone has the
 * newest one. Nothing is reported where memory differs from that, or where both
 * sides hold the same value anyway. */
#ifndef FERRY_RUNTIME_SANITIZER_SANITIZER_H
#define FERRY_RUNTIME_SANITIZER_SANITIZER_H

#include "runtime/observe/observe.h"
#include "runtime/sanitizer/hooks.h"
#include "runtime/sanitizer/report.h"

#include <stdatomic.h>

#pragma weak ferry_sim_bytes_of
#pragma weak ferry_sim_is_device_address

typedef enum { HOST, DEVICE } Side;

typedef enum {
  CELL_HOST,      /* The device holds the past, which may be garbage. */
  CELL_DEVICE,    /* The host holds the past. */
  CELL_SAME,      /* Both hold it, and it is the newest value. */
  CELL_NEITHER,   /* Both hold it, and it is garbage or was superseded. */
  CELL_ATTACHED,  /* A pointer, which differs on purpose. The host's is past. */
  CELL_REPOINTED, /* Such a pointer, which the host has written since. */
  CELL_DOUBTFUL,  /* Either may be newest. The host's value is the past. */
  CELL_IGNORED,   /* Both have written a part, so only a copy settles it. */
} CellState;

/* The rest of a cell is the number of its writer in the record, or 0. */
enum { STATE_BITS = 3, STATE_MASK = 7, MOST_WRITERS = 31 };

enum { LONGEST_NAME = 200 };

/* New device memory is filled with this. As a number, a run of it is huge. */
enum { GARBAGE = 0xf7 };

/* From `begin` up to `end`, as bytes or as cells of a record. */
typedef struct {
  size_t begin, end;
} Span;

typedef struct {
  const char *site;
  char *place;
} Writer;

typedef struct Record {
  /* Memory from omp_target_alloc has no host. A *ghost* has no device: it is
   * what remains of a mapping whose end left the host with bad data. */
  char *host, *device;
  char *
      bytes; /* what `device` leads to, which on a simulated GPU is elsewhere */
  size_t size;
  char *block;      /* the allocation, which may start with padding */
  size_t gap;       /* unused bytes on each side of it, on the CPU device */
  const char *base; /* of the whole array, as kernels see it */
  int device_number;
  char *name, *place;

  uint8_t *cells;
  char *past;
  Writer *_Atomic writers;
  _Atomic unsigned writer_count;

  bool is_global, is_on_stack;
  bool is_shared;    /* another device's record has some of the host's bytes */
  bool is_temporary; /* it is of flang's copy of a section, made for a call */

  /* For libraries.c. The first three hold while `searched_after` is the count
   * of launches plus one. */
  size_t first_stale, first_doubted;
  bool is_spared;
  uint64_t searched_after;
  bool is_partly_back; /* the last copy back was of a part */

  /* For unseen.c. */
  size_t exposed_from;
  uint64_t compared_after, times[3];

  /* For deferred.c. */
  uint64_t pending; /* the constructs that may have marked it */
  uint8_t *tasks;   /* a mark for each cell */
  Span marks;       /* the cells that may have one */
  struct Record *next_pending, **link_to_pending;
} Record;

/* One thing that instrumented code does to memory. */
typedef struct {
  Side side;
  int action; /* SITE_READS, SITE_WRITES or SITE_COPIES */
  const char *site;
  const char *base;
  size_t element; /* its size in bytes, or 0 if it is unknown */
} Access;

static inline const char *ferry_place_of(const char *site) { return site + 1; }

static inline size_t ferry_cell_count(size_t bytes) {
  return (bytes + GRANULE - 1) / GRANULE;
}

static inline Span ferry_cells_of(Span bytes) {
  return (Span){bytes.begin / GRANULE, ferry_cell_count(bytes.end)};
}

static inline Span ferry_bytes_of(const Record *record, Span cells) {
  size_t end = cells.end * GRANULE;
  return (Span){cells.begin * GRANULE, end < record->size ? end : record->size};
}

static inline Span ferry_bytes_in_cell(const Record *record, size_t cell) {
  return ferry_bytes_of(record, (Span){cell, cell + 1});
}

static inline Span ferry_all_cells(const Record *record) {
  return (Span){0, ferry_cell_count(record->size)};
}

static inline Span ferry_meet(Span a, Span b) {
  return (Span){a.begin > b.begin ? a.begin : b.begin,
                a.end < b.end ? a.end : b.end};
}

static inline CellState ferry_state(const Record *record, size_t cell) {
  return record->cells[cell] & STATE_MASK;
}

static inline char *ferry_memory(const Record *record, Side side) {
  return side == HOST ? record->host : record->bytes;
}

/* lock.c. Many threads may look at records and change their cells. One that
 * adds, removes or copies a record keeps all others out. Each `lock` is false
 * if the thread is within the sanitizer already, as when that frees memory. */
bool ferry_lock(void);
void ferry_unlock(void);
void ferry_lock_all(void);
void ferry_unlock_all(void);

/* shadow.c */
static inline uint8_t *ferry_shadow_of(const char *address) {
  return ferry_sanitizer_shadow +
         ((uintptr_t)address >> GRANULE_SHIFT) % (UINT64_C(1) << SHADOW_BITS);
}
/* Whether the shadow lets a side read or write all of these bytes. */
bool ferry_passes(const char *address, size_t size, Side side, bool writes);
void ferry_let_kernels_pass(const char *address, size_t size);
void ferry_clear_shadow(const char *address, size_t size);
/* Makes the shadows of both sides agree with some cells. */
void ferry_refresh(const Record *record, Span cells);

/* records.c */
/* Copies the model, which has its addresses and size, and takes its names. */
Record *ferry_add_record(Record model);
void ferry_remove_record(Record *record);
/* Turns a record into a ghost. */
void ferry_drop_device(Record *record);
void ferry_drop_host(Record *record);
Record *ferry_record_on_device(const char *address);

/* Goes through the records, ghosts included, that have some host bytes. */
typedef struct {
  const char *begin, *end, *next;
  unsigned tree;
  Span bytes; /* of the last record, that lie in the range */
} Cursor;
Cursor ferry_records_in(const char *begin, size_t size);
Record *ferry_next_record(Cursor *cursor);
/* The first of them that has this byte. */
Record *ferry_record_on_host(const char *address);

typedef bool Visitor(Record *record, void *data);
/* The first record with a device for which the visitor is true, or null. */
Record *ferry_find_record(Visitor *visit, void *data);
extern _Atomic size_t ferry_host_records, ferry_stack_records;

/* cells.c */
/* The cells from the first of a span on that have its state. */
Span ferry_run_at(const Record *record, Span cells);
/* `site` is the writer's, and may be null. */
void ferry_set_cells(Record *record, Span cells, CellState state,
                     const char *site);
/* Makes cells as bad as one of another record, and gives them its writer. */
void ferry_inherit_cells(Record *record, Span cells, const Record *source,
                         size_t cell);
const char *ferry_writer_of(const Record *record, size_t cell);
/* Makes one side's present value the past. */
void ferry_remember(Record *record, Span cells, Side side);
bool ferry_has_changed(const Record *record, Span bytes, Side side);
bool ferry_is_garbage(const char *bytes, size_t size);
/* The first byte in which `newer` has a value that the other side lacks, or the
 * span's end. */
size_t ferry_first_difference(const Record *record, Span bytes, Side newer);
/* Finds the writes that a side has made unseen, and enters them as the site's.
 * True if there were any. */
bool ferry_notice_writes(Record *record, Span cells, Side side,
                         const char *site);

/* access.c. These take the lock. */
void ferry_access(const Access *access, const char *address, size_t size);
/* The same for a caller that has it. */
void ferry_access_host(const Access *access, const char *address, size_t size);
void ferry_read(const Access *access, Record *record, Span bytes);
void ferry_write(const Access *access, Record *record, Span bytes);

/* messages.c: reports about the data of a record. */
void ferry_report_read(const Access *access, const Record *record, size_t byte);
void ferry_note_mapping(const Record *record, size_t byte, size_t element);
/* For a report at a copy. */
void ferry_note_end_of_region(void);
void ferry_note_writer(const Record *record, size_t byte, Side side);

/* descriptors.c */
/* The bytes at a device's or the host's address. */
const char *ferry_readable(const char *address, Side side);
/* Calls `visit` for each contiguous part of what a descriptor describes. */
typedef void PartVisitor(const char *address, size_t size, void *data);
void ferry_visit_described(const char *descriptor, PartVisitor *visit,
                           void *data);
/* The same for the elements whose mask, a descriptor of that side, is true. */
void ferry_visit_masked(const char *descriptor, const char *mask, Side side,
                        PartVisitor *visit, void *data);
/* From the lowest to the highest byte of that. Its size is 0 for no data. */
const char *ferry_described_range(const char *descriptor, size_t *size);
size_t ferry_element_size(const char *descriptor);
/* Whether its elements may have bytes that hold no value. */
bool ferry_describes_padding(const char *descriptor);
bool ferry_is_descriptor(const char *bytes, size_t room);
/* Whether a byte of a record belongs to a descriptor. */
bool ferry_is_in_descriptor(const Record *record, size_t byte);

/* constructs.c */
/* What the sanitizer knows of a running call of libomptarget. */
typedef struct Construct {
  Call *call;
  const char *site;
  bool is_instrumented;
  const char *frame, *stack_begin, *stack_end; /* of its thread */
  struct Construct *next_running;
} Construct;
extern _Thread_local const char *ferry_offloading_site;
extern _Thread_local bool ferry_launches;
extern _Atomic unsigned ferry_running_kernels;
extern _Atomic uint64_t ferry_launch_count; /* of those that have ended */
/* The kernels that are running, the latest first. It needs the lock. */
Construct *ferry_kernels(void);
void ferry_stack_bounds(const char **begin, const char **end);

/* mappings.c */
void ferry_on_allocation(const DataEvent *event);
void ferry_on_release(const DataEvent *event);
void ferry_warn_of_mappings(void);
/* The host's memory is about to be freed, or to go out of scope. */
void ferry_end_host_memory(const char *begin, size_t size, const char *site);

/* globals.c */
extern bool ferry_has_unified_memory;
void ferry_map_globals(int device, const char *site);

/* copies.c */
void ferry_on_copy(const DataEvent *event);

/* strays.c: an access outside every record of its side. */
void ferry_check_stray(const Access *access, const char *address, size_t size);
void ferry_check_device_address(const Access *access, const char *address);

/* heap.c */
extern _Thread_local const char *ferry_freeing_site;
/* On the CPU device, the next block of this size gets a gap on each side. */
void ferry_expect_block(size_t size, size_t gap);
bool ferry_is_expected_block(const char *block);
void ferry_expect_free(const char *block, size_t gap);
/* Whether this thread is allocating memory that both sides may use. */
extern _Thread_local bool ferry_allocates_shared;

/* libraries.c */
typedef struct {
  const char *site, *name, *kinds; /* as hooks.h describes them */
  char *const *arguments;
} Callee;
bool ferry_is_instrumented(const char *function);
/* An offload call shows that the running library knows about the device. */
void ferry_trust_library(void);

/* mpi.c */
#define UNKNOWN_SIZE SIZE_MAX
typedef struct {
  int position; /* among the arguments, or -1 */
  size_t size;
} Buffer;
/* False if the callee is not MPI's. It leaves alone a buffer that it lacks. */
bool ferry_read_mpi_call(const Callee *callee, Buffer *sent, Buffer *received);

/* unseen.c */
extern _Atomic bool ferry_sees_main, ferry_kernel_calls_plain_code;
/* The count of launches, plus one, when a module's procedure last ran
 * unseen. */
extern _Atomic uint64_t ferry_last_plain_procedure;
void ferry_note_plain_code(bool is_programs);
/* Such code is given these bytes. */
void ferry_expose(Record *record, Span bytes, const char *site);
/* It may write stale data with their old values. */
void ferry_doubt_cells(Record *record, Span cells);
void ferry_doubt(const char *address, size_t size);
void ferry_notice_host_writes(const char *address, size_t size,
                              const char *site);
/* Before and after a launch. */
void ferry_notice_host(const Call *launch);
void ferry_notice_kernel(const Construct *kernel);

/* temporaries.c */
void ferry_follow_copy_in(const char *temporary, const char *section,
                          const char *site);

/* deferred.c */
/* What a deferred construct does with a cell. */
typedef enum {
  TASK_RESTORES = 1, /* copies a value that both sides have */
  TASK_SENDS,
  TASK_FETCHES,
  TASK_COMPUTES,
  TASK_PRODUCES, /* fetches, in an earlier mapping of the same data */
} TaskUse;
/* Marks cells for the deferred construct that this thread is in, if it is. */
void ferry_mark_deferred(Record *record, Span cells, TaskUse use);
void ferry_mark_computed(Record *record, Span cells);
/* Takes over the marks of some of a ghost's cells, which begin at `first`. */
void ferry_inherit_marks(Record *record, size_t first, const Record *ghost,
                         Span cells);
/* What is done with a cell meanwhile. */
typedef enum {
  USE_READ,
  USE_WRITE,
  USE_COPY, /* that leaves the host's value as it is */
  USE_FETCH,
  USE_KERNEL_READ,
  USE_KERNEL_WRITE,
} Use;
/* Reports a use that nothing orders after a deferred construct's. */
void ferry_check_order(const Record *record, Span bytes, Use use,
                       const char *site);
/* The bits that a cell's pending construct adds to the host's shadow. */
uint8_t ferry_pending_shadow(const Record *record, size_t cell);
void ferry_forget_pending(Record *record);
void ferry_name_deferred(const char *site);
void ferry_watch_kernel(const Construct *kernel);
/* An item of a `depend` clause, as libomp gets it. */
typedef struct {
  uintptr_t address;
  size_t size;
  uint8_t kind;
} Dependence;
void ferry_depend(const Dependence *list, int32_t count);
void ferry_wait_for_tasks(bool for_own, bool for_teams);
/* Sets the deferred construct that this thread is in, and gives the former. */
enum { NO_TASK = -1 };
int ferry_swap_task(int task);

/* waits.c */
void ferry_watch_waits(ompt_set_callback_t set);

#endif
