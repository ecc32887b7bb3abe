/* Preparing the host's module. Host and device are translated apart, so all
 * that they must agree on is written into the module before it is copied: the
 * number in its kernels' names, which values are extra kernel parameters, and
 * the layout of its types. Preparing twice changes nothing more. */

#include "dialect-registration/shim/shim.h"
#include "translation/derive/derive.h"
#include "translation/derive/steps.h"
#include "translation/ir/offload_ops.h"

#include "llvm-c/Core.h"
#include "llvm-c/TargetMachine.h"

#include <string.h>

bool ferry_needs_host_values(MlirOperation target) {
  Operands values = ferry_group(target, TARGET_HOST_EVAL);
  int64_t constant = 0;
  for (size_t i = 0; i < values.count; i++)
    if (!ferry_constant_integer(ferry_operand(values, i), &constant))
      return true;
  return false;
}

static MlirWalkResult pass_host_values(MlirOperation op, void *unused) {
  (void)unused;
  if (ferry_op_is(op, "omp.target") && ferry_needs_host_values(op))
    ferry_set_attribute(op, "ferry.pass_host_eval",
                        mlirUnitAttrGet(mlirOperationGetContext(op)));
  return MlirWalkResultAdvance;
}

/* The hash leaves out locations, and with them the file's name and folder. */
static void stamp_unit(MlirOperation module) {
  if (ferry_has_attribute(module, "ferry.unit_id"))
    return;
  uint64_t hash = ferry_shim_hash_region(mlirOperationGetRegion(module, 0));
  MlirType i64 = mlirIntegerTypeGet(mlirOperationGetContext(module), 64);
  ferry_set_attribute(module, "ferry.unit_id",
                      mlirIntegerAttrGet(i64, (int64_t)(hash >> 1)));
}

static const char *this_machine(Arena *arena) {
  char *owned = LLVMGetDefaultTargetTriple();
  const char *triple = ferry_copy_text(arena, owned, strlen(owned));
  LLVMDisposeMessage(owned);
  return triple;
}

static bool choose_host(Arena *arena, MlirOperation module, const char *wanted,
                        Machine *host) {
  const char *own = ferry_module_string(arena, module, "llvm.target_triple");
  if (own && *wanted && !ferry_same_architecture(own, wanted))
    return ferry_error(mlirOperationGetLocation(module),
                       "the module is for '%s' and cannot be built for '%s'; "
                       "remove its llvm.target_triple",
                       own, wanted);
  if (!*wanted)
    wanted = own ? own : this_machine(arena);
  if (!ferry_find_machine(arena, module, wanted, host))
    return false;
  ferry_set_attribute(module, "llvm.target_triple",
                      ferry_new_string(module, wanted));
  if (!ferry_module_string(arena, module, "llvm.data_layout"))
    ferry_set_attribute(module, "llvm.data_layout",
                        ferry_new_string(module, host->layout));
  return true;
}

static bool set_targets(Arena *arena, MlirOperation module, const char *list) {
  FERRY_LIST(MlirAttribute) triples = {0};
  while (*list) {
    size_t length = strcspn(list, ",");
    Machine device = {0};
    if (!ferry_find_machine(arena, module, ferry_copy_text(arena, list, length),
                            &device))
      return false;
    *FERRY_PUSH(arena, triples) = ferry_new_string(module, device.triple);
    list += length + (list[length] == ',');
  }
  ferry_set_attribute(module, "omp.target_triples",
                      mlirArrayAttrGet(mlirOperationGetContext(module),
                                       (intptr_t)triples.count, triples.items));
  return true;
}

static bool has_targets(MlirOperation module) {
  MlirAttribute triples = ferry_attribute(module, "omp.target_triples");
  return triples.ptr && mlirAttributeIsAArray(triples) &&
         mlirArrayAttrGetNumElements(triples) > 0;
}

static MlirWalkResult set_fast_math(MlirOperation op, void *fast) {
  if (ferry_op_begins(op, "llvm.") &&
      ferry_has_attribute(op, "fastmathFlags") &&
      mlirOperationGetNumResults(op))
    ferry_set_attribute(op, "fastmathFlags", *(MlirAttribute *)fast);
  return MlirWalkResultAdvance;
}

void ferry_allow_fast_math(MlirOperation module) {
  MlirAttribute fast = mlirAttributeParseGet(
      mlirOperationGetContext(module),
      mlirStringRefCreateFromCString("#llvm.fastmath<fast>"));
  mlirOperationWalk(module, set_fast_math, &fast, MlirWalkPreOrder);
}

bool ferry_prepare_host(MlirOperation module, const char *host,
                        const char *targets, bool line_tables) {
  if (ferry_flag_attribute(module, "omp.is_target_device"))
    return ferry_error(mlirOperationGetLocation(module),
                       "this is a device module; give the host's module, from "
                       "which Ferry derives the device's");
  Arena arena = {0};
  Machine machine = {0};
  bool ok = choose_host(&arena, module, host, &machine);
  if (ok && (*targets || !has_targets(module)))
    ok = set_targets(&arena, module, *targets ? targets : machine.triple);
  ferry_free_arena(&arena);
  if (!ok)
    return false;

  ferry_mend_lowering(module);

  ferry_set_parsed(module, "omp.is_target_device", "false");
  stamp_unit(module);
  mlirOperationWalk(module, pass_host_values, NULL, MlirWalkPreOrder);
  if (line_tables)
    ferry_add_line_tables(module);
  return true;
}
