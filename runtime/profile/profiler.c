/* Counting and timing what runtime/observe reports.
 *
 * All times are the calling thread's: from when it enters a piece of the
 * runtime until it comes back. Loading a device's image and the search for
 * waste are taken out of a construct's time, since neither is the construct's
 * doing. */
#include "runtime/profile/profiler.h"
#include "translation/plan/flags.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Scalars are better copied than kept on the device, so they get no advice. */
enum { LARGEST_SCALAR = 64 };

/* One call, while it runs. */
typedef struct {
  SiteRecord *site;
  uint64_t start, launch_start, left_out;
  size_t cursor;
  Fetch *fetches;
} Visit;

/* A thread makes one copy or allocation at a time. */
static FERRY_THREAD_LOCAL struct {
  uint64_t start;
  Flow flow;
  bool follows_load;
} operation;

static bool searches, has_timeline, is_tool;

static uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* It needs the lock. */
static void add_span(SpanRecord span) {
  if (!has_timeline || ferry_process()->is_cut_short)
    return;
  SpanRecord *record = ferry_append(RECORD_SPAN, sizeof span);
  span.record = record->record;
  span.thread = (uint32_t)gettid();
  *record = span;
}

void ferry_on_call(Call *call) {
  Visit *visit = ferry_resize(NULL, sizeof *visit);
  *visit = (Visit){.site = ferry_site(call->label, call->code, call->device)};
  call->data = visit;
  ferry_lock();
  ferry_process()->is_tool = is_tool;
  ++visit->site->counts.calls[call->kind];
  ferry_unlock();
  visit->start = now();
}

void ferry_on_return(Call *call) {
  uint64_t end = now();
  Visit *visit = call->data;
  ferry_lock();
  visit->site->counts.time += end - visit->start - visit->left_out;
  add_span((SpanRecord){.kind = SPAN_SITE,
                        .subject = visit->site->record.offset,
                        .start = visit->start,
                        .end = end});
  ferry_unlock();
  ferry_search_fetches(call, visit->fetches);
  free(visit);
}

/* A launch counts from its start, because a kernel may end the program. */
void ferry_on_launch(Call *call, bool is_done) {
  Visit *visit = call->data;
  uint64_t time = now();
  ferry_lock();
  if (is_done) {
    visit->site->counts.kernel_time += time - visit->launch_start;
    add_span((SpanRecord){.kind = SPAN_KERNEL,
                          .subject = visit->site->record.offset,
                          .start = visit->launch_start,
                          .end = time});
  } else {
    ++visit->site->counts.launches;
    visit->launch_start = time;
  }
  ferry_unlock();
}

static Flow flow_of(const DataEvent *event) {
  if (event->call &&
      (!event->item || ferry_is_descriptor(event->call, event->item)))
    return FLOW_DESCRIPTORS;
  return event->kind == DATA_FROM_DEVICE ? FLOW_FROM_DEVICE : FLOW_TO_DEVICE;
}

/* It needs the lock. A routine's bytes are named after the block they are
 * in. */
static TallyRecord *tally_of(const DataEvent *event, const SiteRecord *site) {
  if (event->item)
    return ferry_tally_of(site, event->call, event->item);
  if (!event->call) {
    const Block *block =
        event->kind == DATA_ALLOCATE
            ? NULL
            : ferry_find_block(event->device, event->on_device);
    return ferry_tally_named(site, block ? block->name : "(device memory)");
  }
  Visit *visit = event->call->data;
  const Item *attached =
      event->kind == DATA_TO_DEVICE && event->size >= sizeof(void *)
          ? ferry_attached_item(event, &visit->cursor)
          : NULL;
  return attached ? ferry_tally_of(site, event->call, attached)
                  : ferry_tally_named(site, "(arguments)");
}

static bool is_searched(const DataEvent *event) {
  return searches && operation.flow != FLOW_DESCRIPTORS && event->item &&
         event->item->size > LARGEST_SCALAR &&
         !(event->item->type & MAP_PRIVATE);
}

static void search(const DataEvent *event) {
  Visit *visit = event->call->data;
  uint64_t start = now();
  ferry_lock();
  TallyRecord *tally = tally_of(event, visit->site);
  ferry_unlock();
  if (event->kind == DATA_ALLOCATE)
    ferry_search_allocation(event, tally);
  else if (event->kind == DATA_TO_DEVICE)
    ferry_search_send(event, tally);
  else
    ferry_note_fetch(event, tally, &visit->fetches);
  visit->left_out += now() - start;
}

static void release(const DataEvent *event) {
  ferry_lock();
  Block *block = ferry_find_block(event->device, event->on_device);
  Suspect *suspects = block ? block->suspects : NULL;
  if (block)
    ferry_remove_block(block);
  ferry_unlock();
  if (!suspects)
    return;
  uint64_t start = now();
  ferry_search_release(event->device, suspects);
  if (event->call)
    ((Visit *)event->call->data)->left_out += now() - start;
}

/* Descriptors are most of a small launch's copies, and reading the clock would
 * be most of the cost of counting them. */
static bool is_timed(const DataEvent *event) {
  return has_timeline || !event->call ||
         (event->kind != DATA_ALLOCATE && operation.flow != FLOW_DESCRIPTORS);
}

static void begin_operation(const DataEvent *event) {
  operation.flow = flow_of(event);
  if (is_searched(event))
    search(event);
  if (is_timed(event))
    operation.start = now();
}

static void end_operation(const DataEvent *event) {
  uint64_t end = is_timed(event) ? now() : operation.start;
  SiteRecord *site = event->call ? ((Visit *)event->call->data)->site
                                 : ferry_site(NULL, event->code, event->device);
  bool is_copy = event->kind != DATA_ALLOCATE;
  ferry_lock();
  TallyRecord *tally = tally_of(event, site);
  if (is_copy) {
    ferry_count(&tally->counts.flows[operation.flow], event->size);
    if (operation.flow != FLOW_DESCRIPTORS)
      tally->counts.copy_time += end - operation.start;
    add_span((SpanRecord){.kind = SPAN_COPY,
                          .flow = operation.flow,
                          .subject = tally->record.offset,
                          .start = operation.start,
                          .end = end,
                          .bytes = event->size});
  } else if (event->on_device) {
    if (operation.flow != FLOW_DESCRIPTORS)
      ferry_count(&tally->counts.allocations, event->size);
    ferry_add_block(event, tally->name);
  }
  if (!event->call) {
    ferry_process()->is_tool = true;
    ++site->counts.calls[is_copy ? ACTION_MEMCPY : ACTION_ALLOC];
    site->counts.time += end - operation.start;
  }
  ferry_unlock();
}

/* Loading a GPU's image ends with a copy of the device's environment into one
 * of its variables. That is not the program's doing. */
static bool is_part_of_load(const DataEvent *event) {
  enum { ENVIRONMENT_SIZE = 48 };
  operation.follows_load = !event->is_done;
  if (event->kind != DATA_TO_DEVICE || event->item ||
      event->size != ENVIRONMENT_SIZE)
    return false;
  ferry_lock();
  bool is_variable = !ferry_find_block(event->device, event->on_device);
  ferry_unlock();
  return is_variable;
}

void ferry_on_data(const DataEvent *event) {
  if ((searches && ferry_is_searching()) ||
      (operation.follows_load && is_part_of_load(event)))
    return;
  if (event->kind == DATA_FREE) {
    if (!event->is_done)
      release(event);
    return;
  }
  /* The runtime also reports the empty entries of an update as copies. */
  if (!event->size)
    return;
  if (event->is_done)
    end_operation(event);
  else
    begin_operation(event);
}

/* The first construct that uses a device loads the image, before all else. */
// NOLINTBEGIN(misc-unused-parameters): OMPT fixes the type.
static void on_load(int device, const char *file, int64_t offset, void *address,
                    size_t size, void *on_host, void *on_device, uint64_t id) {
  operation.follows_load = true;
  Call *call = ferry_current_call();
  if (!call)
    return;
  Visit *visit = call->data;
  uint64_t time = now() - visit->start - visit->left_out;
  visit->left_out += time;
  ferry_lock();
  visit->site->counts.load_time += time;
  ferry_unlock();
}
// NOLINTEND(misc-unused-parameters)

static void start_child(void) {
  ferry_forget_log();
  ferry_forget_sites();
  ferry_forget_history();
  ferry_unlock();
}

/* A library's constructor may offload before this library's would have run. */
static void prepare(void) {
  searches = getenv(FERRY_PROFILE_WASTE) != NULL;
  has_timeline = getenv(FERRY_PROFILE_TIMELINE) != NULL;
  pthread_atfork(ferry_lock, ferry_unlock, start_child);
}

static pthread_once_t prepared = PTHREAD_ONCE_INIT;

void ferry_on_start(ompt_set_callback_t set) {
  pthread_once(&prepared, prepare);
  is_tool = true;
  set(ompt_callback_device_load, (ompt_callback_t)on_load);
}

/* The runtime has room for one tool. The sanitizer would lose its place to the
 * profiler, and then report mistakes that are none. */
void ferry_on_binary(const OffloadBinary *binary, bool is_added) {
  pthread_once(&prepared, prepare);
  bool is_sanitized =
      is_added && ferry_find_from(binary, "ferry_sanitizer_shadow");
  ferry_lock();
  if (is_added)
    ferry_process()->is_sanitized = is_sanitized;
  else
    /* Another library's labels may come to have the same addresses. */
    ferry_forget_sites();
  ferry_unlock();
  if (is_sanitized)
    _exit(EXIT_FAILURE);
}
