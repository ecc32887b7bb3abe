#include "translation/flang/repairs/sharing/clauses.h"

#include "translation/flang/flang.h"
#include "translation/ir/directive.h"

Operands ferry_reductions(MlirOperation op) {
  if (!ferry_has_attribute(op, "reduction_syms"))
    return (Operands){0};
  if (ferry_op_is(op, "omp.loop")) {
    Operands groups[2];
    ferry_operand_groups(op, groups, 2);
    return groups[1];
  }
  return ferry_directive_kind(op) == DIRECTIVE_NONE
             ? (Operands){0}
             : ferry_directive(op).clauses[CLAUSE_REDUCTION];
}

/* They come last in every op that has the clause. */
MlirValue ferry_reduction_argument(Operands reductions, size_t index) {
  MlirBlock block = ferry_entry_block(reductions.op, 0);
  return mlirBlockGetArgument(block, mlirBlockGetNumArguments(block) -
                                         (intptr_t)(reductions.count - index));
}

MlirOperation ferry_user_of(MlirValue value, const char *name,
                            unsigned operand) {
  for (MlirOpOperand use = mlirValueGetFirstUse(value);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use))
    if (ferry_op_is(mlirOpOperandGetOwner(use), name) &&
        mlirOpOperandGetOperandNumber(use) == operand)
      return mlirOpOperandGetOwner(use);
  return (MlirOperation){0};
}

MlirOperation ferry_declaration_of(MlirValue argument) {
  return ferry_user_of(argument, "hlfir.declare", 0);
}

const void *ferry_unique_name(MlirValue argument) {
  MlirOperation declaration = ferry_declaration_of(argument);
  return declaration.ptr ? ferry_attribute(declaration, "uniq_name").ptr : NULL;
}

MlirOperation ferry_original_of(MlirValue operand) {
  MlirOperation op = ferry_defining_op(operand);
  if (ferry_op_is(op, "fir.alloca"))
    op = ferry_user_of(operand, "fir.store", 1);
  while (ferry_op_is(op, "fir.store") || ferry_op_is(op, "fir.embox") ||
         ferry_op_is(op, "fir.rebox"))
    op = ferry_defining_op(mlirOperationGetOperand(op, 0));
  return ferry_op_is(op, "hlfir.declare") ? op : (MlirOperation){0};
}

const char *ferry_declared_name(MlirOperation declaration) {
  return ferry_source_name(
      ferry_string_attribute(declaration, "uniq_name").data);
}
