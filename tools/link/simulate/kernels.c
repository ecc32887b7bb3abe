/* What a cubin tells the driver about a kernel: its parameters, its most
 * threads and its shared memory. Each kernel also gets an entry function, which
 * unpacks the parameters. */
#include "tools/link/simulate/image.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  NVIDIA_MOST_STATIC_SHARED = 48 << 10,
  AMD_MOST_SHARED = 64 << 10,
  NVIDIA_MOST_PARAMETER_BYTES = 32764,
};

/* Adds a shared variable to each kernel from which a use of it is reached. */
static void charge_users(Image *image, const Table *kernels, Table *seen,
                         LLVMValueRef value, uint64_t size) {
  if (LLVMIsAInstruction(value))
    value = ferry_function_of(value);
  if (ferry_table_get(seen, value))
    return;
  ferry_table_set(&image->arena, seen, value, value);
  Kernel *kernel = ferry_table_get(kernels, value);
  if (kernel)
    kernel->shared_size += size;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    charge_users(image, kernels, seen, LLVMGetUser(use), size);
}

static void measure_shared_memory(Image *image) {
  Table kernels = {0};
  for (size_t i = 0; i < image->kernels.count; i++)
    ferry_table_set(&image->arena, &kernels, image->kernels.items[i].function,
                    &image->kernels.items[i]);
  for (size_t i = 0; i < image->shared.count; i++) {
    LLVMValueRef variable = image->shared.items[i];
    Table seen = {0};
    charge_users(
        image, &kernels, &seen, variable,
        LLVMABISizeOfType(image->layout, LLVMGlobalGetValueType(variable)));
  }
  unsigned most = image->is_amd ? AMD_MOST_SHARED : NVIDIA_MOST_STATIC_SHARED;
  for (size_t i = 0; i < image->kernels.count; i++) {
    const Kernel *kernel = &image->kernels.items[i];
    if (kernel->shared_size > most)
      ferry_sim_refuse(
          image, NULL,
          "kernel %s needs %" PRIu64 " bytes of shared memory, and "
          "%s has %u",
          ferry_name(kernel->function), kernel->shared_size, image->arch, most);
  }
}

void ferry_sim_find_kernels(Image *image) {
  Values found = {0};
  for (size_t i = 0; i < image->functions.count; i++) {
    unsigned convention = LLVMGetFunctionCallConv(image->functions.items[i]);
    if (convention == LLVMPTXKernelCallConv ||
        convention == LLVMAMDGPUKERNELCallConv)
      *FERRY_PUSH(&image->arena, found) = image->functions.items[i];
  }
  ferry_sim_sort_by_name(&found);
  for (size_t i = 0; i < found.count; i++)
    FERRY_PUSH(&image->arena, image->kernels)->function = found.items[i];
  measure_shared_memory(image);
}

/* NVIDIA's attribute holds up to three extents, and AMD's a least and a
 * most. */
static uint64_t most_threads(Image *image, LLVMValueRef kernel) {
  const char *key =
      image->is_amd ? "amdgpu-flat-work-group-size" : "nvvm.maxntid";
  LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
      kernel, LLVMAttributeFunctionIndex, key, strlen(key));
  if (!attribute)
    return SIM_MOST_THREADS;
  unsigned length;
  const char *text = LLVMGetStringAttributeValue(attribute, &length);
  uint64_t most = 1;
  for (char *rest = ferry_copy_text(&image->arena, text, length); rest;)
    most = (image->is_amd ? 1 : most) * strtoull(strsep(&rest, ","), NULL, 10);
  return most && most < SIM_MOST_THREADS ? most : SIM_MOST_THREADS;
}

/* The type of a parameter that the kernel takes as a pointer to its bytes. */
static LLVMTypeRef type_in_memory(LLVMValueRef kernel, unsigned index) {
  LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(
      kernel, index + 1, ferry_attribute_kind("byval"));
  if (!attribute)
    attribute = LLVMGetEnumAttributeAtIndex(kernel, index + 1,
                                            ferry_attribute_kind("byref"));
  return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

static LLVMValueRef build_entry(Image *image, LLVMValueRef kernel,
                                Values *parameters) {
  LLVMBuilderRef builder = image->builder;
  LLVMTypeRef types[] = {image->pointer, image->pointer};
  LLVMValueRef entry = LLVMAddFunction(
      image->module, "", LLVMFunctionType(image->nothing, types, 2, false));
  LLVMSetLinkage(entry, LLVMPrivateLinkage);
  LLVMPositionBuilderAtEnd(
      builder, LLVMAppendBasicBlockInContext(image->context, entry, ""));
  LLVMSetCurrentDebugLocation2(builder, NULL);

  unsigned count = LLVMCountParams(kernel);
  LLVMValueRef *arguments = FERRY_NEW(&image->arena, LLVMValueRef, count);
  uint64_t offset = 0;
  for (unsigned i = 0; i < count; i++) {
    LLVMTypeRef declared = LLVMTypeOf(LLVMGetParam(kernel, i));
    LLVMTypeRef in_memory = type_in_memory(kernel, i);
    LLVMTypeRef type = in_memory ? in_memory : declared;
    uint64_t alignment = LLVMABIAlignmentOfType(image->layout, type);
    uint64_t size = LLVMABISizeOfType(image->layout, type);
    offset = (offset + alignment - 1) & -alignment;
    LLVMValueRef place =
        ferry_sim_offset(image, LLVMGetParam(entry, in_memory != NULL), offset);
    if (in_memory) {
      arguments[i] = LLVMBuildPointerCast(builder, place, declared, "");
    } else {
      arguments[i] = LLVMBuildLoad2(builder, type, place, "");
      LLVMSetAlignment(arguments[i], 1);
    }
    *FERRY_PUSH(&image->arena, *parameters) =
        ferry_sim_record(image, VALUES(ferry_sim_i64(image, offset),
                                       ferry_sim_i64(image, size)));
    offset += size;
  }
  if (!image->is_amd && offset > NVIDIA_MOST_PARAMETER_BYTES)
    ferry_sim_refuse(image, NULL,
                     "kernel %s has %" PRIu64 " bytes of parameters, and %s "
                     "allows %d",
                     ferry_name(kernel), offset, image->arch,
                     NVIDIA_MOST_PARAMETER_BYTES);
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(kernel), kernel, arguments,
                 count, "");
  LLVMBuildRetVoid(builder);
  return entry;
}

LLVMValueRef ferry_sim_describe_kernels(Image *image) {
  Values records = {0};
  for (size_t i = 0; i < image->kernels.count; i++) {
    const Kernel *kernel = &image->kernels.items[i];
    Values parameters = {0};
    LLVMValueRef entry = build_entry(image, kernel->function, &parameters);
    LLVMValueRef name = ferry_sim_text(image, ferry_name(kernel->function));
    *FERRY_PUSH(&image->arena, records) = ferry_sim_record(
        image,
        VALUES(name, entry, ferry_sim_array(image, &parameters),
               ferry_sim_i64(image, parameters.count),
               ferry_sim_i64(image, most_threads(image, kernel->function)),
               ferry_sim_i64(image, kernel->shared_size)));
  }
  return ferry_sim_array(image, &records);
}
