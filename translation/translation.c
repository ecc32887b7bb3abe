/* Decides who translates each omp op and attribute. Ferry takes the offload
 * ops, declare target, and most constructs within device code; the rest goes
 * upstream. A host module with no offload op goes upstream whole. */
#include "translation/translation.h"

#include "translation/emit/module/unit.h"

#include "mlir-c/Dialect/LLVM.h"

#include <stdlib.h>

/* MLIR has no hook for the end of a module. It has one for each attribute of a
 * function, after its body, so the last function is lent this one. */
#define LAST_FUNCTION "omp.ferry_last_function"

struct Translation {
  Unit unit;
  bool is_engaged;
  MlirOperation last_function;
};

static MlirWalkResult find_construct(MlirOperation op, void *found) {
  ConstructKind kind;
  *(bool *)found = ferry_construct_kind(op, &kind);
  return *(bool *)found ? MlirWalkResultInterrupt : MlirWalkResultAdvance;
}

static void mark_last_function(Translation *t, MlirOperation module) {
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    if (ferry_op_is(op, "llvm.func") &&
        !mlirBlockIsNull(ferry_entry_block(op, 0)))
      t->last_function = op;
  if (t->last_function.ptr)
    mlirOperationSetDiscardableAttributeByName(
        t->last_function, mlirStringRefCreateFromCString(LAST_FUNCTION),
        mlirUnitAttrGet(mlirOperationGetContext(module)));
}

Translation *ferry_translation_create(FerryShim *shim, MlirOperation module) {
  Translation *t = calloc(1, sizeof *t);
  if (!t)
    return NULL;
  ferry_open_unit(&t->unit, shim, module);
  const Reader *reader = &t->unit.reader;
  if (reader->is_device && !ferry_read_host_ir(&t->unit)) {
    ferry_translation_destroy(t);
    return NULL;
  }
  t->is_engaged = reader->is_device;
  if (!t->is_engaged)
    mlirOperationWalk(module, find_construct, &t->is_engaged, MlirWalkPreOrder);
  if (t->is_engaged)
    ferry_shim_hide_globals(shim);
  if (t->is_engaged && reader->is_device)
    mark_last_function(t, module);
  return t;
}

void ferry_translation_destroy(Translation *t) {
  if (!t)
    return;
  if (t->last_function.ptr)
    mlirOperationRemoveDiscardableAttributeByName(
        t->last_function, mlirStringRefCreateFromCString(LAST_FUNCTION));
  ferry_close_unit(&t->unit);
  free(t);
}

/* To any user but a construct, a map is its variable's address. */
static void bind_to_address(Unit *unit, MlirOperation op) {
  MlirValue result = mlirOperationGetResult(op, 0);
  MlirType type = mlirValueGetType(result);
  LLVMValueRef address =
      ferry_shim_value(unit->shim, mlirOperationGetOperand(op, 0));
  if (address && mlirTypeIsALLVMPointerType(type))
    ferry_shim_bind(
        unit->shim, result,
        ferry_convert(unit, address, ferry_shim_type(unit->shim, type)));
}

bool ferry_translation_convert(Translation *t, MlirOperation op) {
  Unit *unit = &t->unit;
  if (!t->is_engaged)
    return ferry_shim_forward(unit->shim, op);
  /* These only describe; the constructs that use them read them. */
  if (ferry_op_is(op, "omp.map.info"))
    bind_to_address(unit, op);
  if (ferry_op_is(op, "omp.map.info") || ferry_op_is(op, "omp.map.bounds") ||
      ferry_op_is(op, "omp.declare_mapper") ||
      ferry_op_is(op, "omp.declare_mapper.info"))
    return true;
  if (unit->reader.is_device && ferry_is_host_code(unit, op))
    return ferry_skip_host_code(unit, op);

  ConstructKind kind;
  if (ferry_construct_kind(op, &kind))
    return kind == CONSTRUCT_TARGET ? ferry_emit_target(unit, op)
                                    : ferry_emit_data(unit, op);
  return ferry_emit_nested(unit, op);
}

bool ferry_translation_amend(Translation *t, MlirOperation op,
                             MlirStringRef name, bool *forward) {
  Unit *unit = &t->unit;
  const Reader *reader = &unit->reader;
  if (!t->is_engaged)
    return true;
  if (ferry_text_is(name, "omp.declare_target")) {
    *forward = false;
    if (ferry_op_is(op, "llvm.mlir.global"))
      ferry_emit_declare_target(unit, op);
    else if (reader->is_device && ferry_op_is(op, "llvm.func"))
      ferry_note_function(unit, op);
  } else if (ferry_text_is(name, "omp.host_ir_filepath")) {
    *forward = false;
  } else if (reader->is_device && !reader->is_gpu) {
    /* For the CPU device, upstream must lower nested ops as for the host. */
    *forward = !ferry_text_is(name, "omp.is_target_device") &&
               !ferry_text_is(name, "omp.flags");
  }
  if (op.ptr == t->last_function.ptr && ferry_text_is(name, LAST_FUNCTION))
    return ferry_finish_device(unit);
  return true;
}
