/* The order of the pass's steps. Each half goes through the functions from the
 * callees to their callers, and leaves a summary of each for those. */
#include "translation/offload/offload.h"

#include "translation/offload/offloader.h"

static void study(Offloader *o, Function *function) {
  Arena arena = {0};
  Survey survey = ferry_survey_memrefs(o, &arena, function->op);
  function->obstacle = ferry_code_obstacle(o, function->op);
  if (!function->obstacle)
    function->obstacle = ferry_constant_obstacle(o, &survey);
  ferry_find_doubts(&survey, function);
  ferry_note_arguments(&survey, function);
  ferry_summarize_function(o, function, &survey);
  ferry_free_arena(&arena);
}

static void keep_data_resident(Offloader *o, Function *function) {
  Arena arena = {0};
  size_t count =
      (size_t)mlirBlockGetNumArguments(ferry_entry_block(function->op, 0));
  unsigned *parameters = function->is_called && !function->resident
                             ? FERRY_NEW(&o->arena, unsigned, count + 1)
                             : NULL;
  Survey survey = ferry_survey_memrefs(o, &arena, function->op);
  if (function->role == RUNS_ALONE && ferry_offload_copies(o, &survey))
    survey = ferry_survey_memrefs(o, &arena, function->op);
  if (function->role != RUNS_ON_DEVICE)
    ferry_unprotect_constants(o, &survey);
  ferry_summarize_function(o, function, &survey);
  ferry_find_doubts(&survey, function);
  bool is_left = ferry_plan_stays(&survey, function->op, parameters);
  ferry_free_arena(&arena);
  if (is_left) {
    ferry_split_function(o, function, parameters);
    keep_data_resident(o, function);
  }
}

static void for_each_definition(Offloader *o,
                                void (*step)(Offloader *, Function *)) {
  for (size_t i = 0; i < o->functions.count; ++i)
    o->functions.items[i]->parameters = NULL;
  for (size_t i = 0; i < o->functions.count; ++i)
    if (ferry_entry_block(o->functions.items[i]->op, 0).ptr)
      step(o, o->functions.items[i]);
}

static void ignore_text(MlirStringRef text, void *unused) {
  (void)text, (void)unused;
}

static MlirWalkResult find_store(MlirOperation op, void *found) {
  *(bool *)found |=
      ferry_op_is_among(op, FERRY_NAMES("memref.store", "affine.store"));
  return MlirWalkResultAdvance;
}

/* A linalg op's loops span its outputs, but not what its body stores to. */
static bool fits_outputs(MlirOperation loop) {
  bool has_store = false;
  if (!ferry_op_begins(loop, "linalg."))
    return false;
  mlirOperationWalk(loop, find_store, &has_store, MlirWalkPreOrder);
  return !has_store;
}

static bool make_kernels(Offloader *o, MlirOperation module, Operations loops) {
  o->conversions = mlirPassManagerCreateOnOperation(
      mlirOperationGetContext(module),
      mlirStringRefCreateFromCString("func.func"));
  mlirPassManagerEnableVerifier(o->conversions, false);
  bool failed = mlirLogicalResultIsFailure(mlirOpPassManagerAddPipeline(
      mlirPassManagerGetAsOpPassManager(o->conversions),
      mlirStringRefCreateFromCString(FERRY_LOOP_CONVERSIONS), ignore_text,
      NULL));
  if (failed)
    ferry_error(mlirOperationGetLocation(module),
                "ferry-offload needs these passes to be "
                "registered: " FERRY_LOOP_CONVERSIONS);
  for (size_t i = 0; i < loops.count && !failed; ++i) {
    bool fits = fits_outputs(loops.items[i]);
    MlirOperation loop = ferry_flatten_nest(o, loops.items[i], &failed);
    if (loop.ptr)
      ferry_make_kernel(o, loop, fits);
  }
  mlirPassManagerDestroy(o->conversions);
  return !failed;
}

static bool offload(Offloader *o, MlirOperation module, bool marked_only) {
  Operations loops = {0};
  ferry_list_functions(o, module);
  for_each_definition(o, study);
  if (!ferry_select_loops(o, marked_only, &loops) ||
      !make_kernels(o, module, loops))
    return false;
  if (!loops.count)
    return true;
  for (size_t i = 0; i < o->functions.count; ++i)
    if (o->functions.items[i]->role == RUNS_ON_DEVICE)
      ferry_forget_alignment(o->functions.items[i]->op);
  ferry_pass_on_doubts(o);
  for_each_definition(o, keep_data_resident);
  return true;
}

static MlirWalkResult find_mark(MlirOperation op, void *found) {
  *(bool *)found |= ferry_has_attribute(op, OFFLOAD_ATTRIBUTE);
  return MlirWalkResultAdvance;
}

bool ferry_offload(MlirOperation module, bool marked_only) {
  bool has_work = !marked_only;
  if (marked_only)
    mlirOperationWalk(module, find_mark, &has_work, MlirWalkPreOrder);
  if (!has_work)
    return true;
  Offloader o = {.symbols = mlirSymbolTableCreate(module)};
  bool ok = offload(&o, module, marked_only);
  mlirSymbolTableDestroy(o.symbols);
  ferry_free_arena(&o.arena);
  return ok && ferry_expand_memref_maps(module);
}
