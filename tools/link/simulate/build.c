/* Small pieces of IR, and the table of sites, which all steps share. */
#include "tools/link/simulate/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Only the first error is printed. The steps go on, and no image is written. */
void ferry_sim_refuse(Image *image, LLVMValueRef instruction,
                      const char *format, ...) {
  if (image->has_failed)
    return;
  image->has_failed = true;
  unsigned line = instruction ? LLVMGetDebugLocLine(instruction) : 0;
  if (line) {
    unsigned length;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    fprintf(stderr, "%.*s:%u: error: ", (int)length, file, line);
  } else {
    fputs("ferry: error: ", stderr);
  }
  if (instruction)
    fprintf(stderr, "in %s: ", ferry_name(ferry_function_of(instruction)));
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
}

LLVMValueRef ferry_sim_i32(const Image *image, uint64_t number) {
  return LLVMConstInt(image->i32, number, false);
}

LLVMValueRef ferry_sim_i64(const Image *image, uint64_t number) {
  return LLVMConstInt(image->i64, number, false);
}

LLVMValueRef ferry_sim_offset(const Image *image, LLVMValueRef pointer,
                              uint64_t bytes) {
  return LLVMBuildGEP2(image->builder, image->i8, pointer,
                       VALUES(ferry_sim_i64(image, bytes)), "");
}

/* The call has the types that it is given. On the host a pointer into any
 * address space is passed like a 64-bit integer, so none needs a cast. */
LLVMValueRef ferry_sim_call(Image *image, const char *name, LLVMTypeRef result,
                            LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef *types = FERRY_NEW(&image->arena, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
  LLVMValueRef function = LLVMGetNamedFunction(image->module, name);
  if (!function)
    function = LLVMAddFunction(image->module, name, type);
  return LLVMBuildCall2(image->builder, type, function, arguments, count, "");
}

static uint32_t intern(Image *image, const char *name, size_t length) {
  if (!length)
    name = "";
  uint32_t *offset = ferry_table_get(&image->name_offsets, name);
  if (!offset) {
    offset = FERRY_NEW(&image->arena, uint32_t, 1);
    *offset = image->names.count;
    for (size_t i = 0; i <= length; i++)
      *FERRY_PUSH(&image->arena, image->names) = i < length ? name[i] : '\0';
    ferry_table_set(&image->arena, &image->name_offsets, name, offset);
  }
  return *offset;
}

LLVMValueRef ferry_sim_site(Image *image, LLVMValueRef instruction) {
  const char *function = ferry_name(ferry_function_of(instruction));
  SimSite site = {.function = intern(image, function, strlen(function)),
                  .line = LLVMGetDebugLocLine(instruction)};
  if (site.line) {
    unsigned length;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    site.file = intern(image, file, length);
  }
  *FERRY_PUSH(&image->arena, image->sites) = site;
  return ferry_sim_i32(image, image->sites.count - 1);
}

LLVMValueRef ferry_sim_constant(Image *image, LLVMValueRef value) {
  LLVMValueRef global = LLVMAddGlobal(image->module, LLVMTypeOf(value), "");
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, true);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetAlignment(global, sizeof(uint64_t));
  return global;
}

LLVMValueRef ferry_sim_text(Image *image, const char *text) {
  return ferry_sim_constant(
      image,
      LLVMConstStringInContext2(image->context, text, strlen(text), false));
}

LLVMValueRef ferry_sim_record(const Image *image, LLVMValueRef *members,
                              unsigned count) {
  return LLVMConstStructInContext(image->context, members, count, false);
}

/* A record of records, because their pointers' address spaces may differ. */
LLVMValueRef ferry_sim_array(Image *image, const Values *records) {
  return ferry_sim_constant(
      image, ferry_sim_record(image, records->items, records->count));
}

static int compare_names(const void *a, const void *b) {
  return strcmp(ferry_name(*(const LLVMValueRef *)a),
                ferry_name(*(const LLVMValueRef *)b));
}

void ferry_sim_sort_by_name(Values *values) {
  if (values->count)
    qsort(values->items, values->count, sizeof(LLVMValueRef), compare_names);
}

void ferry_sim_replace(LLVMValueRef instruction, LLVMValueRef value) {
  if (LLVMGetFirstUse(instruction))
    LLVMReplaceAllUsesWith(instruction, value);
  LLVMInstructionEraseFromParent(instruction);
}
