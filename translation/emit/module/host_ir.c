/* A device module can name the IR that the host's was translated to. Its list
 * of kernels then settles their names, whoever translated it. */
#include "translation/emit/module/unit.h"

static uint32_t number_at(const LLVMValueRef *fields, size_t index) {
  return fields[index] && LLVMIsAConstantInt(fields[index])
             ? (uint32_t)LLVMConstIntGetZExtValue(fields[index])
             : 0;
}

/* A kernel's node is {0, device, file, function, line, count, order}. */
static void read_host_kernel(Unit *unit, LLVMValueRef node) {
  enum { DEVICE = 1, FILE, FUNCTION, LINE, COUNT, ORDER, FIELDS };
  LLVMValueRef fields[FIELDS];
  unsigned length = 0;
  if (LLVMGetMDNodeNumOperands(node) != FIELDS)
    return;
  LLVMGetMDNodeOperands(node, fields);
  const char *function =
      fields[FUNCTION] ? LLVMGetMDString(fields[FUNCTION], &length) : NULL;
  ferry_adopt_host_name(unit, &(KernelName){.function = ferry_copy_text(
                                                &unit->arena, function, length),
                                            .device = number_at(fields, DEVICE),
                                            .file = number_at(fields, FILE),
                                            .line = number_at(fields, LINE),
                                            .count = number_at(fields, COUNT)});
}

bool ferry_read_host_ir(Unit *unit) {
  static const char table[] = "omp_offload.info";
  MlirStringRef path =
      ferry_string_attribute(unit->reader.module, "omp.host_ir_filepath");
  if (!path.length)
    return true;
  LLVMContextRef context = LLVMContextCreate();
  char *message = NULL;
  LLVMModuleRef host = ferry_shim_open_module(context, path.data, &message);
  if (host) {
    unsigned count = LLVMGetNamedMetadataNumOperands(host, table);
    LLVMValueRef *nodes = FERRY_NEW(&unit->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(host, table, nodes);
    for (unsigned i = 0; i < count; ++i)
      read_host_kernel(unit, nodes[i]);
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
