/* What a call does with addresses. A function of the module gets its caller's
 * pools, and one from elsewhere may keep them. The runtimes keep none. */
#include "translation/analysis/survey/survey.h"

#include "mlir-c/Dialect/LLVM.h"

/* Flang resets all of a procedure's allocatables from one null descriptor,
 * which must not put their data in one pool. */
static bool never_holds_address(Program *p, MlirValue address) {
  if (!ferry_op_is(ferry_defining_op(address), "llvm.alloca"))
    return false;
  int count = 0;
  for (MlirOpOperand use = mlirValueGetFirstUse(address);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    bool is_harmless = ferry_op_is(user, "llvm.intr.memcpy") ||
                       (ferry_op_is(user, "llvm.store") &&
                        !ferry_pool(p, mlirOperationGetOperand(user, 0)));
    if (++count > MAX_STEPS || mlirOpOperandGetOperandNumber(use) != 1 ||
        !is_harmless)
      return false;
  }
  return true;
}

void ferry_survey_copy(Walk *w, MlirOperation op) {
  MlirValue to = mlirOperationGetOperand(op, 0);
  MlirValue from = mlirOperationGetOperand(op, 1);
  int64_t size = 0;
  ferry_constant_integer(mlirOperationGetOperand(op, 2), &size);
  Event *read = ferry_add_event(w, EVENT_READ, op, from, 0);
  Event *write = ferry_add_event(w, EVENT_WRITE, op, to, 0);
  read->size = write->size = size > 0 ? size : 0;
  read->is_doubtful = write->is_doubtful = size <= 0;
  if (!ferry_pool(w->p, from))
    *FERRY_PUSH(w->p->arena, w->preset) =
        ferry_pointees(w->p, ferry_pool(w->p, to));
  else if (!never_holds_address(w->p, from))
    ferry_merge_contents(w->p, to, from);
}

static Event *add_call(Walk *w, MlirOperation op, Function *callee,
                       const MlirValue *arguments, size_t count) {
  Program *p = w->p;
  Event *call = ferry_add_event(w, EVENT_CALL, op, (MlirValue){0}, 0);
  call->callee = callee;
  call->arguments = arguments;
  call->argument_count = count;
  *FERRY_PUSH(p->arena, p->calls) = call;
  if (w->in_threads && !w->in_kernel)
    *FERRY_PUSH(p->arena, w->calls_by_threads) = call;
  if (callee)
    *FERRY_PUSH(p->arena, callee->callers) = call;
  intptr_t known = callee ? mlirBlockGetNumArguments(callee->block) : 0;
  for (intptr_t i = 0; i < (intptr_t)count || i < known; ++i)
    ferry_merge(i < known
                    ? ferry_pool(p, mlirBlockGetArgument(callee->block, i))
                    : p->outside,
                i < (intptr_t)count ? ferry_pool(p, arguments[i]) : p->outside);
  return call;
}

/* Arguments go last to first, so that a result is written after the reads. */
static void survey_runtime(Walk *w, MlirOperation op, const char *name) {
  static const struct {
    unsigned use;
    EventKind kind;
    int loads;
  } accesses[] = {{RUNTIME_READS, EVENT_READ, 0},
                  {RUNTIME_READS_DATA, EVENT_READ, 1},
                  {RUNTIME_WRITES_DATA, EVENT_WRITE, 1},
                  {RUNTIME_WRITES, EVENT_WRITE, 0},
                  {RUNTIME_WRITES_COMPONENTS, EVENT_WRITE, 2}};
  Pool *shared = NULL;
  unsigned uses = 0;
  for (intptr_t i = mlirOperationGetNumOperands(op); i-- > 0;) {
    MlirValue operand = mlirOperationGetOperand(op, i);
    Pool *pool = ferry_pool(w->p, operand), *data = ferry_pointees(w->p, pool);
    if (!pool)
      continue;
    unsigned use = ferry_runtime_use(&w->p->reader, op, name, i);
    use = use ? use : RUNTIME_WRITES;
    for (size_t a = 0; a < sizeof accesses / sizeof *accesses; ++a)
      if (use & accesses[a].use)
        ferry_add_event(w, accesses[a].kind, op, operand, accesses[a].loads)
            ->is_doubtful = accesses[a].use != RUNTIME_WRITES_DATA ||
                            !(use & RUNTIME_FILLS_DATA);
    uses |= use;
    if (use & RUNTIME_USES_TYPE)
      *FERRY_PUSH(w->p->arena, w->preset) = ferry_pointees(w->p, data);
    if (use & RUNTIME_REACHES_FURTHER)
      ferry_merge(w->p->outside, pool);
    data->has_storage |= (use & RUNTIME_ALLOCATES) != 0;
    if (use & (RUNTIME_IS_SHARED | RUNTIME_SHARES_DATA))
      shared = ferry_merge(shared, use & RUNTIME_IS_SHARED ? pool : data);
    else if (use & RUNTIME_COPIES_DATA)
      shared = ferry_merge(shared, ferry_pointees(w->p, data));
  }
  if (uses & (RUNTIME_USES_TYPE | RUNTIME_REACHES_FURTHER))
    add_call(w, op, NULL, NULL, 0)->is_doubtful =
        !(uses & RUNTIME_REACHES_FURTHER);
}

/* Whether a recipe's region gives back the storage that it got, or new. */
static bool yields_storage(const Function *region) {
  intptr_t last = mlirBlockGetNumArguments(region->block) - 1;
  for (MlirBlock b = region->block; b.ptr; b = mlirBlockGetNextInRegion(b)) {
    MlirOperation end = mlirBlockGetTerminator(b);
    MlirValue value = {0};
    if (ferry_op_is(end, "omp.yield") && mlirOperationGetNumOperands(end))
      value = mlirOperationGetOperand(end, 0);
    if (value.ptr && !ferry_op_is(ferry_defining_op(value), "llvm.alloca") &&
        (last < 1 ||
         value.ptr != mlirBlockGetArgument(region->block, last).ptr))
      return false;
  }
  return true;
}

/* A region with two arguments takes the original and the copy. One with one
 * takes the copy, unless it starts a reduction. The first two yield the
 * copy. */
void ferry_survey_recipe(Walk *w, MlirOperation op, MlirOperation recipe,
                         MlirValue original, MlirValue copy) {
  bool reduces = ferry_op_is(recipe, "omp.declare_reduction");
  MlirValue *pair = FERRY_NEW(w->p->arena, MlirValue, 2);
  pair[0] = original;
  pair[1] = copy;
  bool is_own = true;
  for (intptr_t r = 0; r < mlirOperationGetNumRegions(recipe); ++r) {
    Function *region = ferry_function(w->p, recipe, r);
    if (!region)
      continue;
    size_t count = (size_t)mlirBlockGetNumArguments(region->block);
    bool takes_copy = count == 1 && !(reduces && r == 1);
    add_call(w, op, region, pair + takes_copy,
             original.ptr && count <= 2 ? count : 0)
        ->is_doubtful = reduces;
    if (!original.ptr || r > 1)
      continue;
    ferry_merge(region->results, ferry_pool(w->p, copy));
    is_own &= yields_storage(region);
  }
  if (is_own)
    ferry_table_set(w->p->arena, &w->p->privates, copy.ptr, copy.ptr);
}

/* The mathematics of the C library are declared to touch no memory. */
static bool is_library(Reader *reader, MlirOperation function,
                       MlirStringRef name) {
  static const Word accesses[] = {
      {"read", 1}, {"write", 1}, {"readwrite", 1}, {"none", 2}, {0}};
  if (ferry_read_words(reader, ferry_attribute(function, "memory_effects"),
                       accesses) == 2 &&
      !ferry_shape(reader, mlirLLVMFunctionTypeGetReturnType(
                               ferry_type_attribute(function, "function_type")))
           ->pointers)
    return true;
  static const char *const prefixes[] = {"omp_get_", "omp_set_", "omp_is_",
                                         "omp_in_"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; ++i)
    if (ferry_text_begins(name, prefixes[i]))
      return true;
  return ferry_is_flang_runtime(function) || ferry_text_is(name, "free") ||
         ferry_text_is(name, "printf") || ferry_text_is(name, "puts");
}

/* Gives the pool of the results. */
static Pool *survey_callee(Walk *w, MlirOperation op) {
  Program *p = w->p;
  MlirOperation symbol =
      ferry_find_symbol(&p->reader, ferry_attribute(op, "callee"));
  Function *callee = symbol.ptr ? ferry_function(p, symbol, 0) : NULL;
  size_t count = (size_t)mlirOperationGetNumOperands(op);
  if (symbol.ptr && !callee) {
    MlirStringRef name = ferry_string_attribute(symbol, "sym_name");
    if (mlirOperationGetNumResults(op) == 1 &&
        ferry_is_allocation(mlirOperationGetResult(op, 0))) {
      ferry_add_event(w, EVENT_WRITE, op, mlirOperationGetResult(op, 0), 0);
      return ferry_new_storage(p);
    }
    if (count == 3 &&
        (ferry_text_is(name, "memcpy") || ferry_text_is(name, "memmove"))) {
      ferry_survey_copy(w, op);
      return ferry_pool(p, mlirOperationGetOperand(op, 0));
    }
    if (ferry_op_is(symbol, "llvm.func") &&
        is_library(&p->reader, symbol, name)) {
      survey_runtime(w, op, name.data);
      return ferry_is_flang_runtime(symbol) ? NULL : p->outside;
    }
    w->calls_outside |= !w->in_kernel;
  }
  MlirValue *arguments = FERRY_NEW(p->arena, MlirValue, count);
  for (size_t i = 0; i < count; ++i)
    arguments[i] = mlirOperationGetOperand(op, (intptr_t)i);
  add_call(w, op, callee, arguments, count);
  w->function->may_offload = true;
  return callee ? callee->results : p->outside;
}

void ferry_survey_call(Walk *w, MlirOperation op) {
  Pool *result = survey_callee(w, op);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
    ferry_define_pool(w->p, mlirOperationGetResult(op, i), result);
}
