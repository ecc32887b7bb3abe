#include "translation/flang/repairs/hlfir.h"

#include "mlir-c/BuiltinTypes.h"

#include <string.h>

MlirValue ferry_insert_alloca(MlirType type, MlirType address,
                              MlirOperation place) {
  MlirOperationState state = ferry_begin_op("fir.alloca", place);
  ferry_add_attribute(&state, "in_type", mlirTypeAttrGet(type));
  ferry_add_parsed(&state, "pinned", "unit");
  ferry_add_parsed(&state, "operandSegmentSizes", "array<i32: 0, 0>");
  mlirOperationStateAddResults(&state, 1, &address);
  return mlirOperationGetResult(ferry_insert_op(&state, place), 0);
}

MlirValue ferry_insert_load(MlirValue address, MlirType type,
                            MlirOperation place) {
  return ferry_insert_plain("fir.load", type, 1, &address, place);
}

void ferry_insert_store(MlirValue value, MlirValue address,
                        MlirOperation place) {
  ferry_insert_statement("fir.store", FERRY_VALUES(value, address), 0, place);
}

bool ferry_leads_within(MlirOperation op) {
  static const char *const names[] = {
      "fir.load",          "fir.box_addr",   "fir.box_offset",  "fir.convert",
      "fir.coordinate_of", "fir.array_coor", "hlfir.designate", NULL};
  return ferry_op_is_among(op, names);
}

bool ferry_has_word(Arena *arena, MlirAttribute attribute, const char *word) {
  const char *text =
      attribute.ptr ? ferry_attribute_text(arena, attribute) : "";
  while (*text) {
    size_t length = strcspn(text, " ,|<>(){}");
    if (ferry_text_is(mlirStringRefCreate(text, length), word))
      return true;
    text += length + (text[length] != '\0');
  }
  return false;
}

bool ferry_declares(Arena *arena, MlirOperation op, const char *attribute) {
  return ferry_op_is(op, "hlfir.declare") &&
         ferry_has_word(arena, ferry_attribute(op, "fortran_attrs"), attribute);
}

MlirOperation ferry_named_op(MlirSymbolTable symbols, MlirAttribute reference) {
  return reference.ptr
             ? mlirSymbolTableLookup(
                   symbols, mlirSymbolRefAttrGetLeafReference(reference))
             : (MlirOperation){0};
}

MlirOperation ferry_insert_branch(MlirValue condition, MlirOperation place) {
  MlirOperation branch =
      ferry_insert_statement("fir.if", 1, &condition, 2, place);
  return ferry_add_block(branch, 0, "fir.result");
}

MlirValue ferry_insert_is_present(MlirValue argument, MlirOperation place) {
  return ferry_insert_plain("fir.is_present", ferry_type_from_text(place, "i1"),
                            1, &argument, place);
}

MlirValue ferry_select_if_present(MlirValue argument, MlirValue value,
                                  MlirValue otherwise, MlirOperation place) {
  MlirValue is_present = ferry_insert_is_present(argument, place);
  return ferry_insert_plain("arith.select", mlirValueGetType(value), 3,
                            (MlirValue[]){is_present, value, otherwise}, place);
}

MlirValue ferry_insert_differs(MlirValue a, MlirValue b, MlirOperation place) {
  MlirValue differs =
      ferry_insert_plain("arith.cmpi", ferry_type_from_text(place, "i1"),
                         FERRY_VALUES(a, b), place);
  ferry_set_parsed(ferry_defining_op(differs), "predicate", "1 : i64");
  return differs;
}
