/* Interleaved iterations of collapsed loops, as a GPU's threads run them. The
 * number of an iteration has a digit for each loop, and so has the stride. A
 * thread divides once to find both, and from then on adds the digits with a
 * carry, each in its loop's own type. So a turn takes no division, and no
 * 64-bit arithmetic unless the loops have it. */
#include "translation/emit/kernel/nested/nested.h"

/* A digit counts from its loop's lower bound if the step is 1. It is then the
 * loop's variable itself, so that LLVM sees a(i - 1) beside a(i). */
typedef struct {
  LLVMValueRef first, last, period, advance;
  LLVMValueRef position;
  bool is_variable;
} Digit;

struct Odometer {
  Digit *digits;
  size_t count;
};

static LLVMValueRef unsigned_as(const Unit *unit, LLVMValueRef value,
                                LLVMTypeRef type) {
  return LLVMBuildIntCast2(unit->builder, value, type, false, "");
}

/* `start` and `advance` are i32. */
static Digit make_digit(Unit *unit, const Counter *loop, LLVMValueRef start,
                        LLVMValueRef advance) {
  LLVMBuilderRef b = unit->builder;
  LLVMTypeRef type = LLVMTypeOf(loop->lower);
  bool is_variable = loop->step == LLVMConstInt(type, 1, false);
  type = LLVMGetIntTypeWidth(type) < 32 ? unit->i32 : type;
  LLVMValueRef origin = is_variable ? ferry_convert(unit, loop->lower, type)
                                    : LLVMConstNull(type);
  Digit digit = {.is_variable = is_variable};
  digit.period = unsigned_as(unit, loop->count, type);
  digit.advance = unsigned_as(unit, advance, type);
  digit.first = LLVMBuildAdd(b, origin, unsigned_as(unit, start, type), "");
  LLVMValueRef span =
      LLVMBuildSub(b, digit.period, LLVMConstInt(type, 1, false), "");
  digit.last = LLVMBuildAdd(b, origin, span, "");
  return digit;
}

/* The first iteration and the stride are below MOST_INTERLEAVED, so a longer
 * loop divides them as one of that length does. */
static void find_digits(Unit *unit, Odometer *odometer, const Counter *loops,
                        Iterations range) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef start = unsigned_as(unit, range.first, unit->i32);
  LLVMValueRef stride = unsigned_as(unit, range.step, unit->i32);
  for (size_t i = odometer->count - 1; i > 0; --i) {
    LLVMValueRef length = unsigned_as(
        unit,
        ferry_least(unit, loops[i].count, ferry_i64(unit, MOST_INTERLEAVED)),
        unit->i32);
    LLVMValueRef own_start = LLVMBuildURem(b, start, length, "");
    LLVMValueRef own_stride = LLVMBuildURem(b, stride, length, "");
    odometer->digits[i] = make_digit(unit, &loops[i], own_start, own_stride);
    start = LLVMBuildUDiv(b, start, length, "");
    stride = LLVMBuildUDiv(b, stride, length, "");
  }
  odometer->digits[0] = make_digit(unit, loops, start, stride);
}

Cycle ferry_open_odometer(Unit *unit, Arena *arena, Counter *loops,
                          size_t count, Iterations range) {
  LLVMBuilderRef b = unit->builder;
  Odometer *odometer = FERRY_NEW(arena, Odometer, 1);
  *odometer = (Odometer){FERRY_NEW(arena, Digit, count), count};
  Cycle cycle = {.step = range.step, .odometer = odometer};
  cycle.exit = ferry_begin_if(
      unit, LLVMBuildICmp(b, LLVMIntULT, range.first, range.end, ""));
  find_digits(unit, odometer, loops, range);

  LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
  cycle.head = ferry_new_block(unit, "omp.loop");
  ferry_fall_into(unit, cycle.head);
  cycle.index = LLVMBuildPhi(b, unit->i64, "");
  LLVMAddIncoming(cycle.index, &range.first, &before, 1);
  for (Digit *d = odometer->digits; d < odometer->digits + count; ++d) {
    d->position = LLVMBuildPhi(b, LLVMTypeOf(d->first), "");
    LLVMAddIncoming(d->position, &d->first, &before, 1);
  }
  for (size_t i = 0; i < count; ++i) {
    const Digit *digit = &odometer->digits[i];
    loops[i].value =
        digit->is_variable
            ? ferry_convert(unit, digit->position, LLVMTypeOf(loops[i].lower))
            : ferry_counter_at(unit, &loops[i], digit->position);
  }
  return cycle;
}

/* Whether the digit would pass its last value. With no carry to add, that is
 * one comparison with a limit that does not change. Only the outermost digit
 * can advance by more than its period, and then has no second turn. */
static LLVMValueRef carries_over(const Unit *unit, const Digit *digit,
                                 LLVMValueRef advance, bool is_outermost) {
  LLVMBuilderRef b = unit->builder;
  if (advance != digit->advance)
    return LLVMBuildICmp(b, LLVMIntULT,
                         LLVMBuildSub(b, digit->last, digit->position, ""),
                         advance, "");
  LLVMValueRef limit = LLVMBuildSub(b, digit->last, advance, "");
  if (!is_outermost)
    return LLVMBuildICmp(b, digit->is_variable ? LLVMIntSGT : LLVMIntUGT,
                         digit->position, limit, "");
  LLVMValueRef room = LLVMBuildSub(b, digit->last, digit->first, "");
  LLVMValueRef is_tight = LLVMBuildICmp(b, LLVMIntULT, room, advance, "");
  limit = LLVMBuildAdd(b, limit, LLVMConstInt(LLVMTypeOf(limit), 1, false), "");
  limit = LLVMBuildSelect(b, is_tight, digit->first, limit, "");
  return LLVMBuildICmp(b, digit->is_variable ? LLVMIntSGE : LLVMIntUGE,
                       digit->position, limit, "");
}

/* The additions may wrap as far as LLVM knows. It would otherwise keep a 64-bit
 * offset for each array, where a GPU scales a 32-bit index in one
 * instruction. */
LLVMValueRef ferry_close_odometer(Unit *unit, const Cycle *cycle) {
  LLVMBuilderRef b = unit->builder;
  LLVMBasicBlockRef latch = LLVMGetInsertBlock(b);
  LLVMValueRef number = LLVMBuildAdd(b, cycle->index, cycle->step, "");
  LLVMAddIncoming(cycle->index, &number, &latch, 1);
  LLVMValueRef carry = NULL;
  for (size_t i = cycle->odometer->count; i-- > 0;) {
    const Digit *digit = &cycle->odometer->digits[i];
    LLVMTypeRef type = LLVMTypeOf(digit->position);
    LLVMValueRef advance = digit->advance;
    if (carry)
      advance = LLVMBuildAdd(b, advance, unsigned_as(unit, carry, type), "");
    carry = carries_over(unit, digit, advance, i == 0);
    LLVMValueRef next = LLVMBuildAdd(b, digit->position, advance, "");
    if (i > 0)
      next = LLVMBuildSelect(b, carry, LLVMBuildSub(b, next, digit->period, ""),
                             next, "");
    LLVMAddIncoming(digit->position, &next, &latch, 1);
  }
  LLVMValueRef branch = LLVMBuildCondBr(b, carry, cycle->exit, cycle->head);
  ferry_start_block(unit, cycle->exit);
  return branch;
}
