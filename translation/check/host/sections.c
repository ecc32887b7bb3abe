/* Measures a map's section with the planner's own rule, once the bounds that
 * the host's code fixes have been made constants. */
#include "translation/check/host/host.h"
#include "translation/plan/rules.h"

#include "llvm-c/Core.h"

static Value settle(Host *host, Value value) {
  if (!value.handle || value.is_constant)
    return value;
  Range range = ferry_range(host, ferry_as_value(value.handle));
  return (Value){value.handle, ferry_is_exact(range), range.low};
}

Bounds *ferry_settle_bounds(Host *host, const Map *map) {
  Bounds *all = FERRY_NEW(host->arena, Bounds, map->rank);
  for (size_t d = 0; d < map->rank; ++d) {
    all[d] = map->bounds[d];
    all[d].lower = settle(host, all[d].lower);
    all[d].upper = settle(host, all[d].upper);
    all[d].extent = settle(host, all[d].extent);
    all[d].stride = settle(host, all[d].stride);
  }
  return all;
}

bool ferry_is_character_map(const Host *host, const Map *map) {
  return host->reader->from_flang && !map->is_array && map->element_size == 1;
}

Span ferry_measure_map(Host *host, const Map *map, const Bounds *bounds) {
  Span span = {.bytes = {INT64_MIN, INT64_MAX}};
  if (!map->rank && !map->layout.handle)
    return (Span){.is_known = true, .bytes = {0, (int64_t)map->type.size}};
  if (!map->rank || ferry_is_character_map(host, map))
    return span;
  Map settled = *map;
  settled.bounds = bounds;
  settled.layout = (Value){0};
  Arena arena = {0};
  Exprs exprs = {.arena = &arena};
  Section section = ferry_measure_section(&exprs, &settled, NULL, true);
  int64_t end = 0;
  if (ferry_is_constant(section.offset) && ferry_is_constant(section.size) &&
      section.size->number >= 0 &&
      !__builtin_add_overflow(section.offset->number, section.size->number,
                              &end) &&
      end != INT64_MIN)
    span = (Span){.is_known = true, .bytes = {section.offset->number, end}};
  span.has_gaps =
      ferry_equals(section.contiguous, 0) && !ferry_equals(section.size, 0);
  /* A section that runs backwards without a gap still fills its span. */
  if (span.has_gaps && span.is_known && ferry_is_constant(section.run_count) &&
      ferry_is_constant(section.run_size))
    span.has_gaps = (uint64_t)section.run_count->number *
                        (uint64_t)section.run_size->number <
                    (uint64_t)section.size->number;
  ferry_free_arena(&arena);
  return span;
}

bool ferry_maps_array(Host *host, const Map *map) {
  if (map->rank || !map->type.handle)
    return map->rank > 0;
  const Shape *shape =
      ferry_shape(host->reader, ferry_as_type(map->type.handle));
  return LLVMGetTypeKind(shape->type) == LLVMArrayTypeKind;
}

static bool is_one_less(Value value, Value than) {
  MlirOperation op = ferry_defining_op(ferry_as_value(value.handle));
  int64_t constant = 0;
  return ferry_op_is(op, "llvm.sub") &&
         mlirOperationGetOperand(op, 0).ptr == than.handle &&
         ferry_constant_integer(mlirOperationGetOperand(op, 1), &constant) &&
         constant == 1;
}

bool ferry_maps_whole(Host *host, const Map *map) {
  for (size_t d = 0; d < map->rank; ++d) {
    const Bounds *bounds = &map->bounds[d];
    Value lower = settle(host, bounds->lower);
    if (!lower.is_constant || lower.constant || !bounds->upper.handle ||
        !is_one_less(bounds->upper, bounds->extent))
      return false;
  }
  return true;
}

Reference ferry_map_origin(Host *host, const Map *map) {
  if (!map->slot.handle)
    return ferry_reference(host, ferry_as_value(map->address.handle));
  return ferry_dereference(
      host, ferry_reference(host, ferry_as_value(map->slot.handle)));
}
