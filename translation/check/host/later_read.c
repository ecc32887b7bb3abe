/* Looks for a read of data that are stale on the host. The search goes forward
 * until each path meets a read or something that may refresh the data. A read
 * counts only if no refresh leads to it, so a loop that overwrites an array
 * hides later reads even though it might not turn. The search follows calls
 * in, and returns out. */
#include "translation/check/host/host.h"

/* The calls that the search has followed, innermost first. */
typedef struct Frame {
  const Event *call;
  const struct Frame *caller;
  int depth;
} Frame;

typedef struct {
  Host *host;
  Access written;
  Arena arena;
  int steps;
} Search;

/* What one function's paths come to. */
typedef struct {
  Handle read;
  bool may_refresh;
  bool returns_stale; /* it returns, and never after a refresh */
} Outcome;

typedef struct {
  const Event *event;
  Handle op;
} Candidate;

typedef struct {
  Search *search;
  Data data;
  Data slot; /* the pointer to them, if they are reached through one */
  const Frame *frame;
  const Event *start; /* paths end when they come back here */
  FERRY_LIST(const Run *) pending;
  FERRY_LIST(Candidate) reads;
  FERRY_LIST(const Event *) refreshes;
  Table seen;
  bool returns;
} Paths;

static Outcome explore(Search *search, Data data, const Frame *frame,
                       const Event *start, const Run *run);

static bool spend(Search *search) { return search->steps++ < MAX_STEPS; }

static Data in_outermost_terms(const Paths *p, Event *event) {
  Host *host = p->search->host;
  Data data = *ferry_event_data(host, event);
  for (const Frame *frame = p->frame; frame; frame = frame->caller)
    data = ferry_in_caller(host, data, frame->call);
  return data;
}

static Outcome visit_call(const Paths *p, const Event *call) {
  Frame frame = {call, p->frame, p->frame ? p->frame->depth + 1 : 1};
  if (call->callee && frame.depth <= MAX_CALL_DEPTH)
    return explore(p->search, p->data, &frame, NULL, call->callee->entry);
  return (Outcome){.may_refresh = call->callee || p->data.pool->is_outside};
}

/* A write that is only known to be somewhere needs a read of everywhere.
 * Otherwise, a read whose subscript has no bound on one side may keep clear of
 * a write that stops short on that side. A read of a whole array cannot. */
static bool meets(const Paths *p, const Event *read, const Data *data) {
  const Access *written = &p->search->written;
  if (!ferry_same_object(&data->at, &p->data.at))
    return false;
  bool is_load = ferry_op_is(read->op, "llvm.load");
  if (written->is_somewhere)
    return (!is_load || read->run->loop || ferry_is_exact(data->at.offset)) &&
           (data->bytes.begin <= 0 ||
            data->bytes.begin <= p->data.bytes.begin) &&
           data->bytes.end >= p->data.bytes.end;
  if (!is_load)
    return true;
  return (data->bytes.begin != INT64_MIN || written->is_from_start) &&
         (data->bytes.end != INT64_MAX || written->is_to_end);
}

static Outcome visit(const Paths *p, Event *event) {
  Host *host = p->search->host;
  if (event->kind == EVENT_CALL)
    return visit_call(p, event);
  if (event->map && !ferry_may_copy_back(event))
    return (Outcome){0};
  Data data = in_outermost_terms(p, event);
  bool overlaps = ferry_may_overlap(host, &data, &p->data);
  if (event->kind == EVENT_READ)
    return (Outcome){.read = overlaps && meets(p, event, &data) ? event->op.ptr
                                                                : NULL};
  return (Outcome){.may_refresh =
                       overlaps || (p->slot.pool && !event->map &&
                                    ferry_may_overlap(host, &data, &p->slot))};
}

/* The first event from a position on that can bear on the data. */
static Event *next_event(const Paths *p, size_t position) {
  const Events *lists[] = {&p->search->host->calls, &p->data.pool->events,
                           p->slot.pool ? &p->slot.pool->events : NULL};
  Event *next = NULL;
  for (size_t i = 0; i < 3 && lists[i]; ++i) {
    size_t index = ferry_first_event(lists[i], position);
    if (index < lists[i]->count &&
        (!next || lists[i]->items[index]->position < next->position))
      next = lists[i]->items[index];
  }
  return next;
}

static void push_successors(Paths *p, const Run *run) {
  for (size_t i = 0; i < run->next.count && spend(p->search); ++i) {
    const Run *next = run->next.items[i];
    if (ferry_table_get(&p->seen, next))
      continue;
    ferry_table_set(&p->search->arena, &p->seen, next, next);
    *FERRY_PUSH(&p->search->arena, p->pending) = next;
  }
}

static size_t first_position(const Event *event) {
  return event->site ? event->site->first : event->position;
}

static bool comes_back(const Paths *p, const Run *run, size_t position) {
  return p->start && run == p->start->run &&
         position <= first_position(p->start);
}

static void follow_run(Paths *p, const Run *run, size_t position) {
  bool ends = comes_back(p, run, position);
  size_t end = ends ? first_position(p->start) : run->end;
  for (Event *event = next_event(p, position);
       event && event->position < end && spend(p->search);
       event = next_event(p, event->position + 1)) {
    Outcome outcome = visit(p, event);
    if (outcome.read)
      *FERRY_PUSH(&p->search->arena, p->reads) =
          (Candidate){event, outcome.read};
    else if (outcome.may_refresh)
      *FERRY_PUSH(&p->search->arena, p->refreshes) = event;
    if (outcome.read || outcome.may_refresh)
      return;
  }
  if (!ends) {
    p->returns |= run->returns;
    push_successors(p, run);
  }
}

/* Leaves in `seen` the runs that can be entered after a refresh. Whether the
 * function can return after one. */
static bool spread_refreshes(Paths *p) {
  bool returns = false;
  p->seen = (Table){0};
  for (size_t i = 0; i < p->refreshes.count; ++i) {
    const Event *event = p->refreshes.items[i];
    if (comes_back(p, event->run, event->position))
      continue;
    returns |= event->run->returns;
    push_successors(p, event->run);
  }
  while (p->pending.count) {
    const Run *run = p->pending.items[--p->pending.count];
    if (comes_back(p, run, run->first))
      continue;
    returns |= run->returns;
    push_successors(p, run);
  }
  return returns;
}

static Data slot_of(Host *host, const Reference *at) {
  if (!at->is_indirect)
    return (Data){0};
  Range end =
      ferry_add_ranges(ferry_exactly(at->slot),
                       ferry_exactly((int64_t)host->reader->pointer_size));
  return (Data){ferry_pool(host, at->root),
                {.object = at->object, .root = at->root},
                {at->slot, end.high}};
}

/* From just after `start`, or with none, from the top of `run`. */
static Outcome explore(Search *search, Data data, const Frame *frame,
                       const Event *start, const Run *run) {
  Paths p = {.search = search,
             .data = data,
             .slot = slot_of(search->host, &data.at),
             .frame = frame,
             .start = start};
  size_t position = run->first;
  if (start)
    position = start->site ? start->site->end : start->position + 1;
  follow_run(&p, run, position);
  while (p.pending.count) {
    const Run *next = p.pending.items[--p.pending.count];
    follow_run(&p, next, next->first);
  }
  Outcome outcome = {.may_refresh = p.refreshes.count > 0};
  if (p.reads.count || p.returns)
    outcome.returns_stale = !spread_refreshes(&p) && p.returns;
  if (search->steps > MAX_STEPS)
    return (Outcome){.may_refresh = true};
  for (size_t i = p.reads.count; i-- > 0;) {
    const Event *event = p.reads.items[i].event;
    bool is_straight_on = event->run == run && event->position >= position;
    if (is_straight_on || !ferry_table_get(&p.seen, event->run))
      outcome.read = p.reads.items[i].op;
  }
  return outcome;
}

/* Whether a target data region around the call may bring the data back. */
static bool is_in_returning_region(Search *search, const Event *call,
                                   const Data *data) {
  for (const Site *site = call->within; site; site = site->within)
    for (size_t i = 0; i < site->construct->map_count; ++i)
      if (!spend(search) ||
          (site->events[i] && (site->events[i]->map->flags & MAP_FROM) &&
           ferry_may_overlap(search->host, data,
                             ferry_event_data(search->host, site->events[i]))))
        return true;
  return false;
}

static Handle search_outwards(Search *search, const Event *start, Data data,
                              int depth) {
  Outcome outcome = explore(search, data, NULL, start, start->run);
  if (outcome.read || !outcome.returns_stale || depth == MAX_CALL_DEPTH)
    return outcome.read;
  const Events *callers = &start->function->callers;
  for (size_t i = 0; i < callers->count && spend(search); ++i) {
    const Event *call = callers->items[i];
    Data passed = ferry_in_caller(search->host, data, call);
    Handle read = is_in_returning_region(search, call, &passed)
                      ? NULL
                      : search_outwards(search, call, passed, depth + 1);
    if (read)
      return read;
  }
  return NULL;
}

Handle ferry_find_later_read(Host *host, const Event *event, Access written) {
  Search search = {.host = host, .written = written};
  Data data = {event->data.pool, event->data.at, written.bytes};
  Handle read = search_outwards(&search, event, data, 0);
  ferry_free_arena(&search.arena);
  return read;
}
