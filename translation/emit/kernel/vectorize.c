/* Translates a kernel's region so that LLVM can vectorise flang's loops over
 * assumed-shape arrays, whose strides are known only at run time. */
#include "translation/emit/construct/emitter.h"
#include "translation/flang/descriptor.h"

static bool is_index(LLVMValueRef gep, unsigned position, uint64_t value) {
  LLVMValueRef index = LLVMGetOperand(gep, position + 1);
  return LLVMIsAConstantInt(index) && LLVMConstIntGetZExtValue(index) == value;
}

static bool is_first_stride(LLVMValueRef gep, LLVMTypeRef descriptor) {
  return LLVMGetGEPSourceElementType(gep) == descriptor &&
         LLVMGetNumIndices(gep) == 4 && is_index(gep, 0, 0) &&
         is_index(gep, 1, DESCRIPTOR_DIMENSIONS_FIELD) && is_index(gep, 2, 0) &&
         is_index(gep, 3, DIMENSION_STRIDE);
}

/* Makes the loads of a descriptor's first stride give `size`, and returns one
 * of them, or null. Flang reads a descriptor in place only if it is a value,
 * such as an assumed-shape argument's, which nothing can change. */
static LLVMValueRef assume_stride(const Kernel *kernel, LLVMValueRef address,
                                  LLVMTypeRef descriptor, LLVMValueRef size) {
  LLVMValueRef found = NULL;
  for (const Capture *capture = ferry_table_get(&kernel->captures, address);
       capture; capture = capture->next) {
    LLVMValueRef inner =
        assume_stride(kernel, capture->inside, descriptor, size);
    found = inner ? inner : found;
  }
  for (LLVMUseRef use = LLVMGetFirstUse(address); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef gep = LLVMGetUser(use);
    if (!LLVMIsAGetElementPtrInst(gep) || !is_first_stride(gep, descriptor))
      continue;
    for (LLVMUseRef read = LLVMGetFirstUse(gep); read;
         read = LLVMGetNextUse(read)) {
      LLVMValueRef load = LLVMGetUser(read);
      if (LLVMIsALoadInst(load) && LLVMTypeOf(load) == LLVMTypeOf(size)) {
        LLVMReplaceAllUsesWith(load, size);
        found = gep;
      }
    }
  }
  return found;
}

/* Has the code so far take its arrays for contiguous, and gives the condition
 * for that, at the builder. Null if it takes nothing for granted. */
static LLVMValueRef assume_contiguous(Emitter *e, const Bindings *bindings) {
  LLVMBuilderRef b = e->unit->builder;
  LLVMValueRef all = NULL;
  for (size_t i = 0; i < e->plan.params.count; ++i) {
    const Map *map = e->plan.params.items[i].map;
    if (!map || !map->is_temporary || map->member_count != 1 ||
        map->guard.handle || !map->members[0]->holder.is_fortran ||
        map->members[0]->offset != 0 ||
        !LLVMIsAArgument(bindings->variables[map->index]))
      continue;
    LLVMValueRef size =
        ferry_i64(e->unit, (int64_t)map->members[0]->element_size);
    LLVMValueRef field =
        assume_stride(e->unit->kernel, bindings->variables[map->index],
                      ferry_type(e, map->type), size);
    if (!field)
      continue;
    field = LLVMInstructionClone(field);
    LLVMSetOperand(field, 0, bindings->variables[map->index]);
    LLVMInsertIntoBuilder(b, field);
    LLVMValueRef stride = LLVMBuildLoad2(b, e->unit->i64, field, "stride");
    LLVMValueRef is_unit = LLVMBuildICmp(b, LLVMIntEQ, stride, size, "");
    all = all ? LLVMBuildAnd(b, all, is_unit, "") : is_unit;
  }
  return all;
}

/* Forgetting a region also forgets what its arguments stand for. */
static bool translate_again(Emitter *e, MlirRegion region) {
  FerryShim *shim = e->unit->shim;
  MlirBlock entry = mlirRegionGetFirstBlock(region);
  intptr_t count = mlirBlockGetNumArguments(entry);
  LLVMValueRef *values = FERRY_NEW(&e->arena, LLVMValueRef, (size_t)count);
  for (intptr_t i = 0; i < count; ++i)
    values[i] = ferry_shim_value(shim, mlirBlockGetArgument(entry, i));
  ferry_shim_forget_region(shim, region);
  for (intptr_t i = 0; i < count; ++i)
    if (values[i])
      ferry_shim_bind(shim, mlirBlockGetArgument(entry, i), values[i]);
  return ferry_shim_function_body(shim, region);
}

/* The stride of an assumed-shape array is known only at run time. The region is
 * translated for the usual one, and then once more for any other. */
bool ferry_emit_vectorizable(Emitter *e, const Bindings *bindings) {
  Unit *unit = e->unit;
  LLVMBuilderRef b = unit->builder;
  MlirRegion region = mlirOperationGetRegion(e->op, 0);
  const Launch *launch = &e->construct->launch;
  /* The recipes of private variables come before the choice is made. */
  if (!unit->reader.from_flang || unit->reader.is_gpu ||
      e->construct->private_count ||
      (!launch->teams && launch->mode == MODE_GENERIC))
    return ferry_shim_function_body(unit->shim, region);

  LLVMValueRef function = ferry_current_function(unit);
  LLVMBasicBlockRef choice =
      LLVMAppendBasicBlockInContext(unit->context, function, "strides");
  LLVMBasicBlockRef usual =
      LLVMAppendBasicBlockInContext(unit->context, function, "contiguous");
  LLVMBuildBr(b, choice);
  LLVMPositionBuilderAtEnd(b, choice);
  LLVMValueRef branch = LLVMBuildBr(b, usual);
  LLVMPositionBuilderAtEnd(b, usual);
  if (!ferry_shim_function_body(unit->shim, region))
    return false;
  LLVMBasicBlockRef end = LLVMGetInsertBlock(b);

  LLVMPositionBuilderBefore(b, branch);
  LLVMValueRef is_usual = assume_contiguous(e, bindings);
  if (is_usual) {
    LLVMBasicBlockRef other =
        LLVMAppendBasicBlockInContext(unit->context, function, "strided");
    LLVMBuildCondBr(b, is_usual, usual, other);
    LLVMInstructionEraseFromParent(branch);
    LLVMPositionBuilderAtEnd(b, end);
    end = LLVMAppendBasicBlockInContext(unit->context, function, "done");
    LLVMBuildBr(b, end);
    LLVMPositionBuilderAtEnd(b, other);
    if (!translate_again(e, region))
      return false;
    LLVMBuildBr(b, end);
  }
  LLVMPositionBuilderAtEnd(b, end);
  return true;
}
