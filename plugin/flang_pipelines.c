/* Flang runs one pipeline on the HLFIR that it has just lowered, and a second
 * on the way to LLVM. Only the first finalises maps, and only under -fopenmp.
 * Asking for that pass, rather than counting calls, also holds for a job with
 * several sources, or with FIR that was repaired before. */

#include "plugin/flang_pipelines.h"

#include "plugin/flang.h"
#include "plugin/flang_gpu.h"
#include "translation/flang/repairs/kernels/kernels.h"

#include <string.h>

/* Without this switch, flang refuses `private` and `firstprivate` on a target.
 * It is on only while flang lowers. During the analysis it would make every
 * captured scalar firstprivate, characters and optional arguments included. */
static void allow_private_on_target(bool allows) {
  ferry_set_switch("enable-delayed-privatization-staging", allows);
}

void ferry_before_flang_lowers(void) { allow_private_on_target(true); }

/* For a GPU, flang gives up on the recipe for reducing an array of run-time
 * size, which only upstream's lowering cannot use. It builds each recipe at the
 * top of the module, and fills the last region after it has asked. Such a
 * recipe is then the host's, and keeps its copies on the heap. */
bool ferry_hides_gpu(MlirOperation module) {
  MlirOperation recipe = ferry_first_in_module(module);
  if (!ferry_op_is(recipe, "omp.declare_reduction") &&
      !ferry_op_is(recipe, "fir.declare_reduction"))
    return false;
  MlirType type = ferry_type_attribute(recipe, "byref_element_type");
  if (!type.ptr ||
      ferry_entry_block(recipe, mlirOperationGetNumRegions(recipe) - 1).ptr)
    return false;
  Arena arena = {0};
  bool has_run_time_size = strchr(ferry_type_text(&arena, type), '?');
  ferry_free_arena(&arena);
  return has_run_time_size;
}

static bool repair(MlirOperation module, Stage stage) {
  MlirContext context = mlirOperationGetContext(module);
  MlirDiagnosticHandlerID printer = ferry_print_diagnostics(context);
  bool ok = ferry_repair(module, stage);
  mlirContextDetachDiagnosticHandler(context, printer);
  return ok;
}

static bool run_first(MlirPassManager manager, MlirOperation module) {
  if (!repair(module, STAGE_RAW))
    return false;
  if (ferry_has_pass(manager, "omp-do-concurrent-conversion{map-to=device")) {
    if (!repair(module, STAGE_CONCURRENT))
      return false;
    /* Its loops are not targets yet, so no repair may have seen the module. */
    ferry_list_addresses_of(module);
  }
  Bindings bindings = ferry_take_out_bindings(module);
  bool ok = ferry_run_pipeline(manager, module);
  ferry_put_back_bindings(&bindings);
  return ok && repair(module, STAGE_FINALIZED) && repair(module, STAGE_SETTLED);
}

static bool run_second(MlirPassManager manager, MlirOperation module,
                       bool is_for_gpu) {
  if (is_for_gpu && !ferry_before_gpu_passes(manager, module))
    return false;
  if (!ferry_run_pipeline(manager, module) || !repair(module, STAGE_LOWERED))
    return false;
  if (!ferry_is_device_module(module)) {
    ferry_register_addresses(module);
    return true;
  }
  /* LLVM would pass on the address of a copy, which is not listed. */
  ferry_set_switch("openmp-opt-disable-internalization",
                   ferry_lists_procedures(module));
  if (!is_for_gpu)
    ferry_define_lookups(module);
  return true;
}

bool ferry_run_flang_pipeline(MlirPassManager manager, MlirOperation module,
                              bool is_for_gpu) {
  allow_private_on_target(false);
  return ferry_has_pass(manager, "omp-map-info-finalization")
             ? run_first(manager, module)
             : run_second(manager, module, is_for_gpu);
}
