/* What upstream's conversions to the LLVM dialect lose, and an offload program
 * needs. A module that is prepared both before and after them loses nothing. */

#include "translation/derive/derive.h"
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

/* A memref.global's attributes do not survive, so its mark waits on the
 * module. */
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

void ferry_mend_lowering(MlirOperation module) {
  hide_private_functions(module);
  restore_marks(module);
  save_marks(module);
}
