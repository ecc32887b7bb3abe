/* Flang marks the functions that device code calls as declare target, and drops
 * every op that names another one from the device's module. It overlooks what
 * the clauses call. The recipe of a private record calls the runtime, to give
 * it its default values and to free its components. A `single` names a function
 * for each variable of `copyprivate`, and would be dropped whole. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/support/table.h"

typedef struct {
  const Site *site;
  Table seen; /* the symbols of recipes and copying functions */
} Marking;

static MlirWalkResult mark_callee(MlirOperation op, void *data) {
  const Site *site = data;
  MlirAttribute callee = ferry_attribute(op, "callee");
  if (!ferry_op_is(op, "fir.call") || !callee.ptr)
    return MlirWalkResultAdvance;
  MlirOperation function = ferry_named_op(site->symbols, callee);
  if (function.ptr && ferry_has_attribute(function, "fir.runtime"))
    ferry_declare_target(function);
  return MlirWalkResultAdvance;
}

static void visit_symbols(Marking *marking, MlirAttribute symbols) {
  const Site *site = marking->site;
  intptr_t count = symbols.ptr ? mlirArrayAttrGetNumElements(symbols) : 0;
  for (intptr_t i = 0; i < count; ++i) {
    MlirAttribute symbol = mlirArrayAttrGetElement(symbols, i);
    if (ferry_table_get(&marking->seen, symbol.ptr))
      continue;
    ferry_table_set(site->arena, &marking->seen, symbol.ptr, symbol.ptr);
    MlirOperation named = ferry_named_op(site->symbols, symbol);
    if (ferry_op_is(named, "func.func"))
      ferry_declare_target(named);
    else
      mlirOperationWalk(named, mark_callee, (void *)site, MlirWalkPreOrder);
  }
}

static MlirWalkResult visit_clauses(MlirOperation op, void *marking) {
  visit_symbols(marking, ferry_attribute(op, "private_syms"));
  visit_symbols(marking, ferry_attribute(op, "copyprivate_syms"));
  return MlirWalkResultAdvance;
}

void ferry_keep_recipe_calls(const Site *site) {
  Marking marking = {.site = site};
  ferry_walk_device_code(site, visit_clauses, &marking);
}

/* The same holds for `local` on a `do concurrent`, which is no target yet. The
 * mark means nothing to the host, whose module stays as it is. */
void ferry_keep_local_recipe_calls(const Site *site) {
  if (!ferry_is_device_module(site->module))
    return;
  Site with_symbols = *site;
  with_symbols.symbols = mlirSymbolTableCreate(site->module);
  for (MlirOperation op = ferry_first_in_module(site->module); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    if (ferry_op_is(op, "fir.local"))
      mlirOperationWalk(op, mark_callee, &with_symbols, MlirWalkPreOrder);
  mlirSymbolTableDestroy(with_symbols.symbols);
}
