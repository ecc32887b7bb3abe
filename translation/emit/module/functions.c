/* The functions that Ferry adds to a module, and their stack cells. */
#include "translation/emit/module/unit.h"

#include <string.h>

void ferry_share_processor(Unit *unit, LLVMValueRef function) {
  static const char *const inherited[] = {"target-cpu", "target-features",
                                          "tune-cpu", "frame-pointer"};
  LLVMValueRef parent = ferry_current_function(unit);
  for (size_t i = 0; i < sizeof inherited / sizeof *inherited; ++i) {
    unsigned length = (unsigned)strlen(inherited[i]);
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
        parent, LLVMAttributeFunctionIndex, inherited[i], length);
    if (attribute)
      LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute);
    else
      LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       inherited[i], length);
  }
}

LLVMValueRef ferry_add_function(Unit *unit, const char *name,
                                LLVMTypeRef type) {
  LLVMValueRef function = LLVMAddFunction(unit->module, name, type);
  LLVMSetLinkage(function, LLVMInternalLinkage);
  ferry_share_processor(unit, function);
  return function;
}

LLVMValueRef ferry_add_region_function(Unit *unit, const char *name,
                                       LLVMTypeRef *parameters,
                                       unsigned count) {
  LLVMValueRef parent = ferry_current_function(unit);
  LLVMValueRef function =
      ferry_add_function(unit, name,
                         LLVMFunctionType(LLVMVoidTypeInContext(unit->context),
                                          parameters, count, false));
  if (LLVMHasPersonalityFn(parent))
    LLVMSetPersonalityFn(function, LLVMGetPersonalityFn(parent));
  if (unit->reader.is_device)
    ferry_table_set(&unit->arena, &unit->device_functions, function, function);
  ferry_hoist_allocas(unit, function);
  return function;
}

void ferry_add_enum_attribute(const Unit *unit, LLVMValueRef function,
                              const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(unit->context, kind, 0));
}

Position ferry_begin_function(Unit *unit, LLVMValueRef function) {
  Position outside = {LLVMGetInsertBlock(unit->builder),
                      LLVMGetCurrentDebugLocation2(unit->builder)};
  LLVMPositionBuilderAtEnd(
      unit->builder,
      LLVMAppendBasicBlockInContext(unit->context, function, "entry"));
  LLVMSetCurrentDebugLocation2(unit->builder, NULL);
  ferry_fall_into(unit, ferry_new_block(unit, "omp.target"));
  return outside;
}

void ferry_return_to(Unit *unit, Position position) {
  LLVMPositionBuilderAtEnd(unit->builder, position.block);
  LLVMSetCurrentDebugLocation2(unit->builder, position.location);
}

void ferry_hoist_allocas(Unit *unit, LLVMValueRef function) {
  if (!ferry_table_get(&unit->hoisted, function))
    ferry_shim_hoist_allocas(unit->shim, function);
  ferry_table_set(&unit->arena, &unit->hoisted, function, function);
}

LLVMValueRef ferry_stack_cell(Unit *unit, LLVMTypeRef type, const char *name) {
  return ferry_convert(unit, LLVMBuildAlloca(unit->builder, type, name),
                       unit->ptr);
}

bool ferry_name_begins(LLVMValueRef value, const char *prefix) {
  size_t length = 0;
  return strncmp(LLVMGetValueName2(value, &length), prefix, strlen(prefix)) ==
         0;
}
