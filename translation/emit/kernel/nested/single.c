/* omp.single, and the copyprivate clause that hands its results to the team. */
#include "translation/emit/kernel/nested/nested.h"
#include "translation/flang/descriptor.h"

/* A null type if it cannot be told. */
static MlirType type_of_variable(Unit *unit, MlirValue address) {
  MlirOperation op = ferry_defining_op(address);
  if (ferry_op_is(op, "llvm.addrspacecast"))
    return type_of_variable(unit, mlirOperationGetOperand(op, 0));
  int64_t count = 0;
  if (ferry_op_is(op, "llvm.alloca") &&
      ferry_constant_integer(mlirOperationGetOperand(op, 0), &count) &&
      count == 1)
    return ferry_type_attribute(op, "elem_type");
  Directive owner = ferry_directive(ferry_argument_owner(address));
  size_t index = 0;
  if (owner.kind == DIRECTIVE_NONE ||
      ferry_clause_of_argument(&owner,
                               (size_t)mlirBlockArgumentGetArgNumber(address),
                               &index) != CLAUSE_PRIVATE)
    return (MlirType){0};
  return ferry_type_attribute(
      ferry_clause_recipe(&unit->reader, &owner, CLAUSE_PRIVATE, index),
      "type");
}

static LLVMValueRef load_field(Unit *unit, LLVMTypeRef type,
                               LLVMValueRef descriptor, int64_t offset) {
  return LLVMBuildLoad2(unit->builder, type,
                        ferry_offset(unit, descriptor, ferry_i64(unit, offset)),
                        "");
}

/* The bytes of a Fortran array that may lie on the stack with its descriptor.
 * Those of a pointer or an allocatable are reached where they are. */
static LLVMValueRef own_bytes(Unit *unit, LLVMValueRef descriptor, int rank) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef bytes =
      load_field(unit, unit->i64, descriptor, DESCRIPTOR_ELEMENT_LENGTH);
  for (int i = 0; i < rank; ++i)
    bytes =
        LLVMBuildMul(b, bytes,
                     load_field(unit, unit->i64, descriptor,
                                ferry_dimension_offset(i, DIMENSION_EXTENT)),
                     "");
  LLVMValueRef is_plain = LLVMBuildIsNull(
      b, load_field(unit, unit->i8, descriptor, DESCRIPTOR_ATTRIBUTE), "");
  return LLVMBuildSelect(b, is_plain, bytes, ferry_i64(unit, 0), "");
}

/* Puts a copy of the variable where the whole team can reach it. */
static LLVMValueRef stage(Unit *unit, LLVMValueRef variable, const Shape *shape,
                          LLVMValueRef size_cell) {
  enum { ALIGNMENT = 16 };
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef head =
      ferry_i64(unit, (int64_t)(shape->size + ALIGNMENT) & -ALIGNMENT);
  LLVMValueRef data =
      ferry_descriptor_rank(shape) >= 0
          ? own_bytes(unit, variable, ferry_descriptor_rank(shape))
          : ferry_i64(unit, 0);
  LLVMValueRef size = LLVMBuildAdd(b, head, data, "");
  LLVMBuildStore(b, size, size_cell);
  LLVMValueRef copy = FERRY_CALL(unit, RUNTIME_ALLOC_SHARED, size);
  ferry_copy_bytes(unit, copy, variable, ferry_i64(unit, (int64_t)shape->size));
  if (ferry_descriptor_rank(shape) >= 0) {
    LLVMBasicBlockRef done =
        ferry_begin_if(unit, LLVMBuildIsNotNull(b, data, ""));
    LLVMValueRef elements = ferry_offset(unit, copy, head);
    ferry_copy_bytes(unit, elements, LLVMBuildLoad2(b, unit->ptr, copy, ""),
                     data);
    LLVMBuildStore(b, elements, copy);
    ferry_fall_into(unit, done);
  }
  return copy;
}

/* The other threads of a GPU cannot read the variable where it is. */
static bool broadcast_on_gpu(Nested *n, MlirValue address, LLVMValueRef copier,
                             LLVMValueRef is_source) {
  Unit *unit = n->unit;
  LLVMBuilderRef b = unit->builder;
  MlirType type = type_of_variable(unit, address);
  if (!type.ptr)
    return ferry_error(
        mlirOperationGetLocation(n->directive.op),
        "on a GPU, copyprivate needs a variable that is declared "
        "in this routine, and has a fixed size or is in a private "
        "clause; pass the value through a shared variable");
  LLVMValueRef variable =
      ferry_convert(unit, ferry_shim_value(unit->shim, address), unit->ptr);
  LLVMValueRef mailbox =
      ferry_team_variable(unit, unit->ptr, 8, "ferry.broadcast");
  LLVMValueRef size = ferry_stack_cell(unit, unit->i64, "");
  LLVMValueRef threads = ferry_this_thread(n).count;
  LLVMBasicBlockRef alone = ferry_begin_if(
      unit, LLVMBuildICmp(b, LLVMIntUGT, threads, ferry_i64(unit, 1), ""));
  LLVMBasicBlockRef next = ferry_begin_if(unit, is_source);
  LLVMBuildStore(b,
                 stage(unit, variable, ferry_shape(&unit->reader, type), size),
                 mailbox);
  ferry_fall_into(unit, next);
  ferry_barrier(n);
  LLVMValueRef arguments[] = {variable,
                              LLVMBuildLoad2(b, unit->ptr, mailbox, "")};
  next = ferry_begin_if(unit, LLVMBuildNot(b, is_source, ""));
  LLVMTypeRef types[] = {unit->ptr, unit->ptr};
  LLVMBuildCall2(
      b,
      LLVMFunctionType(LLVMVoidTypeInContext(unit->context), types, 2, false),
      copier, arguments, 2, "");
  ferry_fall_into(unit, next);
  ferry_barrier(n);
  next = ferry_begin_if(unit, is_source);
  FERRY_CALL(unit, RUNTIME_FREE_SHARED, arguments[1],
             LLVMBuildLoad2(b, unit->i64, size, ""));
  ferry_fall_into(unit, next);
  ferry_fall_into(unit, alone);
  return true;
}

static bool broadcast(Nested *n, size_t index, LLVMValueRef is_source) {
  Unit *unit = n->unit;
  MlirValue address =
      ferry_operand(n->directive.clauses[CLAUSE_COPYPRIVATE], index);
  MlirStringRef name = mlirSymbolRefAttrGetRootReference(
      ferry_clause_symbol(&n->directive, CLAUSE_COPYPRIVATE, index));
  LLVMValueRef copier =
      LLVMGetNamedFunctionWithLength(unit->module, name.data, name.length);
  if (ferry_on_gpu(n))
    return broadcast_on_gpu(n, address, copier, is_source);
  FERRY_CALL(unit, RUNTIME_COPYPRIVATE, ferry_ident_of(n),
             ferry_global_thread(n), ferry_i64(unit, 0),
             ferry_shim_value(unit->shim, address), copier,
             LLVMBuildZExt(unit->builder, is_source, unit->i32, ""));
  return true;
}

bool ferry_emit_single(Nested *n) {
  Unit *unit = n->unit;
  LLVMValueRef thread = ferry_global_thread(n);
  LLVMValueRef is_chosen = LLVMBuildIsNotNull(
      unit->builder,
      FERRY_CALL(unit, RUNTIME_SINGLE, ferry_ident_of(n), thread), "");
  LLVMBasicBlockRef done = ferry_begin_if(unit, is_chosen);
  if (!ferry_begin_copies(n) || !ferry_emit_region(n) || !ferry_end_copies(n))
    return false;
  FERRY_CALL(unit, RUNTIME_END_SINGLE, ferry_ident_of(n), thread);
  ferry_fall_into(unit, done);
  size_t count = n->directive.clauses[CLAUSE_COPYPRIVATE].count;
  for (size_t i = 0; i < count; ++i)
    if (!broadcast(n, i, is_chosen))
      return false;
  /* A broadcast ends in a barrier of its own. */
  if (!count)
    ferry_closing_barrier(n);
  return true;
}
