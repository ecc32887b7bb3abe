/* Offload entries. The linker gathers them from a section of their own, and the
 * runtime looks each name up in the device's image. The same list goes into
 * metadata, where a device compilation can read it. */
#include "translation/emit/module/unit.h"

#include <string.h>

enum { ENTRY_LINK = 1, ENTRY_REQUIRES = 16 };

static LLVMValueRef text_node(const Unit *unit, const char *text) {
  return LLVMMetadataAsValue(
      unit->context, LLVMMDStringInContext2(unit->context, text, strlen(text)));
}

static void add_node(Unit *unit, const char *list, const LLVMValueRef *values,
                     size_t count) {
  LLVMMetadataRef fields[8];
  for (size_t i = 0; i < count; ++i)
    fields[i] = LLVMValueAsMetadata(values[i]);
  LLVMAddNamedMetadataOperand(
      unit->module, list,
      LLVMMetadataAsValue(unit->context,
                          LLVMMDNodeInContext2(unit->context, fields, count)));
}

static void add_entry(Unit *unit, const char *name, LLVMValueRef address,
                      uint64_t size, unsigned flags, uint64_t data) {
  enum { FIELDS = 9, VERSION = 1, KIND_OPENMP = 1 };
  LLVMTypeRef i16 = LLVMInt16TypeInContext(unit->context);
  if (!unit->entry_type) {
    LLVMTypeRef fields[FIELDS] = {unit->i64, i16,       i16,
                                  unit->i32, unit->ptr, unit->ptr,
                                  unit->i64, unit->i64, unit->ptr};
    unit->entry_type =
        ferry_named_struct(unit, "struct.__tgt_offload_entry", fields, FIELDS);
  }
  LLVMValueRef text = ferry_add_constant(
      unit, ".offloading.entry_name",
      LLVMConstStringInContext2(unit->context, name, strlen(name), false));
  LLVMSetLinkage(text, LLVMInternalLinkage);
  LLVMSetSection(text, ".llvm.rodata.offloading");
  LLVMSetAlignment(text, 1);
  add_node(unit, "llvm.offloading.symbols", &text, 1);

  LLVMValueRef fields[FIELDS] = {ferry_i64(unit, 0),
                                 LLVMConstInt(i16, VERSION, false),
                                 LLVMConstInt(i16, KIND_OPENMP, false),
                                 ferry_i32(unit, flags),
                                 LLVMConstPointerCast(address, unit->ptr),
                                 LLVMConstPointerCast(text, unit->ptr),
                                 ferry_i64(unit, (int64_t)size),
                                 ferry_i64(unit, (int64_t)data),
                                 LLVMConstNull(unit->ptr)};
  LLVMValueRef entry = ferry_add_global(
      unit, ferry_format(&unit->arena, ".offloading.entry.%s", name),
      LLVMConstNamedStruct(unit->entry_type, fields, FIELDS),
      LLVMWeakAnyLinkage);
  LLVMSetGlobalConstant(entry, true);
  LLVMSetSection(entry, "llvm_offload_entries");
  LLVMSetAlignment(entry, 8);
}

/* Adds an entry and its node, whose last field is its place in the order. A
 * GPU's image has no entries: its symbols are found by name alone. */
static void register_symbol(Unit *unit, const char *name, LLVMValueRef address,
                            uint64_t size, unsigned flags, LLVMValueRef *node,
                            size_t fields) {
  node[fields - 1] = ferry_i32(unit, unit->entry_count);
  add_node(unit, "omp_offload.info", node, fields);
  if (!unit->reader.is_gpu)
    add_entry(unit, name, address, size, flags, 0);
  if (unit->entry_count++ == 0 && unit->reader.requirements &&
      !unit->reader.is_device)
    add_entry(unit, ".requires", LLVMConstNull(unit->ptr), 0, ENTRY_REQUIRES,
              unit->reader.requirements);
}

void ferry_register_kernel(Unit *unit, const KernelName *name,
                           LLVMValueRef address) {
  LLVMValueRef node[] = {ferry_i32(unit, 0),
                         ferry_i32(unit, name->device),
                         ferry_i32(unit, name->file),
                         text_node(unit, name->function),
                         ferry_i32(unit, name->line),
                         ferry_i32(unit, name->count),
                         NULL};
  register_symbol(unit, name->symbol, address, 0, 0, node,
                  sizeof node / sizeof(LLVMValueRef));
}

void ferry_register_global(Unit *unit, const char *name, LLVMValueRef address,
                           uint64_t size, bool is_link) {
  unsigned flags = is_link ? ENTRY_LINK : 0;
  LLVMValueRef node[] = {ferry_i32(unit, 1), text_node(unit, name),
                         ferry_i32(unit, flags), NULL};
  register_symbol(unit, name, address, size, flags, node,
                  sizeof node / sizeof(LLVMValueRef));
}
