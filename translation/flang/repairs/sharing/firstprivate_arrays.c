/* A firstprivate variable starts from the value that the host has when the
 * construct is met. For an array, or a record with allocatable components,
 * flang maps the original and copies it on the device, so a resident copy would
 * win, and a deferred target would read late.
 *
 * The host therefore makes a copy of its own, with the clause's recipe, and the
 * target gets that. The copy is freed after the construct, which for that
 * reason is not deferred: `nowait` allows that, and does not demand it. */
#include "translation/flang/repairs/sharing/sharing.h"

bool ferry_is_copied_on_host(MlirOperation recipe) {
  for (int i = 0; i < RECIPE_REGIONS; ++i) {
    MlirBlock block = ferry_entry_block(recipe, i);
    if (block.ptr && mlirBlockGetNextInRegion(block).ptr)
      return false;
  }
  return true;
}

/* A region has one argument or two. */
static void move_before(MlirBlock block, MlirValue first, MlirValue second,
                        MlirOperation place) {
  if (!block.ptr)
    return;
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(block); ++i)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(block, i),
                                  i ? second : first);
  ferry_move_body(block, place);
}

static MlirValue copy_on_host(MlirOperation target, MlirOperation recipe,
                              MlirValue original) {
  MlirValue copy = ferry_insert_alloca(ferry_type_attribute(recipe, "type"),
                                       mlirValueGetType(original), target);
  MlirOperation steps = mlirOperationClone(recipe);
  move_before(ferry_entry_block(steps, RECIPE_INIT), original, copy, target);
  move_before(ferry_entry_block(steps, RECIPE_COPY), original, copy, target);
  move_before(ferry_entry_block(steps, RECIPE_DEALLOC), copy, copy,
              mlirOperationGetNextInBlock(target));
  mlirOperationDestroy(steps);
  return copy;
}

static bool has_data_elsewhere(MlirStringRef type) {
  if (ferry_text_begins(type, "!fir.ref<!fir.type<"))
    return ferry_has_allocatable_components(type);
  return ferry_text_begins(type, "!fir.ref<!fir.box<") &&
         !ferry_is_pointer(type);
}

void ferry_copy_firstprivate_arrays(const Site *site) {
  MlirOperation target = site->op;
  Operands privates = ferry_target_privates(target);
  for (size_t i = 0; i < privates.count; ++i) {
    MlirValue original = ferry_operand(privates, i);
    MlirOperation recipe = ferry_private_recipe(site, target, i);
    MlirStringRef type = ferry_type_of(site->arena, original);
    /* A private record asks which of the original's components exist. */
    if (ferry_private_reads_contents(type))
      ferry_remove_attribute(target, "nowait");
    if (!ferry_is_firstprivate(site->arena, recipe) ||
        !ferry_is_copied_on_host(recipe) || !has_data_elsewhere(type))
      continue;
    mlirOperationSetOperand(target, privates.first + (intptr_t)i,
                            copy_on_host(target, recipe, original));
    ferry_remove_attribute(target, "nowait");
  }
}
