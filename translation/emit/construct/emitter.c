/* Where a construct's code goes: its allocas, its branches, and the functions
 * that it makes. */
#include "translation/emit/construct/emitter.h"

#include "llvm-c/DebugInfo.h"

#include <string.h>

void ferry_forget_values(Emitter *e) {
  e->values = FERRY_NEW(&e->arena, LLVMValueRef, e->plan.exprs.all.count);
  e->wanted = FERRY_NEW(&e->arena, bool, e->plan.exprs.all.count);
}

bool ferry_open_emitter(Emitter *e, Unit *unit, MlirOperation op) {
  *e = (Emitter){.unit = unit, .op = op};
  if (!ferry_plan_op(&unit->reader, &e->arena, op, AS_OPTIMIZED, &e->plan))
    return false;
  e->construct = e->plan.construct;
  ferry_forget_values(e);
  return true;
}

void ferry_close_emitter(Emitter *e) { ferry_free_arena(&e->arena); }

/* Within a region that will be outlined, such as a parallel one, every thread
 * needs arrays of its own. */
static LLVMBasicBlockRef alloca_block(const Emitter *e) {
  LLVMValueRef function = ferry_current_function(e->unit);
  MlirOperation op = mlirOperationGetParentOperation(e->op);
  while (op.ptr && !ferry_shim_is_outlined(op))
    op = mlirOperationGetParentOperation(op);
  LLVMBasicBlockRef block =
      op.ptr && !ferry_op_is(op, "omp.target")
          ? ferry_shim_block(e->unit->shim, ferry_entry_block(op, 0))
          : NULL;
  return block && LLVMGetBasicBlockParent(block) == function
             ? block
             : LLVMGetEntryBasicBlock(function);
}

LLVMMetadataRef ferry_location_in(const Emitter *e,
                                  LLVMMetadataRef subprogram) {
  if (!subprogram)
    return NULL;
  return LLVMDIBuilderCreateDebugLocation(
      e->unit->context, e->construct->source.line, e->construct->source.column,
      subprogram, NULL);
}

void ferry_keep(Emitter *e, LLVMValueRef *value) {
  if (e->construct->nowait)
    *FERRY_PUSH(&e->arena, e->live) = value;
}

void ferry_begin_construct(Emitter *e) {
  Unit *unit = e->unit;
  LLVMBasicBlockRef block = alloca_block(e);
  if (block == LLVMGetInsertBlock(unit->builder))
    ferry_fall_into(unit, ferry_new_block(unit, "entry"));
  e->anchor = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(e->anchor))
    e->anchor = LLVMGetNextInstruction(e->anchor);
  if (unit->reader.has_devices || e->construct->nowait ||
      e->construct->dependence_count || e->construct->reduction_count ||
      e->thread_limit)
    e->ident = ferry_ident(unit, e->construct->source, e->construct->function);
  Value device = e->construct->device;
  e->device =
      device.handle
          ? ferry_convert(unit, ferry_operand_value(e, device), unit->i64)
          : ferry_i64(unit, -1);
  ferry_keep(e, &e->device);
}

LLVMValueRef ferry_operand_value(const Emitter *e, Value operand) {
  MlirValue value = ferry_as_value(operand.handle);
  /* A constant may lie in a region that has not been translated. */
  if (operand.is_constant)
    return LLVMConstInt(ferry_shim_type(e->unit->shim, mlirValueGetType(value)),
                        (uint64_t)operand.constant, true);
  return ferry_shim_value(e->unit->shim, value);
}

LLVMTypeRef ferry_type(const Emitter *e, Type type) {
  return type.handle
             ? ferry_shim_type(e->unit->shim, ferry_as_type(type.handle))
             : LLVMArrayType2(e->unit->i32, (type.size + 3) / 4);
}

LLVMValueRef ferry_alloca(Emitter *e, LLVMTypeRef type, const char *name) {
  LLVMBuilderRef builder = e->unit->alloca_builder;
  LLVMPositionBuilderBefore(builder, e->anchor);
  LLVMSetCurrentDebugLocation2(builder, NULL);
  LLVMValueRef cell = LLVMBuildAlloca(builder, type, name);
  return LLVMBuildPointerCast(builder, cell, e->unit->ptr, "");
}

LLVMValueRef ferry_spill(Emitter *e, LLVMValueRef value) {
  LLVMValueRef cell = ferry_alloca(e, LLVMTypeOf(value), "");
  LLVMBuildStore(e->unit->builder, value, cell);
  return cell;
}

Outside ferry_enter_function(Emitter *e, LLVMValueRef function) {
  Outside outside = {ferry_begin_function(e->unit, function), e->anchor};
  e->anchor = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  return outside;
}

void ferry_leave_function(Emitter *e, Outside outside) {
  ferry_return_to(e->unit, outside.position);
  e->anchor = outside.anchor;
}

static void emit_branch(Emitter *e, Action action, void *data) {
  if (!action)
    return;
  size_t bytes = e->plan.exprs.all.count * sizeof(LLVMValueRef);
  void *before =
      memcpy(ferry_allocate(&e->arena, bytes), (void *)e->values, bytes);
  size_t live = e->live.count;
  action(e, data);
  memcpy((void *)e->values, before, bytes);
  e->live.count = live;
}

void ferry_emit_if(Emitter *e, Action if_true, Action if_false, void *data) {
  Unit *unit = e->unit;
  Value condition = e->construct->condition;
  if (!unit->reader.has_devices || ferry_ancestor(e->op, "omp.target").ptr ||
      (condition.is_constant && !condition.constant)) {
    emit_branch(e, if_false, data);
    return;
  }
  if (!condition.handle || condition.is_constant) {
    emit_branch(e, if_true, data);
    return;
  }
  LLVMBasicBlockRef then = ferry_new_block(unit, "omp_if.then");
  LLVMBasicBlockRef otherwise = ferry_new_block(unit, "omp_if.else");
  LLVMBasicBlockRef end = ferry_new_block(unit, "omp_if.end");
  LLVMBuildCondBr(unit->builder, ferry_operand_value(e, condition), then,
                  otherwise);
  ferry_start_block(unit, then);
  emit_branch(e, if_true, data);
  LLVMBuildBr(unit->builder, end);
  ferry_start_block(unit, otherwise);
  emit_branch(e, if_false, data);
  ferry_fall_into(unit, end);
}
