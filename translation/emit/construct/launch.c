/* The call that launches a kernel, and the record of arguments that it takes:
 * version 3, under which the kernel's first parameter is dyn_ptr. */
#include "translation/emit/construct/emitter.h"

enum { ARGUMENTS_VERSION = 3, ARGUMENT_FIELDS = 13, FLAG_NOWAIT = 1 };
enum { USUAL_THREADS = 128 }; /* of a team, in the runtime for NVIDIA */

static LLVMValueRef count_one_loop(Emitter *e, const Loop *loop) {
  LLVMValueRef lower = ferry_operand_value(e, loop->lower);
  return ferry_trip_count(e->unit, lower, ferry_operand_value(e, loop->upper),
                          ferry_operand_value(e, loop->step),
                          e->construct->launch.is_inclusive, LLVMTypeOf(lower));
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
  return least ? ferry_least(unit, least, limit) : limit;
}

/* Left alone, the runtime starts no more teams than a large GPU holds one and a
 * half times, so half of it idles at the end of a long loop. Where threads cost
 * nothing, each gets about two iterations instead. 0 leaves it to the
 * runtime. */
static LLVMValueRef many_teams(Unit *unit, const LaunchValues *launch) {
  enum { FEWEST = 4096, MOST = 65536 };
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef threads = LLVMBuildSelect(
      b, LLVMBuildICmp(b, LLVMIntSGT, launch->threads, ferry_i32(unit, 0), ""),
      launch->threads, ferry_i32(unit, USUAL_THREADS), "");
  LLVMValueRef each = LLVMBuildShl(b, ferry_convert(unit, threads, unit->i64),
                                   ferry_i64(unit, 1), "");
  LLVMValueRef teams =
      ferry_least(unit, LLVMBuildUDiv(b, launch->trip_count, each, ""),
                  ferry_i64(unit, MOST));
  return LLVMBuildSelect(
      b, LLVMBuildICmp(b, LLVMIntULT, teams, ferry_i64(unit, FEWEST), ""),
      ferry_i64(unit, 0), teams, "");
}

/* Each thread fills a copy of the array and adds it up, so there are no more
 * than fill a large GPU once, and fewer if the copies are on its small heap. */
static LLVMValueRef few_teams(Unit *unit, const Launch *shape,
                              LLVMValueRef trip_count) {
  enum { MOST = 1024, MOST_ON_HEAP = 128 };
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef teams = trip_count;
  if (shape->mode == MODE_SPMD)
    teams = LLVMBuildAdd(
        b, LLVMBuildUDiv(b, teams, ferry_i64(unit, USUAL_THREADS), ""),
        ferry_i64(unit, 1), "");
  return ferry_least(
      unit, teams,
      ferry_i64(unit, shape->cost == COSTS_ARRAY ? MOST : MOST_ON_HEAP));
}

/* For a loop on a GPU whose program does not say. */
static void choose_teams(Unit *unit, const Launch *shape,
                         LaunchValues *launch) {
  if (!unit->reader.has_gpus || !shape->teams || shape->num_teams.handle ||
      !shape->loop_count || shape->mode == MODE_NO_LOOP ||
      shape->mode == MODE_BARE)
    return;
  if (shape->cost >= COSTS_ARRAY)
    launch->teams = ferry_convert(
        unit, few_teams(unit, shape, launch->trip_count), unit->i32);
  else if (shape->cost == COSTS_NOTHING && shape->mode == MODE_SPMD)
    launch->teams = ferry_convert(unit, many_teams(unit, launch), unit->i32);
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
  choose_teams(unit, shape, launch);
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
