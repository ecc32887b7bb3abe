/* Flang maps neither a named constant, as in `weights(i)`, nor a variable that
 * only `local` on a `do concurrent` names. The region then uses a declaration
 * from outside itself, which no target may. Neither needs a map, so the region
 * gets the declaration anew. Any other variable from outside is refused. */
#include "translation/flang/repairs/kernels/kernels.h"
#include "translation/flang/repairs/sharing/clauses.h"
#include "translation/support/table.h"

#include <string.h>

typedef struct {
  const Site *site;
  MlirOperation first; /* of the region, before any copy was added */
  Table copies;        /* from an op outside the region */
} Region;

/* A constant's declaration rests on an address, a shape and a length, and those
 * on numbers. */
static MlirValue copy_of(Region *region, MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  if (!op.ptr)
    return value;
  MlirOperation copy = ferry_as_op(ferry_table_get(&region->copies, op.ptr));
  if (!copy.ptr) {
    copy = mlirOperationClone(op);
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
      mlirOperationSetOperand(copy, i,
                              copy_of(region, mlirOperationGetOperand(op, i)));
    mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(region->first),
                                        region->first, copy);
    ferry_table_set(region->site->arena, &region->copies, op.ptr, copy.ptr);
  }
  return mlirOperationGetResult(copy, mlirOpResultGetResultNumber(value));
}

/* A `local` variable takes only its type from the original, if that has a fixed
 * size and no descriptor. So new storage can stand in for the original's. */
static MlirWalkResult find_locals(MlirOperation op, void *data) {
  enum { LOCALS = 3, GROUPS };
  Region *region = data;
  Arena *arena = region->site->arena;
  if (!ferry_op_is(op, "fir.do_concurrent.loop"))
    return MlirWalkResultAdvance;
  Operands groups[GROUPS];
  ferry_operand_groups(op, groups, GROUPS);
  for (size_t i = 0; i < groups[LOCALS].count; ++i) {
    MlirOperation original =
        ferry_original_of(ferry_operand(groups[LOCALS], i));
    MlirAttribute recipe =
        mlirArrayAttrGetElement(ferry_attribute(op, "local_syms"), (intptr_t)i);
    if (!original.ptr || ferry_is_within(original, region->site->op) ||
        strstr(ferry_attribute_text(arena, recipe), "_firstprivate_"))
      continue;
    MlirValue storage = mlirOperationGetOperand(original, 0);
    MlirOperation source = ferry_defining_op(storage);
    const char *type = ferry_type_of(arena, storage).data;
    if (!source.ptr || strchr(type, '?') ||
        ferry_holds_descriptor(mlirStringRefCreateFromCString(type)) ||
        ferry_table_get(&region->copies, source.ptr))
      continue;
    MlirType held = mlirTypeParseGet(
        mlirOperationGetContext(op),
        mlirStringRefCreate(type + strlen("!fir.ref<"),
                            strlen(type) - strlen("!fir.ref<>")));
    MlirValue own =
        ferry_insert_alloca(held, mlirValueGetType(storage), region->first);
    ferry_table_set(arena, &region->copies, source.ptr,
                    ferry_defining_op(own).ptr);
    copy_of(region, mlirOperationGetResult(original, 0));
  }
  return MlirWalkResultAdvance;
}

static MlirWalkResult use_copies(MlirOperation op, void *data) {
  Region *region = data;
  const Site *site = region->site;
  if (mlirOperationEqual(op, site->op))
    return MlirWalkResultAdvance;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i) {
    MlirValue value = mlirOperationGetOperand(op, i);
    MlirOperation source = ferry_defining_op(value);
    if (!source.ptr || ferry_is_within(source, site->op))
      continue;
    if (ferry_table_get(&region->copies, source.ptr) ||
        ferry_declares(site->arena, source, "parameter") ||
        ferry_op_is(source, "arith.constant")) {
      mlirOperationSetOperand(op, i, copy_of(region, value));
    } else if (ferry_op_is(source, "hlfir.declare")) {
      *site->failed = true;
      ferry_error(mlirOperationGetLocation(op),
                  "flang has not mapped '%s', which this target region uses; "
                  "name it in a map clause",
                  ferry_declared_name(source));
      return MlirWalkResultInterrupt;
    }
  }
  return MlirWalkResultAdvance;
}

void ferry_declare_outer_variables(const Site *site) {
  Region region = {
      .site = site,
      .first = mlirBlockGetFirstOperation(ferry_entry_block(site->op, 0))};
  mlirOperationWalk(site->op, find_locals, &region, MlirWalkPreOrder);
  mlirOperationWalk(site->op, use_copies, &region, MlirWalkPreOrder);
}
