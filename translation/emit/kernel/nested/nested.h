/* The constructs within a kernel or a device routine: teams, parallel regions,
 * loops and the like. One lowering serves libomp, which runs them on the host
 * and on the CPU device, and the runtime of a GPU.
 *
 * A thread computes its own iterations in place. The runtime is asked only who
 * the thread is, and to fork, wait and lock. */
#ifndef FERRY_EMIT_NESTED_H
#define FERRY_EMIT_NESTED_H

#include "translation/emit/kernel/kernel.h"
#include "translation/ir/directive.h"

/* One of `count` threads or teams that share some work. Both are i64. */
typedef struct {
  LLVMValueRef number, count;
} Sharer;

/* A thread's copy of a variable of `private` or `reduction`. */
typedef struct {
  MlirOperation recipe;
  MlirValue variable;
  LLVMValueRef original, own;
  LLVMTypeRef type; /* of a reduction by value, else null */
} Copy;

/* A construct that is being emitted. */
struct Nested {
  Unit *unit;
  Nested *outer;
  Directive directive;
  Arena arena;

  FERRY_LIST(Copy) privates, reductions;
  LLVMValueRef stack; /* as it was before copies of run-time size */
  /* Where cancelling it leads; null if nothing cancels it. */
  LLVMBasicBlockRef cancelled;
  /* For the parallel region of `distribute parallel do`, and for teams that
   * are not forked, the thread's team. */
  Sharer team;
  /* For the parallel region of an SPMD kernel, its number of threads. */
  LLVMValueRef thread_count;
};

static inline bool ferry_on_gpu(const Nested *n) {
  return n->unit->reader.is_gpu;
}

static inline bool ferry_is_directive(const Nested *n, DirectiveKind kind) {
  return n && n->directive.kind == kind;
}

/* Whether all threads of a team meet the construct together. */
static inline bool ferry_spans_team(const Nested *n) {
  return ferry_is_directive(n, DIRECTIVE_PARALLEL) ||
         ferry_is_directive(n, DIRECTIVE_WSLOOP) ||
         ferry_is_directive(n, DIRECTIVE_SECTIONS);
}

/* nested.c */
/* Makes it the innermost construct. It must be closed even if this fails. */
bool ferry_open_nested(Nested *n, Unit *unit, MlirOperation op);
void ferry_close_nested(Nested *n);

/* context.c */
/* A clause's operand, converted to `type`; null if the clause is absent. */
LLVMValueRef ferry_clause_as(const Nested *n, ClauseKind clause,
                             LLVMTypeRef type);
/* Translates the construct's own region at the builder. */
bool ferry_emit_region(Nested *n);
/* The construct's place, as the runtime takes it. */
LLVMValueRef ferry_ident_of(const Nested *n);
/* What libomp's entry points take after the ident. */
LLVMValueRef ferry_global_thread(const Nested *n);
Sharer ferry_this_thread(const Nested *n);
Sharer ferry_this_team(const Nested *n);
/* Whether the construct, which may be null, is or is in a parallel one. */
bool ferry_is_in_parallel(const Nested *n);
/* Like ferry_begin_if, for the first thread of a GPU's block. */
LLVMBasicBlockRef ferry_begin_if_first_thread(Unit *unit);
/* Whether an address is on the thread's stack, for a GPU that has warps. */
LLVMValueRef ferry_is_on_stack(Unit *unit, LLVMValueRef address);

/* copies.c */
/* Gives the thread its private and reduction variables, and binds them. */
bool ferry_begin_copies(Nested *n);
/* Adds the reduction variables to their originals, and destroys all. */
bool ferry_end_copies(Nested *n);

/* reduce.c */
bool ferry_combine_copies(Nested *n);

/* outline.c */
typedef struct {
  LLVMValueRef function; /* takes two thread numbers' addresses, and `record` */
  LLVMValueRef record;   /* of the values that the region uses */
} Outlined;
/* Emits the region, with its copies, as a function. That is null on failure. */
Outlined ferry_outline(Nested *n, const char *suffix);

/* synchronize.c */
/* Waits for the team's threads. It is no cancellation point. */
void ferry_barrier(const Nested *n);
/* The barrier at the end of a worksharing construct, unless it has none. */
void ferry_closing_barrier(const Nested *n);
/* Gives a construct that can be cancelled the block that leaves it. */
void ferry_expect_cancellation(Nested *n);

/* Code that one thread of the device runs at a time. */
typedef struct {
  LLVMValueRef lock;
  LLVMValueRef lanes, waiting, others; /* on a GPU, masks of a warp's lanes */
  LLVMBasicBlockRef next_lane;
} Exclusion;
Exclusion ferry_begin_exclusion(const Nested *n, const char *lock_name);
void ferry_end_exclusion(const Nested *n, const Exclusion *exclusion);

/* cycle.c */
/* Iterations by their numbers, as i64: from `first`, below `end`. A null step
 * is 1. */
typedef struct {
  LLVMValueRef first, end, step;
} Iterations;

/* A thread's part of a loop. It is interleaved if it is spread over the whole
 * loop, with its first iteration and its step below MOST_INTERLEAVED. */
typedef struct {
  Iterations range;
  bool is_interleaved;
} Share;
#define MOST_INTERLEAVED (INT64_C(1) << 31)

/* A loop of the program. The count is an i64; the rest have the type of its
 * variable. */
typedef struct {
  LLVMValueRef lower, step, count;
  LLVMValueRef value; /* of the variable, once the loop is open */
} Counter;
typedef struct Odometer Odometer;

/* A loop whose body is being emitted. */
typedef struct {
  LLVMBasicBlockRef head, exit;
  LLVMValueRef index, step; /* null if the runtime hands out the work */
  /* A variable of the program that moves in step with the index, or null. */
  LLVMValueRef variable, variable_step;
  const Odometer *odometer; /* if it is one */
} Cycle;
typedef FERRY_LIST(Cycle) Cycles;

Cycle ferry_open_cycle(Unit *unit, Iterations range);
/* Returns the branch back to the head. */
LLVMValueRef ferry_close_cycle(Unit *unit, const Cycle *cycle);
/* The variable's value in the iteration of this number. */
LLVMValueRef ferry_counter_at(const Unit *unit, const Counter *counter,
                              LLVMValueRef index);

/* odometer.c */
/* Opens a loop over interleaved iterations of collapsed loops. */
Cycle ferry_open_odometer(Unit *unit, Arena *arena, Counter *loops,
                          size_t count, Iterations range);
LLVMValueRef ferry_close_odometer(Unit *unit, const Cycle *cycle);

/* schedule.c */
/* Opens the loops over a thread's chunks of `total` iterations, and gives the
 * current chunk. Either construct may be null. */
Share ferry_open_schedule(const Nested *distribute, const Nested *wsloop,
                          LLVMValueRef total, Arena *arena, Cycles *cycles);
/* Tells libomp that an iteration of an ordered loop is over. */
void ferry_end_iteration(const Nested *wsloop);

/* loop_nest.c */
typedef struct LoopNest LoopNest;
LoopNest *ferry_count_loop_nest(Unit *unit, Arena *arena, MlirOperation op,
                                LLVMValueRef *total);
/* Opens the loops over a range, binds the nest's variables, and gives the
 * number of the current iteration. */
LLVMValueRef ferry_open_loop_nest(LoopNest *nest, Share share, Cycles *cycles);

/* linear.c */
typedef struct Linears Linears;
/* Null on failure. */
Linears *ferry_begin_linears(Nested *n);
void ferry_step_linears(const Linears *linears, LLVMValueRef iteration);
void ferry_end_linears(const Linears *linears, LLVMValueRef total);

/* The constructs: fork.c, loop.c, sections.c, single.c, synchronize.c. */
bool ferry_emit_teams(Nested *n);
bool ferry_emit_parallel(Nested *n);
bool ferry_emit_loop(Nested *n);
bool ferry_emit_sections(Nested *n);
bool ferry_emit_single(Nested *n);
bool ferry_emit_barrier(Nested *n);
bool ferry_emit_cancel(Nested *n);
bool ferry_emit_critical(Nested *n);

/* atomic.c */
/* Whether upstream's lowering of it would not do. */
bool ferry_is_special_atomic(const Unit *unit, MlirOperation op);
bool ferry_emit_atomic(Nested *n);

#endif
