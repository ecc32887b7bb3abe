/* A kernel's variables on the stack, and what its region does with them. */
#include "translation/emit/kernel/kernel.h"
#include "translation/ir/directive.h"

static bool derives_address(MlirOperation op) {
  return ferry_op_is(op, "llvm.getelementptr") ||
         ferry_op_is(op, "llvm.addrspacecast") ||
         ferry_op_is(op, "llvm.bitcast");
}

MlirValue ferry_variable_of(MlirValue address) {
  while (derives_address(ferry_defining_op(address)))
    address = mlirOperationGetOperand(ferry_defining_op(address), 0);
  return address;
}

bool ferry_needs_operand(Unit *unit, MlirOpOperand use) {
  MlirOperation user = mlirOpOperandGetOwner(use);
  if (!mlirOperationGetNumRegions(user))
    return true;
  Directive directive = ferry_directive(user);
  size_t index = 0;
  if (ferry_clause_of_operand(&directive, mlirOpOperandGetOperandNumber(use),
                              &index) != CLAUSE_PRIVATE)
    return true;
  MlirOperation recipe =
      ferry_clause_recipe(&unit->reader, &directive, CLAUSE_PRIVATE, index);
  return !recipe.ptr || ferry_reads_original(recipe, RECIPE_INIT) ||
         ferry_reads_original(recipe, RECIPE_COPY);
}

/* Flang tests whether an argument is present in this way. */
static bool is_only_compared(MlirOperation cast) {
  for (MlirOpOperand use =
           mlirValueGetFirstUse(mlirOperationGetResult(cast, 0));
       use.ptr; use = mlirOpOperandGetNextUse(use))
    if (!ferry_op_is(mlirOpOperandGetOwner(use), "llvm.icmp"))
      return false;
  return true;
}

/* USE_REDUCE is for what the team's first thread alone reads and writes. */
static unsigned use_in_clause(Unit *unit, MlirOpOperand use,
                              MlirOperation parallel) {
  MlirOperation user = mlirOpOperandGetOwner(use);
  Directive directive = ferry_directive(user);
  size_t index = 0;
  ClauseKind clause = ferry_clause_of_operand(
      &directive, mlirOpOperandGetOperandNumber(use), &index);
  if (clause == CLAUSE_PRIVATE)
    return ferry_needs_operand(unit, use) ? USE_READ : 0;
  if (clause != CLAUSE_REDUCTION)
    return USE_OTHER;
  /* Of an array that is reduced by elements, this is the descriptor. */
  if (ferry_reduces_by_reference(&directive, index))
    return ferry_element_recipe(
               unit,
               ferry_clause_recipe(&unit->reader, &directive, clause, index))
                   .ptr
               ? USE_READ
               : USE_OTHER;
  bool is_workshared = directive.kind == DIRECTIVE_WSLOOP ||
                       directive.kind == DIRECTIVE_SECTIONS;
  MlirOperation team =
      is_workshared ? ferry_ancestor(user, "omp.parallel") : user;
  return directive.kind == DIRECTIVE_TEAMS || team.ptr == parallel.ptr
             ? USE_REDUCE
             : USE_OTHER;
}

static unsigned kind_of_use(Unit *unit, MlirOpOperand use,
                            MlirOperation parallel) {
  MlirOperation user = mlirOpOperandGetOwner(use);
  unsigned position = mlirOpOperandGetOperandNumber(use);
  if (ferry_op_is(user, "llvm.load"))
    return USE_READ;
  if (ferry_op_is(user, "llvm.store"))
    return position == 1 ? USE_WRITE : USE_OTHER;
  if (ferry_op_begins(user, "llvm.intr.mem"))
    return position == 0 ? USE_WRITE : USE_READ;
  if (ferry_op_begins(user, "llvm.intr.dbg.") ||
      ferry_op_begins(user, "llvm.intr.lifetime.") ||
      ferry_op_is(user, "llvm.icmp") ||
      (ferry_op_is(user, "llvm.ptrtoint") && is_only_compared(user)))
    return 0;
  return use_in_clause(unit, use, parallel);
}

Uses ferry_uses_of(Unit *unit, MlirValue variable, MlirOperation parallel) {
  Arena arena = {0};
  FERRY_LIST(MlirValue) addresses = {0};
  Uses uses = {0};
  for (size_t done = 0;; variable = addresses.items[done++]) {
    for (MlirOpOperand use = mlirValueGetFirstUse(variable); use.ptr;
         use = mlirOpOperandGetNextUse(use)) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      if (derives_address(user))
        *FERRY_PUSH(&arena, addresses) = mlirOperationGetResult(user, 0);
      else if (ferry_is_within(user, parallel))
        uses.inside |= kind_of_use(unit, use, parallel);
      else
        uses.outside |= kind_of_use(unit, use, parallel);
    }
    if (done == addresses.count)
      break;
  }
  ferry_free_arena(&arena);
  return uses;
}

Local *ferry_local_of(const Kernel *kernel, MlirValue address) {
  return kernel ? ferry_table_get(&kernel->local_at,
                                  ferry_variable_of(address).ptr)
                : NULL;
}

bool ferry_is_mapped(const Kernel *kernel, MlirValue variable) {
  return kernel && kernel->is_on_gpu &&
         ferry_argument_owner(variable).ptr == kernel->target.ptr &&
         !ferry_local_of(kernel, variable);
}

Local *ferry_add_local(Kernel *kernel, MlirValue address, uint64_t size) {
  Local *local = FERRY_NEW(kernel->arena, Local, 1);
  *local = (Local){.address = address, .size = size};
  *FERRY_PUSH(kernel->arena, kernel->locals) = local;
  ferry_table_set(kernel->arena, &kernel->local_at, address.ptr, local);
  return local;
}

/* The alloca behind a bound argument, or null. An optional one is a choice
 * between null and its copy. */
static LLVMValueRef cell_behind(LLVMValueRef value, bool *is_whole) {
  enum { IF_PRESENT = 2 };
  *is_whole = true;
  while (LLVMIsAAddrSpaceCastInst(value) || LLVMIsAGetElementPtrInst(value) ||
         LLVMIsASelectInst(value)) {
    *is_whole &= LLVMIsAAddrSpaceCastInst(value) != NULL;
    value = LLVMGetOperand(value, LLVMIsASelectInst(value) ? IF_PRESENT : 0);
  }
  return LLVMIsAAllocaInst(value);
}

void ferry_find_local_arguments(Unit *unit, Kernel *kernel) {
  MlirBlock body = ferry_entry_block(kernel->target, 0);
  Table owners = {0};
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(body); ++i) {
    MlirValue argument = mlirBlockGetArgument(body, i);
    bool is_whole = false;
    LLVMValueRef cell =
        cell_behind(ferry_shim_value(unit->shim, argument), &is_whole);
    if (!cell)
      continue;
    Local *twin = ferry_table_get(&owners, cell);
    Local *local = ferry_add_local(kernel, argument, 0);
    ferry_table_set(kernel->arena, &owners, cell, local);
    if (twin) {
      *twin = (Local){.address = twin->address};
    } else if (is_whole) {
      local->size = LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module),
                                      LLVMGetAllocatedType(cell));
      local->is_idle =
          ferry_uses_of(unit, argument, (MlirOperation){0}).outside ==
          USE_WRITE;
    }
  }
}
