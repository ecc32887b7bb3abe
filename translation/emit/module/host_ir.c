/* A device module can name the IR that the host's was translated to. Its list
 * of kernels then settles their names, whoever translated it. If that was
 * Ferry, a second list has their signatures. */
#include "translation/emit/module/unit.h"

#include <string.h>

#define KERNELS "omp_offload.info"
#define SIGNATURES "ferry.signatures"

typedef struct {
  const LLVMValueRef *fields;
  unsigned count;
} Node;

static uint32_t number_at(Node node, size_t index) {
  LLVMValueRef field = node.fields[index];
  return field && LLVMIsAConstantInt(field)
             ? (uint32_t)LLVMConstIntGetZExtValue(field)
             : 0;
}

static const char *text_at(Unit *unit, Node node, size_t index) {
  unsigned length = 0;
  LLVMValueRef field = node.fields[index];
  const char *text = field ? LLVMGetMDString(field, &length) : NULL;
  return ferry_copy_text(&unit->arena, text, length);
}

/* A kernel's node is {0, device, file, function, line, count, order}. */
static void read_kernel(Unit *unit, Node node) {
  enum { DEVICE = 1, FILE, FUNCTION, LINE, COUNT, ORDER, FIELDS };
  if (node.count == FIELDS)
    ferry_host_name(unit,
                    &(KernelName){.function = text_at(unit, node, FUNCTION),
                                  .device = number_at(node, DEVICE),
                                  .file = number_at(node, FILE),
                                  .line = number_at(node, LINE),
                                  .count = number_at(node, COUNT)});
}

/* A signature's node goes on with the name and the kinds of each variable. */
enum { OF_FUNCTION, OF_LINE, OF_COUNT, FIRST_VARIABLE };

static void read_signature(Unit *unit, Node node) {
  if (node.count < FIRST_VARIABLE)
    return;
  KernelName *name = ferry_host_name(
      unit, &(KernelName){.function = text_at(unit, node, OF_FUNCTION),
                          .line = number_at(node, OF_LINE),
                          .count = number_at(node, OF_COUNT)});
  name->is_of_host = true;
  name->signature.count = 0;
  for (size_t i = FIRST_VARIABLE; i + 1 < node.count; i += 2)
    *FERRY_PUSH(&unit->arena, name->signature) = (Passed){
        .name = text_at(unit, node, i), .kinds = text_at(unit, node, i + 1)};
}

static LLVMMetadataRef as_text(const Unit *unit, const char *text) {
  return LLVMMDStringInContext2(unit->context, text, strlen(text));
}

void ferry_record_signature(Unit *unit, Arena *arena, const KernelName *name) {
  const Signature *signature = &name->signature;
  if (!signature->count && !unit->reader.habits->varies_kernels)
    return;
  size_t count = FIRST_VARIABLE;
  LLVMMetadataRef *fields =
      FERRY_NEW(arena, LLVMMetadataRef, count + 2 * signature->count);
  fields[OF_FUNCTION] = as_text(unit, name->function);
  fields[OF_LINE] = LLVMValueAsMetadata(ferry_i32(unit, name->line));
  fields[OF_COUNT] = LLVMValueAsMetadata(ferry_i32(unit, name->count));
  for (size_t i = 0; i < signature->count; ++i) {
    fields[count++] = as_text(unit, signature->items[i].name);
    fields[count++] = as_text(unit, signature->items[i].kinds);
  }
  LLVMAddNamedMetadataOperand(
      unit->module, SIGNATURES,
      LLVMMetadataAsValue(unit->context,
                          LLVMMDNodeInContext2(unit->context, fields, count)));
}

static void read_list(Unit *unit, LLVMModuleRef host, const char *list,
                      void (*read)(Unit *, Node)) {
  Arena arena = {0};
  unsigned count = LLVMGetNamedMetadataNumOperands(host, list);
  LLVMValueRef *nodes = FERRY_NEW(&arena, LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(host, list, nodes);
  for (unsigned i = 0; i < count; ++i) {
    unsigned length = LLVMGetMDNodeNumOperands(nodes[i]);
    LLVMValueRef *fields = FERRY_NEW(&arena, LLVMValueRef, length);
    LLVMGetMDNodeOperands(nodes[i], fields);
    read(unit, (Node){fields, length});
  }
  ferry_free_arena(&arena);
}

bool ferry_read_host_ir(Unit *unit) {
  MlirStringRef path =
      ferry_string_attribute(unit->reader.module, "omp.host_ir_filepath");
  if (!path.length)
    return true;
  LLVMContextRef context = LLVMContextCreate();
  char *message = NULL;
  LLVMModuleRef host = ferry_shim_open_module(context, path.data, &message);
  if (host) {
    read_list(unit, host, KERNELS, read_kernel);
    read_list(unit, host, SIGNATURES, read_signature);
    LLVMDisposeModule(host);
  } else {
    ferry_error(mlirOperationGetLocation(unit->reader.module),
                "cannot read the host's IR '%s', which omp.host_ir_filepath "
                "names: %s",
                path.data, message);
    LLVMDisposeMessage(message);
  }
  LLVMContextDispose(context);
  return host != NULL;
}
