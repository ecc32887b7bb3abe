/* In a standalone directive, one of flang's passes replaces the map of an
 * assumed-shape array by one of its data alone, and forgets its mapper. So the
 * directive keeps a list of the mappers, by operand, while the passes run. */
#include "translation/flang/repairs/maps/maps.h"

#define MAPPERS "ferry.mappers"

void ferry_note_mappers(const Site *site) {
  MlirContext context = mlirOperationGetContext(site->op);
  intptr_t count = mlirOperationGetNumOperands(site->op);
  MlirAttribute *mappers = FERRY_NEW(site->arena, MlirAttribute, (size_t)count);
  bool has_any = false;
  for (intptr_t i = 0; i < count; ++i) {
    MlirOperation map = ferry_defining_op(mlirOperationGetOperand(site->op, i));
    if (ferry_op_is(map, "omp.map.info") &&
        ferry_op_is(ferry_defining_op(ferry_map_address(map)), "fir.box_addr"))
      mappers[i] = ferry_attribute(map, "mapper_id");
    has_any |= mappers[i].ptr != NULL;
    if (!mappers[i].ptr)
      mappers[i] = mlirUnitAttrGet(context);
  }
  if (has_any && !ferry_op_is(site->op, "omp.target_data"))
    ferry_set_attribute(site->op, MAPPERS,
                        mlirArrayAttrGet(context, count, mappers));
}

void ferry_restore_mappers(const Site *site) {
  MlirAttribute mappers = ferry_attribute(site->op, MAPPERS);
  if (!mappers.ptr)
    return;
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(mappers) &&
                       i < mlirOperationGetNumOperands(site->op);
       ++i) {
    MlirAttribute mapper = mlirArrayAttrGetElement(mappers, i);
    MlirOperation map = ferry_defining_op(mlirOperationGetOperand(site->op, i));
    if (!mlirAttributeIsAUnit(mapper) && ferry_op_is(map, "omp.map.info") &&
        ferry_op_is(ferry_defining_op(ferry_map_address(map)), "fir.load"))
      ferry_set_attribute(map, "mapper_id", mapper);
  }
  ferry_remove_attribute(site->op, MAPPERS);
}
