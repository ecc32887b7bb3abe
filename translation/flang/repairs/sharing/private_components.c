/* The private copy of a record has allocatable components of its own, and flang
 * frees them only if the record itself is allocatable. In a time loop, the
 * copies of a GPU's threads would soon fill its heap. So the recipe is given a
 * call that frees them. */
#include "translation/flang/repairs/sharing/sharing.h"

#define DESTROY "_FortranADestroyWithoutFinalization"

static void declare_destroy(const Site *site) {
  MlirStringRef name = mlirStringRefCreateFromCString(DESTROY);
  if (mlirSymbolTableLookup(site->symbols, name).ptr)
    return;
  MlirOperationState state = ferry_begin_op("func.func", site->module);
  ferry_add_parsed(&state, "sym_name", "\"" DESTROY "\"");
  ferry_add_parsed(&state, "sym_visibility", "\"private\"");
  ferry_add_parsed(&state, "function_type", "(!fir.box<none>) -> ()");
  ferry_add_parsed(&state, "fir.runtime", "unit");
  mlirOperationStateAddOwnedRegions(&state, 1,
                                    (MlirRegion[]){mlirRegionCreate()});
  mlirSymbolTableInsert(site->symbols, mlirOperationCreate(&state));
}

static MlirBlock dealloc_block(MlirOperation recipe, MlirType argument) {
  MlirBlock block = ferry_entry_block(recipe, RECIPE_DEALLOC);
  if (block.ptr)
    return block;
  block = mlirOperationGetBlock(
      ferry_add_block(recipe, RECIPE_DEALLOC, "omp.yield"));
  ferry_add_argument(block, argument);
  return block;
}

static MlirWalkResult find_call(MlirOperation op, void *found) {
  MlirOperation recipe = ferry_ancestor(op, "omp.private");
  *(bool *)found |= ferry_op_is(op, "fir.call") &&
                    mlirBlockEqual(mlirOperationGetBlock(op),
                                   ferry_entry_block(recipe, RECIPE_DEALLOC));
  return MlirWalkResultAdvance;
}

static void free_components(const Site *site, MlirOperation recipe) {
  MlirType type = ferry_type_attribute(recipe, "type");
  const char *text = ferry_type_text(site->arena, type);
  MlirStringRef start = mlirStringRefCreateFromCString(text);
  bool is_array = ferry_text_begins(start, "!fir.box<!fir.array<");
  if (!(is_array || ferry_text_begins(start, "!fir.type<")) ||
      !ferry_has_allocatable_components(start) ||
      !ferry_entry_block(recipe, 0).ptr)
    return;
  bool is_freed = false;
  mlirOperationWalk(recipe, find_call, &is_freed, MlirWalkPreOrder);
  if (is_freed)
    return;
  MlirBlock block = dealloc_block(
      recipe,
      mlirValueGetType(mlirBlockGetArgument(ferry_entry_block(recipe, 0), 0)));
  MlirOperation place = mlirBlockGetFirstOperation(block);
  MlirValue copy = mlirBlockGetArgument(block, 0);
  if (is_array) {
    copy = ferry_insert_load(copy, type, place);
  } else {
    copy = ferry_insert_plain(
        "fir.embox",
        ferry_type_from_text(place,
                             ferry_format(site->arena, "!fir.box<%s>", text)),
        1, &copy, place);
    ferry_set_parsed(ferry_defining_op(copy), "operandSegmentSizes",
                     "array<i32: 1, 0, 0, 0, 0>");
  }
  copy = ferry_insert_plain("fir.convert",
                            ferry_type_from_text(place, "!fir.box<none>"), 1,
                            &copy, place);
  declare_destroy(site);
  MlirOperationState state = ferry_begin_op("fir.call", place);
  ferry_add_parsed(&state, "callee", "@" DESTROY);
  mlirOperationStateAddOperands(&state, 1, &copy);
  ferry_insert_op(&state, place);
}

static MlirWalkResult visit_recipes(MlirOperation op, void *site) {
  MlirAttribute symbols = ferry_attribute(op, "private_syms");
  size_t count = symbols.ptr ? (size_t)mlirArrayAttrGetNumElements(symbols) : 0;
  for (size_t i = 0; i < count; ++i)
    free_components(site, ferry_private_recipe(site, op, i));
  return MlirWalkResultAdvance;
}

/* A target's own recipes come first, since the host copies with them too. */
void ferry_free_private_components(const Site *site) {
  if (ferry_op_is(site->op, "builtin.module"))
    ferry_walk_device_code(site, visit_recipes, (void *)site);
  else
    visit_recipes(site->op, (void *)site);
}
