/* Copies the functions of runtime/embedded into the module, as its own. */
#include "translation/emit/module/unit.h"

#include "llvm-c/BitReader.h"
#include "llvm-c/Linker.h"

#include <assert.h>
#include <string.h>

extern const char ferry_embedded[], ferry_embedded_end[];

void ferry_link_embedded(Unit *unit) {
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
      ferry_embedded, (uintptr_t)ferry_embedded_end - (uintptr_t)ferry_embedded,
      "", false);
  LLVMModuleRef code = NULL;
  LLVMParseBitcodeInContext2(unit->context, buffer, &code);
  LLVMDisposeMemoryBuffer(buffer);
  assert(code);
  LLVMSetTarget(code, LLVMGetTarget(unit->module));
  LLVMSetDataLayout(code, LLVMGetDataLayoutStr(unit->module));
  ferry_shim_drop_named_metadata(code);

  FERRY_LIST(const char *) names = {0};
  for (LLVMValueRef function = LLVMGetFirstFunction(code); function;
       function = LLVMGetNextFunction(function)) {
    ferry_share_processor(unit, function);
    size_t length = 0;
    const char *name = LLVMGetValueName2(function, &length);
    if (!LLVMIsDeclaration(function) &&
        LLVMGetLinkage(function) == LLVMExternalLinkage) {
      /* Unlike an external definition, this one never clashes. */
      LLVMSetLinkage(function, LLVMWeakAnyLinkage);
      *FERRY_PUSH(&unit->arena, names) =
          ferry_copy_text(&unit->arena, name, length);
    }
  }
  LLVMLinkModules2(unit->module, code);
  for (size_t i = 0; i < names.count; ++i)
    LLVMSetLinkage(LLVMGetNamedFunction(unit->module, names.items[i]),
                   LLVMInternalLinkage);
}
