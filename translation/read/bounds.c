/* Reads a map's bounds, and matches them to the dimensions of its type. */
#include "translation/read/reading.h"

#include "llvm-c/Core.h"

static bool read_one(const Map *map, MlirValue value, Bounds *bounds) {
  MlirOperation op = ferry_defining_op(value);
  if (!ferry_op_is(op, "omp.map.bounds"))
    return ferry_error(ferry_location(map->op),
                       "the bounds of '%s' must come straight from an "
                       "omp.map.bounds",
                       map->name);
  Operands groups[BOUND_GROUPS];
  ferry_operand_groups(op, groups, BOUND_GROUPS);
  *bounds = (Bounds){
      .lower = ferry_read_value(ferry_operand(groups[BOUND_LOWER], 0)),
      .upper = ferry_read_value(ferry_operand(groups[BOUND_UPPER], 0)),
      .extent = ferry_read_value(ferry_operand(groups[BOUND_EXTENT], 0)),
      .stride = ferry_read_value(ferry_operand(groups[BOUND_STRIDE], 0)),
      .start = ferry_operand(groups[BOUND_START], 0).ptr,
      .stride_in_bytes = ferry_flag_attribute(op, "stride_in_bytes")};

  if (!bounds->upper.handle && !bounds->extent.handle)
    return ferry_error(mlirOperationGetLocation(op),
                       "the bounds of '%s' need an upper_bound or an extent",
                       map->name);
  return true;
}

static bool is_array(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

/* One set of bounds that runs past the outermost dimension can only be counting
 * the innermost elements. */
static bool is_flattened(const Map *map, LLVMTypeRef type) {
  Value upper = map->bounds[0].upper, extent = map->bounds[0].extent;
  int64_t length = (int64_t)LLVMGetArrayLength2(type);
  return map->rank == 1 && is_array(LLVMGetElementType(type)) &&
         ((upper.is_constant && upper.constant >= length) ||
          (extent.is_constant && extent.constant > length));
}

/* Bounds apply to the outermost dimensions of an array type. With any other
 * type, they count objects of that type. */
static bool match_type(Reading *r, Map *map, Bounds *bounds) {
  LLVMTargetDataRef layout = r->reader->layout;
  LLVMTypeRef type =
      ferry_shape(r->reader, ferry_as_type(map->type.handle))->type;
  map->array.is_typed = is_array(type);
  if (map->array.is_typed && is_flattened(map, type)) {
    while (is_array(type))
      type = LLVMGetElementType(type);
  } else if (map->array.is_typed) {
    for (size_t d = map->rank; d-- > 0;) {
      if (!is_array(type))
        return ferry_error(ferry_location(map->op),
                           "'%s' has %zu bounds, but its array type has only "
                           "%zu dimension(s)",
                           map->name, map->rank, map->rank - d - 1);
      type = LLVMGetElementType(type);
      bounds[d].pitch = LLVMABISizeOfType(layout, type);
    }
  }
  map->array.element_size = LLVMABISizeOfType(layout, type);
  return true;
}

bool ferry_read_bounds(Reading *r, Map *map, Operands operands) {
  map->array.element_size = map->type.size;
  if (!operands.count)
    return true;
  if (operands.count > MAX_RANK)
    return ferry_error(ferry_location(map->op),
                       "'%s' has %zu bounds; the limit is %d", map->name,
                       operands.count, MAX_RANK);
  Bounds *bounds = FERRY_NEW(r->arena, Bounds, operands.count);
  map->bounds = bounds;
  map->rank = operands.count;
  for (size_t d = 0; d < map->rank; ++d)
    if (!read_one(map, ferry_operand(operands, d), &bounds[d]))
      return false;
  return match_type(r, map, bounds);
}
