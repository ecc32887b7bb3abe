/* An omp.loop_nest as numbered iterations. Its outer loops are collapsed into
 * one range, which a schedule divides; the others run whole in each iteration.
 * Under tiling, the outer loops are those that step from tile to tile. */
#include "translation/emit/kernel/nested/nested.h"

typedef struct {
  MlirValue variable;
  LLVMValueRef lower, step;
  LLVMValueRef count;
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

/* A narrow loop can have more iterations than its own type counts. */
static LLVMValueRef widened(Unit *unit, MlirOperation op, size_t operand) {
  LLVMValueRef value = ferry_shim_value(
      unit->shim, mlirOperationGetOperand(op, (intptr_t)operand));
  return LLVMGetIntTypeWidth(LLVMTypeOf(value)) < 64
             ? ferry_convert(unit, value, unit->i64)
             : value;
}

static void count_level(LoopNest *nest, MlirOperation op, size_t index) {
  Unit *unit = nest->unit;
  LLVMBuilderRef b = unit->builder;
  Level *level = &nest->levels[index];
  level->variable =
      mlirBlockGetArgument(ferry_entry_block(op, 0), (intptr_t)index);
  LLVMTypeRef type =
      ferry_shim_type(unit->shim, mlirValueGetType(level->variable));
  LLVMValueRef lower = widened(unit, op, index);
  LLVMValueRef upper = widened(unit, op, nest->count + index);
  LLVMValueRef step = widened(unit, op, 2 * nest->count + index);
  level->steps = level->count =
      ferry_convert(unit,
                    ferry_trip_count(unit, lower, upper, step,
                                     ferry_has_attribute(op, "loop_inclusive")),
                    unit->i64);
  level->lower = ferry_convert(unit, lower, type);
  level->step = ferry_convert(unit, step, type);
  if (index >= nest->tiled)
    return;
  int64_t length = mlirDenseI64ArrayGetElement(
      ferry_attribute(op, "tile_sizes"), (intptr_t)index);
  length = length > 0 ? length : 1;
  level->tile = ferry_i64(unit, length);
  level->steps = LLVMBuildUDiv(
      b, LLVMBuildAdd(b, level->count, ferry_i64(unit, length - 1), ""),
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

static LLVMValueRef variable_at(Unit *unit, const Level *level,
                                LLVMValueRef index) {
  LLVMBuilderRef b = unit->builder;
  index = LLVMBuildIntCast2(b, index, LLVMTypeOf(level->step), false, "");
  return LLVMBuildAdd(b, level->lower, LLVMBuildMul(b, index, level->step, ""),
                      "");
}

static void set_index(Unit *unit, Level *level, LLVMValueRef index) {
  if (level->tile)
    level->tile_index = index;
  else
    ferry_shim_bind(unit->shim, level->variable,
                    variable_at(unit, level, index));
}

/* The variable has a counter of its own, which lets LLVM vectorise the loop. */
static LLVMValueRef open_iterations(LoopNest *nest, const Level *level,
                                    Range range, Cycles *cycles) {
  Unit *unit = nest->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef first = variable_at(unit, level, range.first);
  LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
  Cycle cycle = ferry_open_cycle(unit, range);
  LLVMPositionBuilderBefore(unit->alloca_builder, cycle.index);
  cycle.variable = LLVMBuildPhi(unit->alloca_builder, LLVMTypeOf(first), "");
  cycle.variable_step = level->step;
  LLVMAddIncoming(cycle.variable, &first, &before, 1);
  ferry_shim_bind(unit->shim, level->variable, cycle.variable);
  *FERRY_PUSH(nest->arena, *cycles) = cycle;
  return cycle.index;
}

static LLVMValueRef open_plain(LoopNest *nest, Range range, Cycles *cycles) {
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
static LLVMValueRef open_rows(LoopNest *nest, Range range, Cycles *cycles) {
  Unit *unit = nest->unit;
  LLVMBuilderRef b = unit->builder;
  const Level *last = &nest->levels[nest->collapsed - 1];
  LLVMValueRef start = open_plain(nest, range, cycles);
  LLVMValueRef first = LLVMBuildURem(b, start, last->count, "");
  decode(nest, nest->collapsed - 1, LLVMBuildUDiv(b, start, last->count, ""));
  LLVMValueRef in_row = LLVMBuildSub(b, last->count, first, "");
  LLVMValueRef length =
      ferry_least(unit, in_row, LLVMBuildSub(b, range.end, start, ""));
  cycles->items[cycles->count - 1].step = length;
  LLVMValueRef row_start = LLVMBuildSub(b, start, first, "");
  LLVMValueRef index = open_iterations(
      nest, last, (Range){first, LLVMBuildAdd(b, first, length, ""), NULL},
      cycles);
  return LLVMBuildAdd(b, row_start, index, "");
}

LLVMValueRef ferry_open_loop_nest(LoopNest *nest, Range range, Cycles *cycles) {
  Unit *unit = nest->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef number = NULL, zero = ferry_i64(unit, 0);
  if (range.step || nest->tiled) {
    number = open_plain(nest, range, cycles);
    decode(nest, nest->collapsed, number);
  } else {
    number = nest->collapsed > 1
                 ? open_rows(nest, range, cycles)
                 : open_iterations(nest, nest->levels, range, cycles);
  }
  for (size_t i = nest->collapsed; i < nest->tiled; ++i)
    nest->levels[i].tile_index =
        open_plain(nest, (Range){zero, nest->levels[i].steps, NULL}, cycles);
  for (size_t i = nest->tiled ? 0 : nest->collapsed; i < nest->count; ++i) {
    const Level *level = &nest->levels[i];
    Range own = {zero, level->count, NULL};
    if (level->tile) {
      own.first = LLVMBuildMul(b, level->tile_index, level->tile, "");
      own.end = ferry_least(unit, LLVMBuildAdd(b, own.first, level->tile, ""),
                            own.end);
    }
    open_iterations(nest, level, own, cycles);
  }
  return number;
}
