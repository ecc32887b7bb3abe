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

Access ferry_kernel_access(Host *host, Event *event, Handle handle,
                           Extent span) {
  const Data *mapped = ferry_event_data(host, event);
  Range reach = ANY_RANGE;
  /* For a member, the analysis counts from the start of its record. */
  if (!event->map->parent || event->map->slot.handle)
    reach = ferry_add_ranges((Range){span.begin, span.end}, mapped->at.offset);
  MlirOperation op = ferry_as_op(handle);
  bool stores = ferry_op_is(op, "llvm.store");
  int64_t size = 0;
  if (stores || ferry_op_is(op, "llvm.load")) {
    MlirValue value =
        stores ? mlirOperationGetOperand(op, 0) : mlirOperationGetResult(op, 0);
    size = (int64_t)ferry_shape(host->reader, mlirValueGetType(value))->size;
    Reference at = ferry_reference(host, mlirOperationGetOperand(op, stores));
    if (ferry_same_object(&at, &mapped->at)) {
      Extent both = intersect((Extent){reach.low, reach.high},
                              ferry_add_ranges(at.offset, (Range){0, size}));
      reach = (Range){both.begin, both.end};
    }
  }
  Extent bytes = intersect(mapped->bytes, reach);
  bool is_within = bytes.begin == reach.low && bytes.end == reach.high &&
                   bytes.begin != INT64_MIN && bytes.end != INT64_MAX;
  if (bytes.begin >= bytes.end ||
      (event->presence.shares_object && !is_within && !event->map->parent))
    return (Access){0};
  return (Access){.bytes = bytes,
                  .is_somewhere = size && !may_repeat(op) &&
                                  (uint64_t)bytes.end - (uint64_t)bytes.begin >
                                      (uint64_t)size,
                  .is_from_start =
                      bytes.begin <= 0 || bytes.begin == mapped->bytes.begin,
                  .is_to_end = bytes.end == mapped->bytes.end};
}
