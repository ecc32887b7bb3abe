/* Reads a map's bounds, and matches them to the dimensions of its type. */
#include "translation/read/parts.h"

#include "llvm-c/Core.h"

static bool read_one(const Map *map, MlirValue value, Bounds *bounds) {
  MlirOperation op = ferry_defining_op(value);
  if (!ferry_op_is(op, "omp.map.bounds"))
    return ferry_error(ferry_location(map->op),
                       "the bounds of '%s' must come straight from an "
                       "omp.map.bounds",
                       map->name);
  enum { LOWER, UPPER, EXTENT, STRIDE, GROUPS };
  Operands groups[GROUPS];
  ferry_operand_groups(op, groups, GROUPS);
  *bounds =
      (Bounds){.lower = ferry_read_value(ferry_operand(groups[LOWER], 0)),
               .upper = ferry_read_value(ferry_operand(groups[UPPER], 0)),
               .extent = ferry_read_value(ferry_operand(groups[EXTENT], 0)),
               .stride = ferry_read_value(ferry_operand(groups[STRIDE], 0)),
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
  map->is_array = is_array(type);
  if (map->is_array && is_flattened(map, type)) {
    while (is_array(type))
      type = LLVMGetElementType(type);
  } else if (map->is_array) {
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
  map->element_size = LLVMABISizeOfType(layout, type);
  return true;
}

/* To update a dummy array, flang maps its data alone. The descriptor is then
 * found by where the first stride was loaded from. */
static void find_layout(Reading *r, Map *map) {
  Value stride = map->bounds[0].stride;
  if (!r->reader->from_flang || map->is_array || map->slot.handle ||
      !stride.handle || !map->bounds[0].stride_in_bytes)
    return;
  MlirOperation load = ferry_defining_op(ferry_as_value(stride.handle));
  MlirOperation field =
      ferry_op_is(load, "llvm.load")
          ? ferry_defining_op(mlirOperationGetOperand(load, 0))
          : (MlirOperation){0};
  if (ferry_op_is(field, "llvm.getelementptr") &&
      ferry_shape(r->reader, ferry_type_attribute(field, "elem_type"))
              ->descriptor_rank == (int)map->rank)
    map->layout.handle = mlirOperationGetOperand(field, 0).ptr;
}

/* A value captured by copy travels whole, so its size must be a constant. */
static bool fold_into_type(Map *map) {
  for (size_t d = 0; d < map->rank && !map->is_array; ++d) {
    const Bounds *bounds = &map->bounds[d];
    Value last = bounds->upper.handle ? bounds->upper : bounds->extent;
    if (!last.is_constant || last.constant < 0 || last.constant >= INT32_MAX ||
        map->type.size >= INT32_MAX ||
        (!bounds->upper.handle && bounds->lower.handle))
      return ferry_error(ferry_location(map->op),
                         "cannot capture '%s' by copy: its bounds give it no "
                         "constant size; capture it ByRef",
                         map->name);
    map->type.size *= (uint64_t)last.constant + (bounds->upper.handle ? 1 : 0);
    map->type.handle = NULL;
  }
  map->rank = 0;
  return true;
}

bool ferry_read_bounds(Reading *r, Map *map, Operands operands) {
  map->element_size = map->type.size;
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
  if (!match_type(r, map, bounds))
    return false;
  /* Flang asks for a character(*) by copy. It maps longer ones `to`. */
  if (map->by_copy && r->reader->from_flang && !bounds[0].upper.is_constant) {
    map->by_copy = false;
    map->flags |= MAP_TO;
  }
  if (map->by_copy)
    return fold_into_type(map);
  find_layout(r, map);
  /* Flang gives a character's length as one more dimension, after the array's
   * own. It shows where those have strides in bytes and this one has none. */
  map->has_length_bounds = r->reader->from_flang && map->rank > 1 &&
                           !map->is_array &&
                           bounds[map->rank - 2].stride_in_bytes &&
                           !bounds[map->rank - 1].stride_in_bytes;
  return true;
}
