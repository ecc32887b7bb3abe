/* What a device module needs beside its kernels. It still holds the host's
 * functions around them, which are walked for kernels and then dropped; and its
 * code must reach some globals through their reference pointers. */
#include "runtime/sanitizer/hooks.h"
#include "translation/emit/module/unit.h"

#include <string.h>

bool ferry_is_host_code(Unit *unit, MlirOperation op) {
  do
    op = mlirOperationGetParentOperation(op);
  while (op.ptr && !ferry_op_is(op, "omp.target") &&
         !ferry_op_is(op, "llvm.func"));
  return ferry_op_is(op, "llvm.func") &&
         !(ferry_read_declare_target(&unit->reader, op) &
           (DECLARED_ANY | DECLARED_NOHOST));
}

static LLVMValueRef function_of(const Unit *unit, MlirOperation op) {
  MlirStringRef name = ferry_string_attribute(op, "sym_name");
  return LLVMGetNamedFunctionWithLength(unit->module, name.data, name.length);
}

/* Functions are translated in order, so one that is noted twice is the last. */
static void note_host_function(Unit *unit, MlirOperation op) {
  size_t count = unit->host_functions.count;
  if (!count || unit->host_functions.items[count - 1].ptr != op.ptr)
    *FERRY_PUSH(&unit->arena, unit->host_functions) = op;
}

void ferry_note_function(Unit *unit, MlirOperation op) {
  LLVMValueRef function = function_of(unit, op);
  if (!function || LLVMIsDeclaration(function))
    return;
  if (ferry_read_declare_target(&unit->reader, op) & DECLARED_HOST)
    note_host_function(unit, op);
  else
    ferry_table_set(&unit->arena, &unit->device_functions, function, function);
}

typedef struct {
  Unit *unit;
  bool failed;
} Search;

static MlirWalkResult emit_kernel(MlirOperation op, void *data) {
  Search *search = data;
  if (!ferry_op_is(op, "omp.target"))
    return MlirWalkResultAdvance;
  search->failed = !ferry_emit_device_kernel(search->unit, op);
  return search->failed ? MlirWalkResultInterrupt : MlirWalkResultSkip;
}

bool ferry_skip_host_code(Unit *unit, MlirOperation op) {
  note_host_function(unit, ferry_ancestor(op, "llvm.func"));
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i) {
    MlirValue result = mlirOperationGetResult(op, i);
    MlirType type = mlirValueGetType(result);
    if (ferry_shape(&unit->reader, type)->type)
      ferry_shim_bind(unit->shim, result,
                      LLVMGetPoison(ferry_shim_type(unit->shim, type)));
  }
  Search search = {.unit = unit};
  mlirOperationWalk(op, emit_kernel, &search, MlirWalkPreOrder);
  return !search.failed;
}

static bool check_not_called(const Unit *unit, MlirOperation op) {
  for (LLVMUseRef use = LLVMGetFirstUse(function_of(unit, op)); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsACallInst(user) &&
        LLVMGetCalledValue(user) == LLVMGetUsedValue(use) &&
        ferry_table_get(&unit->device_functions, ferry_function_around(user)))
      return ferry_error(mlirOperationGetLocation(op),
                         "device code calls '%s', which is for the host only; "
                         "mark it omp.declare_target with device_type any",
                         ferry_string_attribute(op, "sym_name").data);
  }
  return true;
}

/* A function that is not marked at all stays, as it does upstream. */
static bool drop_host_functions(Unit *unit) {
  for (size_t i = 0; i < unit->host_functions.count; ++i)
    if (!check_not_called(unit, unit->host_functions.items[i]))
      return false;
  for (size_t i = 0; i < unit->host_functions.count; ++i) {
    MlirOperation op = unit->host_functions.items[i];
    if (!(ferry_read_declare_target(&unit->reader, op) & DECLARED_HOST))
      continue;
    LLVMValueRef function = function_of(unit, op);
    ferry_shim_delete_body(function);
    LLVMReplaceAllUsesWith(function, LLVMConstNull(LLVMTypeOf(function)));
    LLVMDeleteFunction(function);
  }
  return true;
}

/* Each function that uses the global loads its reference pointer on entry. */
static void redirect(Unit *unit, Reference reference) {
  LLVMBuilderRef builder = unit->alloca_builder;
  Table loads = {0};
  ferry_shim_expand_uses(reference.global);
  LLVMUseRef use = LLVMGetFirstUse(reference.global);
  FERRY_LIST(LLVMValueRef) users = {0};
  for (; use; use = LLVMGetNextUse(use))
    if (LLVMIsAInstruction(LLVMGetUser(use)))
      *FERRY_PUSH(&unit->arena, users) = LLVMGetUser(use);

  for (size_t i = 0; i < users.count; ++i) {
    LLVMValueRef user = users.items[i], function = ferry_function_around(user);
    LLVMValueRef address = ferry_table_get(&loads, function);
    if (!address) {
      LLVMPositionBuilderBefore(
          builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
      address = LLVMBuildLoad2(builder, unit->ptr, reference.reference, "");
      address = LLVMBuildPointerCast(builder, address,
                                     LLVMTypeOf(reference.global), "");
      ferry_table_set(&unit->arena, &loads, function, address);
    }
    for (int operand = 0; operand < LLVMGetNumOperands(user); ++operand)
      if (LLVMGetOperand(user, (unsigned)operand) == reference.global)
        LLVMSetOperand(user, (unsigned)operand, address);
  }
  if (!LLVMGetFirstUse(reference.global))
    LLVMDeleteGlobal(reference.global);
}

/* The CPU device's kernels run on the host's libomp, which answers true. */
static void answer_not_initial_device(Unit *unit, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
  if (!function || !LLVMIsDeclaration(function))
    return;
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  if (LLVMGetTypeKind(result) != LLVMIntegerTypeKind)
    return;
  LLVMBuilderRef builder = unit->alloca_builder;
  LLVMSetLinkage(function, LLVMInternalLinkage);
  LLVMGlobalClearMetadata(function);
  LLVMPositionBuilderAtEnd(
      builder, LLVMAppendBasicBlockInContext(unit->context, function, "entry"));
  LLVMSetCurrentDebugLocation2(builder, NULL);
  LLVMBuildRet(builder, LLVMConstNull(result));
}

/* A vector may ask for more alignment than the runtime's allocator gives the
 * copy of it, and a CPU's aligned move would then fault. */
static void cap_alignment(LLVMValueRef function) {
  enum { ALLOCATOR_ALIGNMENT = 16 };
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef access = LLVMGetFirstInstruction(block); access;
         access = LLVMGetNextInstruction(access))
      if ((LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) &&
          LLVMGetAlignment(access) > ALLOCATOR_ALIGNMENT)
        LLVMSetAlignment(access, ALLOCATOR_ALIGNMENT);
}

bool ferry_finish_device(Unit *unit) {
  if (!drop_host_functions(unit))
    return false;
  for (LLVMValueRef function = LLVMGetFirstFunction(unit->module); function;
       function = LLVMGetNextFunction(function))
    cap_alignment(function);
  for (size_t i = 0; i < unit->indirect_globals.count; ++i)
    redirect(unit, unit->indirect_globals.items[i]);
  if (unit->exec_modes.count)
    ferry_shim_keep_globals(unit->exec_modes.items, unit->exec_modes.count);
  ferry_admit_other_threads(unit);
  if (unit->reader.is_sanitized)
    LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorOverride,
                      FERRY_DEVICE_FLAG, strlen(FERRY_DEVICE_FLAG),
                      LLVMValueAsMetadata(ferry_i32(unit, 1)));
  if (!unit->reader.is_gpu) {
    answer_not_initial_device(unit, "omp_is_initial_device");
    answer_not_initial_device(unit, "omp_is_initial_device_");
    return true;
  }
  Table forking = ferry_find_forking_functions(unit);
  if (!ferry_share_locals(unit, &forking))
    return false;
  ferry_mark_convergent(unit);
  return true;
}
