/* The constructs that move data and launch nothing. Enter data, exit data and
 * update are one call each; target data is two calls around its region, on the
 * same arrays. */
#include "translation/emit/construct/emitter.h"

static void call_motion(Emitter *e, void *data) {
  (void)data;
  static const RuntimeFunction functions[][2] = {
      [CONSTRUCT_ENTER] = {RUNTIME_BEGIN, RUNTIME_BEGIN_NOWAIT},
      [CONSTRUCT_EXIT] = {RUNTIME_END, RUNTIME_END_NOWAIT},
      [CONSTRUCT_UPDATE] = {RUNTIME_UPDATE, RUNTIME_UPDATE_NOWAIT}};
  Arrays arrays = ferry_emit_arrays(e);
  for (size_t i = 0; i < e->plan.entries.count; ++i)
    if (e->plan.entries.items[i].runs)
      ferry_emit_runs(e, &e->plan.entries.items[i]);
  ferry_call_with_arrays(e, functions[e->construct->kind][e->is_deferred],
                         &arrays);
}

static void move_data(Emitter *e, void *data) {
  ferry_want_entries(e);
  ferry_evaluate(e);
  ferry_emit_in_task(e, true, call_motion, data);
}

/* Other tasks are ordered through this one even when it moves nothing. */
static void keep_order(Emitter *e, void *data) {
  if (e->construct->dependence_count)
    ferry_emit_in_task(e, false, NULL, data);
}

typedef struct {
  Arrays arrays;
  LLVMValueRef end_types;
  UseDevice *use_device;
} Region;

static void begin_region(Emitter *e, void *data) {
  Region *region = data;
  ferry_want_entries(e);
  ferry_evaluate(e);
  region->arrays = ferry_emit_arrays(e);
  /* `present` is checked on entry only: the region may delete the mapping. */
  bool asks_presence = false;
  for (size_t i = 0; i < e->plan.entries.count; ++i)
    asks_presence |= (e->plan.entries.items[i].flags & MAP_PRESENT) != 0;
  region->end_types =
      asks_presence ? ferry_emit_types(e, MAP_PRESENT) : region->arrays.types;
  ferry_call_with_arrays(e, RUNTIME_BEGIN, &region->arrays);
  ferry_find_device_addresses(e, region->use_device, &region->arrays);
}

/* The address of an array's first cell was computed in another branch. */
static LLVMValueRef first_cell(Emitter *e, LLVMValueRef cell) {
  if (!LLVMIsAGetElementPtrInst(cell))
    return cell;
  LLVMValueRef copy = LLVMInstructionClone(cell);
  LLVMInsertIntoBuilder(e->unit->builder, copy);
  return copy;
}

static void end_region(Emitter *e, void *data) {
  Arrays arrays = ((Region *)data)->arrays;
  arrays.types = ((Region *)data)->end_types;
  arrays.bases = first_cell(e, arrays.bases);
  arrays.begins = first_cell(e, arrays.begins);
  arrays.sizes = first_cell(e, arrays.sizes);
  ferry_call_with_arrays(e, RUNTIME_END, &arrays);
}

static bool emit_region(Emitter *e) {
  Region region = {.use_device = ferry_prepare_use_device(e)};
  ferry_emit_if(e, begin_region, NULL, &region);
  ferry_bind_use_device(e, region.use_device);
  if (!ferry_shim_inline_region(e->unit->shim, mlirOperationGetRegion(e->op, 0),
                                NULL))
    return false;
  ferry_emit_if(e, end_region, NULL, &region);
  return true;
}

static bool emit_data(Emitter *e) {
  e->is_deferred = e->construct->nowait;
  ferry_begin_construct(e);
  if (e->construct->kind == CONSTRUCT_DATA)
    return emit_region(e);
  ferry_emit_if(e, move_data, keep_order, NULL);
  return true;
}

bool ferry_emit_data(Unit *unit, MlirOperation op) {
  return ferry_with_emitter(unit, op, emit_data);
}
