/* What some bytes of a variable hold. If the whole module writes them once,
 * they hold that value whenever they hold anything. This sees through the
 * copies of descriptors that flang makes, and finds the shape of an array that
 * is allocated in one place. */
#include "translation/analysis/analysis.h"

#include "mlir-c/Dialect/LLVM.h"

enum { MAX_WRITES = 16, MAX_COPIES = 8, MAX_LOOK_BACK = 256 };

typedef struct {
  Program *p;
  int64_t size;
  Look look;
  int steps, copies;
} Query;

/* The writes found so far. Two count as any number. */
typedef struct {
  int count;
  Content content;
} Sources;

static const Sources several = {.count = 2};

static int64_t size_of(Program *p, MlirValue value) {
  return (int64_t)ferry_value_shape(&p->reader, value)->size;
}

static Sources in_memory(Query *q, Address at);

static Sources in_value(Query *q, MlirValue value, int64_t offset) {
  while (q->steps++ < MAX_STEPS && offset >= 0 &&
         offset <= size_of(q->p, value) - q->size) {
    MlirOperation op = ferry_defining_op(value);
    bool inserts = ferry_op_is(op, "llvm.insertvalue");
    if (inserts || ferry_op_is(op, "llvm.extractvalue")) {
      int64_t field = ferry_field_offset(&q->p->reader, op).low;
      value = mlirOperationGetOperand(op, 0);
      if (field < 0)
        break;
      MlirValue part = mlirOperationGetOperand(op, inserts);
      if (!inserts) {
        offset += field;
      } else if (offset < field + size_of(q->p, part) &&
                 field < offset + q->size) {
        value = part;
        offset -= field;
      }
    } else if (size_of(q->p, value) == q->size) {
      return (Sources){1, {.value = value}};
    } else if (ferry_op_is(op, "llvm.load")) {
      Address at = ferry_resolve(q->p, mlirOperationGetOperand(op, 0));
      return in_memory(q, ferry_offset_by(at, ferry_exactly(offset)));
    } else {
      break;
    }
  }
  return several;
}

/* The descriptor of an array that is not allocated describes nothing. */
static Sources in_stored(Query *q, MlirValue value, int64_t offset) {
  Query base = {q->p, (int64_t)q->p->reader.pointer_size, .copies = MAX_COPIES};
  MlirValue data = {0};
  if (q->look == LOOK_EVERYWHERE &&
      ferry_descriptor_rank(ferry_value_shape(&q->p->reader, value)) >= 0)
    data = in_value(&base, value, 0).content.value;
  if (data.ptr && ferry_op_is(ferry_defining_op(data), "llvm.mlir.zero"))
    return (Sources){0};
  return in_value(q, value, offset);
}

static Sources in_write(Query *q, const Event *write, int64_t offset) {
  Trace to = ferry_trace_address(&q->p->reader, write->address);
  Range begin = ferry_subtract_ranges(ferry_exactly(offset), to.reach);
  if (!ferry_is_exact(begin) || !write->size)
    return several;
  if (begin.low >= write->size || begin.low <= -q->size)
    return (Sources){0};
  if (begin.low < 0 || begin.low > write->size - q->size)
    return several;
  if (ferry_op_is(write->op, "llvm.store"))
    return ferry_sees_loop_end(q->p, mlirOperationGetOperand(write->op, 0),
                               write->op)
               ? several
               : in_stored(q, mlirOperationGetOperand(write->op, 0), begin.low);
  if (!ferry_op_is(write->op, "llvm.intr.memcpy"))
    return several;
  Address from = ferry_resolve(q->p, mlirOperationGetOperand(write->op, 1));
  return in_memory(q, ferry_offset_by(from, begin));
}

/* A pointer component that starts as null() describes nothing either. */
static Sources in_initial_value(Query *q, MlirOperation global,
                                int64_t offset) {
  MlirBlock body = ferry_entry_block(global, 0);
  MlirOperation end =
      body.ptr ? mlirBlockGetTerminator(body) : (MlirOperation){0};
  if (q->look == LOOK_IN_LOCALS || !end.ptr ||
      mlirOperationGetNumOperands(end) != 1)
    return several;
  Sources sources = in_stored(q, mlirOperationGetOperand(end, 0), offset);
  MlirValue value = sources.content.value;
  bool is_null = q->look == LOOK_EVERYWHERE && value.ptr &&
                 q->p->reader.habits->describes_arrays &&
                 mlirTypeIsALLVMPointerType(mlirValueGetType(value)) &&
                 ferry_op_is(ferry_defining_op(value), "llvm.mlir.zero");
  return is_null ? (Sources){0} : sources;
}

/* Where pointers may travel as integers, pools cannot vouch for a variable
 * whose address is in memory. */
static bool has_unseen_writes(const Program *p, const Pool *pool) {
  return pool && (pool->is_outside || pool->has_stray_write ||
                  (pool->is_pointee && !p->reader.habits->types_pointers));
}

/* The descriptor that flang makes for an assumed-shape argument goes out of
 * sight, but only that of a pointer or an allocatable can be changed. */
static bool is_fixed_descriptor(Program *p, MlirValue root,
                                const Events *writes) {
  if (!p->reader.habits->describes_arrays || !ferry_is_temporary(root) ||
      ferry_descriptor_rank(ferry_variable_shape(&p->reader, root)) < 0 ||
      !writes || writes->count != 1 ||
      !ferry_op_is(writes->items[0]->op, "llvm.store") ||
      writes->items[0]->address.ptr != root.ptr)
    return false;
  Query byte = {p, 1, .copies = MAX_COPIES};
  MlirValue attribute =
      in_value(&byte, mlirOperationGetOperand(writes->items[0]->op, 0),
               DESCRIPTOR_ATTRIBUTE)
          .content.value;
  Range range = attribute.ptr ? ferry_range(p, attribute) : ANY_RANGE;
  return ferry_is_exact(range) && range.low == 0;
}

/* Gives no source, or one: a value, or failing that the place itself. */
static Sources in_memory(Query *q, Address at) {
  Program *p = q->p;
  const Sources itself = {1, {.at = at}};
  if (at.is_indirect || !ferry_is_exact(at.offset) || !at.root.ptr ||
      !ferry_is_variable(at.root) || q->copies == MAX_COPIES)
    return itself;
  const Events *writes = ferry_table_get(&p->writes, at.object);
  size_t count = writes ? writes->count : 0;
  int enough = q->look == LOOK_AT_FIRST ? 1 : 2;
  if (enough > 1 &&
      (count > MAX_WRITES || (has_unseen_writes(p, ferry_pool(p, at.root)) &&
                              !is_fixed_descriptor(p, at.root, writes))))
    return itself;

  ++q->copies;
  Sources all = {0};
  MlirOperation global = ferry_global_of(&p->reader, at.root);
  if (global.ptr)
    all = in_initial_value(q, global, at.offset.low);
  for (size_t i = 0; i < count && all.count < enough; ++i) {
    Sources one = q->steps++ < MAX_STEPS
                      ? in_write(q, writes->items[i], at.offset.low)
                      : several;
    /* Flang copies a dummy's descriptor to one place for all its maps. */
    if (all.count == 1 && one.count == 1 && one.content.value.ptr &&
        one.content.value.ptr == all.content.value.ptr &&
        one.content.declared.ptr == all.content.declared.ptr &&
        ferry_is_temporary(at.root))
      continue;
    all = (Sources){all.count + one.count, (one.count ? one : all).content};
  }
  --q->copies;
  if (!all.content.at.object)
    all.content.at = at;
  if (!ferry_is_temporary(at.root))
    all.content.declared = at.root;
  return all.count < 2 ? all : itself;
}

Content ferry_content(Program *p, Address at, int64_t size, Look look) {
  Sources sources = in_memory(&(Query){.p = p, .size = size, .look = look}, at);
  return sources.count ? sources.content : (Content){.at = at};
}

Content ferry_content_passed(Program *p, Address at, int64_t size) {
  const Events *writes = ferry_table_get(&p->writes, at.object);
  if (!p->reader.habits->names_its_variables || at.is_indirect || !writes ||
      writes->count != 1 || !ferry_is_temporary(at.root) ||
      !ferry_op_is(writes->items[0]->op, "llvm.store"))
    return ferry_content(p, at, size, LOOK_EVERYWHERE);
  MlirValue value = mlirOperationGetOperand(writes->items[0]->op, 0);
  return size_of(p, value) == size
             ? (Content){.value = value, .at = at}
             : ferry_content(p, at, size, LOOK_EVERYWHERE);
}

/* The last write before the event settles it, if that is in the same run. */
Content ferry_content_at(Program *p, Address at, int64_t size,
                         const Event *event) {
  const Events *writes = ferry_table_get(&p->writes, at.object);
  if (!writes || at.is_indirect || !ferry_is_exact(at.offset) ||
      !ferry_op_is(ferry_defining_op(at.root), "llvm.alloca") ||
      has_unseen_writes(p, ferry_pool(p, at.root)))
    return (Content){.at = at};
  Query query = {.p = p, .size = size};
  for (size_t i = ferry_first_event(writes, event->position); i-- > 0;) {
    if (writes->items[i]->run != event->run || query.steps++ >= MAX_LOOK_BACK)
      break;
    Sources one = in_write(&query, writes->items[i], at.offset.low);
    if (one.count)
      return one.count == 1 ? one.content : (Content){.at = at};
  }
  return (Content){.at = at};
}

/* Whether a store of a loop's counter begins each turn of a loop around a load,
 * and nothing from the load on to the end of that turn writes to the pool. */
static bool begins_turn(const Event *store, const Event *load) {
  const Run *header = store->run->loop;
  const Pool *pool = load->pool;
  if (!header || store->run->index != header->index + 1 ||
      load->run->index > header->latch->index || pool->writes.is_spread ||
      !mlirValueIsABlockArgument(mlirOperationGetOperand(store->op, 0)))
    return false;
  for (size_t n = 0; n < header->next.count; ++n)
    if (header->next.items[n] != store->run &&
        header->next.items[n]->index <= header->latch->index)
      return false;
  size_t first = ferry_first_event(&pool->events, load->position);
  size_t end = ferry_first_event(&pool->events, header->latch->end);
  for (size_t i = first; i < end; ++i)
    if (i - first > MAX_LOOK_BACK || pool->events.items[i]->kind != EVENT_READ)
      return false;
  return true;
}

/* A loop's variable is written many times, but each turn starts by setting it.
 * The value is that of a store to the same address, earlier in the run or at
 * the start of the turn. */
static MlirValue value_just_stored(Program *p, const Event *load) {
  const Pool *pool = load->pool;
  if (!pool || pool->is_outside || pool->is_pointee)
    return (MlirValue){0};
  size_t i = ferry_first_event(&pool->events, load->position);
  const Event *last = load;
  for (int step = 0; i && last->kind == EVENT_READ && step < MAX_LOOK_BACK;
       ++step)
    last = pool->events.items[--i];
  bool has_calls = ferry_first_event(&p->calls, last->position) !=
                   ferry_first_event(&p->calls, load->position);
  /* A callee, which may be this very function, could write it otherwise. */
  bool is_hidden =
      ferry_op_is(ferry_defining_op(load->address), "llvm.alloca")
          ? !pool->has_stray_write
          : ferry_op_begins(ferry_argument_owner(load->address), "omp.") &&
                !pool->writes.is_spread;
  if (!ferry_op_is(last->op, "llvm.store") ||
      last->address.ptr != load->address.ptr || (has_calls && !is_hidden) ||
      (last->run != load->run && !(is_hidden && begins_turn(last, load))))
    return (MlirValue){0};
  MlirValue value = mlirOperationGetOperand(last->op, 0);
  return !ferry_sees_loop_end(p, value, last->op) &&
                 mlirTypeEqual(
                     mlirValueGetType(value),
                     mlirValueGetType(mlirOperationGetResult(load->op, 0)))
             ? value
             : (MlirValue){0};
}

/* A kernel that does not write a variable finds the host's integers in it. */
Content ferry_content_of(Program *p, MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  const Event *load = ferry_table_get(&p->loads, op.ptr);
  Query query = {.p = p, .size = size_of(p, value)};
  if (!load) {
    Sources sources = in_value(&query, value, 0);
    return sources.count == 1 ? sources.content : (Content){0};
  }
  bool is_pointer = mlirTypeIsALLVMPointerType(mlirValueGetType(value));
  Content content = {.value.ptr =
                         is_pointer ? NULL : value_just_stored(p, load).ptr};
  if (!content.value.ptr)
    content = ferry_content(p, ferry_resolve(p, load->address), query.size,
                            LOOK_EVERYWHERE);
  if (is_pointer || content.value.ptr || !content.at.variable)
    return content;
  const Pool *pool = ferry_pool(p, content.at.root);
  return pool && pool->has_stray_write
             ? content
             : ferry_content(p, ferry_on_host(p, (Data){.at = content.at}).at,
                             query.size, LOOK_EVERYWHERE);
}

bool ferry_is_allocatable(Program *p, MlirValue root) {
  if (ferry_descriptor_rank(ferry_variable_shape(&p->reader, root)) < 0 ||
      ferry_is_temporary(root) || !p->reader.habits->describes_arrays)
    return false;
  Address at = ferry_resolve(p, root);
  bool *answer = ferry_table_get(&p->allocatables, at.object);
  if (answer)
    return *answer;
  answer = FERRY_NEW(p->arena, bool, 1);
  ferry_table_set(p->arena, &p->allocatables, at.object, answer);
  at.offset = ferry_exactly(DESCRIPTOR_ATTRIBUTE);
  MlirValue value = ferry_content(p, at, 1, LOOK_AT_FIRST).value;
  Range attribute = value.ptr ? ferry_range(p, value) : ANY_RANGE;
  return *answer = ferry_is_exact(attribute) &&
                   attribute.low == ATTRIBUTE_ALLOCATABLE;
}
