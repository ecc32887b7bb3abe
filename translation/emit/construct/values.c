/* Evaluates a plan's expressions. Only those that are asked for are computed,
 * each once, and in the order in which the planner made them. */
#include "translation/emit/construct/emitter.h"

void ferry_want(Emitter *e, const Expr *expr) {
  if (ferry_is_constant(expr) || e->wanted[expr->index])
    return;
  e->wanted[expr->index] = true;
  ferry_keep(e, &e->values[expr->index]);
}

static void want_runs(Emitter *e, const Runs *runs) {
  ferry_want(e, runs->first);
  ferry_want(e, runs->size);
  ferry_want(e, runs->count);
  for (size_t d = 0; d < runs->rank; ++d) {
    ferry_want(e, runs->steps[d].count);
    ferry_want(e, runs->steps[d].stride);
  }
}

void ferry_want_entries(Emitter *e) {
  for (size_t i = 0; i < e->plan.entries.count; ++i) {
    const Entry *entry = &e->plan.entries.items[i];
    ferry_want(e, entry->base);
    ferry_want(e, entry->begin);
    ferry_want(e, entry->size);
    for (const Amendment *a = entry->amendments; a; a = a->next)
      ferry_want(e, a->when);
    if (entry->step)
      ferry_want(e, entry->step);
    if (entry->runs)
      want_runs(e, entry->runs);
  }
  for (size_t i = 0; i < e->plan.kept.count; ++i) {
    const Kept *kept = &e->plan.kept.items[i];
    ferry_want(e, kept->begin);
    ferry_want(e, kept->size);
    ferry_want(e, kept->step);
  }
}

LLVMValueRef ferry_value(const Emitter *e, const Expr *expr) {
  return ferry_is_constant(expr) ? ferry_i64(e->unit, expr->number)
                                 : e->values[expr->index];
}

static LLVMValueRef shared_global(Unit *unit, LLVMValueRef *global,
                                  const char *name, bool is_constant) {
  if (!*global) {
    *global = ferry_add_global(
        unit, name,
        LLVMConstNull(LLVMArrayType2(unit->i64, is_constant ? 64 : 1)),
        LLVMWeakAnyLinkage);
    LLVMSetGlobalConstant(*global, is_constant);
    LLVMSetAlignment(*global, 16);
  }
  return ferry_convert(unit, *global, unit->ptr);
}

/* The bytes past the value are zeros, not whatever the stack held. */
static LLVMValueRef emit_bits(Emitter *e, const Expr *expr, LLVMValueRef from) {
  Unit *unit = e->unit;
  Type type = {.handle = expr->handle, .size = (uint64_t)expr->number};
  if (!type.handle && type.size == e->construct->pointer_size) {
    LLVMValueRef word = LLVMBuildLoad2(unit->builder, unit->ptr, from, "");
    LLVMSetAlignment(word, 1);
    return word;
  }
  LLVMValueRef cell = ferry_alloca(e, unit->ptr, ".casted");
  if (type.size < e->construct->pointer_size)
    LLVMBuildStore(unit->builder, LLVMConstNull(unit->ptr), cell);
  LLVMTypeRef scalar = type.handle ? ferry_type(e, type) : NULL;
  if (scalar && LLVMGetTypeKind(scalar) != LLVMArrayTypeKind &&
      LLVMGetTypeKind(scalar) != LLVMStructTypeKind)
    LLVMBuildStore(unit->builder,
                   LLVMBuildLoad2(unit->builder, scalar, from, ""), cell);
  else
    ferry_copy_bytes(e->unit, cell, from, ferry_i64(unit, expr->number));
  return LLVMBuildLoad2(unit->builder, unit->ptr, cell, "");
}

static LLVMValueRef emit_distance(Emitter *e, LLVMValueRef end,
                                  LLVMValueRef begin) {
  Unit *unit = e->unit;
  /* The module's own layout, since the verifier goes by that. */
  LLVMTypeRef address = LLVMIntPtrTypeInContext(
      unit->context, LLVMGetModuleDataLayout(unit->module));
  LLVMValueRef high =
      LLVMBuildCast(unit->builder, LLVMPtrToAddr, end, address, "");
  LLVMValueRef low =
      LLVMBuildCast(unit->builder, LLVMPtrToAddr, begin, address, "");
  LLVMValueRef distance = LLVMBuildSub(unit->builder, high, low, "");
  return ferry_convert(unit, distance, unit->i64);
}

static LLVMValueRef emit_gcd(Unit *unit, LLVMValueRef a, LLVMValueRef b) {
  LLVMBuilderRef builder = unit->builder;
  LLVMBasicBlockRef blocks[2] = {LLVMGetInsertBlock(builder)};
  LLVMBasicBlockRef test = ferry_new_block(unit, "omp.gcd");
  ferry_fall_into(unit, test);
  LLVMValueRef high = LLVMBuildPhi(builder, unit->i64, "");
  LLVMValueRef low = LLVMBuildPhi(builder, unit->i64, "");
  LLVMBasicBlockRef done =
      ferry_begin_if(unit, LLVMBuildIsNotNull(builder, low, ""));
  LLVMValueRef rest = LLVMBuildSRem(builder, high, low, "");
  blocks[1] = LLVMGetInsertBlock(builder);
  LLVMBuildBr(builder, test);
  LLVMAddIncoming(high, (LLVMValueRef[]){a, low}, blocks, 2);
  LLVMAddIncoming(low, (LLVMValueRef[]){b, rest}, blocks, 2);
  ferry_start_block(unit, done);
  LLVMValueRef is_negative =
      LLVMBuildICmp(builder, LLVMIntSLT, high, ferry_i64(unit, 0), "");
  LLVMValueRef negated = LLVMBuildNeg(builder, high, "");
  return LLVMBuildSelect(builder, is_negative, negated, high, "");
}

static LLVMValueRef is_mapped(Emitter *e, LLVMValueRef address) {
  return ferry_is_on_device(e->unit, address,
                            ferry_device_number(e->unit, e->device));
}

/* The runtime complains if it is asked about null. */
static LLVMValueRef is_mapped_if(Emitter *e, LLVMValueRef address,
                                 LLVMValueRef condition) {
  Unit *unit = e->unit;
  LLVMBasicBlockRef blocks[2] = {LLVMGetInsertBlock(unit->builder)};
  LLVMBasicBlockRef done = ferry_begin_if(unit, condition);
  LLVMValueRef values[] = {condition, is_mapped(e, address)};
  blocks[1] = LLVMGetInsertBlock(unit->builder);
  ferry_fall_into(unit, done);
  LLVMValueRef result = LLVMBuildPhi(unit->builder, LLVMTypeOf(condition), "");
  LLVMAddIncoming(result, values, blocks, 2);
  return result;
}

/* A constant truth value is an integer like any other. */
static LLVMValueRef as_truth(Unit *unit, LLVMValueRef value) {
  return ferry_convert(unit, value, LLVMInt1TypeInContext(unit->context));
}

static LLVMValueRef emit_expr(Emitter *e, const Expr *expr) {
  Unit *unit = e->unit;
  LLVMBuilderRef builder = unit->builder;
  LLVMValueRef a = expr->a ? ferry_value(e, expr->a) : NULL;
  LLVMValueRef b = expr->b ? ferry_value(e, expr->b) : NULL;
  Value operand = {.handle = expr->handle};
  Type type = {.handle = expr->handle};
  switch (expr->kind) {
  case EXPR_CONSTANT:
    return ferry_i64(unit, expr->number);
  case EXPR_INTEGER:
    return ferry_convert(unit, ferry_operand_value(e, operand), unit->i64);
  case EXPR_READ:
    return LLVMBuildLoad2(builder, unit->i64, a, "");
  case EXPR_DISTANCE:
    return emit_distance(e, a, b);
  case EXPR_ADD:
    return LLVMBuildAdd(builder, a, b, "");
  case EXPR_SUB:
    return LLVMBuildSub(builder, a, b, "");
  case EXPR_MUL:
    return LLVMBuildMul(builder, a, b, "");
  case EXPR_DIV:
    return LLVMBuildSDiv(builder, a, b, "");
  case EXPR_GCD:
    return emit_gcd(unit, a, b);
  case EXPR_LESS:
    return LLVMBuildICmp(builder,
                         LLVMTypeOf(a) == unit->ptr ? LLVMIntULT : LLVMIntSLT,
                         a, b, "");
  case EXPR_EQUAL:
    return LLVMBuildICmp(builder, LLVMIntEQ, a, b, "");
  case EXPR_UNMAPPED:
    a = b ? is_mapped_if(e, a, LLVMBuildNot(builder, as_truth(unit, b), ""))
          : is_mapped(e, a);
    return LLVMBuildNot(builder, a, "");
  case EXPR_MAPPED_IF:
    return is_mapped_if(e, a, as_truth(unit, b));
  case EXPR_IS_PART:
    return LLVMBuildIsNotNull(
        builder, FERRY_CALL(unit, RUNTIME_IS_PART, a, b, e->device), "");
  case EXPR_AND:
    return LLVMBuildAnd(builder, a, b, "");
  case EXPR_OR:
    return LLVMBuildOr(builder, a, b, "");
  case EXPR_NULL:
    return LLVMConstNull(unit->ptr);
  case EXPR_ADDRESS:
  case EXPR_AS_BITS:
    return ferry_convert(unit, ferry_operand_value(e, operand), unit->ptr);
  case EXPR_LOAD:
    return LLVMBuildLoad2(builder, unit->ptr, a, "");
  case EXPR_BITS:
    return emit_bits(e, expr, a);
  case EXPR_OFFSET:
    return ferry_offset(unit, a, b);
  case EXPR_ELEMENT:
    return LLVMBuildInBoundsGEP2(builder, ferry_type(e, type), a,
                                 (LLVMValueRef[]){ferry_i64(unit, 0), b}, 2,
                                 "array_offset");
  case EXPR_PAST:
    b = expr->narrow_index ? ferry_i32(unit, 1) : ferry_i64(unit, 1);
    return LLVMBuildGEP2(builder, ferry_type(e, type), a, &b, 1, "");
  case EXPR_REFERENCE:
    return ferry_convert(
        unit, ferry_reference_pointer(unit, ferry_as_op(expr->handle)),
        unit->ptr);
  case EXPR_ZEROS:
    return shared_global(unit, &unit->zeros, "__ferry_zeros", true);
  case EXPR_STAND_IN:
    return shared_global(unit, &unit->stand_in, "__ferry_empty_array", false);
  case EXPR_SELECT:
    break;
  }
  return LLVMBuildSelect(builder, a, b, ferry_value(e, expr->c), "");
}

void ferry_evaluate(Emitter *e) {
  const Expr *const *all = e->plan.exprs.all.items;
  size_t count = e->plan.exprs.all.count;
  for (size_t i = count; i-- > 0;) {
    if (!e->wanted[i] || e->values[i])
      continue;
    const Expr *operands[] = {all[i]->a, all[i]->b, all[i]->c};
    for (size_t o = 0; o < 3; ++o)
      if (operands[o] && !ferry_is_constant(operands[o]))
        e->wanted[operands[o]->index] = true;
  }
  for (size_t i = 0; i < count; ++i) {
    if (e->wanted[i] && !e->values[i])
      e->values[i] = emit_expr(e, all[i]);
    e->wanted[i] = false;
  }
}
