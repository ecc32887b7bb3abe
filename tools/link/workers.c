/* The waiting threads of a generic kernel are handed each parallel region as
 * the address of a worker function. A back end cannot bound the stack behind
 * such a call, and a GPU then gives the kernel too little. The link knows which
 * workers a kernel can reach, so it compares the address with each, and calls
 * that one. */
#include "tools/link/link.h"

/* A worker is what asks the runtime for a region's arguments. Each stands for a
 * small number from now on, so that no address of it remains. */
static Table number_workers(Program *program, LLVMTypeRef type, Values *all) {
  Table numbers = {0};
  LLVMValueRef ask = ferry_find(program->module, "__kmpc_get_shared_variables");
  for (LLVMUseRef use = ask ? LLVMGetFirstUse(ask) : NULL; use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    LLVMValueRef worker = call ? ferry_function_of(call) : NULL;
    if (!worker || LLVMGlobalGetValueType(worker) != type ||
        ferry_table_get(&numbers, worker))
      continue;
    *FERRY_PUSH(&program->arena, *all) = worker;
    LLVMValueRef number = LLVMConstInt(LLVMInt64TypeInContext(program->context),
                                       all->count, false);
    ferry_table_set(&program->arena, &numbers, worker,
                    LLVMConstIntToPtr(number, LLVMTypeOf(worker)));
  }
  return numbers;
}

static void replace_address(Program *program, LLVMValueRef worker,
                            LLVMValueRef number) {
  Values users = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(worker); use; use = LLVMGetNextUse(use))
    *FERRY_PUSH(&program->arena, users) = LLVMGetUser(use);
  for (size_t i = 0; i < users.count; i++) {
    LLVMValueRef user = LLVMIsAInstruction(users.items[i]);
    int count =
        user ? LLVMGetNumOperands(user) - (LLVMIsACallInst(user) != NULL) : 0;
    for (int n = 0; n < count; n++)
      if (LLVMGetOperand(user, (unsigned)n) == worker)
        LLVMSetOperand(user, (unsigned)n, number);
  }
}

/* Those whose address the kernel, or anything that it leads to, mentions. */
static Values find_workers(Program *program, LLVMValueRef kernel,
                           const Table *numbers) {
  Values reached = {0}, workers = {0};
  Table seen = {0};
  *FERRY_PUSH(&program->arena, reached) = kernel;
  for (size_t i = 0; i < reached.count; i++) {
    LLVMValueRef value = reached.items[i];
    Values users = {&value, 1, 1};
    if (LLVMIsAFunction(value)) {
      users = ferry_instructions(&program->arena, value);
      if (ferry_table_get(numbers, value))
        *FERRY_PUSH(&program->arena, workers) = value;
    }
    for (size_t u = 0; u < users.count; u++)
      for (int n = 0; n < LLVMGetNumOperands(users.items[u]); n++) {
        LLVMValueRef operand = LLVMGetOperand(users.items[u], (unsigned)n);
        if (!LLVMIsAConstant(operand) ||
            !(LLVMIsAFunction(operand) || LLVMGetNumOperands(operand)) ||
            ferry_table_get(&seen, operand))
          continue;
        ferry_table_set(&program->arena, &seen, operand, operand);
        *FERRY_PUSH(&program->arena, reached) = operand;
      }
  }
  return workers;
}

/* void dispatch(i16 level, i32 thread, ptr worker) */
static LLVMValueRef write_dispatcher(Program *program, Values workers,
                                     LLVMTypeRef type) {
  LLVMContextRef context = program->context;
  LLVMTypeRef parameters[] = {NULL, NULL, LLVMPointerTypeInContext(context, 0)};
  LLVMGetParamTypes(type, parameters);
  LLVMValueRef function = LLVMAddFunction(
      program->module, "ferry.dispatch",
      LLVMFunctionType(LLVMGetReturnType(type), parameters, 3, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  LLVMValueRef in[3];
  LLVMGetParams(function, in);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(
      builder, LLVMAppendBasicBlockInContext(context, function, ""));
  for (size_t i = 0; i < workers.count; i++) {
    LLVMBasicBlockRef call =
        LLVMAppendBasicBlockInContext(context, function, "");
    LLVMBasicBlockRef next =
        LLVMAppendBasicBlockInContext(context, function, "");
    LLVMBuildCondBr(
        builder, LLVMBuildICmp(builder, LLVMIntEQ, in[2], workers.items[i], ""),
        call, next);
    LLVMPositionBuilderAtEnd(builder, call);
    LLVMSetInstructionCallConv(
        LLVMBuildCall2(builder, type, workers.items[i], in, 2, ""),
        LLVMGetFunctionCallConv(workers.items[i]));
    LLVMBuildRetVoid(builder);
    LLVMPositionBuilderAtEnd(builder, next);
  }
  LLVMBuildUnreachable(builder);
  LLVMDisposeBuilder(builder);
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(context, ferry_attribute_kind("convergent"), 0));
  return function;
}

static void call_directly(Program *program, LLVMValueRef kernel,
                          LLVMValueRef call, const Table *numbers) {
  LLVMTypeRef type = LLVMGetCalledFunctionType(call);
  LLVMValueRef dispatcher =
      write_dispatcher(program, find_workers(program, kernel, numbers), type);
  LLVMValueRef arguments[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                              LLVMGetCalledValue(call)};
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(program->context);
  LLVMPositionBuilderBefore(builder, call);
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(dispatcher), dispatcher,
                 arguments, 3, "");
  LLVMDisposeBuilder(builder);
  LLVMInstructionEraseFromParent(call);
}

void ferry_call_workers_directly(Program *program) {
  /* Machine code may hold workers that cannot be seen. */
  if (program->objects.count)
    return;
  LLVMContextRef context = program->context;
  LLVMTypeRef parameters[] = {LLVMInt16TypeInContext(context),
                              LLVMInt32TypeInContext(context)};
  LLVMTypeRef type =
      LLVMFunctionType(LLVMVoidTypeInContext(context), parameters, 2, false);
  Values workers = {0};
  Table numbers = number_workers(program, type, &workers);
  /* Under -g, clang puts a kernel's code in a function that is no kernel. */
  for (LLVMValueRef kernel = LLVMGetFirstFunction(program->module); kernel;
       kernel = LLVMGetNextFunction(kernel)) {
    Values code = ferry_instructions(&program->arena, kernel);
    for (size_t i = 0; i < code.count; i++)
      if (LLVMIsACallInst(code.items[i]) &&
          LLVMGetCalledFunctionType(code.items[i]) == type &&
          LLVMIsAInstruction(LLVMGetCalledValue(code.items[i])) &&
          LLVMIsNull(LLVMGetOperand(code.items[i], 0)))
        call_directly(program, kernel, code.items[i], &numbers);
  }
  for (size_t i = 0; i < workers.count; i++)
    replace_address(program, workers.items[i],
                    ferry_table_get(&numbers, workers.items[i]));
}
