/* omp.teams and omp.parallel. libomp forks both. On a GPU the launch has made
 * the teams already, so their region is emitted in place. */
#include "runtime/lean.h"
#include "translation/emit/kernel/nested/nested.h"

#include <string.h>

enum { ALL_THREADS = -1 };

static LLVMValueRef condition_of(const Nested *n) {
  return ferry_clause_as(n, CLAUSE_IF, LLVMInt1TypeInContext(n->unit->context));
}

/* A count of teams or threads, which a false `if` makes 1. */
static LLVMValueRef unless_serial(const Nested *n, LLVMValueRef count) {
  LLVMValueRef condition = condition_of(n);
  return condition ? LLVMBuildSelect(n->unit->builder, condition, count,
                                     ferry_i32(n->unit, 1), "")
                   : count;
}

static bool fork_on_libomp(Nested *n, RuntimeFunction fork, Outlined region) {
  if (region.function)
    FERRY_CALL(n->unit, fork, ferry_ident_of(n), ferry_i32(n->unit, 1),
               region.function, region.record);
  return region.function != NULL;
}

/* libomp needs this even if there is no clause. A thread that has been in a
 * league keeps that league's counts, and aborts when it forks one with them. */
static void push_team_counts(const Nested *n) {
  Unit *unit = n->unit;
  LLVMValueRef lower = ferry_clause_as(n, CLAUSE_LOWER_TEAMS, unit->i32);
  LLVMValueRef upper = ferry_clause_as(n, CLAUSE_NUM_TEAMS, unit->i32);
  LLVMValueRef limit = ferry_clause_as(n, CLAUSE_THREAD_LIMIT, unit->i32);
  if (!limit && unit->kernel && !n->outer)
    limit = unit->kernel->inherited_limit;
  LLVMValueRef unset = ferry_i32(unit, 0);
  upper = upper ? upper : unset;
  lower = unless_serial(n, lower ? lower : upper);
  upper = unless_serial(n, upper);
  FERRY_CALL(unit, RUNTIME_PUSH_NUM_TEAMS, ferry_ident_of(n),
             ferry_global_thread(n), lower, upper, limit ? limit : unset);
}

/* libomp aborts if a league starts within another, as that of a target within
 * a kernel would. Unless it has a count or a limit, the thread that meets such
 * a construct is its only team. libomp still answers queries for the outer
 * league. */
static bool is_lone_team(const Nested *n) {
  MlirOperation target = ferry_ancestor(n->directive.op, "omp.target");
  if (!target.ptr || n->directive.clauses[CLAUSE_NUM_TEAMS].count ||
      n->directive.clauses[CLAUSE_THREAD_LIMIT].count ||
      n->unit->kernel->inherited_limit)
    return false;
  return !ferry_is_host_code(n->unit, target);
}

bool ferry_emit_teams(Nested *n) {
  if (!ferry_on_gpu(n) && is_lone_team(n)) {
    n->team = (Sharer){ferry_i64(n->unit, 0), ferry_i64(n->unit, 1)};
    return ferry_begin_copies(n) && ferry_emit_region(n) && ferry_end_copies(n);
  }
  if (!ferry_on_gpu(n)) {
    Outlined region = ferry_outline(n, "teams");
    push_team_counts(n);
    return fork_on_libomp(n, RUNTIME_FORK_TEAMS, region);
  }
  MlirOperation op = n->directive.op;
  if (!n->unit->kernel)
    return ferry_error(mlirOperationGetLocation(op),
                       "on a GPU, omp.teams must stand directly in omp.target");
  /* A combined construct gives its `if` to the target too, which obeys it. */
  int64_t is_true = 0;
  MlirValue condition = ferry_clause_value(&n->directive, CLAUSE_IF);
  if (condition.ptr && !n->unit->kernel->has_condition &&
      !(ferry_constant_integer(condition, &is_true) && is_true))
    ferry_warning(mlirOperationGetLocation(op),
                  "a GPU's teams exist before this 'if' is evaluated, so it "
                  "has no effect there; use num_teams");
  return ferry_begin_copies(n) && ferry_emit_region(n) && ferry_end_copies(n);
}

/* What a waiting thread of a generic kernel calls. */
static LLVMValueRef write_worker(Nested *n, LLVMValueRef region) {
  Unit *unit = n->unit;
  LLVMBuilderRef b = unit->builder;
  size_t length = 0;
  LLVMTypeRef types[] = {LLVMInt16TypeInContext(unit->context), unit->i32};
  LLVMValueRef worker = ferry_add_region_function(
      unit,
      ferry_format(&n->arena, "%s.worker", LLVMGetValueName2(region, &length)),
      types, 2);
  ferry_table_set(&unit->arena, &unit->team_functions, worker, worker);
  Position outside = ferry_begin_function(unit, worker);
  LLVMValueRef cell = ferry_stack_cell(unit, unit->ptr, "");
  FERRY_CALL(unit, RUNTIME_SHARED_VARIABLES, cell);
  LLVMValueRef list = LLVMBuildLoad2(b, unit->ptr, cell, "");
  LLVMValueRef unread = LLVMConstNull(unit->ptr);
  LLVMValueRef arguments[] = {unread, unread,
                              LLVMBuildLoad2(b, unit->ptr, list, "")};
  ferry_call_function(unit, region, arguments);
  LLVMBuildRetVoid(b);
  ferry_return_to(unit, outside);
  return worker;
}

/* In SPMD mode every thread has the same value in each local. The team gets the
 * first thread's of those that its threads must share. */
static void share_locals(const Nested *n) {
  enum { ALIGNMENT = 16 };
  Unit *unit = n->unit;
  LLVMBasicBlockRef done = NULL;
  for (size_t i = 0; i < unit->kernel->locals.count; ++i) {
    Local *local = unit->kernel->locals.items[i];
    if (!local->is_shared)
      continue;
    if (!done)
      done = ferry_begin_if_first_thread(unit);
    LLVMValueRef own = ferry_shim_value(unit->shim, local->address);
    LLVMValueRef cell = LLVMIsAAllocaInst(ferry_without_cast(own));
    local->team_copy = ferry_team_variable(
        unit, LLVMArrayType2(unit->i8, local->size),
        cell ? LLVMGetAlignment(cell) : ALIGNMENT, "ferry.local");
    ferry_copy_bytes(unit, local->team_copy, own,
                     ferry_i64(unit, (int64_t)local->size));
  }
  if (!done)
    return;
  ferry_fall_into(unit, done);
  FERRY_CALL(unit, RUNTIME_BLOCK_BARRIER, ferry_ident_of(n));
}

/* A false `if` is passed as one thread. Upstream's runtime would otherwise have
 * each thread of an SPMD kernel run the region. A constant that bounds the
 * launch asks for all its threads. */
static LLVMValueRef wanted_threads(const Nested *n, bool is_joint) {
  Unit *unit = n->unit;
  LLVMValueRef threads = ferry_clause_as(n, CLAUSE_NUM_THREADS, unit->i32);
  if (!threads ||
      (is_joint && LLVMIsAConstantInt(threads) &&
       LLVMConstIntGetSExtValue(threads) >= unit->kernel->most_threads))
    threads = ferry_i32(unit, ALL_THREADS);
  return unless_serial(n, threads);
}

/* In SPMD mode the first so many threads of the block run the region. LLVM
 * would take the runtime's own query of the block's size for the kernel's
 * bound, though a short loop gets smaller blocks. */
static LLVMValueRef count_joint_threads(Unit *unit, LLVMValueRef wanted) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef block = ferry_call_runtime(unit, RUNTIME_THREAD_LIMIT, NULL, 0);
  LLVMValueRef is_set =
      LLVMBuildICmp(b, LLVMIntSGT, wanted, ferry_i32(unit, 0), "");
  LLVMValueRef count =
      LLVMBuildSelect(b, is_set, ferry_least(unit, wanted, block), block, "");
  return LLVMBuildZExt(b, count, unit->i64, "");
}

static bool fork_on_gpu(Nested *n) {
  enum { UNSET = -1 };
  Unit *unit = n->unit;
  bool is_nested = ferry_is_in_parallel(n->outer);
  bool is_joint = ferry_is_spmd(unit->kernel) && !is_nested;
  /* A bare kernel may do anything before and after the region. */
  bool is_self_contained = is_joint && !unit->kernel->is_bare;
  LLVMValueRef threads = wanted_threads(n, is_joint);
  if (is_joint)
    share_locals(n);
  if (is_self_contained)
    n->thread_count = count_joint_threads(unit, threads);
  Outlined region = ferry_outline(n, "parallel");
  if (!region.function)
    return false;
  LLVMValueRef worker = is_joint || is_nested
                            ? LLVMConstNull(unit->ptr)
                            : write_worker(n, region.function);
  LLVMValueRef list = ferry_stack_cell(unit, unit->ptr, "");
  LLVMBuildStore(unit->builder, region.record, list);
  LLVMValueRef fork = FERRY_CALL(
      unit, RUNTIME_PARALLEL, ferry_ident_of(n), ferry_global_thread(n),
      ferry_i32(unit, 1), threads, ferry_i32(unit, UNSET), region.function,
      worker, list, ferry_i64(unit, 1));
  if (is_self_contained)
    LLVMAddCallSiteAttribute(
        fork, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(unit->context, FERRY_SELF_CONTAINED,
                                  strlen(FERRY_SELF_CONTAINED), "", 0));
  return true;
}

static void push_thread_counts(const Nested *n) {
  static const Word bindings[] = {
      {"master", 2}, {"primary", 2}, {"close", 3}, {"spread", 4}, {0}};
  Unit *unit = n->unit;
  LLVMValueRef threads = ferry_clause_as(n, CLAUSE_NUM_THREADS, unit->i32);
  if (threads || condition_of(n)) {
    threads = unless_serial(n, threads ? threads : ferry_i32(unit, 0));
    FERRY_CALL(unit, RUNTIME_PUSH_NUM_THREADS, ferry_ident_of(n),
               ferry_global_thread(n), threads);
  }
  uint64_t binding = ferry_read_words(
      &unit->reader, ferry_attribute(n->directive.op, "proc_bind_kind"),
      bindings);
  if (binding)
    FERRY_CALL(unit, RUNTIME_PUSH_PROC_BIND, ferry_ident_of(n),
               ferry_global_thread(n), ferry_i32(unit, (int64_t)binding));
}

bool ferry_emit_parallel(Nested *n) {
  if (ferry_on_gpu(n))
    return fork_on_gpu(n);
  /* libomp forgets the team within a region that has one thread. */
  if (ferry_has_attribute(n->directive.op, "omp.composite"))
    n->team = ferry_this_team(n);
  Outlined region = ferry_outline(n, "parallel");
  push_thread_counts(n);
  return fork_on_libomp(n, RUNTIME_FORK_CALL, region);
}
