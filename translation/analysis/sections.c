/* The bytes that a map or an event is about. A section is measured with the
 * planner's own rule, once the bounds that the code fixes are constants. */
#include "translation/analysis/analysis.h"
#include "translation/plan/rules.h"

#include "llvm-c/Core.h"

static Value settle(Program *p, Value value) {
  if (!value.handle || value.is_constant)
    return value;
  Range range = ferry_range(p, ferry_as_value(value.handle));
  return (Value){value.handle, ferry_is_exact(range), range.low};
}

Bounds *ferry_settle_bounds(Program *p, const Map *map) {
  Bounds *all = FERRY_NEW(p->arena, Bounds, map->rank);
  for (size_t d = 0; d < map->rank; ++d) {
    all[d] = map->bounds[d];
    all[d].lower = settle(p, all[d].lower);
    all[d].upper = settle(p, all[d].upper);
    all[d].extent = settle(p, all[d].extent);
    all[d].stride = settle(p, all[d].stride);
  }
  return all;
}

Span ferry_measure_map(Program *p, const Map *map, const Bounds *bounds) {
  Span span = {.bytes = EVERYWHERE};
  if (!map->rank && !map->array.layout.handle)
    return (Span){.is_known = true, .bytes = {0, (int64_t)map->type.size}};
  if (!map->rank || ferry_is_string(&p->reader, map))
    return span;
  Map settled = *map;
  settled.bounds = bounds;
  settled.array.layout = (Value){0};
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

bool ferry_maps_array(Program *p, const Map *map) {
  if (map->rank || !map->type.handle)
    return map->rank > 0;
  const Shape *shape = ferry_shape(&p->reader, ferry_as_type(map->type.handle));
  return LLVMGetTypeKind(shape->type) == LLVMArrayTypeKind;
}

static bool is_one_less(Value value, Value than) {
  MlirOperation op = ferry_defining_op(ferry_as_value(value.handle));
  int64_t constant = 0;
  if (value.is_constant && than.is_constant)
    return than.constant > 1 && value.constant == than.constant - 1;
  return ferry_op_is(op, "llvm.sub") &&
         mlirOperationGetOperand(op, 0).ptr == than.handle &&
         ferry_constant_integer(mlirOperationGetOperand(op, 1), &constant) &&
         constant == 1;
}

bool ferry_maps_whole(Program *p, const Map *map) {
  for (size_t d = 0; d < map->rank; ++d) {
    const Bounds *bounds = &map->bounds[d];
    Value lower = settle(p, bounds->lower);
    if (!lower.is_constant || lower.constant || !bounds->upper.handle ||
        !is_one_less(bounds->upper, bounds->extent))
      return false;
  }
  return true;
}

Data ferry_object_at(Program *p, Handle address, bool is_pointee) {
  Data data = {ferry_pool(p, ferry_as_value(address)),
               ferry_resolve(p, ferry_as_value(address)), EVERYWHERE};
  if (is_pointee) {
    data.pool = ferry_pointees(p, data.pool);
    data.at = ferry_dereference(p, data.at);
  }
  return data;
}

Data ferry_mapped_object(Program *p, const Map *map) {
  return ferry_object_at(p, ferry_slot_or_address(map),
                         ferry_is_pointer_map(map));
}

static Range read_field(Program *p, Address descriptor, int64_t offset,
                        int64_t size) {
  Address at = ferry_offset_by(descriptor, ferry_exactly(offset));
  MlirValue value = ferry_content(p, at, size, LOOK_EVERYWHERE).value;
  return value.ptr ? ferry_range(p, value) : ANY_RANGE;
}

/* The bytes that a descriptor describes, from its base. */
static Extent described_bytes(Program *p, Address descriptor) {
  Range rank = read_field(p, descriptor, DESCRIPTOR_RANK, 1);
  if (!ferry_is_exact(rank) || rank.low < 0 ||
      rank.low > DESCRIPTOR_HIGHEST_RANK)
    return EVERYWHERE;
  Extent bytes = {0,
                  read_field(p, descriptor, DESCRIPTOR_ELEMENT_LENGTH, 8).high};
  for (int64_t d = 0; d < rank.low; ++d) {
    Range extent = read_field(p, descriptor,
                              ferry_dimension_offset(d, DIMENSION_EXTENT), 8);
    Range stride = read_field(p, descriptor,
                              ferry_dimension_offset(d, DIMENSION_STRIDE), 8);
    Range steps = {0, ferry_subtract_ranges(extent, ferry_exactly(1)).high};
    if (steps.high < 0)
      return (Extent){0};
    bytes = ferry_move(bytes, ferry_multiply_ranges(steps, stride));
  }
  return bytes;
}

int64_t ferry_described_size(Program *p, const Map *descriptor) {
  Address at = ferry_resolve(p, ferry_as_value(descriptor->address.handle));
  int rank = ferry_descriptor_rank(
      ferry_shape(&p->reader, ferry_as_type(descriptor->type.handle)));
  Range size = read_field(p, at, DESCRIPTOR_ELEMENT_LENGTH, sizeof(int64_t));
  for (int d = 0; d < rank; ++d) {
    Range extent = read_field(
        p, at, ferry_dimension_offset(d, DIMENSION_EXTENT), sizeof(int64_t));
    Range stride = read_field(
        p, at, ferry_dimension_offset(d, DIMENSION_STRIDE), sizeof(int64_t));
    if (!ferry_is_exact(stride) || stride.low != size.low ||
        size.low != size.high || extent.low < 1)
      return 0;
    size = ferry_multiply_ranges(size, extent);
  }
  return ferry_is_exact(size) && size.low > 0 ? size.low : 0;
}

const Data *ferry_event_data(Program *p, Event *event) {
  if (event->data)
    return event->data;
  const Map *map = event->map;
  Address at = ferry_resolve(p, event->address);
  Extent bytes = EVERYWHERE;
  if (map && event->loads == ferry_is_pointer_map(map))
    bytes = ferry_measure_map(p, map, ferry_settle_bounds(p, map)).bytes;
  else if (!map && !event->loads)
    bytes = (Extent){0, event->size ? event->size : INT64_MAX};
  else if (!map && event->loads == 1)
    bytes = described_bytes(p, at);
  for (int load = 0; load < event->loads; ++load)
    at = ferry_dereference(p, at);
  /* What a mapper or the runtime reaches in a record stands for all its
   * pointers' targets. */
  at.is_aliased |= event->loads > (map ? ferry_is_pointer_map(map) : 1);
  event->data = FERRY_NEW(p->arena, Data, 1);
  *event->data = (Data){event->pool, at, ferry_move(bytes, at.offset)};
  return event->data;
}
