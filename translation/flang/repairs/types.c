#include "translation/flang/repairs/types.h"

#include "mlir-c/BuiltinTypes.h"

#include <stdlib.h>
#include <string.h>

MlirStringRef ferry_type_of(Arena *arena, MlirValue value) {
  return mlirStringRefCreateFromCString(
      ferry_type_text(arena, mlirValueGetType(value)));
}

MlirType ferry_type_from_text(MlirOperation place, const char *text) {
  return mlirTypeParseGet(mlirOperationGetContext(place),
                          mlirStringRefCreateFromCString(text));
}

bool ferry_is_box(MlirStringRef type) {
  return ferry_text_begins(type, "!fir.box<") ||
         ferry_text_begins(type, "!fir.class<");
}

bool ferry_is_box_address(MlirStringRef type) {
  return ferry_text_begins(type, "!fir.ref<!fir.box<") ||
         ferry_text_begins(type, "!fir.ref<!fir.class<");
}

bool ferry_is_pointer(MlirStringRef type) {
  return ferry_text_begins(type, "!fir.ref<!fir.box<!fir.ptr<") ||
         ferry_text_begins(type, "!fir.ref<!fir.class<!fir.ptr<");
}

bool ferry_holds_descriptor(MlirStringRef type) {
  return strstr(type.data, "!fir.box<") || strstr(type.data, "!fir.class<");
}

bool ferry_has_allocatable_components(MlirStringRef type) {
  const char *record = strstr(type.data, "!fir.type<");
  return record && strstr(record, "!fir.heap<");
}

const char *ferry_after_shape(const char *type) {
  static const char array[] = "!fir.array<";
  if (strncmp(type, array, strlen(array)) != 0)
    return type;
  type += strlen(array);
  return type + strspn(type, "0123456789?x*:");
}

bool ferry_is_scalar(Arena *arena, MlirType type) {
  return mlirTypeIsAInteger(type) || mlirTypeIsAFloat(type) ||
         mlirTypeIsAComplex(type) ||
         ferry_text_begins(
             mlirStringRefCreateFromCString(ferry_type_text(arena, type)),
             "!fir.logical<");
}

bool ferry_is_assumed_rank_reference(MlirStringRef type) {
  return ferry_is_box_address(type) && strstr(type.data, "!fir.array<*:");
}

unsigned ferry_scalar_width(Arena *arena, MlirType type) {
  if (mlirTypeIsAInteger(type))
    return mlirIntegerTypeGetWidth(type);
  if (mlirTypeIsAFloat(type))
    return mlirFloatTypeGetWidth(type);
  const char *kind = strchr(ferry_type_text(arena, type), '<') + 1;
  return 8 * (unsigned)strtoul(kind, NULL, 10);
}
