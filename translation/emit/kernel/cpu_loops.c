/* `distribute parallel do` on libomp. Upstream builds the loop and asks the
 * runtime for its bounds in ways that fail with more than one team: the call
 * for the default schedule aborts if the parallel region is serialised, and the
 * other schedules leave the teams out, or the threads. Ferry keeps the loop and
 * replaces the question. Iterations are numbered from 0, or 1 if dispatched. */
#include "translation/emit/module/unit.h"

#include "llvm-c/DebugInfo.h"

#include <string.h>

/* The operands of the calls. The chunk is always the last. */
enum { IDENT, THREAD, SCHEDULE, IS_LAST, LOWER, UPPER, STRIDE };
enum { DISPATCH_LOWER = 3, DISPATCH_UPPER };
/* The replacement has the team where the runtime has a step and a chunk. */
enum { DIST_STRIDE = 7, DIST_TEAM, DIST_TEAMS, DIST_OPERANDS };
enum { STATIC_CHUNKED = 33, STATIC = 34, DISTRIBUTE_CHUNKED = 91 };

static bool calls(LLVMValueRef instruction, const char *prefix) {
  size_t length = 0;
  return instruction && LLVMIsACallInst(instruction) &&
         strncmp(LLVMGetValueName2(LLVMGetCalledValue(instruction), &length),
                 prefix, strlen(prefix)) == 0;
}

/* Under dist_schedule, upstream asks a second time in the same block. */
static LLVMValueRef later_call(LLVMValueRef call, const char *prefix) {
  do
    call = LLVMGetNextInstruction(call);
  while (call && !calls(call, prefix));
  return call;
}

static LLVMValueRef least(const Unit *unit, LLVMValueRef a, LLVMValueRef b) {
  LLVMValueRef is_less = LLVMBuildICmp(unit->builder, LLVMIntULT, a, b, "");
  return LLVMBuildSelect(unit->builder, is_less, a, b, "");
}

static LLVMValueRef resize(const Unit *unit, LLVMValueRef value,
                           LLVMTypeRef type) {
  return LLVMBuildIntCast2(unit->builder, value, type, false, "");
}

static LLVMValueRef ask(Unit *unit, RuntimeFunction function,
                        LLVMTypeRef type) {
  return resize(unit, ferry_call_runtime(unit, function, NULL, 0), type);
}

typedef struct {
  LLVMValueRef number, count;
} Team;

/* libomp forgets the team within a serialised parallel region, so it is asked
 * before that begins. */
static Team find_team(Unit *unit, MlirOperation op, LLVMValueRef call) {
  LLVMValueRef function =
      LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
  MlirOperation teams = ferry_ancestor(op, "omp.teams");
  LLVMBasicBlockRef block =
      teams.ptr ? ferry_shim_block(unit->shim, ferry_entry_block(teams, 0))
                : NULL;
  if (!block || LLVMGetBasicBlockParent(block) != function)
    block = LLVMGetEntryBasicBlock(function);
  LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(block));
  LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(call));
  LLVMValueRef number = ask(unit, RUNTIME_TEAM_NUMBER, unit->i32);
  return (Team){number, ask(unit, RUNTIME_TEAM_COUNT, unit->i32)};
}

typedef struct {
  LLVMValueRef first, count;
} Share;

/* The team's block of `total` iterations. Blocks differ by one at most. */
static Share team_share(Unit *unit, Team own, LLVMValueRef total) {
  LLVMBuilderRef b = unit->builder;
  LLVMTypeRef type = LLVMTypeOf(total);
  LLVMValueRef team = resize(unit, own.number, type);
  LLVMValueRef teams = resize(unit, own.count, type);
  LLVMValueRef each = LLVMBuildUDiv(b, total, teams, "");
  LLVMValueRef rest = LLVMBuildURem(b, total, teams, "");
  LLVMValueRef before = LLVMBuildMul(b, team, each, "");
  LLVMValueRef first = LLVMBuildAdd(b, before, least(unit, team, rest), "");
  LLVMValueRef extra =
      resize(unit, LLVMBuildICmp(b, LLVMIntULT, team, rest, ""), type);
  return (Share){first, LLVMBuildAdd(b, each, extra, "")};
}

/* Takes the team's block, and has the runtime share that among the threads. */
static void write_block_schedule(Unit *unit, LLVMValueRef function) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef in[DIST_OPERANDS];
  LLVMGetParams(function, in);
  LLVMTypeRef type = LLVMTypeOf(in[DIST_TEAM]);
  LLVMValueRef one = LLVMConstInt(type, 1, false);
  LLVMValueRef total =
      LLVMBuildAdd(b, LLVMBuildLoad2(b, type, in[UPPER], ""), one, "");
  Share share = team_share(unit, (Team){in[DIST_TEAM], in[DIST_TEAMS]}, total);
  /* The runtime sees an empty range only where upper is below lower. */
  LLVMValueRef is_empty = LLVMBuildIsNull(b, share.count, "");
  LLVMValueRef first = LLVMBuildSelect(b, is_empty, one, share.first, "");
  LLVMValueRef end = LLVMBuildAdd(b, first, share.count, "");
  LLVMBuildStore(b, first, in[LOWER]);
  LLVMBuildStore(b, LLVMBuildSub(b, end, one, ""), in[UPPER]);
  FERRY_CALL(unit,
             type == unit->i32 ? RUNTIME_STATIC_INIT_4 : RUNTIME_STATIC_INIT_8,
             in[IDENT], in[THREAD], ferry_i32(unit, STATIC), in[IS_LAST],
             in[LOWER], in[UPPER], in[DIST_STRIDE], one, one);
  LLVMValueRef has_last = LLVMBuildICmp(b, LLVMIntEQ, end, total, "");
  LLVMValueRef is_last = LLVMBuildLoad2(b, unit->i32, in[IS_LAST], "");
  LLVMBuildStore(b,
                 LLVMBuildSelect(b, has_last, is_last, ferry_i32(unit, 0), ""),
                 in[IS_LAST]);
  LLVMBuildRetVoid(b);
}

/* The replacement is a function, since every such loop needs the same one. */
static void mend_block_schedule(Unit *unit, Team team, LLVMValueRef call) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, DIST_TEAM));
  LLVMSetOperand(call, DIST_TEAM, resize(unit, team.number, type));
  LLVMSetOperand(call, DIST_TEAMS, resize(unit, team.count, type));
  LLVMValueRef callee = LLVMGetCalledValue(call);
  LLVMValueRef function = ferry_table_get(&unit->replacements, callee);
  if (!function) {
    size_t length = 0;
    function = LLVMAddFunction(unit->module,
                               ferry_format(&unit->arena, "%s.by_team",
                                            LLVMGetValueName2(callee, &length)),
                               LLVMGetCalledFunctionType(call));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(
        unit->builder,
        LLVMAppendBasicBlockInContext(unit->context, function, "entry"));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    write_block_schedule(unit, function);
    ferry_table_set(&unit->arena, &unit->replacements, callee, function);
  }
  LLVMSetOperand(call, DIST_OPERANDS, function);
  LLVMValueRef second = later_call(call, "__kmpc_dist_for_static_init");
  if (second)
    LLVMInstructionEraseFromParent(second);
}

/* The chunk of a call with this schedule, at least 1; else null. */
static LLVMValueRef chunk_of(Unit *unit, LLVMValueRef call, unsigned schedule) {
  if (!call || LLVMGetOperand(call, SCHEDULE) != ferry_i32(unit, schedule))
    return NULL;
  LLVMValueRef one = ferry_i64(unit, 1);
  LLVMValueRef chunk = ferry_convert(
      unit, LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1), unit->i64);
  LLVMValueRef is_small =
      LLVMBuildICmp(unit->builder, LLVMIntSLT, chunk, one, "");
  return LLVMBuildSelect(unit->builder, is_small, one, chunk, "");
}

/* What a thread runs of a chunked loop: `count` iterations from `first`, and
 * again every `period`. */
typedef struct {
  LLVMValueRef first, count, period;
} Pattern;

static Pattern find_pattern(Unit *unit, Team of, LLVMValueRef team_chunk,
                            LLVMValueRef thread_chunk) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef team = resize(unit, of.number, unit->i64);
  LLVMValueRef teams = resize(unit, of.count, unit->i64);
  LLVMValueRef thread = ask(unit, RUNTIME_THREAD_NUMBER, unit->i64);
  LLVMValueRef threads = ask(unit, RUNTIME_THREAD_COUNT, unit->i64);
  if (!team_chunk) {
    /* Chunks go round the teams, and a team's go round its threads. */
    LLVMValueRef round = LLVMBuildMul(b, teams, thread_chunk, "");
    LLVMValueRef rounds = LLVMBuildMul(b, thread, round, "");
    LLVMValueRef own = LLVMBuildMul(b, team, thread_chunk, "");
    LLVMValueRef first = LLVMBuildAdd(b, rounds, own, "");
    return (Pattern){first, thread_chunk, LLVMBuildMul(b, threads, round, "")};
  }
  /* A thread has one piece of each of its team's chunks. */
  LLVMValueRef one = ferry_i64(unit, 1);
  LLVMValueRef below = LLVMBuildSub(b, team_chunk, one, "");
  LLVMValueRef piece =
      LLVMBuildAdd(b, LLVMBuildUDiv(b, below, threads, ""), one, "");
  if (thread_chunk) {
    LLVMValueRef is_enough =
        LLVMBuildICmp(b, LLVMIntUGT, thread_chunk, piece, "");
    piece = LLVMBuildSelect(b, is_enough, thread_chunk, piece, "");
  }
  LLVMValueRef start =
      least(unit, LLVMBuildMul(b, thread, piece, ""), team_chunk);
  LLVMValueRef count =
      least(unit, piece, LLVMBuildSub(b, team_chunk, start, ""));
  LLVMValueRef first =
      LLVMBuildAdd(b, LLVMBuildMul(b, team, team_chunk, ""), start, "");
  return (Pattern){first, count, LLVMBuildMul(b, teams, team_chunk, "")};
}

static void mend_chunked_schedule(Unit *unit, Team team, LLVMValueRef call) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef second = later_call(call, "__kmpc_for_static_init");
  LLVMValueRef thread_chunk = chunk_of(unit, call, STATIC_CHUNKED);
  LLVMValueRef team_chunk = chunk_of(unit, second, DISTRIBUTE_CHUNKED);
  if (!thread_chunk && !team_chunk)
    thread_chunk = ferry_i64(unit, 1);
  Pattern pattern = find_pattern(unit, team, team_chunk, thread_chunk);

  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, STRIDE + 1));
  LLVMValueRef one = ferry_i64(unit, 1);
  LLVMValueRef last =
      resize(unit, LLVMBuildLoad2(b, type, LLVMGetOperand(call, UPPER), ""),
             unit->i64);
  LLVMValueRef total = LLVMBuildAdd(b, last, one, "");
  LLVMValueRef first = least(unit, pattern.first, total);
  LLVMValueRef count = least(unit, pattern.count, total);
  LLVMValueRef period = least(unit, pattern.period, total);
  LLVMValueRef upper =
      LLVMBuildSub(b, LLVMBuildAdd(b, first, count, ""), one, "");
  LLVMBuildStore(b, resize(unit, first, type), LLVMGetOperand(call, LOWER));
  LLVMBuildStore(b, resize(unit, upper, type), LLVMGetOperand(call, UPPER));
  LLVMBuildStore(b, resize(unit, period, type), LLVMGetOperand(call, STRIDE));

  LLVMValueRef phase =
      LLVMBuildURem(b, LLVMBuildSub(b, last, first, ""), period, "");
  LLVMValueRef in_piece = LLVMBuildICmp(b, LLVMIntULT, phase, count, "");
  LLVMValueRef has_any = LLVMBuildICmp(b, LLVMIntULT, first, total, "");
  LLVMValueRef is_last = LLVMBuildAnd(b, has_any, in_piece, "");
  LLVMBuildStore(b, resize(unit, is_last, unit->i32),
                 LLVMGetOperand(call, IS_LAST));
  LLVMInstructionEraseFromParent(call);
  if (second)
    LLVMInstructionEraseFromParent(second);
}

static void mend_dispatch(Unit *unit, Team team, LLVMValueRef call) {
  LLVMBuilderRef b = unit->builder;
  Share share = team_share(unit, team, LLVMGetOperand(call, DISPATCH_UPPER));
  LLVMSetOperand(
      call, DISPATCH_LOWER,
      LLVMBuildAdd(b, share.first, LLVMGetOperand(call, DISPATCH_LOWER), ""));
  LLVMSetOperand(call, DISPATCH_UPPER,
                 LLVMBuildAdd(b, share.first, share.count, ""));
}

static bool mend(Unit *unit, MlirOperation op, LLVMValueRef call) {
  void (*how)(Unit *, Team, LLVMValueRef) =
      calls(call, "__kmpc_dist_for_static_init") ? mend_block_schedule
      : calls(call, "__kmpc_for_static_init")    ? mend_chunked_schedule
      : calls(call, "__kmpc_dispatch_init")      ? mend_dispatch
                                                 : NULL;
  if (how) {
    Team team = find_team(unit, op, call);
    LLVMPositionBuilderBefore(unit->builder, call);
    how(unit, team, call);
  }
  return how != NULL;
}

/* The loop's own question comes before those of any loops in its body. */
static void mend_first_after(Unit *unit, MlirOperation op,
                             LLVMBasicBlockRef start, LLVMValueRef after) {
  Arena arena = {0};
  Table seen = {0};
  FERRY_LIST(LLVMValueRef) work = {0};
  *FERRY_PUSH(&arena, work) =
      after ? LLVMGetNextInstruction(after) : LLVMGetFirstInstruction(start);
  for (size_t i = 0; i < work.count; ++i) {
    LLVMValueRef at = work.items[i];
    bool found = false;
    while (at && !LLVMIsATerminatorInst(at) && !(found = mend(unit, op, at)))
      at = LLVMGetNextInstruction(at);
    if (found)
      break;
    for (unsigned s = 0; at && s < LLVMGetNumSuccessors(at); ++s) {
      LLVMBasicBlockRef next = LLVMGetSuccessor(at, s);
      if (!ferry_table_get(&seen, next))
        *FERRY_PUSH(&arena, work) = LLVMGetFirstInstruction(next);
      ferry_table_set(&arena, &seen, next, next);
    }
  }
  ferry_free_arena(&arena);
}

bool ferry_forward_loop(Unit *unit, MlirOperation op) {
  LLVMBasicBlockRef start = LLVMGetInsertBlock(unit->builder);
  LLVMValueRef before = LLVMGetLastInstruction(start);
  if (!ferry_shim_forward(unit->shim, op))
    return false;
  LLVMBasicBlockRef end = LLVMGetInsertBlock(unit->builder);
  LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(unit->builder);
  mend_first_after(unit, op, start, before);
  LLVMPositionBuilderAtEnd(unit->builder, end);
  LLVMSetCurrentDebugLocation2(unit->builder, location);
  return true;
}
