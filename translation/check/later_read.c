/* Looks for a read of data that are stale on the host. The search goes forward
 * until each path meets a read or something that may refresh the data. A read
 * counts only if no refresh leads to it, so a loop that overwrites an array
 * hides later reads even though it might not turn. The search follows calls
 * in, and returns out. */
#include "translation/check/checker.h"

typedef struct {
  Program *p;
  Access written;
  Elements elements;             /* that are written */
  bool is_from_start, is_to_end; /* of what is mapped */
  const Event *holder; /* that certainly keeps the data on the device */
  bool is_in_callee;   /* the paths start in a call that the holder outlasts */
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

static Data in_outermost_terms(const Paths *paths, Event *event) {
  Program *p = paths->search->p;
  return ferry_through_calls(p, *ferry_event_data(p, event), paths->frame);
}

static Outcome visit_call(const Paths *paths, const Event *call) {
  Frame frame = ferry_enter_call(call, paths->frame);
  if (call->callee && frame.depth <= MAX_CALLS_FOLLOWED)
    return explore(paths->search, paths->data, &frame, NULL,
                   call->callee->entry);
  return (Outcome){.may_refresh = call->callee ||
                                  paths->data.pool->is_outside ||
                                  paths->search->p->has_callbacks};
}

static bool is_same_array(const Paths *paths, const Event *load) {
  Program *p = paths->search->p;
  MlirOperation gep = ferry_defining_op(load->address);
  if (!ferry_op_is(gep, "llvm.getelementptr"))
    return false;
  Data base = ferry_object_at(p, mlirOperationGetOperand(gep, 0).ptr, false);
  Range start = ferry_through_calls(p, base, paths->frame).at.offset;
  return ferry_is_exact(start) && ferry_is_exact(paths->data.at.offset) &&
         start.low == paths->data.at.offset.low;
}

/* A write that is only known to be somewhere needs a read of everywhere.
 * Otherwise, a read whose subscript has no bound on one side may keep clear of
 * a write that stops short on that side. A read of a whole array cannot. */
static bool meets(const Paths *paths, const Event *read, const Data *data) {
  const Search *search = paths->search;
  if (!ferry_same_object(&data->at, &paths->data.at))
    return false;
  bool is_load = ferry_op_is(read->op, "llvm.load");
  if (!ferry_meets_element(search->p, &search->elements, read,
                           is_load && is_same_array(paths, read)))
    return false;
  if (search->written.is_somewhere)
    return (!is_load || read->run->loop || ferry_is_exact(data->at.offset)) &&
           (data->bytes.begin <= 0 ||
            data->bytes.begin <= paths->data.bytes.begin) &&
           data->bytes.end >= paths->data.bytes.end;
  if (!is_load)
    return true;
  return (data->bytes.begin != INT64_MIN || search->is_from_start) &&
         (data->bytes.end != INT64_MAX || search->is_to_end);
}

/* While the holder lasts, another construct finds the data there, and so leaves
 * them there. That goes for the constructs of any function. */
static bool finds_held(const Paths *paths, const Event *event) {
  const Event *holder = paths->search->holder;
  ConstructKind kind = event->site->construct->kind;
  if (!holder || event->site == holder->site || event->map->mapper ||
      (event->map->flags & MAP_ALWAYS) ||
      event->site->construct->device.handle ||
      (kind != CONSTRUCT_TARGET && kind != CONSTRUCT_DATA))
    return false;
  if (paths->search->is_in_callee)
    return true;
  for (const Frame *frame = paths->frame; frame; frame = frame->caller)
    event = frame->call;
  /* What is entered lasts until the first exit, which is in the same
   * function. */
  const Event *exit = holder->pool->exits.first;
  size_t end = exit ? exit->position : SIZE_MAX;
  if (holder->site->construct->kind == CONSTRUCT_DATA)
    end = holder->site->end;
  return event->position >= holder->site->first && event->position < end;
}

static Outcome visit(const Paths *paths, Event *event) {
  Program *p = paths->search->p;
  if (event->kind == EVENT_CALL)
    return visit_call(paths, event);
  if (event->map && (!ferry_may_copy_back(event) || finds_held(paths, event)))
    return (Outcome){0};
  Data data = in_outermost_terms(paths, event);
  bool overlaps = ferry_may_overlap(p, &data, &paths->data);
  if (event->kind == EVENT_READ)
    return (Outcome){
        .read = overlaps && meets(paths, event, &data) ? event->op.ptr : NULL};
  return (Outcome){.may_refresh =
                       overlaps || (paths->slot.pool && !event->map &&
                                    ferry_may_overlap(p, &data, &paths->slot))};
}

/* The first event from a position on that can bear on the data. */
static Event *next_event(const Paths *paths, size_t position) {
  const Events *lists[] = {&paths->search->p->calls, &paths->data.pool->events,
                           paths->slot.pool ? &paths->slot.pool->events : NULL};
  Event *next = NULL;
  for (size_t i = 0; i < 3 && lists[i]; ++i) {
    size_t index = ferry_first_event(lists[i], position);
    if (index < lists[i]->count &&
        (!next || lists[i]->items[index]->position < next->position))
      next = lists[i]->items[index];
  }
  return next;
}

static void push_successors(Paths *paths, const Run *run) {
  for (size_t i = 0; i < run->next.count && spend(paths->search); ++i) {
    const Run *next = run->next.items[i];
    if (ferry_table_get(&paths->seen, next))
      continue;
    ferry_table_set(&paths->search->arena, &paths->seen, next, next);
    *FERRY_PUSH(&paths->search->arena, paths->pending) = next;
  }
}

static size_t first_position(const Event *event) {
  return event->site ? event->site->first : event->position;
}

static bool comes_back(const Paths *paths, const Run *run, size_t position) {
  return paths->start && run == paths->start->run &&
         position <= first_position(paths->start);
}

static void follow_run(Paths *paths, const Run *run, size_t position) {
  bool ends = comes_back(paths, run, position);
  size_t end = ends ? first_position(paths->start) : run->end;
  for (Event *event = next_event(paths, position);
       event && event->position < end && spend(paths->search);
       event = next_event(paths, event->position + 1)) {
    Outcome outcome = visit(paths, event);
    if (outcome.read)
      *FERRY_PUSH(&paths->search->arena, paths->reads) =
          (Candidate){event, outcome.read};
    else if (outcome.may_refresh)
      *FERRY_PUSH(&paths->search->arena, paths->refreshes) = event;
    if (outcome.read || outcome.may_refresh)
      return;
  }
  if (!ends) {
    paths->returns |= run->returns;
    push_successors(paths, run);
  }
}

/* Leaves in `seen` the runs that can be entered after a refresh. Whether the
 * function can return after one. */
static bool spread_refreshes(Paths *paths) {
  bool returns = false;
  paths->seen = (Table){0};
  for (size_t i = 0; i < paths->refreshes.count; ++i) {
    const Event *event = paths->refreshes.items[i];
    if (comes_back(paths, event->run, event->position))
      continue;
    returns |= event->run->returns;
    push_successors(paths, event->run);
  }
  while (paths->pending.count) {
    const Run *run = paths->pending.items[--paths->pending.count];
    if (comes_back(paths, run, run->first))
      continue;
    returns |= run->returns;
    push_successors(paths, run);
  }
  return returns;
}

/* From just after `start`, or with none, from the top of `run`. */
static Outcome explore(Search *search, Data data, const Frame *frame,
                       const Event *start, const Run *run) {
  Paths paths = {.search = search,
                 .data = data,
                 .slot = ferry_slot_of(search->p, &data.at),
                 .frame = frame,
                 .start = start};
  size_t position = run->first;
  if (start)
    position = start->site ? start->site->end : start->position + 1;
  follow_run(&paths, run, position);
  while (paths.pending.count) {
    const Run *next = paths.pending.items[--paths.pending.count];
    follow_run(&paths, next, next->first);
  }
  Outcome outcome = {.may_refresh = paths.refreshes.count > 0};
  if (paths.reads.count || paths.returns)
    outcome.returns_stale = !spread_refreshes(&paths) && paths.returns;
  if (search->steps > MAX_STEPS)
    return (Outcome){.may_refresh = true};
  for (size_t i = paths.reads.count; i-- > 0;) {
    const Event *event = paths.reads.items[i].event;
    bool is_straight_on = event->run == run && event->position >= position;
    if (is_straight_on || !ferry_table_get(&paths.seen, event->run))
      outcome.read = paths.reads.items[i].op;
  }
  return outcome;
}

static Handle search_outwards(Search *search, const Event *start, Data data,
                              int depth) {
  Outcome outcome = explore(search, data, NULL, start, start->run);
  if (outcome.read || !outcome.returns_stale || depth == MAX_CALLS_FOLLOWED)
    return outcome.read;
  const Events *callers = &start->function->callers;
  search->holder = NULL;
  for (size_t i = 0; i < callers->count && spend(search); ++i) {
    const Event *call = callers->items[i];
    Data passed = ferry_in_caller(search->p, data, call);
    Handle read = search_outwards(search, call, passed, depth + 1);
    if (read)
      return read;
  }
  return NULL;
}

/* The arguments of the calls may tell where the kernel's loops end. */
static void read_store(Search *search, const Data *mapped, const Frame *frame) {
  Program *p = search->p;
  Access *written = &search->written;
  MlirOperation store = ferry_as_op(written->op);
  if (!ferry_op_is(store, "llvm.store"))
    return;
  MlirValue address = mlirOperationGetOperand(store, 1);
  Context context = {frame, &search->arena, {0}};
  p->context = frame ? &context : NULL;
  search->elements = ferry_read_elements(p, address);
  Trace trace = ferry_trace_ranges(p, address);
  p->context = NULL;
  Data base = ferry_on_host(p, ferry_object_at(p, trace.root.ptr, false));
  Extent bytes = {0, (int64_t)ferry_value_shape(
                         &p->reader, mlirOperationGetOperand(store, 0))
                         ->size};
  if (frame && ferry_same_object(&base.at, &mapped->at))
    written->bytes = ferry_intersect(
        written->bytes,
        ferry_move(bytes, ferry_add_ranges(base.at.offset, trace.reach)));
}

/* Narrows the map's data to what is written. */
static Search begin_search(Program *p, Data *data, Access written,
                           const Frame *frame, const Event *holder) {
  Search search = {.p = p,
                   .written = written,
                   .is_from_start = written.bytes.begin <= 0 ||
                                    written.bytes.begin == data->bytes.begin,
                   .is_to_end = written.bytes.end == data->bytes.end,
                   .holder = holder};
  read_store(&search, data, frame);
  data->bytes = search.written.bytes;
  return search;
}

Handle ferry_find_later_read(Program *p, Event *event, Access written) {
  Data data = *ferry_event_data(p, event);
  Search search = begin_search(p, &data, written, NULL, event->presence.holder);
  Handle read = search_outwards(&search, event, data, 0);
  ferry_free_arena(&search.arena);
  return read;
}

Handle ferry_find_held_read(Program *p, Event *event, Access written,
                            const Frame *frame, const Event *holder,
                            int64_t *credit) {
  Data data = *ferry_event_data(p, event);
  Search search = begin_search(p, &data, written, frame, holder);
  search.is_in_callee = true;
  Outcome outcome = explore(&search, data, NULL, event, event->run);
  for (; frame && !outcome.read && outcome.returns_stale;
       frame = frame->caller) {
    data = ferry_in_caller(p, data, frame->call);
    search.is_in_callee = frame->caller != NULL;
    outcome = explore(&search, data, NULL, frame->call, frame->call->run);
  }
  *credit -= search.steps;
  ferry_free_arena(&search.arena);
  return outcome.read;
}
