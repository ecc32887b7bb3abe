/* Atomic operations on a record, such as a complex number. Upstream updates as
 * many bytes as a pointer has, whatever the record's size. Here all operations
 * on records take one lock, and are then plain loads and stores. */
#include "translation/emit/kernel/nested/nested.h"

#include "mlir-c/Dialect/LLVM.h"

static MlirType type_of(MlirOperation op) {
  if (ferry_op_is(op, "omp.atomic.capture"))
    return type_of(ferry_wrapped_op(op));
  if (ferry_op_is(op, "omp.atomic.read"))
    return ferry_type_attribute(op, "element_type");
  return mlirValueGetType(
      ferry_op_is(op, "omp.atomic.write")
          ? mlirOperationGetOperand(op, 1)
          : mlirBlockGetArgument(ferry_entry_block(op, 0), 0));
}

static bool emit_plainly(Unit *unit, MlirOperation op) {
  LLVMBuilderRef b = unit->builder;
  if (ferry_op_is(op, "omp.atomic.capture")) {
    MlirOperation first = ferry_wrapped_op(op);
    return emit_plainly(unit, first) &&
           emit_plainly(unit, mlirOperationGetNextInBlock(first));
  }
  LLVMValueRef variable =
      ferry_shim_value(unit->shim, mlirOperationGetOperand(op, 0));
  if (ferry_op_is(op, "omp.atomic.write"))
    return LLVMBuildStore(
        b, ferry_shim_value(unit->shim, mlirOperationGetOperand(op, 1)),
        variable);
  LLVMValueRef value =
      LLVMBuildLoad2(b, ferry_shim_type(unit->shim, type_of(op)), variable, "");
  if (ferry_op_is(op, "omp.atomic.read"))
    return LLVMBuildStore(
        b, value, ferry_shim_value(unit->shim, mlirOperationGetOperand(op, 1)));
  value = ferry_run_recipe(unit, op, 0, NULL, value);
  return value && LLVMBuildStore(b, value, variable);
}

bool ferry_is_atomic_on_record(MlirOperation op) {
  return mlirTypeIsALLVMStructType(type_of(op));
}

bool ferry_emit_atomic(Nested *n) {
  Exclusion exclusion = ferry_begin_exclusion(n, "__ferry_atomic_lock");
  if (!emit_plainly(n->unit, n->directive.op))
    return false;
  ferry_end_exclusion(n, &exclusion);
  return true;
}
