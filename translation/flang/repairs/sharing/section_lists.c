/* Flang lists the whole array for each section or element in `reduction`, and
 * the construct uses only the last copy. Under one operator that copy serves
 * for all, so the others, which the verifier refuses, are removed. Under two it
 * does not, and no copy can be made of an array whose size is not known. A
 * declared reduction is applied to an array as if that were one element. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/support/table.h"

#include <string.h>

static bool is_assumed_size(MlirOperation declaration) {
  if (!declaration.ptr || mlirOperationGetNumOperands(declaration) < 2)
    return false;
  MlirOperation shape =
      ferry_defining_op(mlirOperationGetOperand(declaration, 1));
  return ferry_op_begins(shape, "fir.shape") &&
         ferry_op_is(ferry_defining_op(mlirOperationGetOperand(
                         shape, mlirOperationGetNumOperands(shape) - 1)),
                     "fir.assumed_size_extent");
}

static void erase_reductions(Arena *arena, Operands variables,
                             const bool *is_gone) {
  MlirOperation op = variables.op;
  MlirAttribute old_symbols = ferry_attribute(op, "reduction_syms");
  MlirAttribute old_flags = ferry_attribute(op, "reduction_byref");
  MlirAttribute *symbols = FERRY_NEW(arena, MlirAttribute, variables.count);
  int *flags = FERRY_NEW(arena, int, variables.count);
  intptr_t kept = 0;
  for (size_t i = 0; i < variables.count; ++i) {
    if (is_gone[i]) {
      mlirBlockEraseArgument(ferry_entry_block(op, 0),
                             (unsigned)mlirBlockArgumentGetArgNumber(
                                 ferry_reduction_argument(variables, i)));
      continue;
    }
    symbols[kept] = mlirArrayAttrGetElement(old_symbols, (intptr_t)i);
    flags[kept++] = mlirDenseBoolArrayGetElement(old_flags, (intptr_t)i);
  }
  MlirContext context = mlirOperationGetContext(op);
  ferry_set_attribute(op, "reduction_syms",
                      mlirArrayAttrGet(context, kept, symbols));
  ferry_set_attribute(op, "reduction_byref",
                      mlirDenseBoolArrayGet(context, kept, flags));
  ferry_erase_operands(arena, variables, is_gone);
}

typedef struct {
  MlirValue argument;
  MlirAttribute recipe;
} Item;

static bool takes_array_for_element(const Site *site, const Item *item) {
  MlirOperation recipe = ferry_named_op(site->symbols, item->recipe);
  return strstr(ferry_type_of(site->arena, item->argument).data,
                "!fir.array<") &&
         !strstr(
             ferry_type_text(site->arena, ferry_type_attribute(recipe, "type")),
             "!fir.array<");
}

/* The parts of a combined construct would all say the same. */
static MlirWalkResult refuse(const Site *site, MlirOperation op,
                             MlirOperation variable, const char *reason) {
  *site->failed =
      !ferry_error(mlirOperationGetLocation(op), "cannot reduce '%s': %s",
                   ferry_declared_name(variable), reason);
  return MlirWalkResultSkip;
}

static MlirWalkResult settle_list(MlirOperation op, void *data) {
  const Site *site = data;
  Arena *arena = site->arena;
  Operands variables = ferry_reductions(op);
  if (!variables.count)
    return MlirWalkResultAdvance;
  bool *is_gone = FERRY_NEW(arena, bool, variables.count), repeats = false;
  Table items = {0}; /* by the variable's name */
  for (size_t i = variables.count; i-- > 0;) {
    Item *item = FERRY_NEW(arena, Item, 1);
    item->argument = ferry_reduction_argument(variables, i);
    item->recipe = mlirArrayAttrGetElement(
        ferry_attribute(op, "reduction_syms"), (intptr_t)i);
    MlirOperation variable = ferry_declaration_of(item->argument);
    if (!variable.ptr)
      continue;
    if (is_assumed_size(ferry_original_of(ferry_operand(variables, i))))
      return refuse(site, op, variable,
                    "flang reduces the whole array, whose size is assumed; "
                    "declare it with its size");
    if (takes_array_for_element(site, item))
      return refuse(site, op, variable,
                    "flang cannot apply a declared reduction to an array; use "
                    "an intrinsic operator, or a scalar for each element");
    const void *name = ferry_attribute(variable, "uniq_name").ptr;
    const Item *last = ferry_table_get(&items, name);
    if (!last) {
      ferry_table_set(arena, &items, name, item);
      continue;
    }
    if (!mlirAttributeEqual(last->recipe, item->recipe))
      return refuse(site, op, variable,
                    "its parts have different operators, and flang applies the "
                    "last to all; give each operator its own variable");
    mlirValueReplaceAllUsesOfWith(item->argument, last->argument);
    repeats = is_gone[i] = true;
  }
  if (repeats)
    erase_reductions(arena, variables, is_gone);
  return MlirWalkResultAdvance;
}

void ferry_settle_section_lists(const Site *site) {
  ferry_walk_device_code(site, settle_list, (void *)site);
}
