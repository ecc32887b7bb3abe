/* Where device code may change a Fortran descriptor that is not its own.
 *
 * OpenMP forbids a region to leave a mapped pointer or allocatable changed, so
 * code that is out of sight is trusted. A change that is in sight is honoured
 * all the same. Flang writes a descriptor whole, from a value or a temporary of
 * its type, or has its runtime do so. That tells such a write from all those of
 * data, which may lead anywhere as far as their addresses show. */
#include "translation/optimize/optimizer.h"

/* Past this many, any descriptor may be changed. */
enum { MAX_REPOINTINGS = 128 };

static bool is_device_code(Program *p, const Function *function) {
  return ferry_op_is(function->op, "omp.target") ||
         (ferry_read_declare_target(&p->reader, function->op) &
          (DECLARED_ANY | DECLARED_NOHOST));
}

static bool stores_descriptor(Program *p, MlirOperation op) {
  Reader *reader = &p->reader;
  if (ferry_op_is(op, "llvm.store"))
    return ferry_descriptor_rank(
               ferry_value_shape(reader, mlirOperationGetOperand(op, 0))) >= 0;
  if (!ferry_op_begins(op, "llvm.intr.mem") ||
      ferry_op_begins(op, "llvm.intr.memset"))
    return ferry_op_is(op, "llvm.call");
  MlirValue source =
      ferry_trace_address(reader, mlirOperationGetOperand(op, 1)).root;
  return ferry_descriptor_rank(ferry_variable_shape(reader, source)) >= 0;
}

/* An assignment of a whole record also sets the descriptors within it. */
static bool stores_record(const Event *event, const Address *at) {
  const Map *map = at->variable;
  if (map && at->is_indirect)
    map = map->base_address;
  return map && map->record.handle && event->size >= DESCRIPTOR_DIMENSIONS;
}

static bool is_own_variable(const Program *p, const Address *at) {
  return at->root.ptr && !at->variable && !at->is_indirect &&
         (ferry_op_is(ferry_defining_op(at->root), "llvm.alloca") ||
          ferry_table_get(&p->privates, at->root.ptr));
}

Repointings ferry_find_repointings(Program *p) {
  Repointings found = {0};
  if (!p->reader.habits->describes_arrays)
    return found;
  for (size_t i = 0; i < p->events.count; ++i) {
    Event *event = p->events.items[i];
    if (event->kind != EVENT_WRITE || event->loads || !event->pool ||
        (event->size && event->size < DESCRIPTOR_DIMENSIONS) ||
        !is_device_code(p, event->function))
      continue;
    const Data *data = ferry_event_data(p, event);
    if (!is_own_variable(p, &data->at) &&
        (stores_descriptor(p, event->op) || stores_record(event, &data->at)))
      *FERRY_PUSH(p->arena, found) = ferry_on_host(p, *data);
  }
  return found;
}

bool ferry_may_be_repointed(Program *p, const Repointings *repointings,
                            const Map *descriptor) {
  if (repointings->count > MAX_REPOINTINGS)
    return true;
  Data data = ferry_object_at(p, descriptor->address.handle, false);
  data.bytes =
      ferry_move((Extent){0, (int64_t)descriptor->type.size}, data.at.offset);
  for (size_t i = 0; i < repointings->count; ++i)
    if (ferry_sharing(p, &repointings->items[i], &data) != SHARING_NONE)
      return true;
  return false;
}
