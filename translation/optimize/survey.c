/* One walk over a module, for its constructs and for what bears on them all:
 * where globals are named, and who else may be offloading at the same time. */
#include "translation/optimize/parts.h"

typedef struct {
  Reader *reader;
  Survey survey;
  Table offloaders; /* functions with a construct, or a call that may have */
  FERRY_LIST(MlirOperation) called_by_threads;
} Walk;

typedef struct {
  MlirOperation function;
  bool in_kernel, in_threads;
} Scope;

static void note_address(Walk *walk, MlirOperation op) {
  Arena *arena = &walk->reader->arena;
  const void *name = ferry_attribute(op, "global_name").ptr;
  Addresses *list = ferry_table_get(&walk->survey.addresses, name);
  if (!list) {
    list = FERRY_NEW(arena, Addresses, 1);
    ferry_table_set(arena, &walk->survey.addresses, name, list);
  }
  *FERRY_PUSH(arena, *list) = mlirOperationGetResult(op, 0);
}

static void note_offloader(Walk *walk, Scope scope) {
  ferry_table_set(&walk->reader->arena, &walk->offloaders, scope.function.ptr,
                  scope.function.ptr);
}

static void note_call(Walk *walk, MlirOperation op, Scope scope) {
  MlirAttribute symbol = ferry_attribute(op, "callee");
  MlirOperation callee =
      symbol.ptr ? ferry_find_symbol(walk->reader, symbol) : (MlirOperation){0};
  bool is_function = ferry_op_is(callee, "llvm.func");
  bool in_sight = is_function && ferry_entry_block(callee, 0).ptr;
  if (is_function && !in_sight &&
      ferry_is_runtime_function(ferry_string_attribute(callee, "sym_name")))
    return;
  note_offloader(walk, scope);
  walk->survey.calls_out |= !in_sight;
  walk->survey.is_concurrent |= scope.in_threads && !in_sight;
  if (scope.in_threads && in_sight)
    *FERRY_PUSH(&walk->reader->arena, walk->called_by_threads) = callee;
}

static bool is_call(MlirOperation op) {
  return ferry_op_is(op, "llvm.call") || ferry_op_is(op, "llvm.invoke") ||
         ferry_op_is(op, "func.call") || ferry_op_is(op, "func.call_indirect");
}

static bool starts_threads(MlirOperation op) {
  return ferry_op_is(op, "omp.parallel") || ferry_op_is(op, "omp.teams") ||
         ferry_op_is(op, "omp.task") || ferry_op_is(op, "omp.taskloop");
}

static void visit(Walk *walk, MlirOperation op, Scope scope) {
  ConstructKind kind;
  if (ferry_construct_kind(op, &kind)) {
    *FERRY_PUSH(&walk->reader->arena, walk->survey.constructs) = op;
    note_offloader(walk, scope);
    walk->survey.is_concurrent |=
        scope.in_threads || ferry_has_attribute(op, "nowait");
    scope.in_kernel |= kind == CONSTRUCT_TARGET;
  } else if (ferry_op_is(op, "llvm.mlir.addressof")) {
    note_address(walk, op);
  } else if (!scope.in_kernel && is_call(op)) {
    note_call(walk, op, scope);
  }
  if (!mlirOperationGetNumRegions(op) || ferry_op_is(op, "builtin.module"))
    return;
  scope.in_threads |= starts_threads(op);
  for (intptr_t r = 0; r < mlirOperationGetNumRegions(op); ++r)
    for (MlirBlock block = ferry_entry_block(op, r); block.ptr;
         block = mlirBlockGetNextInRegion(block))
      for (MlirOperation inner = mlirBlockGetFirstOperation(block); inner.ptr;
           inner = mlirOperationGetNextInBlock(inner))
        visit(walk, inner, scope);
}

Survey ferry_survey(Reader *reader) {
  Walk walk = {.reader = reader};
  MlirBlock body = ferry_entry_block(reader->module, 0);
  for (MlirOperation op = mlirBlockGetFirstOperation(body); op.ptr;
       op = mlirOperationGetNextInBlock(op)) {
    walk.survey.has_main |=
        ferry_op_is(op, "llvm.func") && ferry_entry_block(op, 0).ptr &&
        ferry_text_is(ferry_string_attribute(op, "sym_name"), "main");
    visit(&walk, op, (Scope){.function = op});
  }
  for (size_t i = 0; i < walk.called_by_threads.count; ++i)
    if (ferry_table_get(&walk.offloaders, walk.called_by_threads.items[i].ptr))
      walk.survey.is_concurrent = true;
  return walk.survey;
}
