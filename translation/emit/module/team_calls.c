/* What a device's functions may do to the other threads of their team. A
 * function of another file is taken to do anything, unless it is a
 * library's. */
#include "translation/emit/module/unit.h"

#include <string.h>

/* Flang marks its runtime and the mathematics that it calls. */
static bool is_library(Unit *unit, LLVMValueRef function) {
  static const char *const prefixes[] = {"llvm.", "omp_", "__"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; ++i)
    if (ferry_name_begins(function, prefixes[i]))
      return true;
  size_t length = 0;
  const char *name = LLVMGetValueName2(function, &length);
  MlirOperation op = ferry_find_symbol(
      &unit->reader,
      mlirFlatSymbolRefAttrGet(mlirOperationGetContext(unit->reader.module),
                               mlirStringRefCreate(name, length)));
  return strcmp(name, "malloc") == 0 || strcmp(name, "free") == 0 ||
         (op.ptr && ferry_is_flang_runtime(op));
}

static bool calls_by_pointer(LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
         at = LLVMGetNextInstruction(at))
      if (LLVMIsACallInst(at) && !LLVMIsAFunction(LLVMGetCalledValue(at)) &&
          !LLVMIsAInlineAsm(LLVMGetCalledValue(at)))
        return true;
  return false;
}

static bool forks(LLVMValueRef entry_point) {
  return ferry_name_begins(entry_point, "__kmpc_parallel_");
}

static bool synchronizes(LLVMValueRef entry_point) {
  size_t length = 0;
  return ferry_name_begins(entry_point, "__kmpc_") ||
         (ferry_name_begins(entry_point, "omp_") &&
          strstr(LLVMGetValueName2(entry_point, &length), "_lock"));
}

/* The functions that may call such an entry point, themselves or through
 * others. */
static Table find_callers(Unit *unit, bool (*is_sought)(LLVMValueRef)) {
  Table callers = {0};
  FERRY_LIST(LLVMValueRef) found = {0};
  for (LLVMValueRef function = LLVMGetFirstFunction(unit->module); function;
       function = LLVMGetNextFunction(function))
    if (LLVMIsDeclaration(function)
            ? is_sought(function) || !is_library(unit, function)
            : calls_by_pointer(function)) {
      ferry_table_set(&unit->arena, &callers, function, function);
      *FERRY_PUSH(&unit->arena, found) = function;
    }
  for (size_t i = 0; i < found.count; ++i)
    for (LLVMUseRef use = LLVMGetFirstUse(found.items[i]); use;
         use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      LLVMValueRef caller =
          LLVMIsACallInst(user) ? ferry_function_around(user) : NULL;
      if (!caller || ferry_table_get(&callers, caller))
        continue;
      ferry_table_set(&unit->arena, &callers, caller, caller);
      *FERRY_PUSH(&unit->arena, found) = caller;
    }
  return callers;
}

Table ferry_find_forking_functions(Unit *unit) {
  return find_callers(unit, forks);
}

/* Flang says that no other name reaches a routine's arguments while it runs.
 * The team's other threads do, and LLVM would keep a stale value across a
 * barrier. */
void ferry_admit_other_threads(Unit *unit) {
  Table callers = find_callers(unit, synchronizes);
  unsigned noalias =
      LLVMGetEnumAttributeKindForName("noalias", strlen("noalias"));
  for (LLVMValueRef function = LLVMGetFirstFunction(unit->module); function;
       function = LLVMGetNextFunction(function))
    for (unsigned i = 0;
         ferry_table_get(&callers, function) && i < LLVMCountParams(function);
         ++i)
      LLVMRemoveEnumAttributeAtIndex(function, i + 1, noalias);
}

/* LLVM may duplicate a call, or put it under a condition, unless it is told
 * that threads meet in it. It drops the mark where it sees that they do not. */
void ferry_mark_convergent(Unit *unit) {
  for (LLVMValueRef function = LLVMGetFirstFunction(unit->module); function;
       function = LLVMGetNextFunction(function))
    if (!LLVMIsDeclaration(function) ||
        ferry_name_begins(function, "__kmpc_") || !is_library(unit, function))
      ferry_add_enum_attribute(unit, function, "convergent");
}
