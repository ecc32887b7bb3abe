/* An iteration of `do concurrent` may assign to a scalar that no clause names,
 * and then use it. If only one iteration assigns to it, the value outlasts the
 * loop. Flang captures such a scalar by copy, so the threads of a team race on
 * it, and nothing comes back.
 *
 * Each thread therefore gets a copy. One that assigned to its copy stores that
 * in the original, unless every iteration does: a temporary, or the index of an
 * inner loop, is undefined afterwards and not worth a transfer. */
#include "translation/flang/repairs/sharing/sharing.h"

#include "mlir-c/BuiltinTypes.h"

typedef struct {
  FERRY_LIST(MlirOpOperand) uses;
  FERRY_LIST(MlirOperation) assignments;
  bool may_change, is_temporary, is_in_clause;
} Scalar;

static void add_uses(Arena *arena, Scalar *scalar, MlirValue name) {
  for (MlirOpOperand use = mlirValueGetFirstUse(name);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation op = mlirOpOperandGetOwner(use);
    bool is_target = mlirOpOperandGetOperandNumber(use) == 1;
    *FERRY_PUSH(arena, scalar->uses) = use;
    scalar->is_in_clause |=
        ferry_op_begins(op, "omp.") || !ferry_ancestor(op, "omp.loop_nest").ptr;
    if (ferry_op_is(op, "hlfir.assign") && is_target) {
      *FERRY_PUSH(arena, scalar->assignments) = op;
      scalar->is_temporary |=
          ferry_op_is(mlirOperationGetParentOperation(op), "omp.loop_nest");
    }
    scalar->is_temporary |= ferry_op_is(op, "fir.store") && is_target;
    scalar->may_change |= !ferry_op_is(op, "fir.load");
  }
}

static void set_flag(MlirValue flag, const char *value, MlirOperation place) {
  MlirValue constant = ferry_insert_plain(
      "arith.constant", mlirIntegerTypeGet(mlirOperationGetContext(place), 1),
      0, NULL, place);
  ferry_set_parsed(ferry_defining_op(constant), "value", value);
  ferry_insert_store(constant, flag, place);
}

static void store_if_assigned(const Scalar *scalar, MlirValue copy,
                              MlirValue original, MlirType type) {
  MlirOperation first = ferry_defining_op(copy);
  MlirOperation end = mlirBlockGetTerminator(mlirOperationGetBlock(first));
  MlirContext context = mlirOperationGetContext(first);
  MlirType bit = mlirIntegerTypeGet(context, 1);
  MlirValue flag = ferry_insert_alloca(
      bit, ferry_type_from_text(first, "!fir.ref<i1>"), first);
  set_flag(flag, "false", first);
  for (size_t i = 0; i < scalar->assignments.count; ++i)
    set_flag(flag, "true", scalar->assignments.items[i]);
  end = ferry_insert_branch(ferry_insert_load(flag, bit, end), end);
  ferry_insert_store(ferry_insert_load(copy, type, end), original, end);
}

static void privatize(Arena *arena, MlirOperation map, MlirOperation variable) {
  Scalar scalar = {0};
  MlirValue original = mlirOperationGetResult(variable, 0);
  add_uses(arena, &scalar, original);
  add_uses(arena, &scalar, mlirOperationGetResult(variable, 1));
  if (!scalar.may_change || scalar.is_in_clause)
    return;
  MlirOperation threads = ferry_ancestor(
      mlirOpOperandGetOwner(scalar.uses.items[0]), "omp.parallel");
  MlirOperation first =
      mlirBlockGetFirstOperation(ferry_entry_block(threads, 0));
  MlirType type = ferry_type_attribute(map, "var_type");
  MlirValue copy = ferry_insert_alloca(type, mlirValueGetType(original), first);
  for (size_t i = 0; i < scalar.uses.count; ++i)
    mlirOperationSetOperand(mlirOpOperandGetOwner(scalar.uses.items[i]),
                            mlirOpOperandGetOperandNumber(scalar.uses.items[i]),
                            copy);
  ferry_insert_store(ferry_insert_load(original, type, first), copy, first);
  if (scalar.is_temporary || !scalar.assignments.count)
    return;
  store_if_assigned(&scalar, copy, original, type);
  ferry_set_map_type(map, "to|from|implicit");
}

static bool is_captured_scalar(Arena *arena, MlirOperation map) {
  MlirType type = ferry_type_attribute(map, "var_type");
  return ferry_is_concurrent_map(map) && !ferry_map_says(arena, map, "from") &&
         ferry_is_scalar(arena, type);
}

void ferry_privatize_concurrent_scalars(const Site *site) {
  Operands maps = ferry_target_maps(site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation map = ferry_defining_op(ferry_operand(maps, i));
    if (!is_captured_scalar(site->arena, map))
      continue;
    MlirOperation variable =
        ferry_declaration_of(ferry_map_argument(site->op, i));
    if (variable.ptr)
      privatize(site->arena, map, variable);
  }
}
