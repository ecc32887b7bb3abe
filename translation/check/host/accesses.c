/* Which of a map's bytes one op of its kernel touches. The analysis bounds only
 * constant subscripts; with the host's values, loops have bounds too. */
#include "translation/check/host/host.h"

static Extent intersect(Extent a, Range b) {
  return (Extent){a.begin > b.low ? a.begin : b.low,
                  a.end < b.high ? a.end : b.high};
}

/* Whether an op of a kernel may run more than once, as far as the text shows.
 */
static bool may_repeat(MlirOperation op) {
  for (; !ferry_op_is(op, "omp.target");
       op = mlirOperationGetParentOperation(op)) {
    MlirBlock block = mlirOperationGetBlock(op);
    if (!block.ptr || ferry_op_is(op, "omp.loop_nest") ||
        block.ptr !=
            mlirRegionGetFirstBlock(mlirBlockGetParentRegion(block)).ptr)
      return true;
  }
  return false;
}

static bool is_field(const Map *map) {
  return map->parent && !map->slot.handle && !map->is_remote &&
         map->address_offset != UNKNOWN_OFFSET;
}

/* The analysis is certain only of a whole record. */
Effects ferry_map_effects(const Site *site, const Map *map) {
  const MapUsage *usage = &site->usage[map->index];
  return is_field(map) ? ferry_effects(usage->variable) : usage->data;
}

Access ferry_kernel_access(Host *host, Event *event, Handle handle,
                           Extent span) {
  const Map *map = event->map;
  const Data *mapped = ferry_event_data(host, event);
  Range origin =
      ferry_add_ranges(mapped->at.offset,
                       ferry_exactly(is_field(map) ? -map->address_offset : 0));
  Range reach = ferry_add_ranges((Range){span.begin, span.end}, origin);
  MlirOperation op = ferry_as_op(handle);
  bool stores = ferry_op_is(op, "llvm.store");
  int64_t size = 0;
  bool is_traced = false;
  if (stores || ferry_op_is(op, "llvm.load")) {
    MlirValue value =
        stores ? mlirOperationGetOperand(op, 0) : mlirOperationGetResult(op, 0);
    size = (int64_t)ferry_shape(host->reader, mlirValueGetType(value))->size;
    Reference at = ferry_reference(host, mlirOperationGetOperand(op, stores));
    is_traced = ferry_same_object(&at, &mapped->at);
    if (is_traced) {
      Extent both = intersect((Extent){reach.low, reach.high},
                              ferry_add_ranges(at.offset, (Range){0, size}));
      reach = (Range){both.begin, both.end};
    }
  }
  Extent bytes = intersect(mapped->bytes, reach);
  /* Where there are other parts to touch, it must at least start in this one.
   */
  bool starts_within = bytes.begin == reach.low && reach.low != INT64_MIN;
  if (bytes.begin >= bytes.end ||
      (!starts_within && (is_field(map) || event->presence.shares_object)))
    return (Access){0};
  return (Access){.bytes = bytes,
                  .is_somewhere = !(is_traced && may_repeat(op)) &&
                                  (uint64_t)bytes.end - (uint64_t)bytes.begin >
                                      (uint64_t)size,
                  .is_from_start =
                      bytes.begin <= 0 || bytes.begin == mapped->bytes.begin,
                  .is_to_end = bytes.end == mapped->bytes.end};
}
