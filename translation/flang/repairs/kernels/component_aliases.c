/* Flang gives one tag to all that a record holds, so a store to state%u seems
 * to change state%v. The data of each allocatable component get a tag of their
 * own, below the record's. An access that is not recognised keeps that one, and
 * so may alias them all. */
#include "translation/flang/repairs/kernels/alias_tags.h"
#include "translation/flang/repairs/kernels/kernels.h"

#include "mlir-c/Dialect/LLVM.h"

/* The type and the number of the field whose address an op computes, if that
 * field is a descriptor. Else null. */
static const char *component_at(Arena *arena, MlirOperation gep) {
  if (!ferry_op_is(gep, "llvm.getelementptr"))
    return NULL;
  MlirAttribute indices = ferry_attribute(gep, "rawConstantIndices");
  MlirType type = ferry_type_attribute(gep, "elem_type"), record = {0};
  int32_t field = 0;
  for (intptr_t i = 1; i < mlirDenseArrayGetNumElements(indices); ++i) {
    field = mlirDenseI32ArrayGetElement(indices, i);
    record = mlirTypeIsALLVMStructType(type) ? type : (MlirType){0};
    type = record.ptr ? mlirLLVMStructTypeGetElementType(type, field)
                      : mlirLLVMArrayTypeGetElementType(type);
  }
  if (!record.ptr || mlirLLVMStructTypeIsLiteral(record) ||
      !mlirTypeIsALLVMStructType(type) || !mlirLLVMStructTypeIsLiteral(type))
    return NULL;
  MlirStringRef name = mlirLLVMStructTypeGetIdentifier(record);
  return ferry_format(arena, "%.*s.%d", (int)name.length, name.data,
                      (int)field);
}

/* These are variables that no pointer leads to. A pointer component's data have
 * another tag. */
static void tag_access(Arena *arena, MlirOperation access,
                       const char *component) {
  static const char *const kinds[] = {"dummy arg data/", "direct data/",
                                      "allocated data/"};
  AliasNode node = ferry_alias_node(arena, access);
  for (size_t i = 0; node && i < sizeof kinds / sizeof *kinds; ++i)
    if (ferry_alias_name_after(arena, node, kinds[i]))
      ferry_set_alias_node(arena, access,
                           ferry_alias_child(arena, node, component));
}

static void tag_data(Arena *arena, MlirValue data, const char *component) {
  Values addresses = {0};
  *FERRY_PUSH(arena, addresses) = data;
  for (size_t i = 0; i < addresses.count; ++i)
    for (MlirOpOperand use = mlirValueGetFirstUse(addresses.items[i]); use.ptr;
         use = mlirOpOperandGetNextUse(use)) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      if (ferry_op_is(user, "llvm.getelementptr"))
        *FERRY_PUSH(arena, addresses) = mlirOperationGetResult(user, 0);
      else if (mlirOpOperandGetOperandNumber(use) ==
               ferry_op_is(user, "llvm.store"))
        tag_access(arena, user, component);
    }
}

/* Flang reads a descriptor by copying it to a variable for that one use. Gives
 * the loads of its pointer, or none if anything else is done with the copy. */
static Values pointers_from(Arena *arena, MlirOperation copy) {
  MlirValue cell = mlirOperationGetOperand(copy, 0);
  MlirOperation made = ferry_defining_op(cell);
  if (ferry_op_is(made, "llvm.addrspacecast"))
    made = ferry_defining_op(mlirOperationGetOperand(made, 0));
  Values pointers = {0};
  if (!ferry_op_is(made, "llvm.alloca") ||
      ferry_has_attribute(made, "bindc_name"))
    return pointers;
  for (MlirOpOperand use = mlirValueGetFirstUse(cell); use.ptr;
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation field = mlirOpOperandGetOwner(use);
    if (field.ptr == copy.ptr)
      continue;
    if (!ferry_op_is(field, "llvm.getelementptr"))
      return (Values){0};
    for (MlirOpOperand read =
             mlirValueGetFirstUse(mlirOperationGetResult(field, 0));
         read.ptr; read = mlirOpOperandGetNextUse(read)) {
      MlirOperation load = mlirOpOperandGetOwner(read);
      if (!ferry_op_is(load, "llvm.load"))
        return (Values){0};
      if (mlirTypeIsALLVMPointerType(
              mlirValueGetType(mlirOperationGetResult(load, 0))))
        *FERRY_PUSH(arena, pointers) = mlirOperationGetResult(load, 0);
    }
  }
  return pointers;
}

static MlirWalkResult visit_copy(MlirOperation op, void *unused) {
  (void)unused;
  if (!ferry_op_is(op, "llvm.intr.memcpy"))
    return MlirWalkResultAdvance;
  Arena arena = {0};
  const char *component =
      component_at(&arena, ferry_defining_op(mlirOperationGetOperand(op, 1)));
  Values pointers = component ? pointers_from(&arena, op) : (Values){0};
  for (size_t i = 0; i < pointers.count; ++i)
    tag_data(&arena, pointers.items[i], component);
  ferry_free_arena(&arena);
  return MlirWalkResultAdvance;
}

void ferry_tag_components(const Site *site) {
  if (ferry_is_device_module(site->module))
    mlirOperationWalk(site->op, visit_copy, NULL, MlirWalkPreOrder);
}
