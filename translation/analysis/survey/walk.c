/* The walk over a module. It cuts functions into runs, with the regions of an
 * op spliced in where the op stands, and hands each op on. A kernel is walked
 * after the function that launches it, as one of its own. */
#include "translation/analysis/survey/survey.h"

static Run *first_run(Walk *w, MlirBlock block) {
  Run *run = ferry_table_get(&w->p->blocks, block.ptr);
  if (!run) {
    run = FERRY_NEW(w->p->arena, Run, 1);
    run->op = mlirBlockGetFirstOperation(block).ptr;
    ferry_table_set(w->p->arena, &w->p->blocks, block.ptr, run);
  }
  return run;
}

static void link_runs(Walk *w, Run *from, Run *to) {
  *FERRY_PUSH(w->p->arena, from->next) = to;
}

static void start_run(Walk *w, Run *run) {
  run->index = w->p->runs.count;
  run->first = run->end = w->p->events.count;
  *FERRY_PUSH(w->p->arena, w->p->runs) = w->run = run;
}

static Run *continue_in_new_run(Walk *w, MlirOperation op) {
  Run *run = FERRY_NEW(w->p->arena, Run, 1);
  run->op = op.ptr;
  link_runs(w, w->run, run);
  start_run(w, run);
  return run;
}

static bool walk_op(Walk *w, MlirOperation op);

/* Control leaves the region for `after`, or with none, leaves the function. */
static bool walk_region(Walk *w, MlirRegion region, Run *after) {
  for (MlirBlock block = mlirRegionGetFirstBlock(region); block.ptr;
       block = mlirBlockGetNextInRegion(block)) {
    start_run(w, first_run(w, block));
    MlirOperation last = {0};
    for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
         op = mlirOperationGetNextInBlock(op)) {
      if (!walk_op(w, op))
        return false;
      last = op;
    }
    intptr_t count = last.ptr ? mlirOperationGetNumSuccessors(last) : 0;
    for (intptr_t i = 0; i < count; ++i)
      link_runs(w, w->run, first_run(w, mlirOperationGetSuccessor(last, i)));
    if (count || ferry_op_is(last, "llvm.unreachable"))
      continue;
    if (after)
      link_runs(w, w->run, after);
    w->run->returns = !after;
  }
  return true;
}

static bool is_loop(MlirOperation op) {
  return ferry_op_is_among(
      op, FERRY_NAMES("omp.loop_nest", "omp.canonical_loop", "scf.for",
                      "scf.while", "scf.parallel", "affine.for"));
}

/* An OpenMP region is entered; of any other op, any region or none may be. */
static bool walk_regions(Walk *w, MlirOperation op) {
  bool repeats = is_loop(op);
  Run *head = repeats ? continue_in_new_run(w, op) : w->run;
  Run *join = FERRY_NEW(w->p->arena, Run, 1);
  if (!repeats &&
      (!ferry_op_begins(op, "omp.") || ferry_op_is(op, "omp.masked")))
    link_runs(w, head, join);
  for (intptr_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    MlirBlock entry = ferry_entry_block(op, i);
    link_runs(w, head, entry.ptr ? first_run(w, entry) : join);
    if (!walk_region(w, mlirOperationGetRegion(op, i), join))
      return false;
  }
  start_run(w, join);
  if (repeats) {
    link_runs(w, join, head);
    w->run = head;
    continue_in_new_run(w, op);
  }
  return true;
}

static bool walk_op(Walk *w, MlirOperation op) {
  ConstructKind kind;
  if (ferry_construct_kind(op, &kind)) {
    Site *site = ferry_open_site(w, op);
    if (!site || (kind == CONSTRUCT_DATA && !walk_regions(w, op)))
      return false;
    ferry_close_site(w, site);
    return true;
  }
  ferry_survey_op(w, op);
  if (!mlirOperationGetNumRegions(op) || ferry_op_is(op, "builtin.module"))
    return true;
  bool in_threads = w->in_threads;
  w->in_threads |=
      ferry_op_is(op, "omp.parallel") || ferry_op_is(op, "omp.teams") ||
      ferry_op_is(op, "omp.task") || ferry_op_is(op, "omp.taskloop");
  bool is_valid = walk_regions(w, op);
  w->in_threads = in_threads;
  return is_valid;
}

/* `launch` is the site of a kernel, else null. */
static bool walk_function(Walk *w, Function *function, const Site *launch) {
  Program *p = w->p;
  size_t first_run_index = p->runs.count;
  w->function = function;
  w->in_kernel = launch != NULL;
  function->first = p->events.count;
  function->entry = FERRY_NEW(p->arena, Run, 1);
  start_run(w, function->entry);
  if (launch)
    ferry_enter_kernel(w, launch);
  link_runs(w, function->entry, first_run(w, function->block));
  if (!walk_region(w, mlirBlockGetParentRegion(function->block), NULL))
    return false;
  function->end = p->events.count;
  ferry_find_loops(p, first_run_index);
  return true;
}

/* Each region of a symbol is a function: a body, a recipe, or an initial value,
 * which may hold addresses. Constants have no pool, so theirs go outside. */
static bool walk_symbol(Walk *w, MlirOperation op) {
  Program *p = w->p;
  size_t site = p->sites.count;
  ConstructKind kind;
  bool is_construct = ferry_construct_kind(op, &kind);
  if (is_construct && !ferry_open_site(w, op))
    return false;
  for (intptr_t r = 0; r < mlirOperationGetNumRegions(op); ++r) {
    Function *function = ferry_function(p, op, r);
    if (!function || ferry_op_is(op, "builtin.module"))
      continue;
    if (!walk_function(w, function, NULL))
      return false;
    Pool *pool =
        ferry_op_is(op, "llvm.mlir.global") ? ferry_global_pool(p, op) : NULL;
    if (pool)
      ferry_merge(ferry_pointees(p, pool), function->results);
    else if (is_construct || ferry_op_begins(op, "llvm.mlir."))
      ferry_expose(p, function);
  }
  for (; site < p->sites.count; ++site)
    if (p->sites.items[site]->kernel &&
        !walk_function(w, p->sites.items[site]->kernel, p->sites.items[site]))
      return false;
  return true;
}

/* Code outside the module can use its symbols, unless it is a whole program. */
static void expose_symbols(Walk *w, MlirOperation first) {
  Program *p = w->p;
  MlirOperation main = ferry_find_symbol(
      &p->reader,
      mlirFlatSymbolRefAttrGet(mlirOperationGetContext(p->reader.module),
                               mlirStringRefCreateFromCString("main")));
  p->is_whole = main.ptr && ferry_function(p, main, 0) && !w->calls_outside;
  for (MlirOperation op = first; op.ptr; op = mlirOperationGetNextInBlock(op)) {
    if (op.ptr != main.ptr &&
        (p->is_whole || ferry_has_local_linkage(&p->reader, op)))
      continue;
    if (ferry_op_is(op, "llvm.mlir.global"))
      ferry_merge(p->outside, ferry_global_pool(p, op));
    else if (!ferry_op_begins(op, "omp.") && ferry_function(p, op, 0))
      ferry_expose(p, ferry_function(p, op, 0));
  }
}

bool ferry_open_program(Program *p, MlirOperation module, View view) {
  *p = (Program){.arena = &p->reader.arena};
  ferry_open_reader(&p->reader, module);
  p->outside = FERRY_NEW(p->arena, Pool, 1);
  *p->outside = (Pool){.pointees = p->outside, .is_outside = true};
  Walk w = {.p = p, .view = view};
  MlirOperation first = ferry_first_in_module(module);
  for (MlirOperation op = first; op.ptr; op = mlirOperationGetNextInBlock(op))
    if (!walk_symbol(&w, op))
      return false;
  expose_symbols(&w, first);
  for (size_t i = 0; w.has_preset_pointer && i < w.preset.count; ++i)
    ferry_merge(p->outside, w.preset.items[i]);
  p->outside = ferry_merge(p->outside, NULL);
  for (size_t i = 0; i < w.calls_by_threads.count; ++i) {
    const Event *call = w.calls_by_threads.items[i];
    p->is_concurrent |= call->callee ? call->callee->may_offload
                                     : !call->is_doubtful || p->has_callbacks;
  }
  ferry_index_events(p);
  return true;
}

void ferry_close_program(Program *p) { ferry_close_reader(&p->reader); }
