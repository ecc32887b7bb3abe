/* On the way to LLVM, flang turns an array of strings into bytes, and adds the
 * length as its slowest dimension, though it is the fastest. A length that is
 * not constant is left out, or taken for four gigabytes.
 *
 * So the map is made to name no character type. A string of constant length
 * becomes a record of that size. Any other length becomes the first bounds,
 * unless there is a descriptor, which translation reads. */
#include "translation/flang/repairs/maps/maps.h"

#include <stdlib.h>
#include <string.h>

static void set_type(MlirOperation map, const char *text) {
  ferry_set_attribute(map, "var_type",
                      mlirTypeAttrGet(ferry_type_from_text(map, text)));
}

static MlirValue declared_length(MlirOperation map) {
  enum { LENGTHS = 2, GROUPS };
  MlirOperation variable = ferry_defining_op(ferry_map_address(map));
  if (!ferry_op_is(variable, "hlfir.declare"))
    return (MlirValue){0};
  Operands groups[GROUPS];
  ferry_operand_groups(variable, groups, GROUPS);
  return ferry_operand(groups[LENGTHS], 0);
}

static void put_length_first(Arena *arena, MlirOperation map,
                             MlirValue length) {
  MlirValue zero = ferry_insert_bound(0, map), one = ferry_insert_bound(1, map);
  MlirType index = mlirValueGetType(zero);
  MlirValue extent = ferry_insert_plain("fir.convert", index, 1, &length, map);
  MlirValue upper = ferry_insert_plain("arith.subi", index, 2,
                                       (MlirValue[]){extent, one}, map);
  Operands old = ferry_group(map, PART_BOUNDS);
  MlirType type = mlirValueGetType(ferry_operand(old, 0));
  MlirOperationState state = ferry_begin_op("omp.map.bounds", map);
  mlirOperationStateAddOperands(&state, 5,
                                (MlirValue[]){zero, upper, extent, one, one});
  ferry_add_parsed(&state, "operandSegmentSizes", "array<i32: 1, 1, 1, 1, 1>");
  mlirOperationStateAddResults(&state, 1, &type);
  Values bounds = {0};
  *FERRY_PUSH(arena, bounds) =
      mlirOperationGetResult(ferry_insert_op(&state, map), 0);
  for (size_t d = 0; d < old.count; ++d)
    *FERRY_PUSH(arena, bounds) = ferry_operand(old, d);
  ferry_replace_group(arena, map, PART_BOUNDS, bounds);
}

static void measure(Arena *arena, MlirOperation map) {
  static const char character[] = "!fir.char<";
  const char *type = ferry_mapped_type(arena, map),
             *element = ferry_after_shape(type);
  MlirValue result = mlirOperationGetResult(map, 0);
  if (strncmp(element, character, strlen(character)) != 0 ||
      !strstr(ferry_type_of(arena, result).data, "!fir.array<"))
    return;
  char *rest = NULL;
  long bits = 8 * strtol(element + strlen(character), &rest, 10);
  if (*rest != ',')
    return;
  const char *unit = ferry_format(arena, "i%ld", bits);
  if (ferry_group(map, PART_SLOT).count) {
    set_type(map, rest[1] == '?' || element != type
                      ? unit
                      : ferry_format(arena, "tuple<!fir.array<%ldx%s>>",
                                     strtol(rest + 1, NULL, 10), unit));
  } else if (rest[1] != '?') {
    set_type(map, ferry_format(arena, "%.*stuple<!fir.array<%ldx%s>>%s",
                               (int)(element - type), type,
                               strtol(rest + 1, NULL, 10), unit,
                               element == type ? "" : ">"));
  } else if (declared_length(map).ptr && ferry_group(map, PART_BOUNDS).count) {
    set_type(map, unit);
    put_length_first(arena, map, declared_length(map));
  }
}

void ferry_measure_character_arrays(const Site *site) {
  MapOps maps = ferry_maps_of(site->arena, site->op);
  for (size_t i = 0; i < maps.count; ++i)
    measure(site->arena, maps.items[i]);
}
