/* An array that is copied on every turn of a host loop in which the host never
 * touches it, so that one target data region around the loop would do. The
 * construct may be in the loop itself, or in a function that the loop calls. */
#include "translation/check/checker.h"

/* One turn of a loop, with the functions that it calls. */
typedef struct {
  Host *host;
  const Run *header;
  const Event *call; /* that leads to the construct, if it is in a callee */
  int steps;
} Turn;

/* What a turn does with some data. */
typedef struct {
  const Data *data;
  bool only_writes; /* reads and maps are of no interest */
  uint64_t motion;  /* of the kernels' maps */
  bool is_reported;
} Uses;

/* Whether a target data region would leave the event's meaning as it is. A
 * kernel that writes `to` data expects to find them restored. */
static bool allows_region(const Event *event, Uses *uses) {
  const Map *map = event->map;
  if (uses->only_writes)
    return map ? !(map->flags & MAP_FROM) || map->holds_slot
               : event->kind == EVENT_READ;
  if (!map || (map->flags & MAP_ALWAYS))
    return false;
  const Site *site = event->site;
  uses->motion |= map->flags & MAP_MOTION;
  uses->is_reported |= event->is_reported;
  if (site->construct->kind == CONSTRUCT_TARGET)
    return (map->flags & MAP_FROM) || !site->usage[map->index].data.writes;
  return site->construct->kind == CONSTRUCT_DATA;
}

/* Looks at the events between two positions, and in the calls among them. */
static bool scan(Turn *turn, Uses *uses, size_t first, size_t end,
                 const Event *call, int depth) {
  Host *host = turn->host;
  const Pool *pool = uses->data->pool;
  for (size_t i = ferry_first_event(&pool->events, first);
       i < pool->events.count && pool->events.items[i]->position < end; ++i) {
    Event *event = pool->events.items[i];
    Data data = *ferry_event_data(host, event);
    data = call ? ferry_in_caller(host, data, call) : data;
    if (++turn->steps > MAX_STEPS ||
        (ferry_may_overlap(host, &data, uses->data) &&
         !allows_region(event, uses)))
      return false;
  }
  for (size_t i = ferry_first_event(&host->calls, first);
       i < host->calls.count && host->calls.items[i]->position < end; ++i) {
    const Event *inner = host->calls.items[i];
    const Function *callee = inner->callee;
    if (++turn->steps > MAX_STEPS || depth == MAX_CALL_DEPTH ||
        (callee
             ? !scan(turn, uses, callee->first, callee->end, inner, depth + 1)
             : pool->is_outside))
      return false;
  }
  return true;
}

static bool scan_turn(Turn *turn, Uses *uses) {
  return !uses->data->pool || scan(turn, uses, turn->header->first,
                                   turn->header->latch->end, NULL, 0);
}

static bool is_invariant(Turn *turn, MlirValue value);

static bool holds_invariant(Turn *turn, Reference at, int64_t size) {
  if (!at.root.ptr || at.is_indirect || !ferry_is_exact(at.offset))
    return false;
  Range end = ferry_add_ranges(at.offset, ferry_exactly(size));
  Data data = {ferry_pool(turn->host, at.root), at, {at.offset.low, end.high}};
  data = turn->call ? ferry_in_caller(turn->host, data, turn->call) : data;
  MlirValue only = ferry_content(turn->host, data.at, (uint64_t)size).value;
  return only.ptr
             ? is_invariant(turn, only)
             : scan_turn(turn, &(Uses){.data = &data, .only_writes = true});
}

static bool is_defined_before(const Turn *turn, MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  MlirBlock block =
      op.ptr ? mlirOperationGetBlock(op) : mlirBlockArgumentGetOwner(value);
  const Run *run = ferry_table_get(&turn->host->blocks, block.ptr);
  const Run *entry = turn->call ? turn->call->function->entry : NULL;
  return run && run->index < turn->header->index &&
         (!entry || run->index >= entry->index);
}

/* Whether a value is the same on every turn. */
static bool is_invariant(Turn *turn, MlirValue value) {
  if (!value.ptr || ferry_is_variable(value) || is_defined_before(turn, value))
    return true;
  MlirOperation op = ferry_defining_op(value);
  if (!op.ptr || ++turn->steps > MAX_STEPS || ferry_op_is(op, "llvm.call") ||
      ferry_op_is(op, "func.call") || mlirOperationGetNumRegions(op))
    return false;
  if (ferry_op_is(op, "llvm.load")) {
    Content content = ferry_loaded_content(turn->host, op);
    const Shape *shape =
        ferry_shape(turn->host->reader, mlirValueGetType(value));
    return content.value.ptr
               ? is_invariant(turn, content.value)
               : holds_invariant(turn, content.at, (int64_t)shape->size);
  }
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    if (!is_invariant(turn, mlirOperationGetOperand(op, i)))
      return false;
  return true;
}

static bool is_same_section(Turn *turn, const Map *map, const Reference *at) {
  if (!at->root.ptr || !ferry_is_exact(at->offset) ||
      !is_invariant(turn, at->root))
    return false;
  Data slot = {ferry_pool(turn->host, at->root),
               {.object = at->object, .root = at->root},
               {at->slot, at->slot + 1}};
  if (at->is_indirect &&
      !scan_turn(turn, &(Uses){.data = &slot, .only_writes = true}))
    return false;
  for (size_t d = 0; d < map->rank; ++d) {
    const Bounds *bounds = &map->bounds[d];
    Value last = bounds->upper.handle ? bounds->upper : bounds->extent;
    if (!is_invariant(turn, ferry_as_value(bounds->lower.handle)) ||
        !is_invariant(turn, ferry_as_value(last.handle)))
      return false;
  }
  return true;
}

static void check_loop(Checker *checker, Event *event, const Event *call) {
  static const char *const directions[] = {
      [MAP_TO] = "to", [MAP_FROM] = "from", [MAP_MOTION] = "tofrom"};
  Host *host = &checker->host;
  const Run *run = call ? call->run : event->run;
  if (!run->loop || !ferry_is_on_every_turn(run))
    return;
  Data data = *ferry_event_data(host, event);
  data = call ? ferry_in_caller(host, data, call) : data;
  Turn turn = {.host = host, .header = run->loop, .call = call};
  Uses uses = {.data = &data};
  if (!is_same_section(&turn, event->map, &data.at) ||
      !scan_turn(&turn, &uses) || uses.is_reported || !uses.motion)
    return;
  event->is_reported = true;
  const char *name = event->map->name;
  ferry_warn(checker, WARNING_REPEATED_COPY,
             "'%s' is copied on every turn of the loop %s%s; put 'target "
             "data map(%s: %s)' around the loop",
             name, ferry_line_of(checker, run->loop->op, "around it"),
             data.pool->is_outside ? ", unless it is mapped elsewhere" : "",
             directions[uses.motion], name);
}

void ferry_check_repeated_copies(Checker *checker, const Site *site) {
  /* Every construct of a function looks at the same callers. */
  enum { MAX_CALLERS = 8 };
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    Event *event = site->events[i];
    const Map *map = site->construct->maps[i];
    if (!event || !event->data.pool || !ferry_maps_array(&checker->host, map) ||
        !(map->flags & MAP_MOTION) || map->global_kind == GLOBAL_COPY ||
        (map->flags & (MAP_PRESENT | MAP_PRIVATE)) ||
        event->presence.may_be_held)
      continue;
    const Events *callers = &event->function->callers;
    if (event->run->loop)
      check_loop(checker, event, NULL);
    else if (!event->run->is_bypassed)
      for (size_t c = 0; c < callers->count && c < MAX_CALLERS; ++c)
        check_loop(checker, event, callers->items[c]);
  }
}
