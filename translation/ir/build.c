/* See build.h. */
#include "translation/ir/build.h"

#include "mlir-c/BuiltinTypes.h"

MlirOperationState ferry_begin_op(const char *name, MlirOperation place) {
  return mlirOperationStateGet(mlirStringRefCreateFromCString(name),
                               mlirOperationGetLocation(place));
}

void ferry_add_attribute(MlirOperationState *state, const char *name,
                         MlirAttribute value) {
  MlirIdentifier key = mlirIdentifierGet(mlirAttributeGetContext(value),
                                         mlirStringRefCreateFromCString(name));
  MlirNamedAttribute named = mlirNamedAttributeGet(key, value);
  mlirOperationStateAddAttributes(state, 1, &named);
}

void ferry_add_parsed(MlirOperationState *state, const char *name,
                      const char *text) {
  ferry_add_attribute(
      state, name,
      mlirAttributeParseGet(mlirLocationGetContext(state->location),
                            mlirStringRefCreateFromCString(text)));
}

MlirOperation ferry_insert_op(MlirOperationState *state, MlirOperation place) {
  MlirOperation op = mlirOperationCreate(state);
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(place), place, op);
  return op;
}

MlirValue ferry_insert_plain(const char *name, MlirType result, size_t count,
                             const MlirValue *operands, MlirOperation place) {
  MlirOperationState state = ferry_begin_op(name, place);
  if (count)
    mlirOperationStateAddOperands(&state, (intptr_t)count, operands);
  mlirOperationStateAddResults(&state, 1, &result);
  return mlirOperationGetResult(ferry_insert_op(&state, place), 0);
}

MlirOperation ferry_insert_statement(const char *name, size_t count,
                                     const MlirValue *operands, size_t regions,
                                     MlirOperation place) {
  MlirOperationState state = ferry_begin_op(name, place);
  if (count)
    mlirOperationStateAddOperands(&state, (intptr_t)count, operands);
  for (size_t i = 0; i < regions; ++i)
    mlirOperationStateAddOwnedRegions(&state, 1,
                                      (MlirRegion[]){mlirRegionCreate()});
  return ferry_insert_op(&state, place);
}

MlirValue ferry_cast(MlirValue value, MlirType type, MlirOperation place) {
  return mlirTypeEqual(mlirValueGetType(value), type)
             ? value
             : ferry_insert_plain("builtin.unrealized_conversion_cast", type, 1,
                                  &value, place);
}

MlirValue ferry_compute(const char *name, MlirValue a, MlirValue b,
                        MlirOperation place) {
  return ferry_insert_plain(name, mlirValueGetType(a), FERRY_VALUES(a, b),
                            place);
}

void ferry_set_position(MlirValue access, size_t depth, const int64_t *path) {
  MlirOperation op = ferry_defining_op(access);
  ferry_set_attribute(
      op, "position",
      mlirDenseI64ArrayGet(mlirOperationGetContext(op), (intptr_t)depth, path));
}

MlirValue ferry_insert_constant(MlirAttribute value, MlirOperation place) {
  MlirValue result = ferry_insert_plain(
      "arith.constant", mlirAttributeGetType(value), 0, NULL, place);
  ferry_set_attribute(ferry_defining_op(result), "value", value);
  return result;
}

MlirValue ferry_insert_i64(int64_t number, MlirOperation place) {
  MlirType i64 = mlirIntegerTypeGet(mlirOperationGetContext(place), 64);
  return ferry_insert_constant(mlirIntegerAttrGet(i64, number), place);
}

MlirValue ferry_insert_bound(int64_t number, MlirOperation place) {
  MlirType index = mlirIndexTypeGet(mlirOperationGetContext(place));
  return ferry_insert_constant(mlirIntegerAttrGet(index, number), place);
}

MlirOperation ferry_insert_clone(MlirOperation op, MlirOperation place) {
  MlirOperation clone = mlirOperationClone(op);
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(place), place,
                                      clone);
  return clone;
}

MlirOperation ferry_add_block(MlirOperation owner, intptr_t region,
                              const char *end) {
  MlirBlock block = mlirBlockCreate(0, NULL, NULL);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(owner, region), block);
  MlirOperationState state = ferry_begin_op(end, owner);
  MlirOperation last = mlirOperationCreate(&state);
  mlirBlockAppendOwnedOperation(block, last);
  return last;
}

MlirValue ferry_add_argument(MlirBlock block, MlirType type) {
  return mlirBlockAddArgument(
      block, type,
      mlirOperationGetLocation(mlirBlockGetParentOperation(block)));
}

void ferry_move_body(MlirBlock block, MlirOperation place) {
  for (MlirOperation op = mlirBlockGetFirstOperation(block);
       mlirOperationGetNextInBlock(op).ptr;
       op = mlirBlockGetFirstOperation(block))
    mlirOperationMoveBefore(op, place);
}

void ferry_replace_by_body(MlirOperation op, MlirBlock block) {
  ferry_move_body(block, op);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
    mlirValueReplaceAllUsesOfWith(
        mlirOperationGetResult(op, i),
        mlirOperationGetOperand(mlirBlockGetTerminator(block), i));
  mlirOperationDestroy(op);
}

static MlirWalkResult locate(MlirOperation op, void *user) {
  mlirOperationSetLocation(op, ferry_location(user));
  return MlirWalkResultAdvance;
}

void ferry_define(MlirSymbolTable symbols, const char *name, const char *source,
                  MlirOperation user) {
  MlirStringRef key = mlirStringRefCreateFromCString(name);
  if (mlirSymbolTableLookup(symbols, key).ptr)
    return;
  MlirOperation op =
      mlirOperationCreateParse(mlirOperationGetContext(user),
                               mlirStringRefCreateFromCString(source), key);
  mlirOperationWalk(op, locate, user.ptr, MlirWalkPreOrder);
  mlirSymbolTableInsert(symbols, op);
}

MlirAttribute ferry_new_string(MlirOperation near, const char *text) {
  return mlirStringAttrGet(mlirOperationGetContext(near),
                           mlirStringRefCreateFromCString(text));
}

MlirOperation ferry_insert_construct(const char *name, size_t groups,
                                     MlirOperation place) {
  MlirOperation op = ferry_insert_statement(name, 0, NULL, 1, place);
  ferry_clear_groups(op, groups);
  ferry_add_block(op, 0, "omp.terminator");
  return op;
}

Composite ferry_insert_composite(MlirOperation place) {
  enum { PARALLEL_GROUPS = 6, DISTRIBUTE_GROUPS = 4, WSLOOP_GROUPS = 7 };
  MlirOperation parallel =
      ferry_insert_construct("omp.parallel", PARALLEL_GROUPS, place);
  MlirOperation distribute = ferry_insert_construct(
      "omp.distribute", DISTRIBUTE_GROUPS, ferry_end_of(parallel));
  MlirOperation wsloop = ferry_insert_construct("omp.wsloop", WSLOOP_GROUPS,
                                                ferry_end_of(distribute));
  /* A loop's wrappers have no terminator. */
  mlirOperationDestroy(ferry_end_of(distribute));
  mlirOperationDestroy(ferry_end_of(wsloop));
  ferry_set_parsed(parallel, "omp.composite", "unit");
  ferry_set_parsed(distribute, "omp.composite", "unit");
  ferry_set_parsed(wsloop, "omp.composite", "unit");
  return (Composite){parallel, wsloop};
}

Values ferry_group_values(Arena *arena, Operands group) {
  Values values = {0};
  for (size_t i = 0; i < group.count; ++i)
    *FERRY_PUSH(arena, values) = ferry_operand(group, i);
  return values;
}

Values ferry_operands_from(Arena *arena, MlirOperation op, intptr_t first) {
  size_t count = (size_t)(mlirOperationGetNumOperands(op) - first);
  return ferry_group_values(arena, (Operands){op, first, count});
}

void ferry_clear_groups(MlirOperation op, size_t count) {
  enum { MOST_GROUPS = 16 };
  static const int32_t empty[MOST_GROUPS];
  ferry_set_attribute(op, "operandSegmentSizes",
                      mlirDenseI32ArrayGet(mlirOperationGetContext(op),
                                           (intptr_t)count, empty));
}

void ferry_replace_group(Arena *arena, MlirOperation op, int group,
                         Values values) {
  MlirAttribute old = ferry_attribute(op, "operandSegmentSizes");
  intptr_t groups = mlirDenseArrayGetNumElements(old), next = 0;
  int32_t *sizes = FERRY_NEW(arena, int32_t, (size_t)groups);
  Values all = {0};
  for (intptr_t g = 0; g < groups; ++g) {
    int32_t size = mlirDenseI32ArrayGetElement(old, g);
    sizes[g] = g == group ? (int32_t)values.count : size;
    for (int32_t i = 0; i < sizes[g]; ++i)
      *FERRY_PUSH(arena, all) =
          g == group ? values.items[i] : mlirOperationGetOperand(op, next + i);
    next += size;
  }
  mlirOperationSetOperands(op, (intptr_t)all.count, all.items);
  ferry_set_attribute(
      op, "operandSegmentSizes",
      mlirDenseI32ArrayGet(mlirOperationGetContext(op), groups, sizes));
}

void ferry_erase_operands(Arena *arena, Operands group, const bool *is_gone) {
  MlirOperation op = group.op;
  MlirAttribute old = ferry_attribute(op, "operandSegmentSizes");
  intptr_t groups = mlirDenseArrayGetNumElements(old), next = 0, kept = 0;
  int32_t *sizes = FERRY_NEW(arena, int32_t, (size_t)groups);
  MlirValue *operands =
      FERRY_NEW(arena, MlirValue, (size_t)mlirOperationGetNumOperands(op));
  for (intptr_t g = 0; g < groups; ++g)
    for (int32_t i = mlirDenseI32ArrayGetElement(old, g); i > 0; --i, ++next) {
      size_t index = (size_t)(next - group.first);
      if (index < group.count && is_gone[index])
        continue;
      operands[kept++] = mlirOperationGetOperand(op, next);
      ++sizes[g];
    }
  mlirOperationSetOperands(op, kept, operands);
  ferry_set_attribute(
      op, "operandSegmentSizes",
      mlirDenseI32ArrayGet(mlirOperationGetContext(op), groups, sizes));
}
