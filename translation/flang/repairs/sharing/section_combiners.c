/* Flang takes a reduction over a section, such as a(2:5), for one over the
 * whole array, and no trace of the section is left on the construct. Combining
 * then reads and writes elements that may not be on the device, or that another
 * kernel is reducing.
 *
 * Outside the section a private copy keeps its initial value, which changes
 * nothing when it is combined. So device code gets a recipe that passes over
 * such elements, and never touches the original's. */
#include "translation/flang/repairs/sharing/array_recipes.h"
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/support/table.h"

#include "mlir-c/BuiltinTypes.h"

static MlirValue insert_differs(MlirValue a, MlirValue b, MlirOperation place) {
  MlirContext context = mlirOperationGetContext(place);
  MlirType type = mlirValueGetType(a), flag = mlirIntegerTypeGet(context, 1);
  MlirValue pair[] = {a, b};
  const char *name = mlirTypeIsAComplex(type) ? "fir.cmpc" : "arith.cmpf";
  const char *not_equal = "13 : i64";
  if (!mlirTypeIsAComplex(type) && !mlirTypeIsAFloat(type)) {
    name = "arith.cmpi";
    not_equal = "1 : i64";
    MlirType bits = /* an unsigned or a logical cannot be compared as it is */
        mlirTypeIsAInteger(type)
            ? mlirIntegerTypeGet(context, mlirIntegerTypeGetWidth(type))
            : flag;
    for (int i = 0; i < 2; ++i)
      pair[i] = ferry_insert_plain("fir.convert", bits, 1, &pair[i], place);
  }
  MlirValue result = ferry_insert_plain(name, flag, 2, pair, place);
  ferry_set_parsed(ferry_defining_op(result), "predicate", not_equal);
  return result;
}

static bool pass_over_initial_values(MlirOperation recipe) {
  ArrayRecipe parts = ferry_read_array_recipe(recipe);
  MlirOperation load = parts.load;
  if (!load.ptr)
    return false;
  MlirOperation own = mlirOperationGetNextInBlock(load);
  mlirOperationMoveBefore(own, load);
  MlirValue initial = ferry_repeat_constant(parts.initial, load);
  MlirOperation end = ferry_insert_branch(
      insert_differs(mlirOperationGetResult(own, 0), initial, load), load);
  for (MlirOperation op = load; !ferry_op_is(op, "fir.result");) {
    MlirOperation next = mlirOperationGetNextInBlock(op);
    mlirOperationMoveBefore(op, end);
    op = next;
  }
  return true;
}

typedef struct {
  const Site *site;
  Table replacements; /* from a recipe's symbol to that for device code */
} Recipes;

/* The host's own constructs share the recipe, and keep it as it is. */
static MlirAttribute replacement(Recipes *recipes, MlirAttribute symbol) {
  const Site *site = recipes->site;
  const void *known = ferry_table_get(&recipes->replacements, symbol.ptr);
  if (known)
    return (MlirAttribute){known};
  MlirStringRef name = mlirSymbolRefAttrGetLeafReference(symbol);
  MlirOperation old = mlirSymbolTableLookup(site->symbols, name);
  MlirOperation recipe = mlirOperationClone(old);
  MlirAttribute result = symbol;
  if (pass_over_initial_values(recipe)) {
    ferry_set_parsed(recipe, "sym_name",
                     ferry_format(site->arena, "\"%.*s.section\"",
                                  (int)name.length, name.data));
    mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(old), old,
                                        recipe);
    result = ferry_register_recipe(site, recipe);
    if (ferry_is_device_module(site->module))
      ferry_add_element_recipe(site, recipe, old);
  } else {
    mlirOperationDestroy(recipe);
  }
  ferry_table_set(site->arena, &recipes->replacements, symbol.ptr, result.ptr);
  return result;
}

static MlirWalkResult replace_recipes(MlirOperation op, void *data) {
  Recipes *recipes = data;
  MlirAttribute old = ferry_attribute(op, "reduction_syms");
  if (!old.ptr)
    return MlirWalkResultAdvance;
  intptr_t count = mlirArrayAttrGetNumElements(old);
  MlirAttribute *symbols =
      FERRY_NEW(recipes->site->arena, MlirAttribute, (size_t)count);
  for (intptr_t i = 0; i < count; ++i)
    symbols[i] = replacement(recipes, mlirArrayAttrGetElement(old, i));
  ferry_set_attribute(
      op, "reduction_syms",
      mlirArrayAttrGet(mlirOperationGetContext(op), count, symbols));
  return MlirWalkResultAdvance;
}

void ferry_combine_only_sections(const Site *site) {
  Recipes recipes = {.site = site};
  ferry_walk_device_code(site, replace_recipes, &recipes);
}
