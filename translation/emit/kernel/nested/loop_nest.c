/* An omp.loop_nest as numbered iterations. Its outer loops are collapsed into
 * one range, which a schedule divides; the others run whole in each iteration.
 * Under tiling, the outer loops are those that step from tile to tile. */
#include "translation/emit/kernel/nested/nested.h"

typedef struct {
  MlirValue variable;
  Counter loop;
  LLVMValueRef tile;       /* its length, or null */
  LLVMValueRef steps;      /* iterations, or tiles if it has any */
  LLVMValueRef tile_index; /* of the current one */
} Level;

struct LoopNest {
  Unit *unit;
  Arena *arena;
  Level *levels;
  size_t count, tiled, collapsed;
};

static LLVMValueRef operand_of(Unit *unit, MlirOperation op, size_t operand) {
  return ferry_shim_value(unit->shim,
                          mlirOperationGetOperand(op, (intptr_t)operand));
}

static void count_level(LoopNest *nest, MlirOperation op, size_t index) {
  Unit *unit = nest->unit;
  LLVMBuilderRef b = unit->builder;
  Level *level = &nest->levels[index];
  level->variable =
      mlirBlockGetArgument(ferry_entry_block(op, 0), (intptr_t)index);
  Counter *loop = &level->loop;
  loop->lower = operand_of(unit, op, index);
  loop->step = operand_of(unit, op, 2 * nest->count + index);
  /* A narrow loop can have more iterations than its own type counts. */
  level->steps = loop->count = ferry_trip_count(
      unit, loop->lower, operand_of(unit, op, nest->count + index), loop->step,
      ferry_has_attribute(op, "loop_inclusive"), unit->i64);
  if (index >= nest->tiled)
    return;
  int64_t length = mlirDenseI64ArrayGetElement(
      ferry_attribute(op, "tile_sizes"), (intptr_t)index);
  length = length > 0 ? length : 1;
  level->tile = ferry_i64(unit, length);
  level->steps = LLVMBuildUDiv(
      b, LLVMBuildAdd(b, level->loop.count, ferry_i64(unit, length - 1), ""),
      level->tile, "");
}

LoopNest *ferry_count_loop_nest(Unit *unit, Arena *arena, MlirOperation op,
                                LLVMValueRef *total) {
  MlirAttribute tiles = ferry_attribute(op, "tile_sizes");
  MlirAttribute collapse = ferry_attribute(op, "collapse_num_loops");
  LoopNest *nest = FERRY_NEW(arena, LoopNest, 1);
  size_t count = (size_t)mlirOperationGetNumOperands(op) / 3;
  *nest = (LoopNest){
      .unit = unit,
      .arena = arena,
      .levels = FERRY_NEW(arena, Level, count),
      .count = count,
      .tiled = tiles.ptr ? (size_t)mlirDenseArrayGetNumElements(tiles) : 0,
      .collapsed =
          collapse.ptr ? (size_t)mlirIntegerAttrGetValueInt(collapse) : 1};
  size_t most = nest->tiled ? nest->tiled : count;
  nest->collapsed = nest->collapsed > most ? most
                    : nest->collapsed      ? nest->collapsed
                                           : 1;
  for (size_t i = 0; i < count; ++i)
    count_level(nest, op, i);
  *total = nest->levels[0].steps;
  for (size_t i = 1; i < nest->collapsed; ++i)
    *total = LLVMBuildMul(unit->builder, *total, nest->levels[i].steps, "");
  return nest;
}

static void set_index(Unit *unit, Level *level, LLVMValueRef index) {
  if (level->tile)
    level->tile_index = index;
  else
    ferry_shim_bind(unit->shim, level->variable,
                    ferry_counter_at(unit, &level->loop, index));
}

/* The variable has a counter of its own, which lets LLVM vectorise the loop. */
static LLVMValueRef open_iterations(LoopNest *nest, const Level *level,
                                    Iterations range, Cycles *cycles) {
  Unit *unit = nest->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef first = ferry_counter_at(unit, &level->loop, range.first);
  LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
  Cycle cycle = ferry_open_cycle(unit, range);
  LLVMPositionBuilderBefore(unit->alloca_builder, cycle.index);
  cycle.variable = LLVMBuildPhi(unit->alloca_builder, LLVMTypeOf(first), "");
  cycle.variable_step = level->loop.step;
  LLVMAddIncoming(cycle.variable, &first, &before, 1);
  ferry_shim_bind(unit->shim, level->variable, cycle.variable);
  *FERRY_PUSH(nest->arena, *cycles) = cycle;
  return cycle.index;
}

static LLVMValueRef open_plain(LoopNest *nest, Iterations range,
                               Cycles *cycles) {
  Cycle cycle = ferry_open_cycle(nest->unit, range);
  *FERRY_PUSH(nest->arena, *cycles) = cycle;
  return cycle.index;
}

/* Sets the first `count` levels from the number of their iteration. */
static void decode(LoopNest *nest, size_t count, LLVMValueRef number) {
  LLVMBuilderRef b = nest->unit->builder;
  while (--count) {
    Level *level = &nest->levels[count];
    set_index(nest->unit, level, LLVMBuildURem(b, number, level->steps, ""));
    number = LLVMBuildUDiv(b, number, level->steps, "");
  }
  set_index(nest->unit, nest->levels, number);
}

/* Consecutive iterations of collapsed loops go row by row, so that only each
 * row costs a division. */
static LLVMValueRef open_rows(LoopNest *nest, Iterations range,
                              Cycles *cycles) {
  Unit *unit = nest->unit;
  LLVMBuilderRef b = unit->builder;
  const Level *last = &nest->levels[nest->collapsed - 1];
  LLVMValueRef start = open_plain(nest, range, cycles);
  LLVMValueRef first = LLVMBuildURem(b, start, last->loop.count, "");
  decode(nest, nest->collapsed - 1,
         LLVMBuildUDiv(b, start, last->loop.count, ""));
  LLVMValueRef in_row = LLVMBuildSub(b, last->loop.count, first, "");
  LLVMValueRef length =
      ferry_least(unit, in_row, LLVMBuildSub(b, range.end, start, ""));
  cycles->items[cycles->count - 1].step = length;
  LLVMValueRef row_start = LLVMBuildSub(b, start, first, "");
  LLVMValueRef index = open_iterations(
      nest, last, (Iterations){first, LLVMBuildAdd(b, first, length, ""), NULL},
      cycles);
  return LLVMBuildAdd(b, row_start, index, "");
}

static LLVMValueRef open_interleaved(LoopNest *nest, Iterations range,
                                     Cycles *cycles) {
  Counter *loops = FERRY_NEW(nest->arena, Counter, nest->collapsed);
  for (size_t i = 0; i < nest->collapsed; ++i)
    loops[i] = nest->levels[i].loop;
  Cycle cycle = ferry_open_odometer(nest->unit, nest->arena, loops,
                                    nest->collapsed, range);
  for (size_t i = 0; i < nest->collapsed; ++i)
    ferry_shim_bind(nest->unit->shim, nest->levels[i].variable, loops[i].value);
  *FERRY_PUSH(nest->arena, *cycles) = cycle;
  return cycle.index;
}

LLVMValueRef ferry_open_loop_nest(LoopNest *nest, Share share, Cycles *cycles) {
  Iterations range = share.range;
  Unit *unit = nest->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef number = NULL, zero = ferry_i64(unit, 0);
  if (share.is_interleaved && !nest->tiled) {
    number = open_interleaved(nest, range, cycles);
  } else if (range.step || nest->tiled) {
    number = open_plain(nest, range, cycles);
    decode(nest, nest->collapsed, number);
  } else {
    number = nest->collapsed > 1
                 ? open_rows(nest, range, cycles)
                 : open_iterations(nest, nest->levels, range, cycles);
  }
  for (size_t i = nest->collapsed; i < nest->tiled; ++i)
    nest->levels[i].tile_index = open_plain(
        nest, (Iterations){zero, nest->levels[i].steps, NULL}, cycles);
  for (size_t i = nest->tiled ? 0 : nest->collapsed; i < nest->count; ++i) {
    const Level *level = &nest->levels[i];
    Iterations own = {zero, level->loop.count, NULL};
    if (level->tile) {
      own.first = LLVMBuildMul(b, level->tile_index, level->tile, "");
      own.end = ferry_least(unit, LLVMBuildAdd(b, own.first, level->tile, ""),
                            own.end);
    }
    open_iterations(nest, level, own, cycles);
  }
  return number;
}
