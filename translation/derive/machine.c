/* What a triple implies for a module. It all follows from the data layout that
 * LLVM has for the triple. */

#include "dialect-registration/shim/shim.h"
#include "translation/derive/steps.h"
#include "translation/read/read.h"

#include "llvm-c/Core.h"
#include "llvm-c/Target.h"

#include <stdlib.h>
#include <string.h>

/* The C API does not give a layout's address spaces. */
static unsigned address_space(const char *layout, const char *field) {
  const char *found = strstr(layout, field);
  return found ? (unsigned)strtoul(found + strlen(field), NULL, 10) : 0;
}

bool ferry_same_architecture(const char *a, const char *b) {
  size_t length = strcspn(a, "-");
  return length == strcspn(b, "-") && strncmp(a, b, length) == 0;
}

bool ferry_find_machine(Arena *arena, MlirOperation module, const char *triple,
                        Machine *machine) {
  char *owned = ferry_shim_data_layout(mlirStringRefCreateFromCString(triple));
  const char *layout = ferry_copy_text(arena, owned, strlen(owned));
  LLVMDisposeMessage(owned);
  if (!*triple || !*layout)
    return ferry_error(mlirOperationGetLocation(module),
                       "'%s' is not a target triple that LLVM knows", triple);
  LLVMTargetDataRef data = LLVMCreateTargetData(layout);
  *machine = (Machine){
      .triple = triple,
      .layout = layout,
      .is_gpu = ferry_gpu_of(triple) != GPU_NONE,
      .pointer_bytes = LLVMPointerSize(data),
      .alloca_space = address_space(layout, "-A"),
      .global_space = address_space(layout, "-G"),
  };
  LLVMDisposeTargetData(data);
  return true;
}

const char *ferry_module_string(Arena *arena, MlirOperation module,
                                const char *name) {
  MlirStringRef text = ferry_string_attribute(module, name);
  return text.length ? ferry_copy_text(arena, text.data, text.length) : NULL;
}
