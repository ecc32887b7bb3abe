/* omp.teams on libomp. Upstream forks the teams; Ferry mends three things.
 *
 * A reduction. Upstream's either ends in a barrier that teams never pass, or
 * has all teams update one copy. Ferry has it make that one copy, gives each
 * team another, and adds the teams' copies to the first under a lock.
 *
 * Clauses of other widths than i32, which upstream passes on unconverted.
 *
 * The thread_limit of the target, which teams without one inherit.
 *
 * All three need control at the start of the region, and MLIR gives it only for
 * an omp op. So the region is lent one while it is translated. */
#include "translation/emit/construct/emitter.h"

enum { IF = 2, LOWER, UPPER, PRIVATE, REDUCTION, THREAD_LIMIT, GROUPS };
enum { ALLOC, INIT, COMBINE, ATOMIC, CLEANUP }; /* a reduction's regions */
enum { PUSHED_LIMIT = 4 };

typedef struct {
  MlirOperation recipe;
  LLVMTypeRef type; /* null if it is reduced by reference */
  LLVMValueRef shared, own;
} TeamReduction;

typedef struct {
  Operands groups[GROUPS];
  MlirOperation marker;
  LLVMValueRef inherited_limit;
  LLVMValueRef unconverted[GROUPS];
  TeamReduction *reductions;
  LLVMValueRef ident;
} Teams;

static const int counts[] = {LOWER, UPPER, THREAD_LIMIT};
enum { COUNTS = sizeof counts / sizeof *counts };

static Teams *state_of(Unit *unit, Handle op) {
  Teams *teams = ferry_table_get(&unit->teams, op);
  if (!teams) {
    teams = FERRY_NEW(&unit->arena, Teams, 1);
    ferry_table_set(&unit->arena, &unit->teams, op, teams);
  }
  return teams;
}

void ferry_limit_teams(Emitter *e, const Bindings *bindings) {
  const Launch *launch = &e->construct->launch;
  if (!launch->teams_inherit_limit)
    return;
  LLVMValueRef limit =
      launch->target_limit.is_constant
          ? ferry_operand_value(e, launch->target_limit)
          : ferry_table_get(&bindings->operands, launch->target_limit.handle);
  state_of(e->unit, launch->teams)->inherited_limit =
      ferry_convert(e->unit, limit, e->unit->i32);
}

/* LLVM lists the newest use first. */
static LLVMValueRef newest_call(const Unit *unit, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
  LLVMUseRef use = function ? LLVMGetFirstUse(function) : NULL;
  return use ? LLVMGetUser(use) : NULL;
}

static LLVMValueRef ident_of(Unit *unit, MlirOperation op) {
  MlirStringRef name =
      ferry_string_attribute(ferry_ancestor(op, "llvm.func"), "sym_name");
  return ferry_ident(unit, ferry_read_source(mlirOperationGetLocation(op)),
                     name.length ? name.data : "");
}

/* Gives what the region yields, or else `first`; null on failure. */
static LLVMValueRef run_region(Unit *unit, const TeamReduction *reduction,
                               int index, LLVMValueRef first,
                               LLVMValueRef second) {
  MlirBlock block = ferry_entry_block(reduction->recipe, index);
  if (mlirBlockIsNull(block))
    return first;
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(block); ++i)
    ferry_shim_bind(unit->shim, mlirBlockGetArgument(block, i),
                    i ? second : first);
  return ferry_run_recipe(unit, reduction->recipe, index, first);
}

static bool make_own_copy(Unit *unit, TeamReduction *r) {
  LLVMBuilderRef builder = unit->builder;
  if (!r->type) {
    LLVMValueRef storage = run_region(unit, r, ALLOC, r->shared, NULL);
    r->own = storage ? run_region(unit, r, INIT, r->shared, storage) : NULL;
    return r->own != NULL;
  }
  r->own = LLVMBuildAlloca(builder, r->type, "omp.team.reduction");
  LLVMValueRef identity = run_region(
      unit, r, INIT, LLVMBuildLoad2(builder, r->type, r->shared, ""), NULL);
  if (identity)
    LLVMBuildStore(builder, identity, r->own);
  return identity != NULL;
}

static bool begin_reductions(Unit *unit, MlirOperation op, Teams *teams) {
  size_t count = teams->groups[REDUCTION].count;
  MlirAttribute symbols = ferry_attribute(op, "reduction_syms");
  MlirAttribute by_reference = ferry_attribute(op, "reduction_byref");
  teams->reductions = FERRY_NEW(&unit->arena, TeamReduction, count);
  for (size_t i = 0; i < count; ++i) {
    TeamReduction *r = &teams->reductions[i];
    MlirValue argument = mlirOperationGetOperand(teams->marker, (intptr_t)i);
    r->recipe = ferry_find_symbol(
        &unit->reader, mlirArrayAttrGetElement(symbols, (intptr_t)i));
    if (!by_reference.ptr ||
        !mlirDenseBoolArrayGetElement(by_reference, (intptr_t)i))
      r->type =
          ferry_shim_type(unit->shim, ferry_type_attribute(r->recipe, "type"));
    r->shared = ferry_shim_value(unit->shim, argument);
    if (!make_own_copy(unit, r))
      return false;
    ferry_shim_bind(unit->shim, argument, r->own);
  }
  return true;
}

static bool add_to_shared(Unit *unit, const TeamReduction *r) {
  LLVMBuilderRef builder = unit->builder;
  if (!r->type)
    return run_region(unit, r, COMBINE, r->shared, r->own) &&
           run_region(unit, r, CLEANUP, r->own, NULL);
  LLVMValueRef shared = LLVMBuildLoad2(builder, r->type, r->shared, "");
  LLVMValueRef own = LLVMBuildLoad2(builder, r->type, r->own, "");
  LLVMValueRef sum = run_region(unit, r, COMBINE, shared, own);
  if (sum)
    LLVMBuildStore(builder, sum, r->shared);
  return sum && run_region(unit, r, CLEANUP, own, NULL);
}

static bool end_reductions(Unit *unit, const Teams *teams) {
  if (!unit->teams_lock) {
    unit->teams_lock = ferry_add_global(
        unit, ".omp.teams.reduction.lock",
        LLVMConstNull(LLVMArrayType2(unit->i32, 8)), LLVMInternalLinkage);
    LLVMSetAlignment(unit->teams_lock, 8);
  }
  LLVMValueRef thread = FERRY_CALL(unit, RUNTIME_THREAD_ID, teams->ident);
  FERRY_CALL(unit, RUNTIME_CRITICAL, teams->ident, thread, unit->teams_lock);
  for (size_t i = 0; i < teams->groups[REDUCTION].count; ++i)
    if (!add_to_shared(unit, &teams->reductions[i]))
      return false;
  FERRY_CALL(unit, RUNTIME_END_CRITICAL, teams->ident, thread,
             unit->teams_lock);
  return true;
}

/* After the teams, one thread adds their sum to the original. Upstream has it
 * wait for the threads around the target, which are not coming. */
static void reduce_alone(const Unit *unit) {
  LLVMValueRef reduce = newest_call(unit, "__kmpc_reduce");
  LLVMReplaceAllUsesWith(reduce, ferry_i32(unit, 1));
  LLVMInstructionEraseFromParent(reduce);
  LLVMInstructionEraseFromParent(newest_call(unit, "__kmpc_end_reduce"));
  LLVMInstructionEraseFromParent(newest_call(unit, "__kmpc_barrier"));
}

static bool has_pushed_counts(const Teams *teams) {
  return teams->groups[IF].count || teams->groups[UPPER].count ||
         teams->groups[LOWER].count;
}

static bool begin_region(Unit *unit, MlirOperation op, Teams *teams) {
  for (size_t i = 0; i < COUNTS; ++i)
    if (teams->unconverted[counts[i]])
      ferry_shim_bind(unit->shim, ferry_operand(teams->groups[counts[i]], 0),
                      teams->unconverted[counts[i]]);
  if (teams->inherited_limit && has_pushed_counts(teams))
    LLVMSetOperand(newest_call(unit, "__kmpc_push_num_teams_51"), PUSHED_LIMIT,
                   teams->inherited_limit);
  return begin_reductions(unit, op, teams);
}

bool ferry_forward_in_teams(Unit *unit, MlirOperation op) {
  MlirOperation parent = mlirOperationGetParentOperation(op);
  Teams *teams = ferry_table_get(&unit->teams, parent.ptr);
  if (teams && op.ptr == teams->marker.ptr)
    return begin_region(unit, parent, teams);
  if (teams && teams->groups[REDUCTION].count &&
      ferry_op_is(op, "omp.terminator") && !end_reductions(unit, teams))
    return false;
  return ferry_shim_forward(unit->shim, op);
}

static bool convert_counts(Unit *unit, Teams *teams) {
  bool any = false;
  for (size_t i = 0; i < COUNTS; ++i) {
    MlirValue count = ferry_operand(teams->groups[counts[i]], 0);
    LLVMValueRef value = count.ptr ? ferry_shim_value(unit->shim, count) : NULL;
    if (value && LLVMTypeOf(value) != unit->i32) {
      teams->unconverted[counts[i]] = value;
      ferry_shim_bind(unit->shim, count, ferry_convert(unit, value, unit->i32));
      any = true;
    }
  }
  return any;
}

/* The marker uses the reduction variables outside any distribute loop, which is
 * what makes upstream reduce after the teams, and not within them. */
static void lend_marker(Unit *unit, MlirOperation op, Teams *teams) {
  MlirBlock block = ferry_entry_block(op, 0);
  size_t count = teams->groups[REDUCTION].count;
  MlirValue *variables = FERRY_NEW(&unit->arena, MlirValue, count);
  for (size_t i = 0; i < count; ++i)
    variables[i] = mlirBlockGetArgument(
        block, (intptr_t)(teams->groups[PRIVATE].count + i));
  MlirOperationState state =
      mlirOperationStateGet(mlirStringRefCreateFromCString("omp.flush"),
                            mlirOperationGetLocation(op));
  if (count)
    mlirOperationStateAddOperands(&state, (intptr_t)count, variables);
  teams->marker = mlirOperationCreate(&state);
  mlirBlockInsertOwnedOperation(block, 0, teams->marker);
}

bool ferry_forward_teams(Unit *unit, MlirOperation op) {
  if (mlirBlockIsNull(ferry_entry_block(op, 0)))
    return ferry_error(
        mlirOperationGetLocation(op),
        "the region of omp.teams is empty; end it with omp.terminator");
  Teams *teams = state_of(unit, op.ptr);
  ferry_operand_groups(op, teams->groups, GROUPS);
  bool reduces = teams->groups[REDUCTION].count;
  if (!convert_counts(unit, teams) && !reduces && !teams->inherited_limit)
    return ferry_shim_forward(unit->shim, op);

  teams->ident = ident_of(unit, op);
  if (teams->inherited_limit && !has_pushed_counts(teams)) {
    LLVMValueRef thread = FERRY_CALL(unit, RUNTIME_THREAD_ID, teams->ident);
    FERRY_CALL(unit, RUNTIME_PUSH_NUM_TEAMS, teams->ident, thread,
               ferry_i32(unit, 0), ferry_i32(unit, 0), teams->inherited_limit);
  }
  lend_marker(unit, op, teams);
  bool ok = ferry_shim_forward(unit->shim, op);
  mlirOperationDestroy(teams->marker);
  /* The region may be translated once more. */
  *teams = (Teams){.inherited_limit = teams->inherited_limit};
  if (ok && reduces)
    reduce_alone(unit);
  return ok;
}
