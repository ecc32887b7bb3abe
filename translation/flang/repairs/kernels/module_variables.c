/* A module variable that a device routine uses must be declare target. Flang
 * does not check that, and gives the routine a copy that no map reaches. This
 * can be seen only in the variable's own file, since a module file does not say
 * what is declare target. */
#include "translation/flang/flang.h"
#include "translation/flang/repairs/kernels/kernels.h"
#include "translation/support/table.h"

#include <string.h>

typedef struct {
  const Site *site;
  Table reported;
} Search;

/* Flang declares whatever a routine can see, whether or not it uses it. */
static MlirOperation first_use(MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
    for (MlirOpOperand use =
             mlirValueGetFirstUse(mlirOperationGetResult(op, i));
         !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      if (ferry_op_is(user, "hlfir.declare"))
        user = first_use(user);
      if (user.ptr && !ferry_op_is(user, "omp.map.info"))
        return user;
    }
  return (MlirOperation){0};
}

static MlirWalkResult visit(MlirOperation op, void *data) {
  Search *search = data;
  const Site *site = search->site;
  if (!ferry_op_is(op, "fir.address_of"))
    return MlirWalkResultAdvance;
  MlirStringRef name =
      mlirSymbolRefAttrGetLeafReference(ferry_attribute(op, "symbol"));
  MlirOperation global = mlirSymbolTableLookup(site->symbols, name);
  /* The F is that of a routine's own saved variable, and a dot marks a
   * table. */
  if (!ferry_text_begins(name, "_QM") || strpbrk(name.data, "F.X") ||
      !ferry_op_is(global, "fir.global") ||
      ferry_has_attribute(global, "constant") ||
      ferry_has_attribute(global, "omp.declare_target") ||
      (!ferry_entry_block(global, 0).ptr &&
       !ferry_has_attribute(global, "initVal")) ||
      ferry_table_get(&search->reported, global.ptr))
    return MlirWalkResultAdvance;
  MlirOperation use = first_use(op);
  if (!use.ptr)
    return MlirWalkResultAdvance;
  ferry_table_set(site->arena, &search->reported, global.ptr, use.ptr);
  ferry_warning(
      mlirOperationGetLocation(use),
      "the device routine '%s' uses the module variable '%s', which "
      "is not declare target, so it never sees the host's values; "
      "declare it so and update it, or pass it as an argument",
      ferry_source_name(ferry_string_attribute(site->op, "sym_name").data),
      ferry_source_name(name.data));
  return MlirWalkResultAdvance;
}

void ferry_warn_of_module_variables(const Site *site) {
  MlirAttribute devices = ferry_attribute(site->module, "omp.target_triples");
  Search search = {.site = site};
  if (site->warns && ferry_is_device_routine(site->arena, site->op) &&
      devices.ptr && mlirArrayAttrGetNumElements(devices))
    mlirOperationWalk(site->op, visit, &search, MlirWalkPreOrder);
}
