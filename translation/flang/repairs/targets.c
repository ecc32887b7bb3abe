#include "translation/flang/repairs/targets.h"
#include "translation/ir/target_maps.h"
#include "translation/support/table.h"

Operands ferry_target_maps(MlirOperation target) {
  return ferry_group(target, TARGET_MAPS);
}

Operands ferry_target_privates(MlirOperation target) {
  return ferry_group(target, TARGET_PRIVATES);
}

MlirOperation ferry_private_recipe(const Site *site, MlirOperation op,
                                   size_t index) {
  MlirAttribute symbol = mlirArrayAttrGetElement(
      ferry_attribute(op, "private_syms"), (intptr_t)index);
  return ferry_named_op(site->symbols, symbol);
}

bool ferry_is_firstprivate(Arena *arena, MlirOperation recipe) {
  return ferry_has_word(arena, ferry_attribute(recipe, "data_sharing_type"),
                        "firstprivate");
}

MlirOperation ferry_map_of_argument(MlirValue value) {
  MlirOperation target = ferry_argument_owner(value);
  if (!ferry_op_is(target, "omp.target"))
    return (MlirOperation){0};
  Operands maps = ferry_target_maps(target);
  size_t first = ferry_first_map_argument(target);
  size_t index = (size_t)mlirBlockArgumentGetArgNumber(value);
  if (index < first || index - first >= maps.count)
    return (MlirOperation){0};
  return ferry_defining_op(ferry_operand(maps, index - first));
}

MlirValue ferry_map_argument(MlirOperation target, size_t index) {
  return mlirBlockGetArgument(
      ferry_entry_block(target, 0),
      (intptr_t)(ferry_first_map_argument(target) + index));
}

int64_t ferry_private_map(MlirOperation target, size_t index) {
  MlirAttribute positions = ferry_attribute(target, "private_maps");
  return positions.ptr ? mlirDenseI64ArrayGetElement(positions, (intptr_t)index)
                       : -1;
}

void ferry_add_target_maps(Arena *arena, MlirOperation target, Values added) {
  if (!added.count)
    return;
  Target open = ferry_open_target(arena, target);
  for (size_t i = 0; i < added.count; ++i)
    ferry_add_map(&open, ferry_defining_op(added.items[i]));
  ferry_close_target(&open);
}

static void renumber_private_maps(Arena *arena, MlirOperation target,
                                  const bool *is_gone, size_t count) {
  MlirAttribute old = ferry_attribute(target, "private_maps");
  if (!old.ptr)
    return;
  int64_t *moved = FERRY_NEW(arena, int64_t, count);
  for (size_t i = 1; i < count; ++i)
    moved[i] = moved[i - 1] + !is_gone[i - 1];
  intptr_t privates = mlirDenseArrayGetNumElements(old);
  int64_t *positions = FERRY_NEW(arena, int64_t, (size_t)privates);
  for (intptr_t i = 0; i < privates; ++i) {
    int64_t position = mlirDenseI64ArrayGetElement(old, i);
    positions[i] = position < 0 ? position : moved[position];
  }
  ferry_set_attribute(target, "private_maps",
                      mlirDenseI64ArrayGet(mlirOperationGetContext(target),
                                           privates, positions));
}

void ferry_erase_maps(Arena *arena, MlirOperation target, const bool *is_gone) {
  Operands maps = ferry_target_maps(target);
  if (!maps.count)
    return;
  intptr_t first = mlirBlockArgumentGetArgNumber(ferry_map_argument(target, 0));
  MlirOperation *ops = FERRY_NEW(arena, MlirOperation, maps.count);
  for (size_t i = maps.count; i-- > 0;) {
    ops[i] = ferry_defining_op(ferry_operand(maps, i));
    if (is_gone[i])
      mlirBlockEraseArgument(ferry_entry_block(target, 0),
                             (unsigned)first + (unsigned)i);
  }
  ferry_erase_operands(arena, maps, is_gone);
  renumber_private_maps(arena, target, is_gone, maps.count);
  /* Flang's passes expect every map to have a user. */
  for (size_t i = 0; i < maps.count; ++i)
    if (is_gone[i] && !ferry_is_used(mlirOperationGetResult(ops[i], 0)))
      mlirOperationDestroy(ops[i]);
}

/* A dummy's descriptor is put on the stack for its map. */
static MlirOperation declaration_behind(MlirValue address) {
  MlirOperation op = ferry_defining_op(address);
  for (MlirOpOperand use = mlirValueGetFirstUse(address);
       ferry_op_is(op, "fir.alloca") && !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use))
    if (ferry_op_is(mlirOpOperandGetOwner(use), "fir.store"))
      op = ferry_defining_op(
          mlirOperationGetOperand(mlirOpOperandGetOwner(use), 0));
  return ferry_op_is(op, "fir.box_addr")
             ? ferry_defining_op(mlirOperationGetOperand(op, 0))
             : op;
}

OperandUses ferry_uses_before_region(Arena *arena, MlirValue argument) {
  MlirValue address =
      mlirOperationGetOperand(ferry_map_of_argument(argument), 0);
  MlirOperation declaration = declaration_behind(address);
  Operands evaluated =
      ferry_group(ferry_argument_owner(argument), TARGET_HOST_EVAL);
  FERRY_LIST(MlirValue) values = {0};
  Table seen = {0};
  OperandUses uses = {0};
  for (size_t i = 0; i < evaluated.count; ++i)
    *FERRY_PUSH(arena, values) = ferry_operand(evaluated, i);
  while (values.count && declaration.ptr) {
    MlirOperation op = ferry_defining_op(values.items[--values.count]);
    if (!op.ptr || ferry_op_is(op, "hlfir.declare") ||
        ferry_table_get(&seen, op.ptr))
      continue;
    ferry_table_set(arena, &seen, op.ptr, op.ptr);
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i) {
      MlirValue operand = mlirOperationGetOperand(op, i);
      *FERRY_PUSH(arena, values) = operand;
      if (mlirOperationEqual(ferry_defining_op(operand), declaration))
        *FERRY_PUSH(arena, uses) = (OperandUse){op, (unsigned)i};
    }
  }
  return uses;
}
