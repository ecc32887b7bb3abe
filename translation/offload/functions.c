/* The module's functions, and which of them call which. */
#include "translation/offload/offloader.h"

Function *ferry_track_function(Offloader *o, MlirOperation op) {
  Function *function = FERRY_NEW(&o->arena, Function, 1);
  function->op = op;
  ferry_table_set(&o->arena, &o->function_of, op.ptr, function);
  return function;
}

static MlirOperation named_by(const Offloader *o, MlirOperation op,
                              const char *attribute) {
  MlirAttribute name = ferry_attribute(op, attribute);
  return name.ptr ? mlirSymbolTableLookup(
                        o->symbols, mlirSymbolRefAttrGetRootReference(name))
                  : (MlirOperation){0};
}

Function *ferry_callee_of(const Offloader *o, MlirOperation op) {
  if (!ferry_op_is(op, "func.call") && !ferry_op_is(op, "llvm.call"))
    return NULL;
  MlirOperation callee = named_by(o, op, "callee");
  return callee.ptr ? ferry_table_get(&o->function_of, callee.ptr) : NULL;
}

MlirOperation ferry_global_behind(const Offloader *o, MlirOperation op) {
  return named_by(o, op, "name");
}

bool ferry_gets_constant(const Offloader *o, MlirOperation op) {
  if (!ferry_op_is(op, "memref.get_global"))
    return false;
  MlirOperation global = ferry_global_behind(o, op);
  return ferry_has_attribute(global, "constant") &&
         ferry_has_attribute(global, "initial_value");
}

typedef struct {
  Offloader *offloader;
  Arena arena;
  FERRY_LIST(Function *) stack;
} Calls;

static MlirWalkResult push_callee(MlirOperation op, void *data) {
  Calls *calls = data;
  Function *callee = ferry_callee_of(calls->offloader, op);
  if (callee) {
    callee->is_called = true;
    *FERRY_PUSH(&calls->arena, calls->stack) = callee;
  }
  return MlirWalkResultAdvance;
}

/* A depth-first search on a stack of its own. A null entry says that all the
 * callees of the function below it are done. */
void ferry_list_functions(Offloader *o, MlirOperation module) {
  Calls calls = {.offloader = o};
  Table seen = {0};
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    if (ferry_op_is(op, "func.func") || ferry_op_is(op, "llvm.func"))
      ferry_track_function(o, op);
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op)) {
    Function *first = ferry_table_get(&o->function_of, op.ptr);
    if (first)
      *FERRY_PUSH(&calls.arena, calls.stack) = first;
    while (calls.stack.count) {
      Function *function = calls.stack.items[--calls.stack.count];
      if (!function) {
        *FERRY_PUSH(&o->arena, o->functions) =
            calls.stack.items[--calls.stack.count];
      } else if (!ferry_table_get(&seen, function)) {
        ferry_table_set(&calls.arena, &seen, function, function);
        *FERRY_PUSH(&calls.arena, calls.stack) = function;
        *FERRY_PUSH(&calls.arena, calls.stack) = NULL;
        mlirOperationWalk(function->op, push_callee, &calls, MlirWalkPreOrder);
      }
    }
  }
  ferry_free_arena(&calls.arena);
}

void ferry_pass_on_role(Offloader *o, MlirOperation op, Role role) {
  Calls calls = {.offloader = o};
  mlirOperationWalk(op, push_callee, &calls, MlirWalkPreOrder);
  while (calls.stack.count) {
    Function *function = calls.stack.items[--calls.stack.count];
    if (function->role >= role)
      continue;
    function->role = role;
    mlirOperationWalk(function->op, push_callee, &calls, MlirWalkPreOrder);
  }
  ferry_free_arena(&calls.arena);
}
