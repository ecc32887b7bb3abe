/* Declare-target globals. The device has either a copy of its own, which an
 * entry pairs with the host's, or only a reference pointer, which the runtime
 * sets: for `link` when the variable is mapped, under unified memory at
 * once. */
#include "translation/emit/module/unit.h"

#include <string.h>

static bool needs_reference(Unit *unit, MlirOperation global) {
  return ferry_read_global_kind(&unit->reader, global) > GLOBAL_COPY;
}

LLVMValueRef ferry_reference_pointer(Unit *unit, MlirOperation op) {
  LLVMValueRef reference = ferry_table_get(&unit->references, op.ptr);
  if (reference)
    return reference;
  LLVMValueRef global = ferry_shim_global(unit->shim, op);
  const char *name = ferry_format(&unit->arena, "%s_decl_tgt_ref_ptr",
                                  ferry_public_name(unit, op));
  /* Every file that uses the variable has one, and the linker keeps one. */
  reference = ferry_add_global(unit, name,
                               unit->reader.is_device
                                   ? LLVMConstNull(unit->ptr)
                                   : LLVMConstPointerCast(global, unit->ptr),
                               LLVMWeakAnyLinkage);
  LLVMSetAlignment(reference, (unsigned)unit->reader.pointer_size);
  ferry_table_set(&unit->arena, &unit->references, op.ptr, reference);
  /* For a variable that only may be link, the file that knows has the entry. */
  if (!needs_reference(unit, op))
    return reference;
  ferry_register_global(unit, name, reference, unit->reader.pointer_size,
                        ferry_read_global_kind(&unit->reader, op) ==
                            GLOBAL_LINK);
  if (unit->reader.is_device)
    *FERRY_PUSH(&unit->arena, unit->indirect_globals) =
        (Reference){global, reference};
  return reference;
}

static void pair_copies(Unit *unit, MlirOperation op) {
  LLVMValueRef global = ferry_shim_global(unit->shim, op);
  bool is_local = ferry_has_local_linkage(&unit->reader, op);
  /* The file that defines it pairs it, and a constant needs no pairing. */
  if (LLVMIsDeclaration(global) || (is_local && LLVMIsGlobalConstant(global)))
    return;
  const char *name = ferry_public_name(unit, op);
  if (unit->reader.is_device) {
    if (is_local) {
      LLVMSetValueName2(global, name, strlen(name));
      LLVMSetLinkage(global, LLVMExternalLinkage);
    }
    if (is_local || LLVMGetVisibility(global) == LLVMHiddenVisibility)
      LLVMSetVisibility(global, LLVMProtectedVisibility);
  }
  uint64_t size =
      ferry_shape(&unit->reader, ferry_type_attribute(op, "global_type"))->size;
  /* The runtime takes an entry of size 0 for a kernel. */
  if (size)
    ferry_register_global(unit, name, global, size, false);
}

void ferry_emit_declare_target(Unit *unit, MlirOperation op) {
  if ((!unit->reader.is_device && !unit->reader.has_devices) ||
      !(ferry_read_declare_target(&unit->reader, op) & DECLARED_ANY))
    return;
  if (needs_reference(unit, op))
    ferry_reference_pointer(unit, op);
  else
    pair_copies(unit, op);
}
