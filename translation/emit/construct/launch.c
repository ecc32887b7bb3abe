/* The call that launches a kernel, and the record of arguments that it takes:
 * version 3, under which the kernel's first parameter is dyn_ptr. */
#include "translation/emit/construct/emitter.h"

enum { ARGUMENTS_VERSION = 3, ARGUMENT_FIELDS = 13, FLAG_NOWAIT = 1 };

static LLVMValueRef count_one_loop(Emitter *e, const Loop *loop) {
  return ferry_trip_count(e->unit, ferry_operand_value(e, loop->lower),
                          ferry_operand_value(e, loop->upper),
                          ferry_operand_value(e, loop->step),
                          e->construct->launch.is_inclusive);
}

void ferry_count_iterations(Emitter *e, LaunchValues *launch) {
  const Launch *shape = &e->construct->launch;
  launch->loop_counts = FERRY_NEW(&e->arena, LLVMValueRef, shape->loop_count);
  for (size_t i = 0; i < shape->loop_count; ++i)
    launch->loop_counts[i] = count_one_loop(e, &shape->loops[i]);
}

static LLVMValueRef least_limit(Emitter *e, LLVMValueRef least, Value clause) {
  Unit *unit = e->unit;
  if (!clause.handle)
    return least;
  LLVMValueRef limit =
      ferry_convert(unit, ferry_operand_value(e, clause), unit->i32);
  if (!least)
    return limit;
  LLVMValueRef is_less =
      LLVMBuildICmp(unit->builder, LLVMIntULT, least, limit, "");
  return LLVMBuildSelect(unit->builder, is_less, least, limit, "");
}

void ferry_evaluate_launch(Emitter *e, LaunchValues *launch) {
  Unit *unit = e->unit;
  const Launch *shape = &e->construct->launch;
  launch->teams =
      shape->num_teams.handle
          ? ferry_convert(unit, ferry_operand_value(e, shape->num_teams),
                          unit->i32)
          : ferry_i32(unit, shape->teams ? 0 : shape->max_teams);
  LLVMValueRef threads = least_limit(e, NULL, shape->target_limit);
  threads = least_limit(e, threads, shape->teams_limit);
  threads = least_limit(e, threads, shape->num_threads);
  launch->threads = threads ? threads : ferry_i32(unit, 0);
  launch->trip_count = ferry_i64(unit, 0);
  for (size_t i = 0; i < shape->loop_count; ++i) {
    LLVMValueRef count = LLVMBuildIntCast2(
        unit->builder, launch->loop_counts[i], unit->i64, false, "");
    launch->trip_count =
        i ? LLVMBuildMul(unit->builder, launch->trip_count, count, "") : count;
  }
  ferry_keep(e, &launch->teams);
  ferry_keep(e, &launch->threads);
  ferry_keep(e, &launch->trip_count);
}

/* The runtime writes to the record, so it is filled anew for each launch. */
LLVMValueRef ferry_emit_launch(Emitter *e, const LaunchValues *launch) {
  Unit *unit = e->unit;
  LLVMBuilderRef builder = unit->builder;
  Arrays arrays = ferry_emit_arrays(e);
  LLVMValueRef grid = LLVMConstNull(LLVMArrayType2(unit->i32, 3));
  LLVMValueRef teams =
      LLVMBuildInsertValue(builder, grid, launch->teams, 0, "");
  LLVMValueRef threads =
      LLVMBuildInsertValue(builder, grid, launch->threads, 0, "");
  LLVMValueRef fields[ARGUMENT_FIELDS] = {
      ferry_i32(unit, ARGUMENTS_VERSION),
      arrays.count,
      arrays.bases,
      arrays.begins,
      arrays.sizes,
      arrays.types,
      arrays.names,
      arrays.mappers,
      launch->trip_count,
      ferry_i64(unit, launch->nowait ? FLAG_NOWAIT : 0),
      teams,
      threads,
      ferry_i32(unit, 0) /* bytes of group memory */};
  if (!unit->arguments_type) {
    LLVMTypeRef types[ARGUMENT_FIELDS];
    for (unsigned i = 0; i < ARGUMENT_FIELDS; ++i)
      types[i] = LLVMTypeOf(fields[i]);
    unit->arguments_type = ferry_named_struct(
        unit, "struct.__tgt_kernel_arguments", types, ARGUMENT_FIELDS);
  }
  LLVMValueRef record = ferry_alloca(e, unit->arguments_type, "kernel_args");
  for (unsigned i = 0; i < ARGUMENT_FIELDS; ++i)
    LLVMBuildStore(
        builder, fields[i],
        LLVMBuildStructGEP2(builder, unit->arguments_type, record, i, ""));
  return FERRY_CALL(unit, RUNTIME_KERNEL, e->ident, e->device, launch->teams,
                    launch->threads, launch->region_id, record);
}
