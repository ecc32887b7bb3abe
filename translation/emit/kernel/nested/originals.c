/* Adding one copy of a reduction's variable to the original. On a GPU other
 * teams may be adding to it too, so that takes an atomic operation, or else a
 * lock. */
#include "translation/emit/kernel/nested/reduce.h"

bool ferry_add(Unit *unit, const Copy *copy, LLVMValueRef to,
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

static void update(Unit *unit, LLVMAtomicRMWBinOp operation,
                   LLVMValueRef address, LLVMValueRef value) {
  LLVMBuildAtomicRMW(unit->builder, operation, address, value,
                     LLVMAtomicOrderingMonotonic, false);
}

/* Most teams leave a maximum or a flag as it is, and then write nothing. */
static bool exchange(Unit *unit, const Copy *copy, LLVMValueRef own) {
  LLVMBuilderRef b = unit->builder;
  unsigned size = (unsigned)LLVMStoreSizeOfType(
      LLVMGetModuleDataLayout(unit->module), copy->type);
  LLVMTypeRef word = LLVMIntTypeInContext(unit->context, 8 * size);
  LLVMBasicBlockRef again = ferry_new_block(unit, "omp.exchange");
  ferry_fall_into(unit, again);
  LLVMValueRef old = LLVMBuildLoad2(b, word, copy->original, "");
  LLVMSetOrdering(old, LLVMAtomicOrderingMonotonic);
  LLVMSetAlignment(old, size);
  LLVMValueRef sum =
      ferry_run_recipe(unit, copy->recipe, REDUCTION_COMBINE,
                       LLVMBuildBitCast(b, old, copy->type, ""), own);
  if (!sum)
    return false;
  sum = LLVMBuildBitCast(b, sum, word, "");
  LLVMBasicBlockRef done =
      ferry_begin_if(unit, LLVMBuildICmp(b, LLVMIntNE, sum, old, ""));
  LLVMValueRef result = LLVMBuildAtomicCmpXchg(
      b, copy->original, old, sum, LLVMAtomicOrderingMonotonic,
      LLVMAtomicOrderingMonotonic, false);
  LLVMBuildCondBr(b, LLVMBuildExtractValue(b, result, 1, ""), done, again);
  ferry_start_block(unit, done);
  return true;
}

/* A GPU has no atomic operation for an address on the stack, and no other
 * thread can reach one. */
bool ferry_add_atomically(Unit *unit, const Copy *copy) {
  LLVMBuilderRef b = unit->builder;
  LLVMBasicBlockRef done = ferry_new_block(unit, "omp.added");
  LLVMBasicBlockRef elsewhere =
      ferry_begin_if(unit, ferry_is_on_stack(unit, copy->original));
  if (!ferry_add(unit, copy, copy->original, copy->own))
    return false;
  LLVMBuildBr(b, done);
  ferry_start_block(unit, elsewhere);
  Atomicity atomicity = ferry_atomicity(unit, copy->recipe);
  LLVMValueRef own = LLVMBuildLoad2(b, copy->type, copy->own, "");
  if (atomicity.kind == ATOMIC_OPERATION)
    update(unit, atomicity.operations[0], copy->original, own);
  for (unsigned i = 0; i < 2 && atomicity.kind == ATOMIC_PAIR; ++i) {
    LLVMValueRef part =
        LLVMBuildStructGEP2(b, copy->type, copy->original, i, "");
    update(unit, atomicity.operations[i], part,
           LLVMBuildExtractValue(b, own, i, ""));
  }
  if (atomicity.kind == ATOMIC_EXCHANGE && !exchange(unit, copy, own))
    return false;
  ferry_fall_into(unit, done);
  return true;
}

/* Behind a local that is reduced by reference, such as a descriptor, there may
 * be data of the whole device. */
static bool is_the_teams_own(const Nested *n, const Copy *copy) {
  const Kernel *kernel = n->unit->kernel;
  MlirValue variable = ferry_variable_of(copy->variable);
  MlirOperation owner = ferry_argument_owner(variable);
  if (kernel && kernel->is_bare)
    return false;
  if (ferry_op_is(owner, "omp.teams") && !copy->type) {
    Directive teams = ferry_directive(owner);
    size_t index = 0;
    return ferry_clause_of_argument(
               &teams, (size_t)mlirBlockArgumentGetArgNumber(variable),
               &index) == CLAUSE_REDUCTION;
  }
  return copy->type &&
         (ferry_local_of(kernel, variable) || ferry_op_is(owner, "omp.teams") ||
          ferry_op_is(ferry_defining_op(variable), "llvm.alloca"));
}

bool ferry_add_to_original(const Nested *n, const Copy *copy) {
  Unit *unit = n->unit;
  if (is_the_teams_own(n, copy))
    return ferry_add(unit, copy, copy->original, copy->own);
  if (copy->type && ferry_has_warps(unit) &&
      ferry_atomicity(unit, copy->recipe).kind != ATOMIC_NEVER)
    return ferry_add_atomically(unit, copy);
  Exclusion exclusion = ferry_begin_exclusion(n, REDUCTION_LOCK);
  if (!ferry_add(unit, copy, copy->original, copy->own))
    return false;
  ferry_end_exclusion(n, &exclusion);
  return true;
}
