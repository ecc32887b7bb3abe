/* Ops that upstream's conversions get wrong or leave out, written again in
 * terms of ops that they do lower. */
#include "dialect-registration/shim/shim.h"
#include "translation/lower/steps.h"

static void replace(MlirOperation op, MlirValue with) {
  mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(op, 0), with);
  mlirOperationDestroy(op);
}

static MlirType result_type(MlirOperation op) {
  return mlirValueGetType(mlirOperationGetResult(op, 0));
}

/* `classes` are the bits of LLVM's is.fpclass. */
static void classify(MlirOperation op, const char *classes) {
  MlirValue value = mlirOperationGetOperand(op, 0);
  MlirType type = mlirValueGetType(value);
  if (!mlirTypeEqual(type, ferry_shim_lowered_type(type)))
    return;
  MlirValue answer = ferry_insert_plain("llvm.intr.is.fpclass", result_type(op),
                                        1, &value, op);
  ferry_set_parsed(ferry_defining_op(answer), "bit", classes);
  replace(op, answer);
}

/* Only a transfer is lowered if it has several dimensions. */
static void transfer_instead(Arena *arena, MlirOperation op, bool is_store) {
  MlirContext context = mlirOperationGetContext(op);
  MlirType vector = is_store ? mlirValueGetType(mlirOperationGetOperand(op, 0))
                             : result_type(op);
  MlirType memref = mlirValueGetType(mlirOperationGetOperand(op, is_store));
  intptr_t rank = mlirShapedTypeGetRank(vector);
  if (rank < 2 || rank > mlirShapedTypeGetRank(memref) ||
      mlirTypeIsAVector(mlirShapedTypeGetElementType(memref)))
    return;
  Values operands = ferry_operands_from(arena, op, 0);
  int32_t indices = (int32_t)mlirShapedTypeGetRank(memref);
  MlirOperation transfer;
  if (is_store) {
    transfer = ferry_insert_statement("vector.transfer_write", operands.count,
                                      operands.items, 0, op);
  } else {
    *FERRY_PUSH(arena, operands) = ferry_insert_plain(
        "ub.poison", mlirShapedTypeGetElementType(vector), 0, NULL, op);
    transfer = ferry_defining_op(ferry_insert_plain(
        "vector.transfer_read", vector, operands.count, operands.items, op));
    mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(op, 0),
                                  mlirOperationGetResult(transfer, 0));
  }
  MlirAttribute *in_bounds = FERRY_NEW(arena, MlirAttribute, (size_t)rank);
  for (intptr_t d = 0; d < rank; ++d)
    in_bounds[d] = mlirBoolAttrGet(context, true);
  ferry_set_attribute(transfer, "in_bounds",
                      mlirArrayAttrGet(context, rank, in_bounds));
  ferry_set_attribute(transfer, "permutation_map",
                      mlirAffineMapAttrGet(mlirAffineMapMinorIdentityGet(
                          context, indices, rank)));
  ferry_set_attribute(
      transfer, "operandSegmentSizes",
      mlirDenseI32ArrayGet(
          context, 4,
          (int32_t[]){1, is_store ? 1 : indices, is_store ? indices : 1, 0}));
  mlirOperationDestroy(op);
}

/* Upstream compares and exchanges the number itself, which LLVM allows only for
 * an integer. So the op is made to work on the same elements as integers. */
static void update_as_integer(Arena *arena, MlirOperation op) {
  MlirValue memref = mlirOperationGetOperand(op, 0),
            result = mlirOperationGetResult(op, 0);
  MlirType real = result_type(op), type = mlirValueGetType(memref);
  if (!mlirTypeIsAFloat(real))
    return;
  MlirType bits =
      mlirIntegerTypeGet(mlirTypeGetContext(real), mlirFloatTypeGetWidth(real));
  intptr_t rank = mlirShapedTypeGetRank(type);
  int64_t *shape = FERRY_NEW(arena, int64_t, (size_t)rank + 1);
  for (intptr_t d = 0; d < rank; ++d)
    shape[d] = mlirShapedTypeGetDimSize(type, d);
  MlirValue descriptor = ferry_cast(memref, ferry_shim_lowered_type(type), op);
  mlirOperationSetOperand(
      op, 0,
      ferry_cast(descriptor,
                 mlirMemRefTypeGet(bits, rank, shape,
                                   mlirMemRefTypeGetLayout(type),
                                   mlirMemRefTypeGetMemorySpace(type)),
                 op));

  MlirBlock body = ferry_entry_block(op, 0);
  MlirOperation end = mlirBlockGetTerminator(body);
  MlirValue given = mlirOperationGetOperand(end, 0);
  mlirOperationSetOperand(
      end, 0, ferry_insert_plain("arith.bitcast", bits, 1, &given, end));
  MlirValue changed[] = {mlirBlockGetArgument(body, 0), result};
  MlirOperation places[] = {mlirBlockGetFirstOperation(body),
                            mlirOperationGetNextInBlock(op)};
  for (size_t i = 0; i < 2; ++i) {
    MlirValue number =
        ferry_insert_plain("arith.bitcast", real, 1, &changed[i], places[i]);
    mlirValueReplaceAllUsesOfWith(changed[i], number);
    mlirOperationSetOperand(ferry_defining_op(number), 0, changed[i]);
    mlirValueSetType(changed[i], bits);
  }
}

/* LLVM has no instruction for a product. */
static void multiply_atomically(Arena *arena, MlirOperation op) {
  enum { MULF = 12, MULI = 13 };
  int64_t kind = mlirIntegerAttrGetValueInt(ferry_attribute(op, "kind"));
  if (kind != MULF && kind != MULI)
    return;
  MlirType type = result_type(op);
  Values element = ferry_operands_from(arena, op, 1);
  MlirOperationState state = ferry_begin_op("memref.generic_atomic_rmw", op);
  mlirOperationStateAddOperands(&state, (intptr_t)element.count, element.items);
  mlirOperationStateAddResults(&state, 1, &type);
  mlirOperationStateAddOwnedRegions(&state, 1,
                                    (MlirRegion[]){mlirRegionCreate()});
  MlirOperation generic = ferry_insert_op(&state, op);
  MlirOperation end = ferry_add_block(generic, 0, "memref.atomic_yield");
  MlirValue product =
      ferry_compute(kind == MULF ? "arith.mulf" : "arith.muli",
                    ferry_add_argument(mlirOperationGetBlock(end), type),
                    mlirOperationGetOperand(op, 0), end);
  mlirOperationSetOperands(end, 1, &product);
  replace(op, mlirOperationGetResult(generic, 0));
  update_as_integer(arena, generic);
}

/* A copy that is no memcpy would call memrefCopy, which a device lacks. */
static void copy_elements(MlirOperation op) {
  MlirType from = mlirValueGetType(mlirOperationGetOperand(op, 0)),
           to = mlirValueGetType(mlirOperationGetOperand(op, 1));
  if (mlirTypeIsAMemRef(from) && mlirTypeIsAMemRef(to) &&
      !(mlirShapedTypeGetRank(from) &&
        mlirAffineMapIsIdentity(mlirMemRefTypeGetAffineMap(from)) &&
        mlirAffineMapIsIdentity(mlirMemRefTypeGetAffineMap(to))))
    ferry_expand_copy(op);
}

void ferry_rewrite(MlirOperation op) {
  Arena arena = {0};
  if (ferry_op_is(op, "math.isinf"))
    classify(op, "0x204 : i32");
  else if (ferry_op_is(op, "math.isnormal"))
    classify(op, "0x108 : i32");
  else if (ferry_op_is(op, "vector.load") || ferry_op_is(op, "vector.store"))
    transfer_instead(&arena, op, ferry_op_is(op, "vector.store"));
  else if (ferry_op_is(op, "vector.scan"))
    ferry_shim_expand_scan(op);
  else if (ferry_op_is(op, "memref.copy"))
    copy_elements(op);
  else if (ferry_op_is(op, "memref.generic_atomic_rmw"))
    update_as_integer(&arena, op);
  else if (ferry_op_is(op, "memref.atomic_rmw"))
    multiply_atomically(&arena, op);
  ferry_free_arena(&arena);
}
