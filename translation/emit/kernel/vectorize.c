/* Translates a kernel's region so that LLVM can vectorise flang's loops over
 * assumed-shape arrays, whose strides are known only at run time. On a GPU it
 * saves a 64-bit multiplication for each access. */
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

/* Whether a pointer is only read through, but by the one op that fills it. */
static bool is_only_read(LLVMValueRef address, LLVMValueRef filler) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (user != filler && !LLVMIsALoadInst(user) &&
        !(LLVMIsAGetElementPtrInst(user) && is_only_read(user, NULL)))
      return false;
  }
  return true;
}

/* Flang reads the descriptor of a pointer from a temporary copy. Gives that, if
 * `user` makes it and it holds nothing else. */
static LLVMValueRef copy_made_by(LLVMValueRef user, LLVMValueRef original) {
  if (!LLVMIsAMemCpyInst(user) || LLVMGetOperand(user, 1) != original)
    return NULL;
  LLVMValueRef copy = LLVMIsAAllocaInst(LLVMGetOperand(user, 0));
  return copy && is_only_read(copy, user) ? copy : NULL;
}

/* Makes the loads of a descriptor's first stride give `size`, and returns one
 * of them, or null. Flang reads a descriptor in place only if it is a value,
 * such as an assumed-shape argument's, which nothing can change. Its copies
 * count too if `is_constant`. */
static LLVMValueRef assume_stride(const Kernel *kernel, LLVMValueRef address,
                                  LLVMTypeRef descriptor, LLVMValueRef size,
                                  bool is_constant) {
  LLVMValueRef found = NULL;
  for (const Capture *capture = ferry_table_get(&kernel->captures, address);
       capture; capture = capture->next) {
    LLVMValueRef inner =
        assume_stride(kernel, capture->inside, descriptor, size, is_constant);
    found = inner ? inner : found;
  }
  for (LLVMUseRef use = LLVMGetFirstUse(address); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef gep = LLVMGetUser(use);
    LLVMValueRef copy = is_constant ? copy_made_by(gep, address) : NULL;
    LLVMValueRef inner =
        copy ? assume_stride(kernel, copy, descriptor, size, false) : NULL;
    found = inner ? inner : found;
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

/* The descriptors that the kernel has by value, and only reads. The device's
 * version of the region need not be the one that the optimiser saw. */
static Table find_constants(Emitter *e) {
  const Construct *c = e->construct;
  MlirBlock body = ferry_entry_block(e->op, 0);
  Table constants = {0};
  for (size_t i = 0; i < c->mapped.count; ++i) {
    const Map *map = c->mapped.items[i];
    MlirValue argument =
        mlirBlockGetArgument(body, (intptr_t)(c->first_map_argument + i));
    if (map->by_value && map->base_address && !map->base_address->is_used &&
        ferry_uses_of(e->unit, argument, (MlirOperation){0}).outside ==
            USE_READ)
      ferry_table_set(&e->arena, &constants, map, map);
  }
  return constants;
}

/* On a GPU, bind.c passes it through a load that states its alignment. */
static bool is_parameter(LLVMValueRef variable) {
  return LLVMIsAArgument(variable) || LLVMIsALoadInst(variable);
}

/* Has the code so far take its arrays for contiguous, and gives the condition
 * for that, at the builder. Null if it takes nothing for granted. */
static LLVMValueRef assume_contiguous(Emitter *e, const Bindings *bindings) {
  LLVMBuilderRef b = e->unit->builder;
  LLVMValueRef all = NULL;
  Table constants = find_constants(e), molds = {0};
  /* The recipes of private variables have run before the choice is made. */
  for (size_t i = 0; i < e->construct->private_count; ++i)
    if (e->construct->privates[i].mold)
      ferry_table_set(&e->arena, &molds, e->construct->privates[i].mold, e);
  for (size_t i = 0; i < e->plan.params.count; ++i) {
    const Map *map = e->plan.params.items[i].map;
    if (!map || (i && map == e->plan.params.items[i - 1].map) ||
        map->member_count != 1 || map->variable.guard.handle ||
        ferry_table_get(&molds, map) || !map->members[0]->holder.is_fortran ||
        map->members[0]->offset != 0)
      continue;
    bool is_constant = ferry_table_get(&constants, map);
    if (!is_constant &&
        !(map->variable.is_temporary &&
          (map->by_value || is_parameter(bindings->variables[map->index]))))
      continue;
    LLVMValueRef size =
        ferry_i64(e->unit, (int64_t)map->members[0]->array.element_size);
    LLVMValueRef field =
        assume_stride(e->unit->kernel, bindings->variables[map->index],
                      ferry_type(e, map->type), size, is_constant);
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

/* Two versions would each take their own share of a team's scarce memory. */
static bool is_worth_two_versions(const Emitter *e) {
  const Kernel *kernel = e->unit->kernel;
  const Launch *launch = &e->construct->launch;
  if (!kernel->is_on_gpu)
    return launch->teams || launch->mode != MODE_GENERIC;
  for (size_t i = 0; i < kernel->locals.count; ++i)
    if (kernel->locals.items[i]->is_shared)
      return false;
  return kernel->mode != MODE_GENERIC;
}

/* The stride of an assumed-shape array is known only at run time. The region is
 * translated for the usual one, and then once more for any other. */
bool ferry_emit_vectorizable(Emitter *e, const Bindings *bindings) {
  Unit *unit = e->unit;
  LLVMBuilderRef b = unit->builder;
  MlirRegion region = mlirOperationGetRegion(e->op, 0);

  if (!unit->reader.habits->describes_arrays || !is_worth_two_versions(e))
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
