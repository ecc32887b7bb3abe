/* The walk that finds a module's offload ops, and gives them to the repairs. */
#include "translation/flang/repairs/repairs.h"
#include "translation/flang/repairs/device_code.h"

typedef struct {
  MlirOperation op;
  unsigned kind;
} Found;

typedef struct {
  Arena arena;
  FERRY_LIST(Found) found;
  MlirOperation outer; /* the target that is being searched */
} Search;

static unsigned kind_of(MlirOperation op) {
  if (ferry_op_is(op, "omp.target"))
    return ON_TARGET;
  if (ferry_op_is(op, "omp.target_data") ||
      ferry_op_is(op, "omp.target_enter_data") ||
      ferry_op_is(op, "omp.target_exit_data") ||
      ferry_op_is(op, "omp.target_update"))
    return ON_DATA;
  if (ferry_op_is(op, "omp.declare_mapper"))
    return ON_MAPPER;
  return ferry_op_is(op, "func.func") && ferry_entry_block(op, 0).ptr &&
                 ferry_has_attribute(op, "omp.declare_target")
             ? ON_ROUTINE
             : 0;
}

/* A `do concurrent` within a target becomes another, which comes first. */
static MlirWalkResult find(MlirOperation op, void *data) {
  Search *search = data;
  unsigned kind = kind_of(op);
  if (kind == ON_TARGET && op.ptr != search->outer.ptr) {
    MlirOperation outer = search->outer;
    search->outer = op;
    mlirOperationWalk(op, find, search, MlirWalkPreOrder);
    search->outer = outer;
    *FERRY_PUSH(&search->arena, search->found) = (Found){op, kind};
    return MlirWalkResultSkip;
  }
  if (kind && !search->outer.ptr)
    *FERRY_PUSH(&search->arena, search->found) = (Found){op, kind};
  return MlirWalkResultAdvance;
}

static void take_steps(Site site, unsigned kind, Stage stage) {
  static const Step *const lists[] = {ferry_concurrent_steps, ferry_map_steps,
                                      ferry_sharing_steps, ferry_kernel_steps,
                                      NULL};
  for (const Step *const *list = lists; *list; ++list)
    for (const Step *step = *list; step->repair; ++step) {
      if (step->stage != stage || !(step->on & kind))
        continue;
      Arena arena = {0};
      site.arena = &arena;
      step->repair(&site);
      ferry_free_arena(&arena);
    }
}

bool ferry_repair(MlirOperation module, Stage stage) {
  bool failed = false;
  Site site = {.op = module,
               .module = module,
               .failed = &failed,
               .warns = !ferry_is_device_module(module)};
  take_steps(site, ON_ANY_MODULE, stage);
  Search search = {0};
  mlirOperationWalk(module, find, &search, MlirWalkPreOrder);
  if (!search.found.count)
    return !failed;
  *FERRY_PUSH(&search.arena, search.found) = (Found){module, ON_MODULE};
  site.symbols = mlirSymbolTableCreate(module);
  for (size_t i = 0; i < search.found.count; ++i) {
    site.op = search.found.items[i].op;
    take_steps(site, search.found.items[i].kind, stage);
  }
  mlirSymbolTableDestroy(site.symbols);
  ferry_free_arena(&search.arena);
  return !failed;
}
