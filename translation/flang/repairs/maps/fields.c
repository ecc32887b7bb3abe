/* The ops that select a field of a record, and map it or its data. */
#include "translation/flang/repairs/map_ops.h"
#include "translation/flang/repairs/maps/records.h"

MlirValue ferry_insert_field(Records *records, MlirValue record, size_t index,
                             const RecordField *field, MlirOperation place) {
  Arena *arena = records->site->arena;
  MlirType result = ferry_type_from_text(
      place, ferry_format(arena, "!fir.ref<%s>", field->type));
  MlirOperationState state = ferry_begin_op("fir.coordinate_of", place);
  mlirOperationStateAddOperands(&state, 1, &record);
  mlirOperationStateAddResults(&state, 1, &result);
  ferry_add_attribute(&state, "baseType",
                      mlirTypeAttrGet(mlirValueGetType(record)));
  ferry_add_parsed(&state, "field_indices",
                   ferry_format(arena, "array<i32: %zu>", index));
  return mlirOperationGetResult(ferry_insert_op(&state, place), 0);
}

static MlirOperation insert_map(MlirValue address, MlirValue slot,
                                const char *type, MlirOperation place) {
  MlirOperationState state = ferry_begin_op("omp.map.info", place);
  MlirType result = mlirValueGetType(slot.ptr ? slot : address);
  mlirOperationStateAddOperands(&state, slot.ptr ? 2 : 1,
                                (MlirValue[]){address, slot});
  mlirOperationStateAddResults(&state, 1, &result);
  ferry_add_parsed(&state, "operandSegmentSizes",
                   slot.ptr ? "array<i32: 1, 1, 0, 0>"
                            : "array<i32: 1, 0, 0, 0>");
  ferry_add_attribute(&state, "var_type",
                      mlirTypeAttrGet(ferry_type_from_text(place, type)));
  MlirOperation map = ferry_insert_op(&state, place);
  ferry_set_map_type(map, "to|from|implicit");
  return map;
}

MlirOperation ferry_insert_field_map(MlirValue address,
                                     const RecordField *field,
                                     MlirOperation place) {
  return insert_map(address, (MlirValue){0}, field->type, place);
}

MlirOperation ferry_insert_data_map(Records *records, MlirValue descriptor,
                                    const RecordField *field,
                                    MlirOperation place) {
  Arena *arena = records->site->arena;
  MlirType result = ferry_type_from_text(
      place, ferry_format(arena, "!fir.llvm_ptr<!fir.ref<%s>>", field->data));
  MlirOperationState state = ferry_begin_op("fir.box_offset", place);
  mlirOperationStateAddOperands(&state, 1, &descriptor);
  mlirOperationStateAddResults(&state, 1, &result);
  ferry_add_parsed(&state, "field", "0 : i32");
  MlirValue slot = mlirOperationGetResult(ferry_insert_op(&state, place), 0);
  /* The descriptor has the element's size; only a mapper needs its type. */
  const RecordType *record = ferry_record_in(records, field->data);
  return insert_map(descriptor, slot,
                    record ? ferry_format(arena, "!fir.type<%s>", record->name)
                           : "i8",
                    place);
}
