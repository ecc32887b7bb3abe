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

static LLVMValueRef length_of(const Unit *unit, Iterations range) {
  return LLVMIsNull(range.first)
             ? range.end
             : LLVMBuildSub(unit->builder, range.end, range.first, "");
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
static Iterations take_block(const Unit *unit, Iterations range,
                             Sharer sharer) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef length = length_of(unit, range);
  LLVMValueRef each = LLVMBuildUDiv(b, length, sharer.count, "");
  LLVMValueRef rest = LLVMBuildURem(b, length, sharer.count, "");
  LLVMValueRef has_extra =
      LLVMBuildICmp(b, LLVMIntULT, sharer.number, rest, "");
  LLVMValueRef extras = LLVMBuildSelect(b, has_extra, sharer.number, rest, "");
  LLVMValueRef first = LLVMBuildMul(b, sharer.number, each, "");
  first = LLVMBuildAdd(b, first, extras, "");
  if (!LLVMIsNull(range.first))
    first = LLVMBuildAdd(b, range.first, first, "");
  each = LLVMBuildAdd(b, each, LLVMBuildZExt(b, has_extra, unit->i64, ""), "");
  return (Iterations){first, LLVMBuildAdd(b, first, each, ""), NULL};
}

static Iterations take_every_nth(const Unit *unit, Iterations range,
                                 Sharer sharer) {
  return (Iterations){
      LLVMBuildAdd(unit->builder, range.first, sharer.number, ""), range.end,
      sharer.count};
}

static Iterations take_chunks(const Scheduler *s, Iterations range,
                              Sharer sharer, LLVMValueRef chunk) {
  Unit *unit = s->unit;
  LLVMBuilderRef b = unit->builder;
  /* This keeps the products below from overflowing. */
  chunk = ferry_least(unit, chunk, length_of(unit, range));
  LLVMValueRef before = LLVMBuildMul(b, sharer.number, chunk, "");
  LLVMValueRef first = LLVMBuildAdd(b, range.first, before, "");
  LLVMValueRef period = LLVMBuildMul(b, sharer.count, chunk, "");
  Cycle chunks = ferry_open_cycle(unit, (Iterations){first, range.end, period});
  *FERRY_PUSH(s->arena, *s->cycles) = chunks;
  LLVMValueRef end = LLVMBuildAdd(b, chunks.index, chunk, "");
  return (Iterations){chunks.index, ferry_least(unit, end, range.end), NULL};
}

/* libomp's bounds are inclusive, so they are given one too high. */
static Iterations ask_libomp(const Scheduler *s, const Nested *wsloop,
                             Iterations range, int64_t schedule,
                             LLVMValueRef chunk) {
  Unit *unit = s->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef one = ferry_i64(unit, 1);
  LLVMValueRef thread = ferry_global_thread(wsloop);
  LLVMValueRef is_last = ferry_stack_cell(unit, unit->i32, "");
  LLVMValueRef lower = ferry_stack_cell(unit, unit->i64, "");
  LLVMValueRef upper = ferry_stack_cell(unit, unit->i64, "");
  LLVMValueRef stride = ferry_stack_cell(unit, unit->i64, "");
  FERRY_CALL(unit, RUNTIME_DISPATCH_INIT, ferry_ident_of(wsloop), thread,
             ferry_i32(unit, schedule | SCHEDULE_MONOTONIC),
             LLVMBuildAdd(b, range.first, one, ""), range.end, one,
             chunk ? chunk : one);
  Cycle chunks = {.head = ferry_new_block(unit, "omp.dispatch")};
  ferry_fall_into(unit, chunks.head);
  LLVMValueRef has_more =
      FERRY_CALL(unit, RUNTIME_DISPATCH_NEXT, ferry_ident_of(wsloop), thread,
                 is_last, lower, upper, stride);
  chunks.exit = ferry_begin_if(unit, LLVMBuildIsNotNull(b, has_more, ""));
  *FERRY_PUSH(s->arena, *s->cycles) = chunks;
  LLVMValueRef first =
      LLVMBuildSub(b, LLVMBuildLoad2(b, unit->i64, lower, ""), one, "");
  return (Iterations){first, LLVMBuildLoad2(b, unit->i64, upper, ""), NULL};
}

static Iterations among_threads(const Scheduler *s, const Nested *wsloop,
                                Iterations range) {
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
    return (Iterations){range.first,
                        LLVMBuildSelect(b,
                                        LLVMBuildIsNull(b, thread.number, ""),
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

/* A million teams fill any GPU, and their threads can be counted in 32 bits.
 * Further teams get nothing. */
static Iterations take_from_grid(const Unit *unit, LLVMValueRef total,
                                 Sharer team, Sharer thread) {
  enum { MOST_TEAMS = 1 << 20 };
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef most = ferry_i64(unit, MOST_TEAMS);
  LLVMValueRef before = LLVMBuildNUWMul(b, team.number, thread.count, "");
  LLVMValueRef first = LLVMBuildNUWAdd(b, before, thread.number, "");
  LLVMValueRef takes_part = LLVMBuildICmp(b, LLVMIntULT, team.number, most, "");
  LLVMValueRef end =
      LLVMBuildSelect(b, takes_part, total, ferry_i64(unit, 0), "");
  LLVMValueRef teams = ferry_least(unit, team.count, most);
  return (Iterations){first, end, LLVMBuildNUWMul(b, teams, thread.count, "")};
}

Share ferry_open_schedule(const Nested *distribute, const Nested *wsloop,
                          LLVMValueRef total, Arena *arena, Cycles *cycles) {
  const Nested *either = wsloop ? wsloop : distribute;
  Iterations range = {LLVMConstNull(LLVMTypeOf(total)), total, NULL};
  if (!either)
    return (Share){range, false};
  Scheduler s = {either->unit, arena, cycles};
  if (distribute) {
    Sharer team = ferry_this_team(distribute);
    if (is_grid(distribute, wsloop))
      return (Share){
          take_from_grid(s.unit, total, team, ferry_this_thread(wsloop)), true};
    LLVMValueRef chunk = chunk_of(distribute);
    range = chunk ? take_chunks(&s, range, team, chunk)
                  : take_block(s.unit, range, team);
  }
  range = wsloop ? among_threads(&s, wsloop, range) : range;
  return (Share){range, range.step && !distribute};
}

void ferry_end_iteration(const Nested *wsloop) {
  if (wsloop && order_of(wsloop) == ORDER_REGIONS)
    FERRY_CALL(wsloop->unit, RUNTIME_DISPATCH_FINISH, ferry_ident_of(wsloop),
               ferry_global_thread(wsloop));
}
