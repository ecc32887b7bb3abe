/* The recipe for an array is a loop over two descriptors, which one thread must
 * run while no other touches the original. So a GPU's threads would take turns.
 * This adds a recipe for one element, made of the body of that loop, by which
 * translation can reduce each element as it does a scalar. */
#include "translation/flang/flang.h"
#include "translation/flang/repairs/sharing/array_recipes.h"

#include <stdlib.h>
#include <string.h>

/* Whether the ops between the loads and the store use only these and each
 * other. */
static bool stands_alone(ArrayRecipe parts) {
  MlirBlock body = mlirOperationGetBlock(parts.store);
  MlirOperation op =
      mlirOperationGetNextInBlock(mlirOperationGetNextInBlock(parts.load));
  for (; op.ptr != parts.store.ptr; op = mlirOperationGetNextInBlock(op)) {
    if (mlirOperationGetNumRegions(op))
      return false;
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i) {
      MlirOperation source = ferry_defining_op(mlirOperationGetOperand(op, i));
      if (!source.ptr || mlirOperationGetBlock(source).ptr != body.ptr ||
          ferry_op_is(source, "fir.array_coor"))
        return false;
    }
  }
  return true;
}

/* Gives a region a block of `count` arguments that yields the first, and
 * returns that op. */
static MlirOperation add_block(MlirOperation recipe, intptr_t region,
                               intptr_t count) {
  MlirOperation yield = ferry_add_block(recipe, region, "omp.yield");
  MlirBlock block = mlirOperationGetBlock(yield);
  for (intptr_t i = 0; i < count; ++i)
    ferry_add_argument(block, ferry_type_attribute(recipe, "type"));
  mlirOperationSetOperands(yield, 1,
                           (MlirValue[]){mlirBlockGetArgument(block, 0)});
  return yield;
}

static MlirOperation add_empty_recipe(const Site *site, MlirOperation beside,
                                      MlirType type) {
  MlirStringRef name = ferry_string_attribute(beside, "sym_name");
  MlirOperationState state = ferry_begin_op("omp.declare_reduction", beside);
  ferry_add_parsed(&state, "sym_name",
                   ferry_format(site->arena, "\"%.*s.element\"",
                                (int)name.length, name.data));
  ferry_add_attribute(&state, "type", mlirTypeAttrGet(type));
  for (intptr_t i = 0; i < mlirOperationGetNumRegions(beside); ++i)
    mlirOperationStateAddOwnedRegions(&state, 1,
                                      (MlirRegion[]){mlirRegionCreate()});
  return ferry_insert_op(&state, beside);
}

static void move_combiner(ArrayRecipe parts, MlirOperation yield) {
  MlirOperation op = parts.load;
  for (intptr_t i = 0; i < 2; ++i, op = mlirOperationGetNextInBlock(op))
    mlirValueReplaceAllUsesOfWith(
        mlirOperationGetResult(op, 0),
        mlirBlockGetArgument(mlirOperationGetBlock(yield), i));
  while (op.ptr != parts.store.ptr) {
    MlirOperation next = mlirOperationGetNextInBlock(op);
    mlirOperationMoveBefore(op, yield);
    op = next;
  }
  mlirOperationSetOperand(yield, 0, mlirOperationGetOperand(parts.store, 0));
}

/* The type is printed as !fir.ref<!fir.box<!fir.array<3x?xf64>>>. */
static MlirAttribute extents_of(Arena *arena, MlirOperation recipe) {
  static const char array[] = "!fir.array<";
  const char *text =
      ferry_type_text(arena, ferry_type_attribute(recipe, "type"));
  text = strstr(text, array);
  FERRY_LIST(int64_t) extents = {0};
  const char *end = ferry_after_shape(text);
  for (text += strlen(array); text < end; text = strchr(text, 'x') + 1)
    *FERRY_PUSH(arena, extents) = *text == '?' ? -1 : strtoll(text, NULL, 10);
  return mlirDenseI64ArrayGet(mlirOperationGetContext(recipe),
                              (intptr_t)extents.count, extents.items);
}

void ferry_add_element_recipe(const Site *site, MlirOperation recipe,
                              MlirOperation model) {
  enum { INIT = 1, COMBINER };
  const char *type =
      ferry_type_text(site->arena, ferry_type_attribute(model, "type"));
  if (!ferry_is_box_address(mlirStringRefCreateFromCString(type)) ||
      !strstr(type, "!fir.array<") ||
      !stands_alone(ferry_read_array_recipe(model)))
    return;
  MlirOperation donor = mlirOperationClone(model);
  ArrayRecipe parts = ferry_read_array_recipe(donor);
  MlirOperation element =
      add_empty_recipe(site, recipe, mlirValueGetType(parts.initial));
  MlirOperation yield = add_block(element, INIT, 1);
  mlirOperationSetOperand(yield, 0,
                          ferry_repeat_constant(parts.initial, yield));
  move_combiner(parts, add_block(element, COMBINER, 2));
  mlirOperationDestroy(donor);
  ferry_set_attribute(recipe, ELEMENT_RECIPE_ATTRIBUTE,
                      ferry_register_recipe(site, element));
  ferry_set_attribute(recipe, EXTENTS_ATTRIBUTE,
                      extents_of(site->arena, model));
}
