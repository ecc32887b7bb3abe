/* Barriers, cancellation and mutual exclusion. Cancellation is never on in a
 * GPU's runtime, so it is emitted for libomp alone. */
#include "translation/emit/kernel/nested/nested.h"

/* As libomp numbers them. */
enum { CANCEL_PARALLEL = 1, CANCEL_LOOP, CANCEL_SECTIONS, CANCEL_TASKGROUP };

static unsigned cancelled_kind(Unit *unit, MlirOperation cancel) {
  static const Word kinds[] = {{"parallel", CANCEL_PARALLEL},
                               {"loop", CANCEL_LOOP},
                               {"sections", CANCEL_SECTIONS},
                               {"taskgroup", CANCEL_TASKGROUP},
                               {0}};
  return (unsigned)ferry_read_words(
      &unit->reader, ferry_attribute(cancel, "cancel_directive"), kinds);
}

static MlirOperation cancelled_op(Unit *unit, MlirOperation cancel) {
  static const char *const names[] = {[CANCEL_PARALLEL] = "omp.parallel",
                                      [CANCEL_LOOP] = "omp.wsloop",
                                      [CANCEL_SECTIONS] = "omp.sections",
                                      [CANCEL_TASKGROUP] = "omp.taskgroup"};
  return ferry_ancestor(cancel, names[cancelled_kind(unit, cancel)]);
}

static MlirWalkResult find_cancel(MlirOperation op, void *data) {
  Nested *n = data;
  if (!ferry_op_begins(op, "omp.cancel") ||
      cancelled_op(n->unit, op).ptr != n->directive.op.ptr)
    return MlirWalkResultAdvance;
  n->cancelled = ferry_new_block(n->unit, "omp.cancelled");
  return MlirWalkResultInterrupt;
}

void ferry_expect_cancellation(Nested *n) {
  if (!ferry_on_gpu(n))
    mlirOperationWalk(n->directive.op, find_cancel, n, MlirWalkPreOrder);
}

static LLVMValueRef wait(const Nested *n, RuntimeFunction barrier) {
  return FERRY_CALL(n->unit, barrier, ferry_ident_of(n),
                    ferry_global_thread(n));
}

/* A routine may be called straight from a teams region. There libomp's barrier
 * would wait for threads that have not been started. */
void ferry_barrier(const Nested *n) {
  Unit *unit = n->unit;
  if (ferry_on_gpu(n) || ferry_is_in_parallel(n)) {
    wait(n, RUNTIME_BARRIER);
    return;
  }
  LLVMBasicBlockRef done = ferry_new_block(unit, "omp.waited");
  LLVMValueRef count = ferry_this_thread(n).count;
  LLVMBasicBlockRef together =
      ferry_begin_if(unit, LLVMBuildICmp(unit->builder, LLVMIntEQ, count,
                                         ferry_i64(unit, 1), ""));
  wait(n, RUNTIME_TASKWAIT);
  LLVMBuildBr(unit->builder, done);
  ferry_start_block(unit, together);
  wait(n, RUNTIME_BARRIER);
  ferry_fall_into(unit, done);
}

static LLVMBasicBlockRef begin_if_set(Unit *unit, LLVMValueRef answer) {
  return ferry_begin_if(unit, LLVMBuildIsNotNull(unit->builder, answer, ""));
}

static void leave(const Nested *cancelled, LLVMBasicBlockRef otherwise) {
  LLVMBuildBr(cancelled->unit->builder, cancelled->cancelled);
  ferry_start_block(cancelled->unit, otherwise);
}

/* A barrier is where threads learn that their parallel region is cancelled. */
static void cancellable_barrier(const Nested *n) {
  const Nested *parallel = n;
  while (parallel && !ferry_is_directive(parallel, DIRECTIVE_PARALLEL))
    parallel = parallel->outer;
  if (n->cancelled)
    wait(n, RUNTIME_CANCEL_BARRIER);
  else if (parallel && parallel->cancelled)
    leave(parallel, begin_if_set(n->unit, wait(n, RUNTIME_CANCEL_BARRIER)));
  else
    ferry_barrier(n);
}

bool ferry_emit_barrier(Nested *n) {
  cancellable_barrier(n);
  return true;
}

void ferry_closing_barrier(const Nested *n) {
  MlirOperation op = n->directive.op;
  if (ferry_has_attribute(op, "nowait"))
    return;
  if (ferry_is_directive(n->outer, DIRECTIVE_DISTRIBUTE) &&
      ferry_has_attribute(op, "omp.composite"))
    op = n->outer->directive.op;
  /* The end of a parallel region waits too. */
  if (n->cancelled ||
      !ferry_op_is(mlirOperationGetParentOperation(op), "omp.parallel") ||
      !ferry_op_is(mlirOperationGetNextInBlock(op), "omp.terminator"))
    cancellable_barrier(n);
}

bool ferry_emit_cancel(Nested *n) {
  Unit *unit = n->unit;
  MlirOperation op = n->directive.op;
  unsigned kind = cancelled_kind(unit, op);
  if (ferry_on_gpu(n))
    return true;
  const Nested *cancelled = n->outer;
  while (cancelled && cancelled->directive.op.ptr != cancelled_op(unit, op).ptr)
    cancelled = cancelled->outer;
  if (!cancelled)
    return ferry_shim_forward(unit->shim, op);
  LLVMValueRef thread = ferry_global_thread(n);
  LLVMValueRef condition =
      ferry_clause_as(n, CLAUSE_IF, LLVMInt1TypeInContext(unit->context));
  if (ferry_is_directive(n, DIRECTIVE_CANCEL)) {
    LLVMBasicBlockRef point =
        condition ? ferry_begin_if(unit, condition) : NULL;
    FERRY_CALL(unit, RUNTIME_CANCEL, ferry_ident_of(n), thread,
               ferry_i32(unit, kind));
    if (point)
      ferry_fall_into(unit, point);
  }
  LLVMBasicBlockRef go_on = begin_if_set(
      unit, FERRY_CALL(unit, RUNTIME_CANCELLATION_POINT, ferry_ident_of(n),
                       thread, ferry_i32(unit, kind)));
  if (kind == CANCEL_PARALLEL)
    wait(n, RUNTIME_CANCEL_BARRIER);
  leave(cancelled, go_on);
  return true;
}

/* Every file that uses a lock has it, and the linker keeps one. */
static LLVMValueRef lock_named(Unit *unit, const char *name) {
  enum { WORDS = 8, ALIGNMENT = 8 };
  LLVMValueRef lock = LLVMGetNamedGlobal(unit->module, name);
  if (!lock) {
    lock = ferry_add_global(unit, name,
                            LLVMConstNull(LLVMArrayType2(unit->i32, WORDS)),
                            LLVMWeakAnyLinkage);
    LLVMSetAlignment(lock, ALIGNMENT);
  }
  return lock;
}

/* A lane that spins for a lock can keep the holder in its own warp from ever
 * running. So the lanes that are here together go for it one at a time. */
static void begin_lanes(Unit *unit, Exclusion *x) {
  LLVMBuilderRef b = unit->builder;
  x->lanes = ferry_call_runtime(unit, RUNTIME_ACTIVE_LANES, NULL, 0);
  LLVMValueRef thread =
      ferry_call_runtime(unit, RUNTIME_HARDWARE_THREAD, NULL, 0);
  LLVMValueRef lane = LLVMBuildURem(
      b, thread, ferry_call_runtime(unit, RUNTIME_WARP_SIZE, NULL, 0), "");
  LLVMValueRef own = LLVMBuildShl(b, ferry_i64(unit, 1),
                                  ferry_convert(unit, lane, unit->i64), "");
  LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
  ferry_fall_into(unit, ferry_new_block(unit, "omp.lane"));
  x->waiting = LLVMBuildPhi(b, unit->i64, "waiting");
  LLVMAddIncoming(x->waiting, &x->lanes, &before, 1);
  LLVMValueRef lowest =
      LLVMBuildAnd(b, x->waiting, LLVMBuildNeg(b, x->waiting, ""), "");
  x->others = LLVMBuildXor(b, x->waiting, lowest, "");
  x->next_lane =
      ferry_begin_if(unit, LLVMBuildICmp(b, LLVMIntEQ, lowest, own, ""));
}

static void end_lanes(Unit *unit, const Exclusion *x) {
  LLVMValueRef others = x->others;
  LLVMBasicBlockRef latch = x->next_lane;
  ferry_fall_into(unit, latch);
  FERRY_CALL(unit, RUNTIME_SYNC_LANES, x->lanes);
  LLVMAddIncoming(x->waiting, &others, &latch, 1);
  LLVMBasicBlockRef done = ferry_new_block(unit, "omp.lanes.done");
  LLVMBuildCondBr(unit->builder, LLVMBuildIsNull(unit->builder, others, ""),
                  done, LLVMGetInstructionParent(x->waiting));
  ferry_start_block(unit, done);
}

Exclusion ferry_begin_exclusion(const Nested *n, const char *lock_name) {
  Exclusion x = {.lock = lock_named(n->unit, lock_name)};
  if (ferry_on_gpu(n))
    begin_lanes(n->unit, &x);
  FERRY_CALL(n->unit, RUNTIME_CRITICAL, ferry_ident_of(n),
             ferry_global_thread(n), x.lock);
  return x;
}

void ferry_end_exclusion(const Nested *n, const Exclusion *exclusion) {
  FERRY_CALL(n->unit, RUNTIME_END_CRITICAL, ferry_ident_of(n),
             ferry_global_thread(n), exclusion->lock);
  if (ferry_on_gpu(n))
    end_lanes(n->unit, exclusion);
}

/* The lock has the name that clang gives it on a GPU. */
bool ferry_emit_critical(Nested *n) {
  MlirAttribute symbol = ferry_attribute(n->directive.op, "name");
  MlirStringRef name = symbol.ptr ? mlirFlatSymbolRefAttrGetValue(symbol)
                                  : mlirStringRefCreateFromCString("");
  Exclusion exclusion = ferry_begin_exclusion(
      n, ferry_format(&n->arena, "_gomp_critical_user_%.*s$var",
                      (int)name.length, name.data));
  if (!ferry_emit_region(n))
    return false;
  ferry_end_exclusion(n, &exclusion);
  return true;
}
