/* For a map of `r%a(i)%b`, flang finds the element `a(i)` with code of its own.
 * That takes every lower bound of a component for 1, and every array for
 * contiguous and of its declared type. So it may map another element's `b`.
 *
 * The lower bounds are in the record's fir.type_info, and the true distance
 * between elements is in the array's descriptor. */
#include "translation/flang/repairs/maps/maps.h"
#include "translation/flang/repairs/maps/records.h"

enum { COMPONENTS_REGION = 1 };

/* Those of the component that an op selects; null if they are all 1. */
static MlirAttribute lower_bounds(Records *records, MlirOperation selector) {
  MlirAttribute indices = ferry_attribute(selector, "field_indices");
  if (!ferry_op_is(selector, "fir.coordinate_of") || !indices.ptr ||
      mlirOperationGetNumOperands(selector) != 1)
    return (MlirAttribute){0};
  const RecordType *record = ferry_record_in(
      records,
      ferry_type_of(records->site->arena, mlirOperationGetOperand(selector, 0))
          .data);
  size_t index = (size_t)mlirDenseI32ArrayGetElement(indices, 0);
  if (!record || index >= record->fields.count)
    return (MlirAttribute){0};
  MlirOperation info = mlirSymbolTableLookup(
      records->site->symbols, mlirStringRefCreateFromCString(record->name));
  if (!ferry_op_is(info, "fir.type_info") ||
      !ferry_entry_block(info, COMPONENTS_REGION).ptr)
    return (MlirAttribute){0};
  for (MlirOperation op = mlirBlockGetFirstOperation(
           ferry_entry_block(info, COMPONENTS_REGION));
       op.ptr; op = mlirOperationGetNextInBlock(op))
    if (ferry_text_is(ferry_string_attribute(op, "name"),
                      record->fields.items[index].name))
      return ferry_attribute(op, "lower_bounds");
  return (MlirAttribute){0};
}

static void count_from_lower_bounds(Records *records, MlirOperation element) {
  intptr_t rank = mlirOperationGetNumOperands(element) - 1;
  if (!rank)
    return;
  MlirAttribute bounds = lower_bounds(
      records, ferry_defining_op(mlirOperationGetOperand(element, 0)));
  if (!bounds.ptr || mlirDenseArrayGetNumElements(bounds) != rank)
    return;
  for (intptr_t d = 0; d < rank; ++d) {
    MlirOperation less =
        ferry_defining_op(mlirOperationGetOperand(element, d + 1));
    if (ferry_op_is(less, "arith.subi"))
      mlirOperationSetOperand(
          less, 1,
          ferry_insert_bound(mlirDenseI64ArrayGetElement(bounds, d), less));
  }
}

static void step_by_descriptor(MlirOperation element) {
  MlirOperation data = ferry_defining_op(mlirOperationGetOperand(element, 0));
  if (ferry_op_is(data, "fir.box_addr"))
    mlirOperationSetOperand(element, 0, mlirOperationGetOperand(data, 0));
}

void ferry_mend_subscripts(const Site *site) {
  Records records = {.site = site};
  MapOps maps = ferry_maps_of(site->arena, site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation op = ferry_defining_op(ferry_map_address(maps.items[i]));
    for (;; op = ferry_defining_op(mlirOperationGetOperand(op, 0))) {
      if (ferry_op_is(op, "fir.coordinate_of"))
        count_from_lower_bounds(&records, op);
      else if (ferry_op_is(op, "fir.array_coor"))
        step_by_descriptor(op);
      else if (!ferry_op_is(op, "fir.load"))
        break;
    }
  }
}
