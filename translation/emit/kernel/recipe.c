/* The recipes of private and reduction variables. Their regions are translated
 * in place, once for each use. */
#include "translation/emit/kernel/kernel.h"

LLVMValueRef ferry_as_argument(Unit *unit, MlirValue argument,
                               LLVMValueRef value) {
  LLVMTypeRef type = ferry_shim_type(unit->shim, mlirValueGetType(argument));
  if (!value)
    return LLVMGetPoison(type);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
    return ferry_convert(unit, value, type);
  return LLVMTypeOf(value) == type
             ? value
             : LLVMBuildLoad2(unit->builder, type, value, "");
}

LLVMValueRef ferry_run_recipe(Unit *unit, MlirOperation recipe, int region,
                              LLVMValueRef first, LLVMValueRef last) {
  MlirBlock block = ferry_entry_block(recipe, region);
  if (mlirBlockIsNull(block))
    return last;
  intptr_t count = mlirBlockGetNumArguments(block);
  for (intptr_t i = 0; i < count; ++i) {
    MlirValue argument = mlirBlockGetArgument(block, i);
    if (ferry_is_used(argument))
      ferry_shim_bind(
          unit->shim, argument,
          ferry_as_argument(unit, argument, i + 1 < count ? first : last));
  }
  MlirRegion body = mlirOperationGetRegion(recipe, region);
  bool ok = ferry_shim_inline_region(unit->shim, body, &last);
  ferry_shim_forget_region(unit->shim, body);
  return ok ? last : NULL;
}

LLVMValueRef ferry_make_private(Unit *unit, MlirOperation recipe,
                                LLVMValueRef original, LLVMValueRef storage) {
  LLVMValueRef copy =
      ferry_run_recipe(unit, recipe, RECIPE_INIT, original, storage);
  return copy ? ferry_run_recipe(unit, recipe, RECIPE_COPY, original, copy)
              : NULL;
}

bool ferry_destroy_private(Unit *unit, MlirOperation recipe,
                           LLVMValueRef copy) {
  return ferry_run_recipe(unit, recipe, RECIPE_DEALLOC, NULL, copy) != NULL;
}

bool ferry_reads_original(MlirOperation recipe, int region) {
  MlirBlock block = ferry_entry_block(recipe, region);
  return block.ptr && mlirBlockGetNumArguments(block) &&
         ferry_is_used(mlirBlockGetArgument(block, 0));
}
