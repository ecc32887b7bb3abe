/* A thread's own copies of a construct's private and reduction variables. */
#include "translation/emit/kernel/nested/nested.h"

static MlirWalkResult find_growing_alloca(MlirOperation op, void *found) {
  int64_t count = 0;
  if (ferry_op_is(op, "llvm.alloca") &&
      !ferry_constant_integer(mlirOperationGetOperand(op, 0), &count))
    *(bool *)found = true;
  return MlirWalkResultAdvance;
}

/* A construct may be in a loop, so it gives back the stack that it takes. */
static Copy begin_copy(Nested *n, ClauseKind clause, size_t index) {
  Unit *unit = n->unit;
  Copy copy = {.recipe = ferry_clause_recipe(&unit->reader, &n->directive,
                                             clause, index),
               .variable = ferry_operand(n->directive.clauses[clause], index)};
  copy.original = ferry_shim_value(unit->shim, copy.variable);
  bool grows = false;
  mlirOperationWalk(copy.recipe, find_growing_alloca, &grows, MlirWalkPreOrder);
  if (grows && !n->stack)
    n->stack = ferry_shim_save_stack(unit->shim);
  return copy;
}

static LLVMTypeRef type_of(Unit *unit, const Copy *copy) {
  return ferry_shim_type(unit->shim,
                         ferry_type_attribute(copy->recipe, "type"));
}

static bool initialize_reduction(Unit *unit, Copy *copy) {
  LLVMBuilderRef b = unit->builder;
  MlirOperation recipe = copy->recipe;
  bool takes_storage =
      mlirBlockGetNumArguments(ferry_entry_block(recipe, REDUCTION_INIT)) > 1;
  LLVMValueRef storage =
      ferry_run_recipe(unit, recipe, REDUCTION_ALLOC, NULL, copy->original);
  LLVMValueRef mold = copy->original;
  if (copy->type && ferry_reads_original(recipe, REDUCTION_INIT))
    mold = LLVMBuildLoad2(b, copy->type, mold, "");
  copy->own = storage ? ferry_run_recipe(unit, recipe, REDUCTION_INIT, mold,
                                         takes_storage ? storage : mold)
                      : NULL;
  if (copy->own && copy->type) {
    LLVMValueRef identity = copy->own;
    copy->own = ferry_stack_cell(unit, copy->type, "omp.reduction");
    LLVMBuildStore(b, identity, copy->own);
  }
  return copy->own != NULL;
}

static void bind(const Nested *n, ClauseKind clause, size_t index,
                 LLVMValueRef value) {
  MlirValue argument = ferry_clause_argument(&n->directive, clause, index);
  ferry_shim_bind(n->unit->shim, argument,
                  ferry_as_argument(n->unit, argument, value));
}

/* Tasks that run one after the other can all work on the original. */
static void bind_originals(const Nested *n, ClauseKind clause) {
  Operands variables = n->directive.clauses[clause];
  for (size_t i = 0; i < variables.count; ++i)
    bind(n, clause, i,
         ferry_shim_value(n->unit->shim, ferry_operand(variables, i)));
}

/* mode.c has made sure that the threads can reduce such an array. */
static bool leaves_to_threads(const Nested *n, size_t reduction) {
  const Kernel *kernel = n->unit->kernel;
  return ferry_is_directive(n, DIRECTIVE_TEAMS) && ferry_is_spmd(kernel) &&
         !kernel->is_bare &&
         ferry_reduces_by_reference(&n->directive, reduction);
}

bool ferry_begin_copies(Nested *n) {
  Unit *unit = n->unit;
  const Directive *d = &n->directive;
  bind_originals(n, CLAUSE_IN_REDUCTION);
  bind_originals(n, CLAUSE_TASK_REDUCTION);
  for (size_t i = 0; i < d->clauses[CLAUSE_PRIVATE].count; ++i) {
    Copy copy = begin_copy(n, CLAUSE_PRIVATE, i);
    copy.own = ferry_make_private(
        unit, copy.recipe, copy.original,
        ferry_stack_cell(unit, type_of(unit, &copy), "omp.private.alloc"));
    if (!copy.own)
      return false;
    bind(n, CLAUSE_PRIVATE, i, copy.own);
    *FERRY_PUSH(&n->arena, n->privates) = copy;
  }
  /* No thread may change an original while another has yet to read it. */
  bool must_wait = ferry_has_attribute(d->op, "private_needs_barrier");
  for (size_t i = 0; i < d->clauses[CLAUSE_REDUCTION].count; ++i) {
    if (leaves_to_threads(n, i)) {
      bind(n, CLAUSE_REDUCTION, i,
           ferry_shim_value(unit->shim,
                            ferry_operand(d->clauses[CLAUSE_REDUCTION], i)));
      continue;
    }
    Copy copy = begin_copy(n, CLAUSE_REDUCTION, i);
    copy.type = ferry_reduces_by_reference(d, i) ? NULL : type_of(unit, &copy);
    must_wait |= copy.type && ferry_reads_original(copy.recipe, REDUCTION_INIT);
    if (!initialize_reduction(unit, &copy))
      return false;
    bind(n, CLAUSE_REDUCTION, i, copy.own);
    *FERRY_PUSH(&n->arena, n->reductions) = copy;
  }
  if (must_wait && ferry_spans_team(n))
    ferry_barrier(n);
  return true;
}

bool ferry_end_copies(Nested *n) {
  Unit *unit = n->unit;
  if (n->reductions.count && !ferry_combine_copies(n))
    return false;
  for (size_t i = 0; i < n->reductions.count; ++i) {
    const Copy *copy = &n->reductions.items[i];
    if (!ferry_entry_block(copy->recipe, REDUCTION_CLEANUP).ptr)
      continue;
    LLVMValueRef own =
        copy->type ? LLVMBuildLoad2(unit->builder, copy->type, copy->own, "")
                   : copy->own;
    if (!ferry_run_recipe(unit, copy->recipe, REDUCTION_CLEANUP, NULL, own))
      return false;
  }
  for (size_t i = 0; i < n->privates.count; ++i)
    if (!ferry_destroy_private(unit, n->privates.items[i].recipe,
                               n->privates.items[i].own))
      return false;
  if (n->stack)
    ferry_shim_restore_stack(unit->shim, n->stack);
  return true;
}
