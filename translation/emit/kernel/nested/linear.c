/* The variables of a linear clause. Each thread has its own, which every
 * iteration sets from its number. The original gets the last iteration's. */
#include "translation/emit/kernel/nested/nested.h"

#include "mlir-c/BuiltinTypes.h"

typedef struct {
  MlirValue variable;
  LLVMValueRef original, own, start, step;
} Linear;

struct Linears {
  Unit *unit;
  Linear *items;
  size_t count;
  LLVMValueRef latest; /* holds 1 more than this thread's latest iteration */
};

static LLVMTypeRef type_of(const Nested *n, size_t index) {
  MlirAttribute types = ferry_attribute(n->directive.op, "linear_var_types");
  if (!types.ptr || (intptr_t)index >= mlirArrayAttrGetNumElements(types))
    return NULL;
  MlirAttribute type = mlirArrayAttrGetElement(types, (intptr_t)index);
  return mlirAttributeIsAType(type) &&
                 mlirTypeIsAInteger(mlirTypeAttrGetValue(type))
             ? ferry_shim_type(n->unit->shim, mlirTypeAttrGetValue(type))
             : NULL;
}

Linears *ferry_begin_linears(Nested *n) {
  Unit *unit = n->unit;
  LLVMBuilderRef b = unit->builder;
  const Operands *clauses = n->directive.clauses;
  Linears *all = FERRY_NEW(&n->arena, Linears, 1);
  *all = (Linears){.unit = unit, .count = clauses[CLAUSE_LINEAR].count};
  if (!all->count)
    return all;
  all->items = FERRY_NEW(&n->arena, Linear, all->count);
  for (size_t i = 0; i < all->count; ++i) {
    Linear *linear = &all->items[i];
    LLVMTypeRef type = type_of(n, i);
    MlirValue step = ferry_operand(clauses[CLAUSE_LINEAR_STEP], i);
    linear->variable = ferry_operand(clauses[CLAUSE_LINEAR], i);
    linear->original = ferry_shim_value(unit->shim, linear->variable);
    if (!type || !step.ptr || !mlirTypeIsAInteger(mlirValueGetType(step)) ||
        LLVMGetTypeKind(LLVMTypeOf(linear->original)) != LLVMPointerTypeKind) {
      ferry_error(mlirOperationGetLocation(n->directive.op),
                  "linear variable %zu must be the address of an integer, with "
                  "its type in linear_var_types and an integer step",
                  i + 1);
      return NULL;
    }
    linear->step =
        ferry_convert(unit, ferry_shim_value(unit->shim, step), type);
    linear->start = LLVMBuildLoad2(b, type, linear->original, "");
    linear->own = ferry_stack_cell(unit, type, "omp.linear");
    LLVMBuildStore(b, linear->start, linear->own);
    ferry_shim_bind(
        unit->shim, linear->variable,
        ferry_convert(unit, linear->own, LLVMTypeOf(linear->original)));
  }
  all->latest = ferry_stack_cell(unit, unit->i64, "");
  LLVMBuildStore(b, LLVMConstAllOnes(unit->i64), all->latest);
  /* The thread with the last iteration may finish before another starts. */
  if (ferry_spans_team(n) ||
      (ferry_is_directive(n->outer, DIRECTIVE_WSLOOP) &&
       ferry_has_attribute(n->directive.op, "omp.composite")))
    ferry_barrier(n);
  return all;
}

void ferry_step_linears(const Linears *linears, LLVMValueRef iteration) {
  Unit *unit = linears->unit;
  LLVMBuilderRef b = unit->builder;
  for (size_t i = 0; i < linears->count; ++i) {
    const Linear *linear = &linears->items[i];
    LLVMValueRef steps =
        ferry_convert(unit, iteration, LLVMTypeOf(linear->step));
    LLVMValueRef distance = LLVMBuildMul(b, steps, linear->step, "");
    LLVMBuildStore(b, LLVMBuildAdd(b, linear->start, distance, ""),
                   linear->own);
  }
  if (linears->count)
    LLVMBuildStore(b, LLVMBuildAdd(b, iteration, ferry_i64(unit, 1), ""),
                   linears->latest);
}

void ferry_end_linears(const Linears *linears, LLVMValueRef total) {
  Unit *unit = linears->unit;
  LLVMBuilderRef b = unit->builder;
  if (!linears->count)
    return;
  LLVMValueRef latest = LLVMBuildLoad2(b, unit->i64, linears->latest, "");
  LLVMBasicBlockRef done =
      ferry_begin_if(unit, LLVMBuildICmp(b, LLVMIntEQ, latest, total, ""));
  for (size_t i = linears->count; i-- > 0;) {
    const Linear *linear = &linears->items[i];
    LLVMBuildStore(b,
                   LLVMBuildLoad2(b, LLVMTypeOf(linear->step), linear->own, ""),
                   linear->original);
    ferry_shim_bind(unit->shim, linear->variable, linear->original);
  }
  ferry_fall_into(unit, done);
}
