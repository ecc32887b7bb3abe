/* For a `do concurrent`, flang copies the descriptor of an optional argument
 * whether it is present or not, and the kernel loads it likewise. Both are put
 * under a test, which is how a target directive has them. ferry_keep_absent
 * does the rest. */
#include "translation/flang/repairs/concurrent/concurrent.h"

static void guard_load(MlirOperation load) {
  MlirValue box = mlirOperationGetResult(load, 0);
  MlirType type = mlirValueGetType(box);
  MlirValue test =
      ferry_insert_is_present(mlirOperationGetOperand(load, 0), load);
  MlirOperationState state = ferry_begin_op("fir.if", load);
  mlirOperationStateAddOperands(&state, 1, &test);
  mlirOperationStateAddResults(&state, 1, &type);
  mlirOperationStateAddOwnedRegions(
      &state, 2, (MlirRegion[]){mlirRegionCreate(), mlirRegionCreate()});
  MlirOperation choice = ferry_insert_op(&state, load);
  mlirValueReplaceAllUsesOfWith(box, mlirOperationGetResult(choice, 0));
  MlirOperation end = ferry_add_block(choice, 0, "fir.result");
  mlirOperationMoveBefore(load, end);
  mlirOperationSetOperands(end, 1, &box);
  end = ferry_add_block(choice, 1, "fir.result");
  box = ferry_insert_plain("fir.absent", type, 0, NULL, end);
  mlirOperationSetOperands(end, 1, &box);
}

static void guard_loads(Arena *arena, MlirOperation variable) {
  FERRY_LIST(MlirOperation) loads = {0};
  for (intptr_t i = 0; i < mlirOperationGetNumResults(variable); ++i)
    for (MlirOpOperand use =
             mlirValueGetFirstUse(mlirOperationGetResult(variable, i));
         use.ptr; use = mlirOpOperandGetNextUse(use))
      if (ferry_op_is(mlirOpOperandGetOwner(use), "fir.load"))
        *FERRY_PUSH(arena, loads) = mlirOpOperandGetOwner(use);
  for (size_t i = 0; i < loads.count; ++i)
    guard_load(loads.items[i]);
}

void ferry_guard_concurrent_optionals(const Site *site) {
  Arena *arena = site->arena;
  Operands maps = ferry_target_maps(site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation map = ferry_defining_op(ferry_operand(maps, i));
    MlirValue copy = ferry_map_address(map);
    if (!ferry_is_concurrent_map(map) ||
        !ferry_op_is(ferry_defining_op(copy), "fir.alloca"))
      continue;
    MlirOperation store = ferry_user_of(copy, "fir.store", 1);
    MlirOperation variable =
        ferry_declaration_of(ferry_map_argument(site->op, i));
    if (!store.ptr || !variable.ptr)
      continue;
    MlirValue argument = mlirOperationGetOperand(store, 0);
    if (!ferry_declares(arena, ferry_defining_op(argument), "optional"))
      continue;
    mlirOperationMoveBefore(
        store,
        ferry_insert_branch(ferry_insert_is_present(argument, store), store));
    guard_loads(arena, variable);
  }
}
