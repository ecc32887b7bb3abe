/* Constructs with `nowait`. Under the sanitizer they run at once, so no result
 * depends on a race. But each stays *pending* until the program has waited for
 * it, and its cells are marked so. Whatever touches those without being ordered
 * after it could have come first.
 *
 * Where it is not clear whether a wait covers a construct, it does. */
#include "runtime/sanitizer/sanitizer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A cell's mark is a TaskUse, with the number of a task above it. */
enum { USE_BITS = 3, USE_MASK = 7, TASKS = 32 };

/* The uses of a deferred construct's with which each other use races. */
#define ON_HOST                                                                \
  (1 << TASK_RESTORES | 1 << TASK_SENDS | 1 << TASK_FETCHES |                  \
   1 << TASK_PRODUCES)
#define ON_DEVICE (1 << TASK_SENDS | 1 << TASK_COMPUTES | 1 << TASK_PRODUCES)
static const struct {
  unsigned clashes;
  const char *words;
} uses[] = {
    [USE_READ] = {1 << TASK_FETCHES | 1 << TASK_PRODUCES, "the host reads"},
    [USE_WRITE] = {ON_HOST, "the host changes"},
    [USE_COPY] = {1 << TASK_FETCHES | 1 << TASK_COMPUTES,
                  "this construct copies"},
    [USE_FETCH] = {ON_DEVICE | 1 << TASK_FETCHES, "this construct copies"},
    [USE_KERNEL_READ] = {ON_DEVICE, "a kernel reads"},
    [USE_KERNEL_WRITE] = {ON_DEVICE | 1 << TASK_FETCHES, "a kernel writes"},
};

enum { DEPENDS_IN = 1, DEPENDS_ON_ALL = 0x80 };

typedef struct {
  char *place;
  uint64_t serial;
  uint64_t ancestors; /* the tasks that `depend` puts before it, and itself */
  pthread_t thread;
  bool is_in_parallel;
  Dependence *dependences;
  size_t dependence_count;
} Task;

/* These need the whole lock to be changed. */
static Task tasks[TASKS];
static _Atomic uint64_t pending;
static uint64_t running; /* pending tasks that have not ended here yet */
static Record *marked;
/* While one kernel alone is running: its task, and those that it may race
 * with. */
static int computing = NO_TASK;
static uint64_t rivals;

static _Thread_local int current = NO_TASK;

static uint64_t bit(int task) { return UINT64_C(1) << task; }

uint8_t ferry_pending_shadow(const Record *record, size_t cell) {
  static const uint8_t shadows[USE_MASK + 1] = {
      [TASK_RESTORES] = HOST_WRITE_STOPS,
      [TASK_SENDS] = HOST_WRITE_STOPS,
      [TASK_FETCHES] = HOST_READ_STOPS | HOST_WRITE_STOPS,
      [TASK_PRODUCES] = HOST_READ_STOPS | HOST_WRITE_STOPS};
  return shadows[record->tasks[cell] & USE_MASK];
}

static void start_marking(Record *record, int task) {
  if (!record->pending) {
    size_t count = ferry_cell_count(record->size);
    record->tasks = ferry_zeroed(count);
    record->marks = (Span){count, 0};
    record->next_pending = marked;
    record->link_to_pending = &marked;
    if (marked)
      marked->link_to_pending = &record->next_pending;
    marked = record;
  }
  record->pending |= bit(task);
}

static void widen_marks(Record *record, Span cells) {
  if (cells.begin < record->marks.begin)
    record->marks.begin = cells.begin;
  if (cells.end > record->marks.end)
    record->marks.end = cells.end;
}

void ferry_forget_pending(Record *record) {
  if (!record->pending)
    return;
  *record->link_to_pending = record->next_pending;
  if (record->next_pending)
    record->next_pending->link_to_pending = record->link_to_pending;
  record->pending = 0;
  free(record->tasks);
  record->tasks = NULL;
}

void ferry_mark_deferred(Record *record, Span cells, TaskUse use) {
  if (current == NO_TASK)
    return;
  start_marking(record, current);
  widen_marks(record, cells);
  for (size_t i = cells.begin; i < cells.end; ++i)
    if ((record->tasks[i] & USE_MASK) != TASK_PRODUCES || use == TASK_FETCHES)
      record->tasks[i] = (uint8_t)(current << USE_BITS | (int)use);
  ferry_refresh(record, cells);
}

/* Two deferred kernels may both map an array, and each write a part of it. */
void ferry_inherit_marks(Record *record, size_t first, const Record *ghost,
                         Span cells) {
  for (size_t i = cells.begin; ghost->pending && i < cells.end; ++i) {
    int task = ghost->tasks[i] >> USE_BITS, use = ghost->tasks[i] & USE_MASK;
    size_t cell = first + i - cells.begin;
    if (!use || use == TASK_COMPUTES)
      continue;
    start_marking(record, task);
    widen_marks(record, (Span){cell, cell + 1});
    record->tasks[cell] =
        (uint8_t)(task << USE_BITS |
                  (use >= TASK_FETCHES ? TASK_PRODUCES : TASK_RESTORES));
  }
}

static uint64_t unordered_tasks(void) {
  return pending & ~(current == NO_TASK ? 0 : tasks[current].ancestors);
}

/* Other threads' constructs may share a mapping with this thread's, and then
 * the runtime orders their copies. */
static uint64_t own_unordered_tasks(void) {
  uint64_t own = 0;
  for (uint64_t rest = unordered_tasks(); rest; rest &= rest - 1)
    if (pthread_equal(tasks[__builtin_ctzll(rest)].thread, pthread_self()))
      own |= bit(__builtin_ctzll(rest));
  return own;
}

static bool races(const Record *record, size_t cell, Use use, uint64_t with) {
  return (uses[use].clashes & 1U << (record->tasks[cell] & USE_MASK)) &&
         (with & bit(record->tasks[cell] >> USE_BITS));
}

/* Each first write of a deferred kernel has to reach the library, and so has
 * any access that races with a rival. */
static void watch_cells(Record *record, Span cells) {
  uint8_t *shadow = ferry_shadow_of(record->device);
  Span marks = ferry_meet(cells, record->marks);
  for (size_t i = marks.begin; (record->pending & rivals) && i < marks.end;
       ++i) {
    if (races(record, i, USE_KERNEL_READ, rivals))
      shadow[i] &= ~DEVICE_READ_PASSES;
    if (races(record, i, USE_KERNEL_WRITE, rivals))
      shadow[i] &= ~DEVICE_WRITE_PASSES;
  }
  if (computing == NO_TASK)
    return;
  start_marking(record, computing);
  widen_marks(record, cells);
  for (size_t i = cells.begin; i < cells.end; ++i)
    shadow[i] &= ~DEVICE_WRITE_PASSES;
}

void ferry_watch_kernel(const Construct *kernel) {
  computing = kernel ? current : NO_TASK;
  rivals = kernel ? own_unordered_tasks() : 0;
  for (size_t i = 0; kernel && pending && i < kernel->call->count; ++i) {
    const Item *item = &kernel->call->items[i];
    Cursor cursor = ferry_records_in(item->begin, item->size);
    for (Record *record; (record = ferry_next_record(&cursor));)
      if (record->device && record->device_number == kernel->call->device)
        watch_cells(record, ferry_cells_of(cursor.bytes));
  }
}

void ferry_mark_computed(Record *record, Span cells) {
  if (computing == NO_TASK || !(record->pending & bit(computing)))
    return;
  cells = ferry_meet(cells, record->marks);
  for (size_t i = cells.begin; i < cells.end; ++i)
    if ((record->tasks[i] & USE_MASK) != TASK_SENDS)
      record->tasks[i] = (uint8_t)(computing << USE_BITS | TASK_COMPUTES);
}

static void report_race(const Record *record, size_t byte, Use use,
                        const char *site) {
  static const char *const verbs[] = {[TASK_RESTORES] = "copy",
                                      [TASK_SENDS] = "send",
                                      [TASK_FETCHES] = "copy back",
                                      [TASK_COMPUTES] = "write",
                                      [TASK_PRODUCES] = "write"};
  uint8_t mark = record->tasks[byte / GRANULE];
  if (!ferry_report(KIND_NOT_WAITED_FOR, ferry_place_of(site),
                    "%s '%s' without waiting for a deferred construct",
                    uses[use].words, record->name))
    return;
  ferry_note_mapping(record, byte, 0);
  ferry_note(tasks[mark >> USE_BITS].place,
             "this construct has 'nowait', and may %s the data at any time",
             verbs[mark & USE_MASK]);
  ferry_note_end_of_region();
  const Construct *kernel = use >= USE_KERNEL_READ ? ferry_kernels() : NULL;
  ferry_note(
      ferry_place_of(kernel ? kernel->site : site),
      "add 'taskwait' before this, or order the two with 'depend' clauses");
  ferry_end_report();
}

/* Descriptors are read when a construct is met, and never copied back. A use
 * of part of a cell may be of the other part than the construct's. */
void ferry_check_order(const Record *record, Span bytes, Use use,
                       const char *site) {
  if (!record->pending || (use >= USE_KERNEL_READ && (*site & SITE_ATOMIC)))
    return;
  uint64_t with = record->pending & (use >= USE_KERNEL_READ ? rivals
                                     : use >= USE_COPY ? own_unordered_tasks()
                                                       : unordered_tasks());
  Span whole = {ferry_cell_count(bytes.begin),
                bytes.end < record->size ? bytes.end / GRANULE
                                         : ferry_cell_count(bytes.end)};
  Span cells = ferry_meet(whole, record->marks);
  for (size_t i = cells.begin; with && i < cells.end; ++i)
    if (races(record, i, use, with) &&
        !ferry_is_in_descriptor(record, i * GRANULE)) {
      report_race(record, i * GRANULE, use, site);
      return;
    }
}

static bool has_bad_cell(const Record *record) {
  for (Span cells = ferry_all_cells(record); cells.begin < cells.end;
       cells.begin = ferry_run_at(record, cells).end)
    if (ferry_state(record, cells.begin) == CELL_NEITHER)
      return true;
  return false;
}

static void unmark(Record *record, uint64_t done) {
  Span marks = record->marks;
  if (record->pending & ~done) {
    record->pending &= ~done;
    for (size_t i = marks.begin; i < marks.end; ++i)
      if (done & bit(record->tasks[i] >> USE_BITS))
        record->tasks[i] = 0;
  } else {
    ferry_forget_pending(record);
  }
  if (!record->device && !record->pending && !has_bad_cell(record))
    ferry_remove_record(record);
  else
    ferry_refresh(record, marks);
}

/* A task that is still running here is ended by its own thread's wait. */
static void retire(uint64_t done) {
  done &= pending & ~running;
  if (!done)
    return;
  for (Record *record = marked, *next; record; record = next) {
    next = record->next_pending;
    if (record->pending & done)
      unmark(record, done);
  }
  pending &= ~done;
  for (int i = 0; i < TASKS; ++i) {
    tasks[i].ancestors &= ~done;
    if (done & bit(i)) {
      free(tasks[i].place);
      free(tasks[i].dependences);
      tasks[i] = (Task){0};
    }
  }
}

static void retire_oldest(void) {
  int oldest = NO_TASK;
  for (int i = 0; i < TASKS; ++i)
    if (!(running & bit(i)) &&
        (oldest == NO_TASK || tasks[i].serial < tasks[oldest].serial))
      oldest = i;
  if (oldest != NO_TASK)
    retire(bit(oldest));
}

void ferry_sanitizer_defer(void) {
  static uint64_t serial;
  bool is_in_parallel = FERRY_NEXT(omp_get_level)() > 0;
  ferry_lock_all();
  if (pending == bit(TASKS) - 1)
    retire_oldest();
  if (pending != bit(TASKS) - 1 && current == NO_TASK) {
    current = __builtin_ctzll(~pending);
    pending |= bit(current);
    running |= bit(current);
    tasks[current] = (Task){.serial = ++serial,
                            .ancestors = bit(current),
                            .thread = pthread_self(),
                            .is_in_parallel = is_in_parallel};
  }
  ferry_unlock_all();
}

void ferry_sanitizer_resume(void) {
  if (current == NO_TASK)
    return;
  ferry_lock_all();
  running &= ~bit(current);
  current = NO_TASK;
  ferry_unlock_all();
}

void ferry_name_deferred(const char *site) {
  if (current != NO_TASK && !tasks[current].place)
    tasks[current].place = ferry_text("%s", ferry_place_of(site));
}

static bool is_ordered(const Dependence *a, const Dependence *b) {
  return ((a->kind | b->kind) & DEPENDS_ON_ALL) ||
         (a->address == b->address &&
          (a->kind != DEPENDS_IN || b->kind != DEPENDS_IN));
}

static uint64_t predecessors(const Dependence *list, size_t count) {
  uint64_t found = 0;
  for (int i = 0; i < TASKS; ++i)
    for (size_t j = 0; j < tasks[i].dependence_count; ++j)
      for (size_t k = 0; k < count; ++k)
        if (is_ordered(&tasks[i].dependences[j], &list[k]))
          found |= tasks[i].ancestors;
  return found;
}

/* Any task but a deferred construct counts as a wait for its predecessors. */
void ferry_depend(const Dependence *list, int32_t count) {
  if (!pending || count <= 0 || ferry_launches)
    return;
  ferry_lock_all();
  uint64_t before = predecessors(list, (size_t)count);
  if (current == NO_TASK) {
    retire(before);
  } else if (!tasks[current].dependences) {
    size_t size = (size_t)count * sizeof *list;
    tasks[current].ancestors |= before;
    tasks[current].dependences = memcpy(ferry_resize(NULL, size), list, size);
    tasks[current].dependence_count = (size_t)count;
  }
  ferry_unlock_all();
}

/* A barrier or a task group may cover what another thread of the team made. */
void ferry_wait_for_tasks(bool for_own, bool for_teams) {
  if (!pending || ferry_launches)
    return;
  bool is_in_parallel = FERRY_NEXT(omp_get_level)() > 0;
  ferry_lock_all();
  uint64_t done = 0;
  for (int i = 0; i < TASKS; ++i) {
    bool is_own = for_own && pthread_equal(tasks[i].thread, pthread_self());
    if (tasks[i].is_in_parallel ? is_own || for_teams
                                : is_own && !is_in_parallel)
      done |= bit(i);
  }
  retire(done);
  ferry_unlock_all();
}

int ferry_swap_task(int task) {
  int old = current;
  current = task;
  return old;
}
