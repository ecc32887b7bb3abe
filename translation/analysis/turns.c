/* Values that an integer certainly takes. A range holds all that is possible,
 * and its ends may never be reached. Here each loop around an op is put on its
 * first or its last turn, from the outermost inwards, and the integer is then
 * computed as the program would. So a loop whose bounds depend on another's
 * counter needs no rule of its own. */
#include "translation/analysis/analysis.h"

#include "mlir-c/BuiltinTypes.h"

/* The ops that one integer may take to compute. */
enum { MAX_OPERATIONS = 128 };

typedef struct {
  enum { KNOWN, STEADY /* unknown, but the same on all turns */, VARIES } kind;
  int64_t number;
  bool is_counted; /* it is known from a counter that has been set */
} Integer;

static const Integer varies = {.kind = VARIES};

static Integer known(Range range) {
  return ferry_is_exact(range) ? (Integer){.kind = KNOWN, .number = range.low}
                               : varies;
}

static Integer evaluate(Turns *t, MlirValue value);

/* A kernel finds the host's value in a variable that it does not write. */
static Integer evaluate_load(Turns *t, MlirValue value) {
  Content content = ferry_content_of(t->p, value);
  if (content.value.ptr)
    return mlirTypeEqual(mlirValueGetType(content.value),
                         mlirValueGetType(value))
               ? evaluate(t, content.value)
               : varies;
  Pool *pool = content.at.root.ptr ? ferry_pool(t->p, content.at.root) : NULL;
  const Event *load =
      ferry_table_get(&t->p->loads, ferry_defining_op(value).ptr);
  if (!load || !pool || !ferry_is_exact(content.at.offset))
    return varies;
  Address at = ferry_resolve(t->p, load->address);
  at = at.variable ? at : content.at;
  if (ferry_is_variable(at.root) &&
      ferry_is_within(ferry_defining_op(at.root), load->function->op))
    return varies;
  Data data = {pool, at, EVERYWHERE};
  bool is_own = !at.variable && mlirValueIsABlockArgument(at.root) &&
                !ferry_parameter_owner(at.root).ptr;
  return is_own || ferry_may_write(
                       ferry_usage(t->p, load->function->summary, data))
             ? varies
             : (Integer){.kind = STEADY};
}

static Range compute(MlirOperation op, const Integer *operands) {
  Range a = ferry_exactly(operands[0].number);
  Range b = ferry_exactly(operands[1].number);
  if (ferry_op_is(op, "llvm.select"))
    return a.low ? b : ferry_exactly(operands[2].number);
  if (mlirOperationGetNumOperands(op) == 2)
    return ferry_binary_range(op, a, b);
  return ferry_op_is(op, "llvm.sext") || ferry_op_is(op, "llvm.trunc") ||
                 (ferry_op_is(op, "llvm.zext") && a.low >= 0)
             ? a
             : ANY_RANGE;
}

static Integer evaluate_op(Turns *t, MlirOperation op, unsigned width) {
  Integer operands[3] = {0};
  intptr_t count = mlirOperationGetNumOperands(op);
  bool is_steady = false, is_counted = false;
  if (!count || count > 3 || ferry_op_begins(op, "llvm.call") ||
      !ferry_op_begins(op, "llvm."))
    return varies;
  for (intptr_t i = 0; i < count; ++i) {
    operands[i] = evaluate(t, mlirOperationGetOperand(op, i));
    if (operands[i].kind == VARIES)
      return varies;
    is_steady |= operands[i].kind == STEADY;
    is_counted |= operands[i].is_counted;
  }
  if (is_steady)
    return is_counted ? varies : (Integer){.kind = STEADY};
  Integer result = known(ferry_fit(compute(op, operands), width));
  result.is_counted = is_counted;
  return result;
}

static Integer evaluate(Turns *t, MlirValue value) {
  MlirType type = mlirValueGetType(value);
  if (!mlirTypeIsAInteger(type) || t->steps++ >= MAX_OPERATIONS)
    return varies;
  for (size_t i = 0; i < t->count; ++i)
    if (t->counters[i].argument == value.ptr)
      return (Integer){KNOWN, t->counters[i].number, true};
  Range range = ferry_range(t->p, value);
  MlirOperation op = ferry_defining_op(value);
  if (ferry_is_exact(range))
    return known(range);
  /* What the host computes for a kernel does not change while that runs. */
  if (ferry_table_get(&t->p->host_values, value.ptr) ||
      !ferry_is_within(ferry_owner_of(value), t->kernel))
    return (Integer){.kind = STEADY};
  if (ferry_op_is(op, "llvm.load"))
    return evaluate_load(t, value);
  return op.ptr ? evaluate_op(t, op, mlirIntegerTypeGetWidth(type)) : varies;
}

static Integer evaluate_anew(Turns *t, MlirValue value) {
  t->steps = 0;
  return value.ptr ? evaluate(t, value) : varies;
}

Range ferry_on_turns(Turns *t, MlirValue value) {
  Integer integer = evaluate_anew(t, value);
  return integer.kind == KNOWN ? ferry_exactly(integer.number) : ANY_RANGE;
}

/* A loop whose turns are not known is taken to make one, unless that could
 * depend on a counter that has been set. */
static bool may_assume_turn(const Turns *t, Integer a, Integer b) {
  return !t->count || (a.kind != VARIES && b.kind != VARIES && !a.is_counted &&
                       !b.is_counted);
}

/* Which turn is chosen, from 0; negative if the loop makes none. */
static int64_t choose_turn(Turns *t, int64_t first, int64_t limit, int64_t step,
                           bool is_inclusive) {
  Range distance =
      ferry_subtract_ranges(ferry_exactly(step > 0 ? limit : first),
                            ferry_exactly(step > 0 ? first : limit));
  if (!ferry_is_exact(distance) || !step || distance.low < !is_inclusive)
    return -1;
  bool is_last = (t->corner >> t->choices++) & 1;
  return is_last ? (distance.low - !is_inclusive) / (step > 0 ? step : -step)
                 : 0;
}

static void set_counter(Turns *t, MlirValue argument, Integer start,
                        int64_t step, int64_t turn) {
  Range value = ferry_add_ranges(
      ferry_exactly(start.number),
      ferry_multiply_ranges(ferry_exactly(step), ferry_exactly(turn)));
  if (start.kind != KNOWN || !ferry_is_exact(value) || t->count == MAX_COUNTERS)
    return;
  t->counters[t->count].argument = argument.ptr;
  t->counters[t->count++].number = value.low;
}

static bool enter_nest(Turns *t, MlirOperation nest) {
  intptr_t depth = mlirOperationGetNumOperands(nest) / 3;
  for (intptr_t d = 0; d < depth; ++d) {
    Integer first = evaluate_anew(t, mlirOperationGetOperand(nest, d));
    Integer limit = evaluate_anew(t, mlirOperationGetOperand(nest, depth + d));
    Integer step =
        evaluate_anew(t, mlirOperationGetOperand(nest, 2 * depth + d));
    if (first.kind != KNOWN || limit.kind != KNOWN || step.kind != KNOWN ||
        t->choices == MAX_CHOICES) {
      if (!may_assume_turn(t, first, limit))
        return false;
      continue;
    }
    int64_t turn = choose_turn(t, first.number, limit.number, step.number,
                               ferry_has_attribute(nest, "loop_inclusive"));
    if (turn < 0)
      return false;
    set_counter(t, mlirBlockGetArgument(ferry_entry_block(nest, 0), d), first,
                step.number, turn);
  }
  return true;
}

/* Whether the header's test is the one way out of a loop. */
static bool ends_at_header(const Program *p, const Run *header) {
  size_t last = header->latch->index;
  if (last - header->index > MAX_STEPS || header->next.count != 2 ||
      header->next.items[0]->index <= header->index ||
      header->next.items[0]->index > last)
    return false;
  for (size_t i = header->index + 1; i <= last; ++i) {
    const Run *run = p->runs.items[i];
    if (run->returns || !run->next.count)
      return false;
    for (size_t n = 0; n < run->next.count; ++n)
      if (run->next.items[n]->index < header->index ||
          run->next.items[n]->index > last)
        return false;
  }
  return true;
}

static bool enter_blocks(Turns *t, const Run *header, MlirBlock block) {
  LoopTest test = ferry_read_loop_test(t->p, block);
  Integer first = evaluate_anew(t, test.counter.start);
  Integer limit = evaluate_anew(t, test.limit);
  if (first.kind != KNOWN || limit.kind != KNOWN || t->choices == MAX_CHOICES ||
      !ends_at_header(t->p, header))
    return may_assume_turn(t, first, limit);
  int64_t turn = choose_turn(t, first.number, limit.number, test.counter.step,
                             test.is_inclusive);
  for (intptr_t i = 0;
       turn >= 0 && i < mlirBlockGetNumArguments(block) && i < MAX_COUNTERS;
       ++i) {
    MlirValue argument = mlirBlockGetArgument(block, i);
    Counter counter = ferry_read_counter(t->p, block, argument);
    if (counter.step)
      set_counter(t, argument, evaluate_anew(t, counter.start), counter.step,
                  turn);
  }
  return turn >= 0;
}

static bool enter(Turns *t, const Run *header, int depth) {
  if (!header)
    return true;
  if (depth == MAX_COUNTERS || !header->op ||
      !enter(t, header->outer, depth + 1))
    return false;
  MlirOperation op = ferry_as_op(header->op);
  MlirBlock block = mlirOperationGetBlock(op);
  if (ferry_table_get(&t->p->blocks, block.ptr) == header)
    return enter_blocks(t, header, block);
  return ferry_op_is(op, "omp.loop_nest") ? enter_nest(t, op) : !t->count;
}

bool ferry_next_turns(Program *p, const Event *event, Turns *t) {
  if (!event->run->is_certain || event->is_doubtful)
    return false;
  for (unsigned corner = t->p ? t->corner + 1 : 0;
       corner < 1U << t->most_choices; ++corner) {
    *t = (Turns){.p = p,
                 .kernel = event->function->op,
                 .corner = corner,
                 .most_choices = t->most_choices};
    bool is_reached = enter(t, event->run->loop, 0);
    if (t->choices > t->most_choices)
      t->most_choices = t->choices;
    if (is_reached)
      return true;
  }
  return false;
}
