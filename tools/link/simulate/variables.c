/* Global and shared variables get their addresses at run time: a global when
 * the image is loaded on a device, a shared variable when a team starts. So
 * each constant that holds such an address becomes instructions. A global stays
 * in the image as its initial value, which the CUDA plugin also reads. */
#include "tools/link/simulate/image.h"

#include <string.h>

static uint64_t size_of(const Image *image, LLVMValueRef global) {
  return LLVMABISizeOfType(image->layout, LLVMGlobalGetValueType(global));
}

static unsigned space_of(LLVMValueRef global) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(global));
}

static void add_variable(Image *image, LLVMValueRef value, uint64_t index) {
  Variable *variable = FERRY_NEW(&image->arena, Variable, 1);
  *variable = (Variable){value, index, space_of(value) == SIM_SHARED};
  ferry_table_set(&image->arena, &image->variables, value, variable);
}

static void find_variable(Image *image, LLVMValueRef global) {
  const char *name = ferry_name(global);
  if (!strcmp(name, "llvm.global_ctors") ||
      !strcmp(name, "llvm.global_dtors")) {
    if (size_of(image, global))
      ferry_sim_refuse(image, NULL,
                       "the simulator does not run constructors or destructors "
                       "of device variables");
  } else if (!strncmp(name, "llvm.", strlen("llvm."))) {
    LLVMDeleteGlobal(global);
  } else if (space_of(global) == SIM_SHARED && LLVMIsDeclaration(global)) {
    add_variable(image, global, 0);
  } else if (space_of(global) == SIM_SHARED) {
    *FERRY_PUSH(&image->arena, image->shared) = global;
    add_variable(image, global, image->shared.count);
  } else if (!LLVMIsDeclaration(global)) {
    *FERRY_PUSH(&image->arena, image->globals) = global;
  } else if (LLVMGetFirstUse(global) &&
             LLVMGetLinkage(global) != LLVMExternalWeakLinkage) {
    ferry_sim_refuse(image, NULL, "the device has no variable '%s'", name);
  }
}

void ferry_sim_find_variables(Image *image) {
  for (LLVMValueRef next = LLVMGetFirstGlobal(image->module); next;) {
    LLVMValueRef global = next;
    next = LLVMGetNextGlobal(global);
    find_variable(image, global);
  }
  if (image->shared.count >= SIM_MOST_SHARED_VARIABLES)
    ferry_sim_refuse(
        image, NULL,
        "the simulator has room for fewer than %d shared variables",
        SIM_MOST_SHARED_VARIABLES);
  ferry_sim_sort_by_name(&image->globals);
  for (size_t i = 0; i < image->globals.count; i++)
    add_variable(image, image->globals.items[i], i);

  image->addresses = ferry_sim_constant(
      image, LLVMConstNull(LLVMArrayType2(image->i64, image->globals.count)));
  LLVMSetGlobalConstant(image->addresses, false);
}

static bool is_aggregate(LLVMValueRef constant) {
  return LLVMIsAConstantStruct(constant) || LLVMIsAConstantArray(constant) ||
         LLVMIsAConstantVector(constant);
}

/* The first variable whose address the value is made from, or null. */
static const Variable *variable_in(const Image *image, LLVMValueRef value) {
  if (LLVMIsAGlobalVariable(value))
    return ferry_table_get(&image->variables, value);
  if (!LLVMIsAConstantExpr(value) && !is_aggregate(value))
    return NULL;
  const Variable *found = NULL;
  for (int i = 0; !found && i < LLVMGetNumOperands(value); i++)
    found = variable_in(image, LLVMGetOperand(value, i));
  return found;
}

static LLVMValueRef compute_address(Body *body, const Variable *variable) {
  Image *image = body->image;
  LLVMTypeRef type = LLVMTypeOf(variable->value);
  if (!variable->is_shared)
    return LLVMBuildLoad2(image->builder, type,
                          ferry_sim_offset(image, image->addresses,
                                           variable->index * sizeof(uint64_t)),
                          "");
  LLVMValueRef base = ferry_sim_call(
      image, "ferry_sim_register", type,
      VALUES(ferry_sim_i32(image, 0), ferry_sim_i32(image, SIM_SHARED_BASE)));
  return ferry_sim_offset(image, base, variable->index << SIM_SHARED_SHIFT);
}

static LLVMValueRef compute(Body *body, LLVMValueRef constant);

static LLVMValueRef compute_from_operands(Body *body, LLVMValueRef constant) {
  Image *image = body->image;
  LLVMBuilderRef builder = image->builder;
  unsigned count = LLVMGetNumOperands(constant);
  LLVMValueRef *parts = FERRY_NEW(&image->arena, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    parts[i] = compute(body, LLVMGetOperand(constant, i));

  if (is_aggregate(constant)) {
    LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(constant));
    for (unsigned i = 0; i < count; i++)
      whole = LLVMIsAConstantVector(constant)
                  ? LLVMBuildInsertElement(builder, whole, parts[i],
                                           ferry_sim_i32(image, i), "")
                  : LLVMBuildInsertValue(builder, whole, parts[i], i, "");
    return whole;
  }
  LLVMOpcode opcode = LLVMGetConstOpcode(constant);
  if (opcode == LLVMGetElementPtr)
    return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(constant),
                         parts[0], parts + 1, count - 1, "");
  if (count == 1)
    return LLVMBuildCast(builder, opcode, parts[0], LLVMTypeOf(constant), "");
  if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMXor)
    return LLVMBuildBinOp(builder, opcode, parts[0], parts[1], "");
  ferry_sim_refuse(
      image, body->start,
      "the simulator cannot compute a constant vector of addresses");
  return constant;
}

static LLVMValueRef compute(Body *body, LLVMValueRef constant) {
  const Variable *variable = variable_in(body->image, constant);
  if (!variable)
    return constant;
  LLVMValueRef value = ferry_table_get(&body->computed, constant);
  if (!value) {
    value = variable->value == constant ? compute_address(body, variable)
                                        : compute_from_operands(body, constant);
    ferry_table_set(&body->image->arena, &body->computed, constant, value);
  }
  return value;
}

void ferry_sim_relocate_operands(Body *body, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(body->image->builder, body->start);
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (variable_in(body->image, operand))
      LLVMSetOperand(instruction, i, compute(body, operand));
  }
}

static bool is_exported(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage;
}

LLVMValueRef ferry_sim_describe_globals(Image *image) {
  Values records = {0};
  for (size_t i = 0; i < image->globals.count; i++) {
    LLVMValueRef global = image->globals.items[i];
    bool is_constant =
        LLVMIsGlobalConstant(global) || space_of(global) == SIM_CONSTANT;
    *FERRY_PUSH(&image->arena, records) = ferry_sim_record(
        image, VALUES(ferry_sim_text(image, ferry_name(global)), global,
                      ferry_sim_i64(image, size_of(image, global)),
                      ferry_sim_i64(image, is_constant),
                      ferry_sim_i64(image, is_exported(global))));
  }
  return ferry_sim_array(image, &records);
}

static void find_pointers(Image *image, Values *records, uint64_t holder,
                          LLVMValueRef constant, uint64_t offset) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (is_aggregate(constant)) {
    for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
      LLVMValueRef part = LLVMGetOperand(constant, i);
      uint64_t place =
          LLVMIsAConstantStruct(constant)
              ? LLVMOffsetOfElement(image->layout, type, i)
              : i * LLVMABISizeOfType(image->layout, LLVMTypeOf(part));
      find_pointers(image, records, holder, part, offset + place);
    }
    return;
  }
  const Variable *target = variable_in(image, constant);
  /* A shared variable has no one address. Clang makes such pointers, but only
   * to keep the variable, and a kernel that followed one would be stopped. */
  if (!target || target->is_shared)
    return;
  if (LLVMABISizeOfType(image->layout, type) != sizeof(uint64_t))
    ferry_sim_refuse(image, NULL,
                     "the simulator cannot initialise '%s' with the address of "
                     "'%s'",
                     ferry_name(image->globals.items[holder]),
                     ferry_name(target->value));
  *FERRY_PUSH(&image->arena, *records) = ferry_sim_record(
      image, VALUES(ferry_sim_i64(image, holder), ferry_sim_i64(image, offset),
                    ferry_sim_i64(image, target->index)));
}

LLVMValueRef ferry_sim_describe_pointers(Image *image, uint64_t *count) {
  Values records = {0};
  for (size_t i = 0; i < image->globals.count; i++)
    find_pointers(image, &records, i,
                  LLVMGetInitializer(image->globals.items[i]), 0);
  *count = records.count;
  return ferry_sim_array(image, &records);
}

LLVMValueRef ferry_sim_describe_shared(Image *image) {
  Values records = {0};
  *FERRY_PUSH(&image->arena, records) = ferry_sim_record(
      image, VALUES(ferry_sim_text(image, ""), ferry_sim_i64(image, 0)));
  for (size_t i = 0; i < image->shared.count; i++) {
    LLVMValueRef variable = image->shared.items[i];
    *FERRY_PUSH(&image->arena, records) = ferry_sim_record(
        image, VALUES(ferry_sim_text(image, ferry_name(variable)),
                      ferry_sim_i64(image, size_of(image, variable))));
  }
  return ferry_sim_array(image, &records);
}
