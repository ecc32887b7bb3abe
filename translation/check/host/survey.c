/* The walk over a module. It cuts functions into runs, with the regions of an
 * op spliced in where the op stands, and hands each op on. It does not enter
 * kernels: what they do is the analysis's to say. */
#include "translation/check/host/host.h"

static bool is_function(MlirOperation op) {
  return ferry_op_is(op, "llvm.func") || ferry_op_is(op, "func.func");
}

Function *ferry_function(Host *host, MlirOperation op) {
  if (!is_function(op) || mlirBlockIsNull(ferry_entry_block(op, 0)))
    return NULL;
  Function *function = ferry_table_get(&host->functions, op.ptr);
  if (!function) {
    function = FERRY_NEW(host->arena, Function, 1);
    function->op = op;
    function->results = FERRY_NEW(host->arena, Pool, 1);
    ferry_table_set(host->arena, &host->functions, op.ptr, function);
  }
  return function;
}

static Run *first_run(Host *host, MlirBlock block) {
  Run *run = ferry_table_get(&host->blocks, block.ptr);
  if (!run) {
    run = FERRY_NEW(host->arena, Run, 1);
    run->op = mlirBlockGetFirstOperation(block).ptr;
    ferry_table_set(host->arena, &host->blocks, block.ptr, run);
  }
  return run;
}

static void link_runs(Host *host, Run *from, Run *to) {
  *FERRY_PUSH(host->arena, from->next) = to;
}

static void start_run(Host *host, Run *run) {
  run->index = host->runs.count;
  run->first = run->end = host->events.count;
  *FERRY_PUSH(host->arena, host->runs) = host->run = run;
}

static Run *continue_in_new_run(Host *host, MlirOperation op) {
  Run *run = FERRY_NEW(host->arena, Run, 1);
  run->op = op.ptr;
  link_runs(host, host->run, run);
  start_run(host, run);
  return run;
}

static bool walk_op(Host *host, MlirOperation op);

/* Control leaves the region for `after`, or with none, leaves the function. */
static bool walk_region(Host *host, MlirRegion region, Run *after) {
  for (MlirBlock block = mlirRegionGetFirstBlock(region); block.ptr;
       block = mlirBlockGetNextInRegion(block)) {
    start_run(host, first_run(host, block));
    MlirOperation last = {0};
    for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
         op = mlirOperationGetNextInBlock(op)) {
      if (!walk_op(host, op))
        return false;
      last = op;
    }
    intptr_t count = last.ptr ? mlirOperationGetNumSuccessors(last) : 0;
    for (intptr_t i = 0; i < count; ++i)
      link_runs(host, host->run,
                first_run(host, mlirOperationGetSuccessor(last, i)));
    if (count || ferry_op_is(last, "llvm.unreachable"))
      continue;
    if (after)
      link_runs(host, host->run, after);
    host->run->returns = !after;
  }
  return true;
}

static bool is_loop(MlirOperation op) {
  static const char *const names[] = {"omp.loop_nest", "omp.canonical_loop",
                                      "scf.for",       "scf.while",
                                      "scf.parallel",  "affine.for"};
  for (size_t i = 0; i < sizeof names / sizeof *names; ++i)
    if (ferry_op_is(op, names[i]))
      return true;
  return false;
}

/* An OpenMP region is entered; of any other op, any region or none may be. */
static bool walk_regions(Host *host, MlirOperation op) {
  bool repeats = is_loop(op);
  Run *head = repeats ? continue_in_new_run(host, op) : host->run;
  Run *join = FERRY_NEW(host->arena, Run, 1);
  MlirStringRef name = ferry_op_name(op);
  name.length = name.length < 4 ? name.length : 4;
  if (!repeats && !ferry_text_is(name, "omp."))
    link_runs(host, head, join);
  for (intptr_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    MlirBlock entry = ferry_entry_block(op, i);
    link_runs(host, head, entry.ptr ? first_run(host, entry) : join);
    if (!walk_region(host, mlirOperationGetRegion(op, i), join))
      return false;
  }
  start_run(host, join);
  if (repeats) {
    link_runs(host, join, head);
    host->run = head;
    continue_in_new_run(host, op);
  }
  return true;
}

static bool walk_op(Host *host, MlirOperation op) {
  ConstructKind kind;
  if (!ferry_construct_kind(op, &kind)) {
    ferry_survey_op(host, op);
    return !mlirOperationGetNumRegions(op) || walk_regions(host, op);
  }
  Site *site = ferry_open_site(host, op);
  if (!site || (kind == CONSTRUCT_DATA && !walk_regions(host, op)))
    return false;
  ferry_close_site(host, site);
  return true;
}

static bool walk_function(Host *host, Function *function) {
  host->function = function;
  function->first = host->events.count;
  function->entry = first_run(host, ferry_entry_block(function->op, 0));
  bool is_valid =
      walk_region(host, mlirOperationGetRegion(function->op, 0), NULL);
  function->end = host->events.count;
  host->function = NULL;
  return is_valid;
}

/* An initial value may hold addresses. Constants have no pool, so what they
 * name is lost sight of. */
static void walk_initializer(Host *host, MlirOperation global) {
  MlirBlock body = ferry_entry_block(global, 0);
  Pool *pool = ferry_global_pool(host, global);
  for (MlirOperation op = body.ptr ? mlirBlockGetFirstOperation(body)
                                   : (MlirOperation){0};
       op.ptr; op = mlirOperationGetNextInBlock(op)) {
    if (!ferry_op_is(op, "llvm.mlir.addressof"))
      continue;
    ferry_survey_op(host, op);
    ferry_merge(pool ? ferry_pointees(host, pool) : host->outside,
                ferry_pool(host, mlirOperationGetResult(op, 0)));
  }
}

/* Code outside the module can use this symbol. */
static void expose(Host *host, MlirOperation op) {
  Function *function = ferry_function(host, op);
  if (function) {
    MlirBlock entry = ferry_entry_block(op, 0);
    ferry_merge(host->outside, function->results);
    for (intptr_t i = 0; i < mlirBlockGetNumArguments(entry); ++i)
      ferry_merge(host->outside,
                  ferry_pool(host, mlirBlockGetArgument(entry, i)));
  } else if (ferry_op_is(op, "llvm.mlir.global")) {
    ferry_merge(host->outside, ferry_global_pool(host, op));
  }
}

/* A module that has `main`, and calls nothing but itself and the runtime, is
 * all of the program that ever runs. */
static void expose_symbols(Host *host, MlirOperation first) {
  MlirOperation main = ferry_find_symbol(
      host->reader,
      mlirFlatSymbolRefAttrGet(mlirOperationGetContext(host->reader->module),
                               mlirStringRefCreateFromCString("main")));
  bool is_whole = ferry_function(host, main) && !host->calls_outside;
  for (MlirOperation op = first; op.ptr; op = mlirOperationGetNextInBlock(op))
    if (op.ptr == main.ptr ||
        (!is_whole && !ferry_has_local_linkage(host->reader, op)))
      expose(host, op);
}

bool ferry_survey_host(Host *host, Reader *reader) {
  *host = (Host){.reader = reader,
                 .arena = &reader->arena,
                 .analysis = {.reader = reader},
                 .outside = FERRY_NEW(&reader->arena, Pool, 1)};
  *host->outside = (Pool){.pointees = host->outside, .is_outside = true};
  MlirOperation first =
      mlirBlockGetFirstOperation(ferry_entry_block(reader->module, 0));
  for (MlirOperation op = first; op.ptr; op = mlirOperationGetNextInBlock(op)) {
    Function *function = ferry_function(host, op);
    ConstructKind kind;
    if (function && !walk_function(host, function))
      return false;
    if (ferry_construct_kind(op, &kind) && !ferry_open_site(host, op))
      return false;
    if (ferry_op_is(op, "llvm.mlir.global"))
      walk_initializer(host, op);
  }
  expose_symbols(host, first);
  ferry_index_events(host);
  ferry_find_loops(host);
  ferry_find_presence(host);
  return true;
}
