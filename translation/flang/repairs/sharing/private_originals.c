/* A variable that is private on a combined construct is private on its
 * innermost part, and flang still maps it `tofrom` on the target. That costs
 * two copies, and the second may hit read-only memory, or a stack frame that a
 * deferred kernel has outlived.
 *
 * The map must stay, because the private copies take their shape from its
 * argument. But if nothing else uses that, it need not move anything. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/ir/directive.h"
#include "translation/support/table.h"

#include <string.h>

static bool is_made_private(const Site *site, MlirOpOperand use) {
  MlirOperation op = mlirOpOperandGetOwner(use);
  if (!ferry_has_attribute(op, "private_syms"))
    return false;
  size_t index = mlirOpOperandGetOperandNumber(use);
  if (ferry_op_is(op, "omp.loop")) {
    Operands privates;
    ferry_operand_groups(op, &privates, 1);
    if (index >= privates.count)
      return false;
  } else {
    if (ferry_directive_kind(op) == DIRECTIVE_NONE)
      return false;
    Directive directive = ferry_directive(op);
    if (ferry_clause_of_operand(&directive, index, &index) != CLAUSE_PRIVATE)
      return false;
  }
  return !ferry_is_firstprivate(site->arena,
                                ferry_private_recipe(site, op, index));
}

static bool is_descriptor(Arena *arena, MlirValue value) {
  return ferry_text_begins(ferry_type_of(arena, value), "!fir.box<");
}

/* Whether an op's results are the same variable, or its descriptor. */
static bool passes_on(Arena *arena, MlirOperation op) {
  return ferry_op_is(op, "hlfir.declare") || ferry_op_is(op, "fir.embox") ||
         ferry_op_is(op, "fir.rebox") || ferry_op_is(op, "fir.box_addr") ||
         (ferry_op_is(op, "fir.load") &&
          is_descriptor(arena, mlirOperationGetResult(op, 0)));
}

bool ferry_is_only_private(const Site *site, MlirValue variable) {
  Arena *arena = site->arena;
  FERRY_LIST(MlirValue) names = {0};
  Table holders = {0};
  bool is_private = false;
  *FERRY_PUSH(arena, names) = variable;
  while (names.count) {
    MlirValue name = names.items[--names.count];
    for (MlirOpOperand use = mlirValueGetFirstUse(name);
         !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
      MlirOperation op = mlirOpOperandGetOwner(use);
      if (passes_on(arena, op)) {
        for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
          *FERRY_PUSH(arena, names) = mlirOperationGetResult(op, i);
      } else if (ferry_op_is(op, "fir.store")) {
        /* An array's descriptor is put on the stack for the clause. */
        MlirValue holder = mlirOperationGetOperand(op, 1);
        if (!ferry_op_is(ferry_defining_op(holder), "fir.alloca"))
          return false;
        if (!ferry_table_get(&holders, holder.ptr))
          *FERRY_PUSH(arena, names) = holder;
        ferry_table_set(arena, &holders, holder.ptr, op.ptr);
      } else if (is_made_private(site, use)) {
        is_private = true;
      } else if (!ferry_op_is(op, "fir.box_dims")) {
        return false;
      }
    }
  }
  return is_private && !ferry_uses_before_region(arena, variable).count;
}

/* An empty section takes no storage on the device either. */
static void empty_bounds(MlirOperation bounds) {
  Operands groups[BOUND_GROUPS];
  ferry_operand_groups(bounds, groups, BOUND_GROUPS);
  for (int i = 0; i <= BOUND_EXTENT; ++i)
    if (groups[i].count)
      mlirOperationSetOperand(
          bounds, groups[i].first,
          ferry_insert_bound(i == BOUND_UPPER ? -1 : 0, bounds));
}

void ferry_unmap_private_originals(const Site *site) {
  Arena *arena = site->arena;
  MlirBlock body = ferry_entry_block(site->op, 0);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(body); ++i) {
    MlirValue variable = mlirBlockGetArgument(body, i);
    MlirOperation map = ferry_map_of_argument(variable);
    if (!map.ptr || !ferry_map_says(arena, map, "implicit") ||
        !ferry_map_says(arena, map, "from") ||
        !ferry_is_only_private(site, variable))
      continue;
    /* A private record asks which of the original's components are allocated,
     * and a private allocatable whether the original is. */
    const char *type = ferry_type_of(arena, variable).data;
    bool has_descriptor =
        ferry_holds_descriptor(mlirStringRefCreateFromCString(type));
    bool is_read = has_descriptor && strstr(type, "!fir.type<");
    ferry_set_map_type(map, is_read ? "to|implicit" : "storage|implicit");
    /* The original may be gone by the time that a deferred kernel asks. */
    if (ferry_private_reads_contents(ferry_type_of(arena, variable)))
      ferry_remove_attribute(site->op, "nowait");
    if (has_descriptor)
      continue;
    MlirOperation last = ferry_defining_op(
        mlirOperationGetOperand(map, mlirOperationGetNumOperands(map) - 1));
    if (ferry_op_is(last, "omp.map.bounds") && strstr(type, "!fir.array<"))
      empty_bounds(last);
  }
}
