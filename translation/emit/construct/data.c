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
  LLVMValueRef saved = ferry_save_descriptors(e);
  for (size_t i = 0; i < e->plan.entries.count; ++i)
    if (e->plan.entries.items[i].runs)
      ferry_emit_runs(e, &e->plan.entries.items[i]);
  ferry_call_with_arrays(e, functions[e->construct->kind][e->is_deferred],
                         &arrays);
  ferry_restore_descriptors(e, saved);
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
  LLVMValueRef *cells; /* by Expr.index: the values that the end needs again */
} Region;

static void park(Emitter *e, const Region *region, const Expr *expr) {
  if (!ferry_is_constant(expr))
    region->cells[expr->index] = ferry_spill(e, ferry_value(e, expr));
}

static void begin_region(Emitter *e, void *data) {
  Region *region = data;
  ferry_want_entries(e);
  ferry_evaluate(e);
  region->arrays = ferry_emit_arrays(e);
  for (size_t i = 0; i < e->plan.kept.count; ++i) {
    park(e, region, e->plan.kept.items[i].begin);
    park(e, region, e->plan.kept.items[i].size);
    park(e, region, e->plan.kept.items[i].step);
  }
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
  const Region *region = data;
  for (size_t i = 0; i < e->plan.exprs.all.count; ++i)
    if (region->cells[i])
      e->values[i] = LLVMBuildLoad2(
          e->unit->builder,
          LLVMGetAllocatedType(ferry_without_cast(region->cells[i])),
          region->cells[i], "");
  Arrays arrays = region->arrays;
  arrays.types = region->end_types;
  arrays.bases = first_cell(e, arrays.bases);
  arrays.begins = first_cell(e, arrays.begins);
  arrays.sizes = first_cell(e, arrays.sizes);
  LLVMValueRef saved = ferry_save_descriptors(e);
  ferry_call_with_arrays(e, RUNTIME_END, &arrays);
  ferry_restore_descriptors(e, saved);
}

static MlirWalkResult find_call(MlirOperation op, void *found) {
  if (ferry_op_is(op, "omp.target"))
    return MlirWalkResultSkip;
  *(bool *)found =
      ferry_op_is(op, "llvm.call") || ferry_op_is(op, "llvm.invoke");
  return *(bool *)found ? MlirWalkResultInterrupt : MlirWalkResultAdvance;
}

/* A region ends on the device on which it began, though a call in it may choose
 * another default device. */
static void pin_device(Emitter *e) {
  bool has_call = false;
  if (!e->construct->device.handle && e->unit->reader.has_devices)
    mlirOperationWalk(e->op, find_call, &has_call, MlirWalkPreOrder);
  if (has_call)
    e->device = ferry_device_number(e->unit, e->device);
}

static bool emit_region(Emitter *e) {
  pin_device(e);
  Region region = {
      .use_device = ferry_prepare_use_device(e),
      .cells = FERRY_NEW(&e->arena, LLVMValueRef, e->plan.exprs.all.count)};
  ferry_emit_if(e, begin_region, NULL, &region);
  ferry_bind_use_device(e, region.use_device);
  if (!ferry_shim_inline_region(e->unit->shim, mlirOperationGetRegion(e->op, 0),
                                NULL))
    return false;
  ferry_emit_if(e, end_region, NULL, &region);
  return true;
}

static bool emit_data(Emitter *e) {
  /* The host could change a descriptor between its saving and its restoring. */
  e->is_deferred = ferry_may_defer(e) && !e->plan.kept.count;
  ferry_begin_construct(e);
  if (e->construct->kind == CONSTRUCT_DATA)
    return emit_region(e);
  ferry_emit_if(e, move_data, keep_order, NULL);
  return true;
}

bool ferry_emit_data(Unit *unit, MlirOperation op) {
  return ferry_with_emitter(unit, op, emit_data);
}
