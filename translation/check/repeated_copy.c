/* An array that is copied on every turn of a host loop in which the host never
 * touches it, so that one target data region around the loop would do. The
 * construct may be in the loop itself, or in a function that the loop calls.
 * Everything is compared in the terms of the function that has the loop. */
#include "translation/check/checker.h"

/* The events that one loop may have, for one array. */
enum { MAX_TURN_STEPS = 16 * MAX_STEPS };

/* One turn of a loop, with the functions that it calls. */
typedef struct {
  Program *p;
  const Run *header;
  const Event *in_loop; /* the construct, or the call that leads to it */
  const Frame *frame;   /* from the construct out to that call */
  int steps;
} Turn;

/* What a turn does with some data. */
typedef struct {
  const Data *data;
  bool only_writes; /* reads and maps are of no interest */
  bool is_plain_array;
  uint64_t motion; /* of the kernels' maps */
} Uses;

/* Data that a loop has had its answer for. */
typedef struct Answered {
  Data data;
  bool is_reported;
  const struct Answered *next;
} Answered;

static bool spend(Turn *turn) { return ++turn->steps <= MAX_TURN_STEPS; }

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
  if (site->construct->kind == CONSTRUCT_TARGET)
    return (map->flags & MAP_FROM) ||
           !ferry_may_write(site->usage[map->index].data);
  return site->construct->kind == CONSTRUCT_DATA;
}

/* A dummy of the loop's function is none of a callee's variables. It could be a
 * module's, but then nothing may change it under that other name. */
static bool may_touch(Program *p, const Data *a, const Data *b) {
  Owner of_a = ferry_promised_owner(p, &a->at);
  Owner of_b = ferry_promised_owner(p, &b->at);
  return !(of_a == OWNER_ARGUMENT && of_b >= OWNER_LOCAL) &&
         !(of_b == OWNER_ARGUMENT && of_a >= OWNER_LOCAL) &&
         ferry_may_overlap(p, a, b);
}

static bool is_plain_array(Program *p, const Map *map) {
  return map->rank && !map->mapper && !ferry_is_string(&p->reader, map);
}

/* Looks at the events between two positions, and in the calls among them. */
static bool scan(Turn *turn, Uses *uses, size_t first, size_t end,
                 const Frame *frame) {
  Program *p = turn->p;
  const Pool *pool = uses->data->pool;
  for (size_t i = ferry_first_event(&pool->events, first);
       i < pool->events.count && pool->events.items[i]->position < end; ++i) {
    Event *event = pool->events.items[i];
    if (!spend(turn))
      return false;
    if (uses->only_writes && event->kind == EVENT_READ)
      continue;
    Data data = ferry_through_calls(p, *ferry_event_data(p, event), frame);
    bool is_apart =
        uses->only_writes
            ? event->map && is_plain_array(p, event->map) &&
                  ferry_is_outside_arrays(p, uses->data)
            : uses->is_plain_array && ferry_is_outside_arrays(p, &data);
    if (!is_apart && may_touch(p, &data, uses->data) &&
        !allows_region(event, uses))
      return false;
  }
  for (size_t i = ferry_first_event(&p->calls, first);
       i < p->calls.count && p->calls.items[i]->position < end; ++i) {
    Frame inner = ferry_enter_call(p->calls.items[i], frame);
    const Function *callee = inner.call->callee;
    if (!spend(turn) || inner.depth > MAX_CALLS_FOLLOWED ||
        (callee ? !scan(turn, uses, callee->first, callee->end, &inner)
                : pool->is_outside || p->has_callbacks))
      return false;
  }
  return true;
}

static bool scan_turn(Turn *turn, Uses *uses) {
  return !uses->data->pool ||
         scan(turn, uses, turn->header->first, turn->header->latch->end, NULL);
}

static bool is_invariant(Turn *turn, MlirValue value, int depth);

static bool holds_invariant(Turn *turn, Address at, int64_t size, int depth) {
  if (!at.root.ptr || !ferry_is_exact(at.offset))
    return false;
  Pool *pool = ferry_pool(turn->p, at.root);
  Data data = {at.is_indirect ? ferry_pointees(turn->p, pool) : pool, at,
               ferry_move((Extent){0, size}, at.offset)};
  data = ferry_through_calls(turn->p, data, turn->frame);
  if (data.at.is_indirect || !data.at.root.ptr ||
      !ferry_is_exact(data.at.offset))
    return false;
  Content content = ferry_content_passed(turn->p, data.at, size);
  if (content.value.ptr)
    return is_invariant(turn, content.value, depth);
  if (content.at.object != data.at.object)
    return depth < MAX_STEPS / 8 &&
           holds_invariant(turn, content.at, size, depth + 1);
  return is_invariant(turn, data.at.root, depth) &&
         scan_turn(turn, &(Uses){.data = &data, .only_writes = true});
}

static bool is_defined_before(const Turn *turn, MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  MlirBlock block =
      op.ptr ? mlirOperationGetBlock(op) : mlirBlockArgumentGetOwner(value);
  const Run *run = ferry_table_get(&turn->p->blocks, block.ptr);
  return run && run->index < turn->header->index &&
         run->index >= turn->in_loop->function->entry->index;
}

/* The block that leads straight to this one, or this one if that is a fork. */
static MlirBlock fork_before(MlirBlock block) {
  return ferry_op_is(mlirBlockGetTerminator(block), "llvm.br") &&
                 mlirBlockGetNumPredecessors(block) == 1
             ? mlirBlockGetPredecessor(block, 0)
             : block;
}

/* Flang branches around what it computes for an optional argument. */
static bool joins_invariants(Turn *turn, MlirValue argument, int depth) {
  MlirValue values[2];
  if (!ferry_read_join(argument, values))
    return false;
  MlirBlock block = mlirBlockArgumentGetOwner(argument);
  MlirBlock fork = fork_before(mlirBlockGetPredecessor(block, 0));
  MlirOperation branch = mlirBlockGetTerminator(fork);
  return fork.ptr == fork_before(mlirBlockGetPredecessor(block, 1)).ptr &&
         ferry_op_is(branch, "llvm.cond_br") &&
         is_invariant(turn, mlirOperationGetOperand(branch, 0), depth) &&
         is_invariant(turn, values[0], depth) &&
         is_invariant(turn, values[1], depth);
}

/* Whether a value is the same on every turn. An allocation in the loop counts
 * as a write of its data. */
static bool is_invariant(Turn *turn, MlirValue value, int depth) {
  if (!value.ptr || ferry_is_variable(value) || ferry_is_allocation(value) ||
      is_defined_before(turn, value) ||
      ferry_is_exact(ferry_range(turn->p, value)))
    return true;
  MlirOperation op = ferry_defining_op(value);
  if (!spend(turn) || ++depth > MAX_STEPS / 8)
    return false;
  if (!op.ptr) {
    MlirValue actual = ferry_actual_argument(value, turn->frame);
    return actual.ptr ? is_invariant(turn, actual, depth)
                      : joins_invariants(turn, value, depth);
  }
  if (ferry_op_is(op, "llvm.call") || ferry_op_is(op, "func.call") ||
      mlirOperationGetNumRegions(op))
    return false;
  if (ferry_op_is(op, "llvm.load")) {
    Content content = ferry_content_of(turn->p, value);
    const Shape *shape = ferry_value_shape(&turn->p->reader, value);
    return content.value.ptr
               ? is_invariant(turn, content.value, depth)
               : holds_invariant(turn, content.at, (int64_t)shape->size, depth);
  }
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    if (!is_invariant(turn, mlirOperationGetOperand(op, i), depth))
      return false;
  return true;
}

static bool is_same_section(Turn *turn, const Map *map, const Address *at) {
  if (!at->root.ptr || !ferry_is_exact(at->offset) ||
      !is_invariant(turn, at->root, 0))
    return false;
  Data slot = ferry_slot_of(turn->p, at);
  if (at->is_indirect &&
      !scan_turn(turn, &(Uses){.data = &slot, .only_writes = true}))
    return false;
  for (size_t d = 0; d < map->rank; ++d) {
    const Bounds *bounds = &map->bounds[d];
    Value last = bounds->upper.handle ? bounds->upper : bounds->extent;
    if (!is_invariant(turn, ferry_as_value(bounds->lower.handle), 0) ||
        !is_invariant(turn, ferry_as_value(last.handle), 0))
      return false;
  }
  return true;
}

/* Whether a target data region around an event may have the data. */
static bool is_in_region(Turn *turn, const Event *event, const Data *data,
                         const Frame *frame) {
  for (const Site *site = event->within; site; site = site->within)
    for (size_t i = site->first; i < site->end; ++i) {
      Event *held = turn->p->events.items[i];
      if (held->site != site || held->kind != EVENT_MAP)
        break;
      Data other =
          ferry_through_calls(turn->p, *ferry_event_data(turn->p, held), frame);
      if (!spend(turn) || may_touch(turn->p, &other, data))
        return true;
    }
  return false;
}

static bool is_called_in_region(Turn *turn, const Function *function, Data data,
                                int depth) {
  for (size_t i = 0; i < function->callers.count; ++i) {
    const Event *call = function->callers.items[i];
    Data passed = ferry_in_caller(turn->p, data, call);
    if (!spend(turn) || depth == 2 * MAX_CALLS_FOLLOWED ||
        is_in_region(turn, call, &passed, NULL) ||
        is_called_in_region(turn, call->function, passed, depth + 1))
      return true;
  }
  return false;
}

/* A routine's map may be held for one of its callers' arrays, and not for
 * another. */
static bool may_be_held(Turn *turn, const Event *event, const Data *data) {
  if (!event->presence.may_be_held)
    return false;
  Program *p = turn->p;
  const Event *in_loop = turn->in_loop;
  const Events *entries = &data->pool->entries;
  for (size_t i = 0; i < entries->count; ++i) {
    Event *entry = entries->items[i];
    bool is_own = entry->function == in_loop->function;
    const Data *entered = ferry_event_data(p, entry);
    if (!spend(turn) ||
        ((!is_own || entry->position < in_loop->run->outermost->latch->end) &&
         ferry_may_overlap(p, entered, data)))
      return true;
  }
  if (is_in_region(turn, event, data, turn->frame))
    return true;
  for (const Frame *frame = turn->frame; frame; frame = frame->caller)
    if (is_in_region(turn, frame->call, data, frame->caller))
      return true;
  return is_called_in_region(turn, in_loop->function, *data, 0);
}

static bool is_answered(Checker *checker, Turn *turn, const Data *data) {
  for (const Answered *a = ferry_table_get(&checker->answered, turn->header); a;
       a = a->next)
    if (!spend(turn) ||
        (ferry_sharing(turn->p, &a->data, data) == SHARING_CERTAIN &&
         (a->is_reported || (data->bytes.begin <= a->data.bytes.begin &&
                             data->bytes.end >= a->data.bytes.end))))
      return true;
  return false;
}

/* A mapper's data have the events that follow the map's own. */
static bool leaves_alone(Turn *turn, const Event *event, Uses *uses) {
  Program *p = turn->p;
  for (size_t i = event->position + 1;
       i < event->site->end && p->events.items[i]->map == event->map &&
       p->events.items[i]->kind == EVENT_MAP;
       ++i) {
    Data data = ferry_through_calls(p, *ferry_event_data(p, p->events.items[i]),
                                    turn->frame);
    if (!scan_turn(turn, &(Uses){.data = &data}))
      return false;
  }
  return scan_turn(turn, uses);
}

static void report(Checker *checker, Turn *turn, const Map *map, Data data,
                   uint64_t motion) {
  static const char *const directions[] = {
      [MAP_TO] = "to", [MAP_FROM] = "from", [MAP_MOTION] = "tofrom"};
  Arena *arena = turn->p->arena;
  OuterName name = ferry_name_outside(checker, map, turn->frame);
  const char *loop = ferry_format(
      arena, "is copied on every turn of the loop %s%s",
      ferry_line_of(checker, turn->header->op, "around it"),
      data.pool->is_outside ? ", unless it is mapped elsewhere" : "");
  /* The callee's bounds mean nothing at the loop. The whole array will do in
   * their place if the host leaves all of it alone. */
  data.bytes = EVERYWHERE;
  Uses whole = {.data = &data, .is_plain_array = is_plain_array(turn->p, map)};
  if (name.text && name.is_part && !scan_turn(turn, &whole))
    name.text = ferry_format(arena, "%s(...)", name.text);
  else if (name.is_part && whole.motion != MAP_TO)
    motion = MAP_MOTION;
  if (name.local_to)
    ferry_warn(checker, WARNING_REPEATED_COPY,
               "'%s' of '%s' %s; declare it where the loop can name it, and "
               "put 'target data map(%s: %s)' around the loop",
               name.text, name.local_to, loop, directions[motion], name.text);
  else if (name.text)
    ferry_warn(checker, WARNING_REPEATED_COPY,
               "'%s' %s; put 'target data map(%s: %s)' around the loop",
               name.text, loop, directions[motion], name.text);
  else
    ferry_warn(checker, WARNING_REPEATED_COPY,
               "%s %s; put a 'target data' that maps it '%s' around the loop",
               name.argument, loop, directions[motion]);
}

static void check_loop(Checker *checker, Turn *turn, Event *event) {
  Program *p = turn->p;
  Data data = ferry_through_calls(p, *ferry_event_data(p, event), turn->frame);
  if (is_answered(checker, turn, &data) ||
      !ferry_is_on_every_turn(turn->in_loop->run) ||
      may_be_held(turn, event, &data) ||
      !is_same_section(turn, event->map, &data.at))
    return;
  Uses uses = {.data = &data, .is_plain_array = is_plain_array(p, event->map)};
  Answered *answer = FERRY_NEW(p->arena, Answered, 1);
  *answer = (Answered){data, leaves_alone(turn, event, &uses) && uses.motion,
                       ferry_table_get(&checker->answered, turn->header)};
  ferry_table_set(p->arena, &checker->answered, turn->header, answer);
  if (answer->is_reported)
    report(checker, turn, event->map, data, uses.motion);
}

/* Goes out from `from` to each loop that certainly leads to it. `frames` has
 * the `depth` calls so far, innermost first. */
static void find_loops(Checker *checker, Event *event, const Event *from,
                       Frame *frames, int depth) {
  if (from->run->loop) {
    for (int i = 0; i < depth; ++i)
      frames[i].caller = i + 1 < depth ? &frames[i + 1] : NULL;
    Turn turn = {.p = &checker->program,
                 .header = from->run->loop,
                 .in_loop = from,
                 .frame = depth ? frames : NULL};
    check_loop(checker, &turn, event);
    checker->copy_credit -= turn.steps;
    return;
  }
  const Events *callers = &from->function->callers;
  if (from->run->is_bypassed || depth == MAX_CALLS_FOLLOWED)
    return;
  for (size_t i = 0; i < callers->count && --checker->copy_credit > 0; ++i) {
    frames[depth].call = callers->items[i];
    find_loops(checker, event, callers->items[i], frames, depth + 1);
  }
}

/* A record counts if its mapper follows pointers, which lead to arrays. */
static bool is_copied_array(Program *p, const Map *map) {
  return (ferry_maps_array(p, map) || (map->mapper && map->record.handle)) &&
         (map->flags & MAP_MOTION) && map->variable.kind != GLOBAL_COPY &&
         !(map->flags & (MAP_PRESENT | MAP_PRIVATE)) &&
         !(p->reader.habits->names_its_variables &&
           !ferry_root(map)->says.name);
}

void ferry_check_repeated_copies(Checker *checker, const Site *site) {
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    Event *event = site->events[i];
    Frame frames[MAX_CALLS_FOLLOWED] = {0};
    checker->copy_credit += MAX_STEPS;
    if (event && event->pool && checker->copy_credit > 0 &&
        is_copied_array(&checker->program, event->map))
      find_loops(checker, event, event, frames, 0);
  }
}
