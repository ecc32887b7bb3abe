/* The walk over a module. LLVM's own instrumenting passes report a bare address
 * for each load and store. This one adds the place and the base pointer, which
 * a message needs, and also sees calls and the ends of scopes. */
#include "plugin/sanitize/instrument.h"

#include "plugin/sanitize/instrumenter.h"

#include <string.h>

typedef FERRY_LIST(LLVMValueRef) Values;

static bool is_field(LLVMValueRef address) {
  for (; LLVMIsAGetElementPtrInst(address);
       address = LLVMGetOperand(address, 0))
    if (LLVMGetTypeKind(LLVMGetGEPSourceElementType(address)) ==
        LLVMStructTypeKind)
      return true;
  return false;
}

static void check_value(Instrumenter *in, LLVMValueRef instruction, int action,
                        LLVMValueRef address, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (action == SITE_READS &&
      (kind == LLVMArrayTypeKind ||
       (kind == LLVMStructTypeKind && !LLVMIsLiteralStruct(type))))
    action = SITE_COPIES;
  else if (action == SITE_READS && is_field(address))
    action = SITE_READS_FIELD;
  ferry_work_at(in, instruction, false);
  action |= (LLVMIsAtomic(instruction) ? SITE_ATOMIC : 0) |
            (ferry_is_address(value) ? SITE_POINTER : 0);
  ferry_check_bytes(
      in, action, address,
      LLVMConstInt(in->i64, LLVMStoreSizeOfType(in->layout, type), false));
}

/* A descriptor that stays mapped does no harm, since it is sent anew. */
static void leave_scope(Instrumenter *in, LLVMValueRef exit, Values variables) {
  LLVMValueRef before = LLVMGetPreviousInstruction(exit);
  if (before && LLVMIsACallInst(before) &&
      LLVMGetTailCallKind(before) == LLVMTailCallKindMustTail)
    return;
  ferry_work_at(in, exit, false);
  for (size_t i = 0; i < variables.count; ++i) {
    LLVMValueRef variable = variables.items[i];
    LLVMValueRef size = LLVMBuildIntCast2(
        in->builder, LLVMGetOperand(variable, 0), in->i64, false, "");
    uint64_t each =
        LLVMABISizeOfType(in->layout, LLVMGetAllocatedType(variable));
    size =
        LLVMBuildMul(in->builder, size, LLVMConstInt(in->i64, each, false), "");
    ferry_emit_check(in, SITE_LEAVES, variable, size, NULL);
  }
}

static void instrument(Instrumenter *in, LLVMValueRef instruction,
                       Values variables) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
    check_value(in, instruction, SITE_READS, LLVMGetOperand(instruction, 0),
                instruction);
    break;
  case LLVMStore:
    check_value(in, instruction, SITE_WRITES, LLVMGetOperand(instruction, 1),
                LLVMGetOperand(instruction, 0));
    break;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    for (int action = SITE_READS; action <= SITE_WRITES; ++action)
      check_value(in, instruction, action, LLVMGetOperand(instruction, 0),
                  LLVMGetOperand(instruction, 1));
    break;
  case LLVMCall:
    ferry_instrument_call(in, instruction);
    break;
  case LLVMRet:
    leave_scope(in, instruction, variables);
    break;
  default:
    break;
  }
}

static bool is_main_program(LLVMValueRef function) {
  return strcmp(ferry_name_of(function), "main") == 0 ||
         strcmp(ferry_name_of(function), "_QQmain") == 0;
}

static void instrument_function(Instrumenter *in, LLVMValueRef function) {
  Values body = {0}, variables = {0};
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  for (LLVMBasicBlockRef block = entry; block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
         each = LLVMGetNextInstruction(each)) {
      *FERRY_PUSH(&in->arena, body) = each;
      /* Asked now, because a check makes a variable escape. */
      if (LLVMIsAAllocaInst(each) && ferry_may_be_mapped(in, each) &&
          block == entry && !is_main_program(function) &&
          !ferry_is_descriptor_variable(each))
        *FERRY_PUSH(&in->arena, variables) = each;
    }
  for (size_t i = 0; i < body.count; ++i)
    instrument(in, body.items[i], variables);
  if (in->is_device)
    return;
  LLVMValueRef mark = LLVMConstInt(in->i64, FERRY_INSTRUMENTED, false);
  LLVMSetPrefixData(function,
                    LLVMConstArray2(in->i64, (LLVMValueRef[]){mark, mark}, 2));
  if (is_main_program(function)) {
    ferry_work_at(in, LLVMGetBasicBlockTerminator(entry), false);
    LLVMPositionBuilderBefore(in->builder, LLVMGetFirstInstruction(entry));
    ferry_emit_check(in, SITE_STARTS, NULL, NULL, NULL);
  }
}

static bool has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static bool has_flag(LLVMModuleRef module, const char *name) {
  return LLVMGetModuleFlag(module, name, strlen(name));
}

void ferry_instrument(LLVMModuleRef module) {
  static const char done[] = "ferry-sanitized";
  if (has_flag(module, done))
    return;
  LLVMContextRef context = LLVMGetModuleContext(module);
  const char *triple = LLVMGetTarget(module);
  Instrumenter in = {.module = module,
                     .context = context,
                     .layout = LLVMGetModuleDataLayout(module),
                     .builder = LLVMCreateBuilderInContext(context),
                     .nothing = LLVMVoidTypeInContext(context),
                     .i8 = LLVMInt8TypeInContext(context),
                     .i64 = LLVMInt64TypeInContext(context),
                     .ptr = LLVMPointerTypeInContext(context, 0),
                     .is_gpu =
                         strstr(triple, "nvptx") || strstr(triple, "amdgcn")};
  in.is_device = in.is_gpu || has_flag(module, FERRY_DEVICE_FLAG) ||
                 has_flag(module, "openmp-device");
  LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorOverride, done, strlen(done),
                    LLVMValueAsMetadata(LLVMConstInt(in.i64, 1, false)));
  Values functions = {0};
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (!LLVMIsDeclaration(function) && !has_attribute(function, "naked") &&
        !has_attribute(function, "disable_sanitizer_instrumentation"))
      *FERRY_PUSH(&in.arena, functions) = function;
  for (size_t i = 0; i < functions.count; ++i)
    instrument_function(&in, functions.items[i]);
  LLVMDisposeBuilder(in.builder);
  ferry_free_arena(&in.arena);
}
