/* Which iterations of a loop a thread runs. `distribute` divides them among the
 * teams, and a worksharing loop then divides a team's among its threads.
 *
 * Where the program leaves the choice open, a CPU's thread takes one block, and
 * neighbouring threads of a GPU take neighbouring iterations, so that their
 * accesses coalesce. A GPU deals out the chunks of every schedule in turn. */
#include "translation/emit/kernel/nested/nested.h"

/* As libomp numbers them. */
enum {
  SCHEDULE_CHUNKED = 33,
  SCHEDULE_STATIC,
  SCHEDULE_DYNAMIC,
  SCHEDULE_GUIDED,
  SCHEDULE_RUNTIME,
  SCHEDULE_ORDERED = 32,
  SCHEDULE_MONOTONIC = 1 << 29,
};

typedef struct {
  Unit *unit;
  Arena *arena;
  Cycles *cycles;
} Scheduler;

/* 0 if the program leaves it open. */
static int64_t schedule_of(const Nested *wsloop) {
  static const Word kinds[] = {{"static", SCHEDULE_STATIC},
                               {"dynamic", SCHEDULE_DYNAMIC},
                               {"guided", SCHEDULE_GUIDED},
                               {"runtime", SCHEDULE_RUNTIME},
                               {0}};
  return (int64_t)ferry_read_words(
      &wsloop->unit->reader,
      ferry_attribute(wsloop->directive.op, "schedule_kind"), kinds);
}

typedef enum { ORDER_NONE, ORDER_REGIONS, ORDER_ALL } Order;

/* ORDER_ALL is for a loop that one thread must run whole. */
static Order order_of(const Nested *wsloop) {
  MlirAttribute loops = ferry_attribute(wsloop->directive.op, "ordered");
  if (!loops.ptr)
    return ORDER_NONE;
  return ferry_on_gpu(wsloop) || mlirIntegerAttrGetValueInt(loops)
             ? ORDER_ALL
             : ORDER_REGIONS;
}

static LLVMValueRef length_of(const Unit *unit, Range range) {
  return LLVMBuildSub(unit->builder, range.end, range.first, "");
}

/* At least 1; null if there is no such clause. */
static LLVMValueRef chunk_of(const Nested *n) {
  LLVMBuilderRef b = n->unit->builder;
  LLVMValueRef one = ferry_i64(n->unit, 1);
  LLVMValueRef chunk = ferry_clause_as(n, CLAUSE_CHUNK, n->unit->i64);
  return chunk
             ? LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntSLT, chunk, one, ""),
                               one, chunk, "")
             : NULL;
}

/* Blocks differ in length by one at most. */
static Range take_block(const Unit *unit, Range range, Sharer sharer) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef length = length_of(unit, range);
  LLVMValueRef each = LLVMBuildUDiv(b, length, sharer.count, "");
  LLVMValueRef rest = LLVMBuildURem(b, length, sharer.count, "");
  LLVMValueRef before = LLVMBuildMul(b, sharer.number, each, "");
  before = LLVMBuildAdd(b, before, ferry_least(unit, sharer.number, rest), "");
  LLVMValueRef first = LLVMBuildAdd(b, range.first, before, "");
  LLVMValueRef has_extra =
      LLVMBuildICmp(b, LLVMIntULT, sharer.number, rest, "");
  each = LLVMBuildAdd(b, each, LLVMBuildZExt(b, has_extra, unit->i64, ""), "");
  return (Range){first, LLVMBuildAdd(b, first, each, ""), NULL};
}

static Range take_every_nth(const Unit *unit, Range range, Sharer sharer) {
  return (Range){LLVMBuildAdd(unit->builder, range.first, sharer.number, ""),
                 range.end, sharer.count};
}

static Range take_chunks(const Scheduler *s, Range range, Sharer sharer,
                         LLVMValueRef chunk) {
  Unit *unit = s->unit;
  LLVMBuilderRef b = unit->builder;
  /* This keeps the products below from overflowing. */
  chunk = ferry_least(unit, chunk, length_of(unit, range));
  LLVMValueRef before = LLVMBuildMul(b, sharer.number, chunk, "");
  LLVMValueRef first = LLVMBuildAdd(b, range.first, before, "");
  LLVMValueRef period = LLVMBuildMul(b, sharer.count, chunk, "");
  Cycle chunks = ferry_open_cycle(unit, (Range){first, range.end, period});
  *FERRY_PUSH(s->arena, *s->cycles) = chunks;
  LLVMValueRef end = LLVMBuildAdd(b, chunks.index, chunk, "");
  return (Range){chunks.index, ferry_least(unit, end, range.end), NULL};
}

/* libomp's bounds are inclusive, so they are given one too high. */
static Range ask_libomp(const Scheduler *s, const Nested *wsloop, Range range,
                        int64_t schedule, LLVMValueRef chunk) {
  Unit *unit = s->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef one = ferry_i64(unit, 1);
  LLVMValueRef thread = ferry_global_thread(wsloop);
  LLVMValueRef is_last = ferry_stack_cell(unit, unit->i32, "");
  LLVMValueRef lower = ferry_stack_cell(unit, unit->i64, "");
  LLVMValueRef upper = ferry_stack_cell(unit, unit->i64, "");
  LLVMValueRef stride = ferry_stack_cell(unit, unit->i64, "");
  FERRY_CALL(unit, RUNTIME_DISPATCH_INIT, wsloop->ident, thread,
             ferry_i32(unit, schedule | SCHEDULE_MONOTONIC),
             LLVMBuildAdd(b, range.first, one, ""), range.end, one,
             chunk ? chunk : one);
  Cycle chunks = {.head = ferry_new_block(unit, "omp.dispatch")};
  ferry_fall_into(unit, chunks.head);
  LLVMValueRef has_more = FERRY_CALL(unit, RUNTIME_DISPATCH_NEXT, wsloop->ident,
                                     thread, is_last, lower, upper, stride);
  chunks.exit = ferry_begin_if(unit, LLVMBuildIsNotNull(b, has_more, ""));
  *FERRY_PUSH(s->arena, *s->cycles) = chunks;
  LLVMValueRef first =
      LLVMBuildSub(b, LLVMBuildLoad2(b, unit->i64, lower, ""), one, "");
  return (Range){first, LLVMBuildLoad2(b, unit->i64, upper, ""), NULL};
}

static Range among_threads(const Scheduler *s, const Nested *wsloop,
                           Range range) {
  Unit *unit = s->unit;
  LLVMBuilderRef b = unit->builder;
  int64_t schedule = schedule_of(wsloop);
  LLVMValueRef chunk = chunk_of(wsloop);
  Order order = order_of(wsloop);
  if (order == ORDER_REGIONS && schedule <= SCHEDULE_STATIC)
    schedule = chunk ? SCHEDULE_CHUNKED : SCHEDULE_STATIC;
  if (order == ORDER_REGIONS)
    return ask_libomp(s, wsloop, range, schedule + SCHEDULE_ORDERED, chunk);
  if (order == ORDER_NONE && schedule > SCHEDULE_STATIC &&
      !ferry_on_gpu(wsloop))
    return ask_libomp(s, wsloop, range, schedule, chunk);

  Sharer thread = ferry_this_thread(wsloop);
  if (order == ORDER_ALL)
    return (Range){range.first,
                   LLVMBuildSelect(b, LLVMBuildIsNull(b, thread.number, ""),
                                   range.end, range.first, ""),
                   NULL};
  if (chunk ? chunk == ferry_i64(unit, 1)
            : ferry_on_gpu(wsloop) && schedule != SCHEDULE_STATIC)
    return take_every_nth(unit, range, thread);
  return chunk ? take_chunks(s, range, thread, chunk)
               : take_block(unit, range, thread);
}

/* Whether all threads of all teams can go through the loop as one grid. */
static bool is_grid(const Nested *distribute, const Nested *wsloop) {
  return wsloop && ferry_on_gpu(wsloop) &&
         !ferry_has_attribute(distribute->directive.op,
                              "dist_schedule_static") &&
         !wsloop->directive.clauses[CLAUSE_CHUNK].count &&
         schedule_of(wsloop) != SCHEDULE_STATIC &&
         order_of(wsloop) == ORDER_NONE;
}

Range ferry_open_schedule(const Nested *distribute, const Nested *wsloop,
                          LLVMValueRef total, Arena *arena, Cycles *cycles) {
  const Nested *either = wsloop ? wsloop : distribute;
  Range range = {LLVMConstNull(LLVMTypeOf(total)), total, NULL};
  if (!either)
    return range;
  Scheduler s = {either->unit, arena, cycles};
  LLVMBuilderRef b = s.unit->builder;
  if (distribute) {
    Sharer team = ferry_this_team(distribute);
    if (is_grid(distribute, wsloop)) {
      Sharer thread = ferry_this_thread(wsloop);
      LLVMValueRef before = LLVMBuildNUWMul(b, team.number, thread.count, "");
      LLVMValueRef first = LLVMBuildNUWAdd(b, before, thread.number, "");
      return (Range){first, total,
                     LLVMBuildNUWMul(b, team.count, thread.count, "")};
    }
    LLVMValueRef chunk = chunk_of(distribute);
    range = chunk ? take_chunks(&s, range, team, chunk)
                  : take_block(s.unit, range, team);
  }
  return wsloop ? among_threads(&s, wsloop, range) : range;
}

void ferry_end_iteration(const Nested *wsloop) {
  if (wsloop && order_of(wsloop) == ORDER_REGIONS)
    FERRY_CALL(wsloop->unit, RUNTIME_DISPATCH_FINISH, wsloop->ident,
               ferry_global_thread(wsloop));
}
