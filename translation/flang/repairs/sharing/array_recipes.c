/* The parts of the recipe that flang makes for reducing an array. */
#include "translation/flang/repairs/sharing/array_recipes.h"

static MlirWalkResult find_parts(MlirOperation op, void *data) {
  ArrayRecipe *parts = data;
  if (ferry_op_is(op, "hlfir.assign") && !parts->initial.ptr)
    parts->initial = mlirOperationGetOperand(op, 0);
  if (ferry_op_is(op, "fir.store") &&
      ferry_op_is(mlirOperationGetParentOperation(op), "fir.do_loop"))
    parts->store = op;
  return MlirWalkResultAdvance;
}

/* A complex or logical constant takes a few ops. */
static bool is_constant(MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  if (!ferry_op_is(op, "fir.convert") && !ferry_op_is(op, "fir.insert_value"))
    return ferry_op_is(op, "arith.constant") ||
           ferry_op_is(op, "fir.undefined");
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    if (!is_constant(mlirOperationGetOperand(op, i)))
      return false;
  return true;
}

MlirValue ferry_repeat_constant(MlirValue value, MlirOperation place) {
  MlirOperation op = ferry_insert_clone(ferry_defining_op(value), place);
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    mlirOperationSetOperand(
        op, i, ferry_repeat_constant(mlirOperationGetOperand(op, i), op));
  return mlirOperationGetResult(op, 0);
}

static MlirOperation first_load(ArrayRecipe parts) {
  if (!parts.store.ptr || !parts.initial.ptr || !is_constant(parts.initial))
    return (MlirOperation){0};
  MlirOperation op =
      mlirBlockGetFirstOperation(mlirOperationGetBlock(parts.store));
  while (ferry_op_is(op, "fir.array_coor"))
    op = mlirOperationGetNextInBlock(op);
  MlirOperation next = mlirOperationGetNextInBlock(op);
  bool matches =
      ferry_op_is(op, "fir.load") && ferry_op_is(next, "fir.load") &&
      mlirValueEqual(mlirOperationGetOperand(op, 0),
                     mlirOperationGetOperand(parts.store, 1)) &&
      mlirTypeEqual(mlirValueGetType(mlirOperationGetResult(next, 0)),
                    mlirValueGetType(parts.initial));
  return matches ? op : (MlirOperation){0};
}

ArrayRecipe ferry_read_array_recipe(MlirOperation recipe) {
  ArrayRecipe parts = {0};
  mlirOperationWalk(recipe, find_parts, &parts, MlirWalkPreOrder);
  parts.load = first_load(parts);
  return parts;
}

MlirAttribute ferry_register_recipe(const Site *site, MlirOperation recipe) {
  return mlirFlatSymbolRefAttrGet(
      mlirOperationGetContext(recipe),
      mlirStringAttrGetValue(mlirSymbolTableInsert(site->symbols, recipe)));
}
