/* What the combiner of a reduction comes to, for a GPU's threads that add to
 * one original at the same time. */
#include "translation/emit/kernel/kernel.h"

#include "mlir-c/Dialect/LLVM.h"

/* An operand of the combiner: an argument, or for a `field` of 0 or more, that
 * field of one. Gives which argument, or -1. */
static intptr_t argument_in(MlirBlock combiner, MlirValue value,
                            int64_t field) {
  MlirOperation op = ferry_defining_op(value);
  if (field >= 0) {
    MlirAttribute position = ferry_op_is(op, "llvm.extractvalue")
                                 ? ferry_attribute(op, "position")
                                 : (MlirAttribute){0};
    if (!position.ptr || mlirDenseI64ArrayGetElement(position, 0) != field)
      return -1;
    value = mlirOperationGetOperand(op, 0);
  }
  return mlirValueIsABlockArgument(value) &&
                 mlirBlockArgumentGetOwner(value).ptr == combiner.ptr
             ? mlirBlockArgumentGetArgNumber(value)
             : -1;
}

/* Whether the result is one instruction's, which a GPU has as an atomic. */
static bool find_operation(MlirBlock combiner, MlirValue result, int64_t field,
                           LLVMAtomicRMWBinOp *operation) {
  static const struct {
    const char *name;
    LLVMAtomicRMWBinOp operation;
  } atomics[] = {{"llvm.add", LLVMAtomicRMWBinOpAdd},
                 {"llvm.fadd", LLVMAtomicRMWBinOpFAdd},
                 {"llvm.and", LLVMAtomicRMWBinOpAnd},
                 {"llvm.or", LLVMAtomicRMWBinOpOr},
                 {"llvm.xor", LLVMAtomicRMWBinOpXor},
                 {"llvm.intr.smax", LLVMAtomicRMWBinOpMax},
                 {"llvm.intr.smin", LLVMAtomicRMWBinOpMin}};
  MlirOperation op =
      result.ptr ? ferry_defining_op(result) : (MlirOperation){0};
  for (size_t i = 0; i < sizeof atomics / sizeof *atomics; ++i)
    if (ferry_op_is(op, atomics[i].name)) {
      intptr_t left =
          argument_in(combiner, mlirOperationGetOperand(op, 0), field);
      intptr_t right =
          argument_in(combiner, mlirOperationGetOperand(op, 1), field);
      *operation = atomics[i].operation;
      return left >= 0 && right >= 0 && left != right;
    }
  return false;
}

static bool is_word(Unit *unit, MlirType type) {
  const Shape *shape = ferry_shape(&unit->reader, type);
  LLVMTypeKind kind =
      shape->type ? LLVMGetTypeKind(shape->type) : LLVMVoidTypeKind;
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
         (kind == LLVMIntegerTypeKind &&
          (LLVMGetIntTypeWidth(shape->type) == 32 ||
           LLVMGetIntTypeWidth(shape->type) == 64));
}

/* Such a combiner can be run again if another thread came first. */
static bool has_no_effect(MlirBlock combiner) {
  if (mlirBlockGetNextInRegion(combiner).ptr)
    return false;
  for (MlirOperation op = mlirBlockGetFirstOperation(combiner);
       !ferry_op_is(op, "omp.yield"); op = mlirOperationGetNextInBlock(op))
    if (!op.ptr || !ferry_shim_has_no_effect(op))
      return false;
  return true;
}

Atomicity ferry_atomicity(Unit *unit, MlirOperation recipe) {
  MlirType type = ferry_type_attribute(recipe, "type");
  MlirBlock combiner = ferry_entry_block(recipe, REDUCTION_COMBINE);
  if (!has_no_effect(combiner))
    return (Atomicity){.kind = ATOMIC_NEVER};
  MlirValue result =
      mlirOperationGetOperand(mlirBlockGetTerminator(combiner), 0);
  Atomicity found = {.kind = ATOMIC_OPERATION};
  if (is_word(unit, type))
    return find_operation(combiner, result, -1, found.operations)
               ? found
               : (Atomicity){.kind = ATOMIC_EXCHANGE};
  bool is_pair = mlirTypeIsALLVMStructType(type) &&
                 mlirLLVMStructTypeGetNumElementTypes(type) == 2;
  for (int i = 0; i < 2 && is_pair; ++i)
    is_pair = is_word(unit, mlirLLVMStructTypeGetElementType(type, i)) &&
              find_operation(combiner, ferry_inserted_field(result, i), i,
                             &found.operations[i]);
  found.kind = is_pair ? ATOMIC_PAIR : ATOMIC_NEVER;
  return found;
}

MlirOperation ferry_element_recipe(Unit *unit, MlirOperation recipe) {
  MlirAttribute symbol = recipe.ptr
                             ? ferry_attribute(recipe, ELEMENT_RECIPE_ATTRIBUTE)
                             : (MlirAttribute){0};
  MlirAttribute extents = symbol.ptr
                              ? ferry_attribute(recipe, EXTENTS_ATTRIBUTE)
                              : (MlirAttribute){0};
  if (!extents.ptr || !mlirAttributeIsADenseI64Array(extents) ||
      !mlirAttributeIsASymbolRef(symbol) || !ferry_has_warps(unit))
    return (MlirOperation){0};
  MlirOperation element = ferry_find_symbol(&unit->reader, symbol);
  return ferry_op_is(element, "omp.declare_reduction") &&
                 ferry_atomicity(unit, element).kind != ATOMIC_NEVER
             ? element
             : (MlirOperation){0};
}
