/* Host code keeps everything in address space 0. Some GPUs keep stack and
 * global variables in spaces of their own, of which 0 is a view. So each such
 * address is made in its space and cast at once, and its users stay as they
 * are. */

#include "translation/derive/steps.h"
#include "translation/support/table.h"

typedef struct {
  const Machine *machine;
  Arena arena;
  Table moved; /* The globals, by the attribute that refers to them. */
} Spaces;

/* LLVM wants the address itself here, never a cast of it. */
static bool takes_own_space(MlirOperation user) {
  return ferry_op_is(user, "llvm.intr.lifetime.start") ||
         ferry_op_is(user, "llvm.intr.lifetime.end") ||
         ferry_op_is(user, "llvm.intr.stackrestore");
}

static void move_result(Spaces *spaces, MlirOperation op, unsigned space) {
  MlirValue address = mlirOperationGetResult(op, 0);
  MlirType generic = mlirValueGetType(address);
  if (!space || mlirLLVMPointerTypeGetAddressSpace(generic) != 0)
    return;
  FERRY_LIST(MlirOpOperand) uses = {0};
  for (MlirOpOperand use = mlirValueGetFirstUse(address); use.ptr;
       use = mlirOpOperandGetNextUse(use))
    if (!takes_own_space(mlirOpOperandGetOwner(use)))
      *FERRY_PUSH(&spaces->arena, uses) = use;

  mlirValueSetType(address,
                   mlirLLVMPointerTypeGet(mlirOperationGetContext(op), space));
  MlirOperationState state = mlirOperationStateGet(
      mlirStringRefCreateFromCString("llvm.addrspacecast"),
      mlirOperationGetLocation(op));
  mlirOperationStateAddOperands(&state, 1, &address);
  mlirOperationStateAddResults(&state, 1, &generic);
  MlirOperation cast = mlirOperationCreate(&state);
  mlirBlockInsertOwnedOperationAfter(mlirOperationGetBlock(op), op, cast);
  for (size_t i = 0; i < uses.count; i++)
    mlirOperationSetOperand(mlirOpOperandGetOwner(uses.items[i]),
                            mlirOpOperandGetOperandNumber(uses.items[i]),
                            mlirOperationGetResult(cast, 0));
}

static MlirWalkResult move_address(MlirOperation op, void *data) {
  Spaces *spaces = data;
  if (ferry_op_is(op, "llvm.alloca") || ferry_op_is(op, "llvm.intr.stacksave"))
    move_result(spaces, op, spaces->machine->alloca_space);
  else if (ferry_op_is(op, "llvm.mlir.addressof") &&
           ferry_table_get(&spaces->moved,
                           ferry_attribute(op, "global_name").ptr))
    move_result(spaces, op, spaces->machine->global_space);
  return MlirWalkResultAdvance;
}

static void move_global(Spaces *spaces, MlirOperation global) {
  MlirAttribute space = ferry_attribute(global, "addr_space");
  if (space.ptr && mlirIntegerAttrGetValueInt(space) != 0)
    return;
  MlirContext context = mlirOperationGetContext(global);
  ferry_set_attribute(global, "addr_space",
                      mlirIntegerAttrGet(mlirIntegerTypeGet(context, 32),
                                         spaces->machine->global_space));
  MlirAttribute reference = mlirFlatSymbolRefAttrGet(
      context, ferry_string_attribute(global, "sym_name"));
  ferry_table_set(&spaces->arena, &spaces->moved, reference.ptr, global.ptr);
}

void ferry_assign_address_spaces(MlirOperation module, const Machine *machine) {
  Spaces spaces = {.machine = machine};
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    if (ferry_op_is(op, "llvm.mlir.global"))
      move_global(&spaces, op);
  mlirOperationWalk(module, move_address, &spaces, MlirWalkPostOrder);
  ferry_free_arena(&spaces.arena);
}
