/* Combining the copies of a value that the threads of a GPU's team have, always
 * in the same order. The lanes of each warp pass theirs down by shuffles, and
 * the warps then meet in shared memory. */
#include "translation/emit/kernel/nested/reduce.h"

/* How many threads of a team add to its shared memory at one time. */
enum { MOST_SLOTS = 32, MOST_SLOT_BYTES = 2048 };
enum { WORD = 4, MOST_SHUFFLED_BYTES = 128 };

/* The `size` lanes of this warp that are in the team. All are i32. */
typedef struct {
  LLVMValueRef own, size;
} Lanes;

LLVMValueRef ferry_words_of(Unit *unit, LLVMValueRef value) {
  LLVMTypeRef parts[] = {LLVMTypeOf(value), LLVMArrayType2(unit->i32, 0)};
  LLVMValueRef cell = ferry_stack_cell(
      unit, LLVMStructTypeInContext(unit->context, parts, 2, false), "");
  LLVMBuildStore(unit->builder, value, cell);
  return cell;
}

/* The word of the lane that is `distance` above, if there is one. */
static LLVMValueRef shuffle(Unit *unit, Lanes lanes, LLVMValueRef word,
                            LLVMValueRef distance) {
  enum { LAST_LANE = 31 };
  LLVMBuilderRef b = unit->builder;
  if (ferry_gpu_of(unit->reader.triple.data) == GPU_AMDGCN) {
    LLVMValueRef source = LLVMBuildAdd(b, lanes.own, distance, "");
    LLVMValueRef arguments[] = {
        LLVMBuildMul(b, source, ferry_i32(unit, WORD), ""), word};
    return ferry_call_intrinsic(unit, "llvm.amdgcn.ds.bpermute", arguments, 2);
  }
  LLVMValueRef absent =
      LLVMBuildSub(b, ferry_i32(unit, LAST_LANE + 1), lanes.size, "");
  LLVMValueRef arguments[] = {LLVMBuildLShr(b, ferry_i32(unit, -1), absent, ""),
                              word, distance, ferry_i32(unit, LAST_LANE)};
  return ferry_call_intrinsic(unit, "llvm.nvvm.shfl.sync.down.i32", arguments,
                              4);
}

static bool add_lane_above(Unit *unit, const Copy *copy, Lanes lanes,
                           LLVMValueRef distance, uint64_t words) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef cell =
      ferry_words_of(unit, LLVMBuildLoad2(b, copy->type, copy->own, ""));
  for (uint64_t i = 0; i < words; ++i) {
    LLVMValueRef word =
        ferry_offset(unit, cell, ferry_i64(unit, (int64_t)i * WORD));
    LLVMValueRef own = LLVMBuildLoad2(b, unit->i32, word, "");
    LLVMBuildStore(b, shuffle(unit, lanes, own, distance), word);
  }
  LLVMValueRef source = LLVMBuildAdd(b, lanes.own, distance, "");
  LLVMBasicBlockRef done = ferry_begin_if(
      unit, LLVMBuildICmp(b, LLVMIntULT, source, lanes.size, ""));
  if (!ferry_add(unit, copy, copy->own, cell))
    return false;
  ferry_fall_into(unit, done);
  return true;
}

Sharer ferry_fold_warps(Unit *unit, const Copy *copy, Sharer thread) {
  LLVMBuilderRef b = unit->builder;
  uint64_t size =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), copy->type);
  if (!ferry_has_warps(unit) || size > MOST_SHUFFLED_BYTES)
    return thread;
  LLVMValueRef one = ferry_i32(unit, 1);
  LLVMValueRef width = ferry_call_runtime(unit, RUNTIME_WARP_SIZE, NULL, 0);
  LLVMValueRef number = ferry_convert(unit, thread.number, unit->i32);
  LLVMValueRef count = ferry_convert(unit, thread.count, unit->i32);
  Lanes lanes = {.own = LLVMBuildURem(b, number, width, "")};
  LLVMValueRef before = LLVMBuildSub(b, number, lanes.own, "");
  lanes.size = ferry_least(unit, LLVMBuildSub(b, count, before, ""), width);

  /* A thread that is a team by itself, in a nested region, may be any lane. */
  LLVMBasicBlockRef folded =
      ferry_begin_if(unit, LLVMBuildICmp(b, LLVMIntUGT, count, one, ""));
  /* Distances double, so that the copies are combined in the threads' order. */
  Cycle rounds = ferry_open_cycle(
      unit, (Iterations){ferry_i64(unit, 1),
                         ferry_convert(unit, width, unit->i64), NULL});
  rounds.step = rounds.index;
  if (!add_lane_above(unit, copy, lanes,
                      ferry_convert(unit, rounds.index, unit->i32),
                      (size + WORD - 1) / WORD))
    return (Sharer){0};
  ferry_close_cycle(unit, &rounds);
  ferry_fall_into(unit, folded);

  LLVMValueRef warp = LLVMBuildUDiv(b, number, width, "");
  warp = LLVMBuildSelect(b, LLVMBuildIsNull(b, lanes.own, ""), warp,
                         ferry_i32(unit, INT32_MAX), "");
  LLVMValueRef warps =
      LLVMBuildUDiv(b, LLVMBuildSub(b, count, one, ""), width, "");
  warps = LLVMBuildAdd(b, warps, one, "");
  warp = LLVMBuildZExt(b, warp, unit->i64, "");
  return (Sharer){warp, LLVMBuildZExt(b, warps, unit->i64, "")};
}

static uint64_t slot_count(const Unit *unit, LLVMTypeRef type) {
  uint64_t each =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type);
  if (each <= MOST_SLOT_BYTES / MOST_SLOTS)
    return MOST_SLOTS;
  return each < MOST_SLOT_BYTES ? MOST_SLOT_BYTES / each : 1;
}

static LLVMValueRef slot(Unit *unit, LLVMTypeRef type, LLVMValueRef index) {
  LLVMValueRef slots = ferry_table_get(&unit->reduction_slots, type);
  if (!slots) {
    slots = ferry_team_variable(
        unit, LLVMArrayType2(type, slot_count(unit, type)),
        LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(unit->module), type),
        "ferry.reduction");
    ferry_table_set(&unit->arena, &unit->reduction_slots, type, slots);
  }
  return LLVMBuildGEP2(unit->builder, type, slots, &index, 1, "");
}

/* Leaves the team's total in its first thread's copy. The threads go through
 * the slots in groups, each adding what the group before has left there. */
static bool fold_in_slots(const Nested *n, const Copy *copy, Sharer thread) {
  Unit *unit = n->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef zero = ferry_i64(unit, 0);
  LLVMValueRef slots = ferry_i64(unit, (int64_t)slot_count(unit, copy->type));
  Cycle groups =
      ferry_open_cycle(unit, (Iterations){zero, thread.count, slots});
  LLVMValueRef lane = LLVMBuildSub(b, thread.number, groups.index, "");
  LLVMBasicBlockRef wait =
      ferry_begin_if(unit, LLVMBuildICmp(b, LLVMIntULT, lane, slots, ""));
  LLVMValueRef own_slot = slot(unit, copy->type, lane);
  LLVMBasicBlockRef leave =
      ferry_begin_if(unit, LLVMBuildIsNotNull(b, groups.index, ""));
  if (!ferry_add(unit, copy, copy->own, own_slot))
    return false;
  ferry_fall_into(unit, leave);
  LLVMBuildStore(b, LLVMBuildLoad2(b, copy->type, copy->own, ""), own_slot);
  ferry_fall_into(unit, wait);
  ferry_barrier(n);
  ferry_close_cycle(unit, &groups);

  LLVMBasicBlockRef done =
      ferry_begin_if(unit, LLVMBuildIsNull(b, thread.number, ""));
  LLVMBuildStore(
      b, LLVMBuildLoad2(b, copy->type, slot(unit, copy->type, zero), ""),
      copy->own);
  Cycle rest = ferry_open_cycle(
      unit, (Iterations){ferry_i64(unit, 1),
                         ferry_least(unit, thread.count, slots), NULL});
  if (!ferry_add(unit, copy, copy->own, slot(unit, copy->type, rest.index)))
    return false;
  ferry_close_cycle(unit, &rest);
  ferry_fall_into(unit, done);
  ferry_barrier(n);
  return true;
}

bool ferry_fold_team(const Nested *n, const Copy *copy, Sharer thread) {
  Unit *unit = n->unit;
  Sharer warp = ferry_fold_warps(unit, copy, thread);
  if (!warp.number)
    return false;
  LLVMBasicBlockRef folded =
      ferry_begin_if(unit, LLVMBuildICmp(unit->builder, LLVMIntUGT, warp.count,
                                         ferry_i64(unit, 1), ""));
  if (!fold_in_slots(n, copy, warp))
    return false;
  ferry_fall_into(unit, folded);
  return true;
}
