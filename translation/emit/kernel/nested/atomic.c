/* The two cases in which upstream's atomic operations do not serve.
 *
 * On a record, such as a complex number, upstream updates as many bytes as a
 * pointer has. Here all operations on records take one lock instead.
 *
 * A GPU has no atomic instruction for an address on the stack. No other thread
 * can reach such a variable, so it gets plain loads and stores. */
#include "translation/emit/kernel/nested/nested.h"

#include "mlir-c/Dialect/LLVM.h"

static MlirValue address_of(MlirOperation op) {
  return mlirOperationGetOperand(
      ferry_op_is(op, "omp.atomic.capture") ? ferry_wrapped_op(op) : op, 0);
}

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
  LLVMValueRef variable = ferry_shim_value(unit->shim, address_of(op));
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

static bool may_be_on_stack(const Unit *unit, MlirOperation op) {
  MlirValue variable = ferry_variable_of(address_of(op));
  return ferry_has_warps(unit) && !ferry_is_mapped(unit->kernel, variable) &&
         !ferry_op_is(ferry_defining_op(variable), "llvm.mlir.addressof");
}

static bool emit_by_address(Unit *unit, MlirOperation op) {
  LLVMBasicBlockRef elsewhere = ferry_begin_if(
      unit,
      ferry_is_on_stack(unit, ferry_shim_value(unit->shim, address_of(op))));
  if (!emit_plainly(unit, op))
    return false;
  LLVMBasicBlockRef done = ferry_new_block(unit, "omp.atomic.done");
  LLVMBuildBr(unit->builder, done);
  ferry_start_block(unit, elsewhere);
  if (!ferry_shim_forward(unit->shim, op))
    return false;
  ferry_fall_into(unit, done);
  return true;
}

bool ferry_is_special_atomic(const Unit *unit, MlirOperation op) {
  return mlirTypeIsALLVMStructType(type_of(op)) || may_be_on_stack(unit, op);
}

bool ferry_emit_atomic(Nested *n) {
  MlirOperation op = n->directive.op;
  if (!mlirTypeIsALLVMStructType(type_of(op)))
    return emit_by_address(n->unit, op);
  Exclusion exclusion = ferry_begin_exclusion(n, "__ferry_atomic_lock");
  if (!emit_plainly(n->unit, op))
    return false;
  ferry_end_exclusion(n, &exclusion);
  return true;
}
