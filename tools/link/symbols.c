/* Short forms of the questions that every step asks about a module. */

#include "tools/link/link.h"

#include <string.h>

const char *ferry_name(LLVMValueRef value) {
  size_t length = 0;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

LLVMValueRef ferry_find(LLVMModuleRef module, const char *name) {
  LLVMValueRef found = LLVMGetNamedFunction(module, name);
  if (!found)
    found = LLVMGetNamedGlobal(module, name);
  return found ? found : LLVMGetNamedGlobalAlias(module, name, strlen(name));
}

const void *ferry_symbol(const Program *program, const char *name) {
  return LLVMMDStringInContext2(program->context, name, strlen(name));
}

Values ferry_globals(Program *program, LLVMModuleRef module) {
  Values all = {0};
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    *FERRY_PUSH(&program->arena, all) = function;
  for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable;
       variable = LLVMGetNextGlobal(variable))
    *FERRY_PUSH(&program->arena, all) = variable;
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
       alias = LLVMGetNextGlobalAlias(alias))
    *FERRY_PUSH(&program->arena, all) = alias;
  return all;
}

Values ferry_instructions(Arena *arena, LLVMValueRef function) {
  Values all = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
         at = LLVMGetNextInstruction(at))
      *FERRY_PUSH(arena, all) = at;
  return all;
}

LLVMValueRef ferry_function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMValueRef ferry_callee(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction)
             ? LLVMIsAFunction(LLVMGetCalledValue(instruction))
             : NULL;
}

const char *ferry_callee_name(LLVMValueRef instruction) {
  LLVMValueRef callee = ferry_callee(instruction);
  return callee ? ferry_name(callee) : "";
}

unsigned ferry_attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ferry_function_has(LLVMValueRef function, const char *attribute) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                     ferry_attribute_kind(attribute)) != NULL;
}

bool ferry_is_undefined(const Program *program, LLVMValueRef global) {
  return LLVMIsDeclaration(global) &&
         !ferry_starts_with(ferry_name(global), "llvm.") &&
         !ferry_table_get(&program->defined_by_objects,
                          ferry_symbol(program, ferry_name(global)));
}

bool ferry_is_kernel(LLVMValueRef function) {
  if (!LLVMIsAFunction(function))
    return false;
  unsigned convention = LLVMGetFunctionCallConv(function);
  return convention == LLVMPTXKernelCallConv ||
         convention == LLVMAMDGPUKERNELCallConv;
}

bool ferry_is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

void ferry_drop(LLVMValueRef global) {
  LLVMReplaceAllUsesWith(global, LLVMConstNull(LLVMTypeOf(global)));
  if (LLVMIsAFunction(global))
    LLVMDeleteFunction(global);
  else
    LLVMDeleteGlobal(global);
}
