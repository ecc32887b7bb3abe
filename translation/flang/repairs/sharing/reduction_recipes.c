/* `reduce` and `reduction` have different ops for a recipe, but name both after
 * the operator and the type. Whenever flang finds the other kind under the
 * name, it defines the name once more, and later crashes. So the repeats are
 * removed, and a recipe of `reduce` whose name is taken gets another.
 *
 * An offloaded `do concurrent` is no target yet, so this looks at every module.
 * It changes none that flang could have compiled. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/support/table.h"

typedef struct {
  Arena *arena;
  Table for_openmp, for_concurrent; /* from a name to its recipe */
} Recipes;

static Table *table_for(Recipes *recipes, MlirOperation op) {
  if (ferry_op_is(op, "omp.declare_reduction"))
    return &recipes->for_openmp;
  return ferry_op_is(op, "fir.declare_reduction") ? &recipes->for_concurrent
                                                  : NULL;
}

static MlirAttribute name_for_reduce(const Recipes *recipes,
                                     MlirAttribute name) {
  if (!ferry_table_get(&recipes->for_openmp, name.ptr))
    return name;
  MlirStringRef text = mlirStringAttrGetValue(name);
  return mlirStringAttrGet(
      mlirAttributeGetContext(name),
      mlirStringRefCreateFromCString(ferry_format(
          recipes->arena, "%.*s.reduce", (int)text.length, text.data)));
}

static MlirWalkResult rename_uses(MlirOperation op, void *data) {
  const Recipes *recipes = data;
  MlirAttribute old = ferry_attribute(op, "reduce_syms");
  if (!old.ptr)
    return MlirWalkResultAdvance;
  MlirContext context = mlirOperationGetContext(op);
  intptr_t count = mlirArrayAttrGetNumElements(old);
  MlirAttribute *symbols =
      FERRY_NEW(recipes->arena, MlirAttribute, (size_t)count);
  for (intptr_t i = 0; i < count; ++i) {
    MlirAttribute name = mlirStringAttrGet(
        context,
        mlirSymbolRefAttrGetLeafReference(mlirArrayAttrGetElement(old, i)));
    symbols[i] = mlirFlatSymbolRefAttrGet(
        context, mlirStringAttrGetValue(name_for_reduce(recipes, name)));
  }
  ferry_set_attribute(op, "reduce_syms",
                      mlirArrayAttrGet(context, count, symbols));
  return MlirWalkResultAdvance;
}

void ferry_separate_reduction_recipes(const Site *site) {
  Recipes recipes = {.arena = site->arena};
  for (MlirOperation op = ferry_first_in_module(site->module), next; op.ptr;
       op = next) {
    next = mlirOperationGetNextInBlock(op);
    Table *table = table_for(&recipes, op);
    if (!table)
      continue;
    const void *name = ferry_attribute(op, "sym_name").ptr;
    if (ferry_table_get(table, name))
      mlirOperationDestroy(op);
    else
      ferry_table_set(site->arena, table, name, op.ptr);
  }
  if (!recipes.for_openmp.count || !recipes.for_concurrent.count)
    return;
  for (MlirOperation op = ferry_first_in_module(site->module); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    if (ferry_op_is(op, "fir.declare_reduction"))
      ferry_set_attribute(
          op, "sym_name",
          name_for_reduce(&recipes, ferry_attribute(op, "sym_name")));
  mlirOperationWalk(site->module, rename_uses, &recipes, MlirWalkPreOrder);
}
