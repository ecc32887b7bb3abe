/* Adding the threads' copies of reduction variables to the originals.
 *
 * On libomp each thread adds its own, under a lock. A GPU has too many threads
 * for that, so a team first reduces among itself, always in the same order. */
#include "translation/emit/kernel/nested/nested.h"

#define LOCK "__ferry_reduction_lock"

/* How many threads of a team add to its shared memory at one time. */
enum { MOST_SLOTS = 32, MOST_SLOT_BYTES = 2048 };

/* Both are addresses. */
static bool add(Unit *unit, const Copy *copy, LLVMValueRef to,
                LLVMValueRef from) {
  LLVMBuilderRef b = unit->builder;
  if (!copy->type)
    return ferry_run_recipe(unit, copy->recipe, REDUCTION_COMBINE, to, from);
  LLVMValueRef left = LLVMBuildLoad2(b, copy->type, to, "");
  LLVMValueRef right = LLVMBuildLoad2(b, copy->type, from, "");
  LLVMValueRef sum =
      ferry_run_recipe(unit, copy->recipe, REDUCTION_COMBINE, left, right);
  return sum && LLVMBuildStore(b, sum, to);
}

static bool add_all(const Nested *n) {
  for (size_t i = 0; i < n->reductions.count; ++i) {
    const Copy *copy = &n->reductions.items[i];
    if (!add(n->unit, copy, copy->original, copy->own))
      return false;
  }
  return true;
}

/* Whether the combiner is one operation that a GPU does atomically. */
static bool find_atomic(const Unit *unit, const Copy *copy,
                        LLVMAtomicRMWBinOp *result) {
  static const struct {
    const char *name;
    LLVMAtomicRMWBinOp operation;
  } atomics[] = {{"llvm.add", LLVMAtomicRMWBinOpAdd},
                 {"llvm.fadd", LLVMAtomicRMWBinOpFAdd},
                 {"llvm.and", LLVMAtomicRMWBinOpAnd},
                 {"llvm.or", LLVMAtomicRMWBinOpOr},
                 {"llvm.xor", LLVMAtomicRMWBinOpXor},
                 {"llvm.intr.smax", LLVMAtomicRMWBinOpMax},
                 {"llvm.intr.smin", LLVMAtomicRMWBinOpMin},
                 {"llvm.intr.maxnum", LLVMAtomicRMWBinOpFMax},
                 {"llvm.intr.minnum", LLVMAtomicRMWBinOpFMin}};
  LLVMTypeRef type = copy->type;
  if (!type || (type != unit->i32 && type != unit->i64 &&
                LLVMGetTypeKind(type) != LLVMFloatTypeKind &&
                LLVMGetTypeKind(type) != LLVMDoubleTypeKind))
    return false;
  MlirBlock block = ferry_entry_block(copy->recipe, REDUCTION_COMBINE);
  MlirOperation op = mlirBlockGetFirstOperation(block);
  MlirOperation yield = mlirOperationGetNextInBlock(op);
  if (!ferry_op_is(yield, "omp.yield") ||
      ferry_defining_op(mlirOperationGetOperand(yield, 0)).ptr != op.ptr ||
      !ferry_is_used(mlirBlockGetArgument(block, 0)) ||
      !ferry_is_used(mlirBlockGetArgument(block, 1)))
    return false;
  for (size_t i = 0; i < sizeof atomics / sizeof *atomics; ++i)
    if (ferry_op_is(op, atomics[i].name)) {
      *result = atomics[i].operation;
      return true;
    }
  return false;
}

typedef enum { OF_TEAM, MAPPED, ANYWHERE } Whereabouts;

/* Behind a local that is reduced by reference, such as a descriptor, there may
 * be data of the whole device. */
static Whereabouts whereabouts(const Nested *n, const Copy *copy) {
  const Kernel *kernel = n->unit->kernel;
  MlirValue variable = ferry_variable_of(copy->variable);
  MlirOperation owner = ferry_argument_owner(variable);
  if (kernel && kernel->is_bare)
    return ANYWHERE;
  if (ferry_op_is(owner, "omp.teams") && !copy->type) {
    Directive teams = ferry_directive(owner);
    size_t index = 0;
    return ferry_clause_of_argument(
               &teams, (size_t)mlirBlockArgumentGetArgNumber(variable),
               &index) == CLAUSE_REDUCTION
               ? OF_TEAM
               : ANYWHERE;
  }
  if (!copy->type)
    return ANYWHERE;
  if (ferry_local_of(kernel, variable) || ferry_op_is(owner, "omp.teams") ||
      ferry_op_is(ferry_defining_op(variable), "llvm.alloca"))
    return OF_TEAM;
  return ferry_is_mapped(kernel, variable) ? MAPPED : ANYWHERE;
}

/* Other teams may be adding to the same original. An atomic is no way to do
 * that in general, because a GPU has none for an address on the stack. */
static bool add_to_original(const Nested *n, const Copy *copy) {
  Unit *unit = n->unit;
  Whereabouts where = whereabouts(n, copy);
  LLVMAtomicRMWBinOp operation = LLVMAtomicRMWBinOpAdd;
  if (where == OF_TEAM)
    return add(unit, copy, copy->original, copy->own);
  if (where == MAPPED && find_atomic(unit, copy, &operation))
    return LLVMBuildAtomicRMW(
        unit->builder, operation, copy->original,
        LLVMBuildLoad2(unit->builder, copy->type, copy->own, ""),
        LLVMAtomicOrderingMonotonic, false);
  Exclusion exclusion = ferry_begin_exclusion(n, LOCK);
  if (!add(unit, copy, copy->original, copy->own))
    return false;
  ferry_end_exclusion(n, &exclusion);
  return true;
}

static uint64_t slot_count(const Unit *unit, LLVMTypeRef type) {
  uint64_t each =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type);
  if (each <= MOST_SLOT_BYTES / MOST_SLOTS)
    return MOST_SLOTS;
  return each < MOST_SLOT_BYTES ? MOST_SLOT_BYTES / each : 1;
}

static LLVMValueRef slot(Unit *unit, LLVMTypeRef type, LLVMValueRef index) {
  LLVMValueRef slots = ferry_table_get(&unit->reduction_slots, type);
  if (!slots) {
    slots = ferry_team_variable(
        unit, LLVMArrayType2(type, slot_count(unit, type)),
        LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(unit->module), type),
        "ferry.reduction");
    ferry_table_set(&unit->arena, &unit->reduction_slots, type, slots);
  }
  return LLVMBuildGEP2(unit->builder, type, slots, &index, 1, "");
}

/* Leaves the team's total in its first thread's copy. The threads go through
 * the slots in groups, each adding what the group before has left there. */
static bool fold_values(const Nested *n, const Copy *copy, Sharer thread) {
  Unit *unit = n->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef zero = ferry_i64(unit, 0);
  LLVMValueRef slots = ferry_i64(unit, (int64_t)slot_count(unit, copy->type));
  Cycle groups = ferry_open_cycle(unit, (Range){zero, thread.count, slots});
  LLVMValueRef lane = LLVMBuildSub(b, thread.number, groups.index, "");
  LLVMBasicBlockRef wait =
      ferry_begin_if(unit, LLVMBuildICmp(b, LLVMIntULT, lane, slots, ""));
  LLVMValueRef own_slot = slot(unit, copy->type, lane);
  LLVMBasicBlockRef leave =
      ferry_begin_if(unit, LLVMBuildIsNotNull(b, groups.index, ""));
  if (!add(unit, copy, copy->own, own_slot))
    return false;
  ferry_fall_into(unit, leave);
  LLVMBuildStore(b, LLVMBuildLoad2(b, copy->type, copy->own, ""), own_slot);
  ferry_fall_into(unit, wait);
  ferry_barrier(n);
  ferry_close_cycle(unit, &groups);

  LLVMBasicBlockRef done =
      ferry_begin_if(unit, LLVMBuildIsNull(b, thread.number, ""));
  LLVMBuildStore(
      b, LLVMBuildLoad2(b, copy->type, slot(unit, copy->type, zero), ""),
      copy->own);
  Cycle rest = ferry_open_cycle(
      unit, (Range){ferry_i64(unit, 1), ferry_least(unit, thread.count, slots),
                    NULL});
  if (!add(unit, copy, copy->own, slot(unit, copy->type, rest.index)))
    return false;
  ferry_close_cycle(unit, &rest);
  ferry_fall_into(unit, done);
  ferry_barrier(n);
  return true;
}

/* Many teams of one thread can be here at once, in nested regions. */
static bool reduce_value(const Nested *n, const Copy *copy, Sharer thread) {
  Unit *unit = n->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMBasicBlockRef folded = ferry_begin_if(
      unit, LLVMBuildICmp(b, LLVMIntUGT, thread.count, ferry_i64(unit, 1), ""));
  if (!fold_values(n, copy, thread))
    return false;
  ferry_fall_into(unit, folded);
  LLVMBasicBlockRef done =
      ferry_begin_if(unit, LLVMBuildIsNull(b, thread.number, ""));
  if (!add_to_original(n, copy))
    return false;
  ferry_fall_into(unit, done);
  return true;
}

/* Only its own thread can reach a copy of unknown layout, so they take turns.
 */
static bool reduce_in_turns(const Nested *n, const Copy *copy, Sharer thread) {
  Unit *unit = n->unit;
  Cycle turns =
      ferry_open_cycle(unit, (Range){ferry_i64(unit, 0), thread.count, NULL});
  LLVMBasicBlockRef wait =
      ferry_begin_if(unit, LLVMBuildICmp(unit->builder, LLVMIntEQ, turns.index,
                                         thread.number, ""));
  if (!add_to_original(n, copy))
    return false;
  ferry_fall_into(unit, wait);
  ferry_barrier(n);
  ferry_close_cycle(unit, &turns);
  return true;
}

static bool reduce_team_on_gpu(const Nested *n) {
  Sharer thread = ferry_this_thread(n);
  for (size_t i = 0; i < n->reductions.count; ++i) {
    const Copy *copy = &n->reductions.items[i];
    if (!(copy->type ? reduce_value : reduce_in_turns)(n, copy, thread))
      return false;
  }
  return true;
}

/* In SPMD mode every thread has a copy, and the first one's is the team's. */
static bool reduce_league_on_gpu(const Nested *n) {
  Unit *unit = n->unit;
  LLVMBasicBlockRef done = ferry_is_spmd(unit->kernel) && !unit->kernel->is_bare
                               ? ferry_begin_if_first_thread(unit)
                               : NULL;
  for (size_t i = 0; i < n->reductions.count; ++i)
    if (!add_to_original(n, &n->reductions.items[i]))
      return false;
  if (done)
    ferry_fall_into(unit, done);
  return true;
}

bool ferry_combine_copies(Nested *n) {
  bool is_league = ferry_is_directive(n, DIRECTIVE_TEAMS);
  if (!is_league && !ferry_spans_team(n))
    return add_all(n);
  if (ferry_on_gpu(n))
    return is_league ? reduce_league_on_gpu(n) : reduce_team_on_gpu(n);
  Exclusion exclusion = ferry_begin_exclusion(n, LOCK);
  if (!add_all(n))
    return false;
  ferry_end_exclusion(n, &exclusion);
  return true;
}
