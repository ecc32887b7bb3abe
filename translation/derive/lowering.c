/* What upstream's conversions to the LLVM dialect lose, and an offload program
 * needs. A module that is prepared both before and after them loses nothing. */

#include "translation/derive/steps.h"

#define SAVED_MARKS "ferry.declare_target"

/* Lowering leaves a private function visible to the linker, where it would
 * clash with another module's of that name. */
static void hide_private_functions(MlirOperation module) {
  MlirContext context = mlirOperationGetContext(module);
  MlirAttribute external =
      mlirLLVMLinkageAttrGet(context, MlirLLVMLinkageExternal);
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    if (ferry_op_is(op, "llvm.func") && ferry_entry_block(op, 0).ptr &&
        ferry_text_is(ferry_string_attribute(op, "sym_visibility"),
                      "private") &&
        mlirAttributeEqual(ferry_attribute(op, "linkage"), external))
      ferry_set_attribute(
          op, "linkage",
          mlirLLVMLinkageAttrGet(context, MlirLLVMLinkageInternal));
}

/* A memref.global's attributes do not survive, so its mark waits on the module.
 */
static void save_marks(MlirOperation module) {
  MlirContext context = mlirOperationGetContext(module);
  Arena arena = {0};
  FERRY_LIST(MlirNamedAttribute) marks = {0};
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    if (ferry_op_is(op, "memref.global") &&
        ferry_has_attribute(op, "omp.declare_target"))
      *FERRY_PUSH(&arena, marks) = mlirNamedAttributeGet(
          mlirIdentifierGet(context, ferry_string_attribute(op, "sym_name")),
          ferry_attribute(op, "omp.declare_target"));
  if (marks.count)
    ferry_set_attribute(
        module, SAVED_MARKS,
        mlirDictionaryAttrGet(context, (intptr_t)marks.count, marks.items));
  ferry_free_arena(&arena);
}

static void restore_marks(MlirOperation module) {
  MlirAttribute marks = ferry_attribute(module, SAVED_MARKS);
  if (!marks.ptr || !mlirAttributeIsADictionary(marks))
    return;
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op)) {
    if (!ferry_op_is(op, "llvm.mlir.global"))
      continue;
    MlirAttribute mark = mlirDictionaryAttrGetElementByName(
        marks, ferry_string_attribute(op, "sym_name"));
    if (mark.ptr)
      ferry_set_attribute(op, "omp.declare_target", mark);
  }
  ferry_remove_attribute(module, SAVED_MARKS);
}

/* The conversion would make the operand a struct, and then only call the map
 * illegal. */
static MlirWalkResult check_map(MlirOperation op, void *ok) {
  if (ferry_op_is(op, "omp.map.info") &&
      mlirTypeIsAMemRef(mlirValueGetType(mlirOperationGetOperand(op, 0))))
    *(bool *)ok = ferry_error(
        mlirOperationGetLocation(op),
        "cannot map a memref as it is; map an !llvm.ptr to its elements, or "
        "store its descriptor and map that");
  return MlirWalkResultAdvance;
}

bool ferry_mend_lowering(MlirOperation module) {
  bool ok = true;
  mlirOperationWalk(module, check_map, &ok, MlirWalkPreOrder);
  hide_private_functions(module);
  restore_marks(module);
  save_marks(module);
  return ok;
}
