#include "translation/flang/repairs/device_code.h"
#include "translation/support/table.h"

bool ferry_is_device_routine(Arena *arena, MlirOperation op) {
  MlirAttribute mark = ferry_attribute(op, "omp.declare_target");
  return ferry_op_is(op, "func.func") && mark.ptr &&
         !ferry_has_word(arena, mark, "host");
}

void ferry_declare_target(MlirOperation function) {
  ferry_set_parsed(function, "omp.declare_target",
                   "#omp.declaretarget<device_type = (any), "
                   "capture_clause = (to), automap = false>");
}

MlirOperation ferry_addressed_function(MlirSymbolTable symbols,
                                       MlirOperation op) {
  if (!ferry_op_is(op, "fir.address_of"))
    return (MlirOperation){0};
  MlirOperation symbol = ferry_named_op(symbols, ferry_attribute(op, "symbol"));
  return ferry_op_is(symbol, "func.func") ? symbol : (MlirOperation){0};
}

typedef struct {
  const Site *site;
  FERRY_LIST(MlirOperation) bodies;
  Table seen;
  MlirOperationWalkCallback visit;
  void *data;
} Reach;

static void add_body(Reach *reach, MlirOperation op) {
  if (!op.ptr || ferry_table_get(&reach->seen, op.ptr))
    return;
  ferry_table_set(reach->site->arena, &reach->seen, op.ptr, op.ptr);
  *FERRY_PUSH(reach->site->arena, reach->bodies) = op;
}

static MlirWalkResult find_body(MlirOperation op, void *data) {
  Reach *reach = data;
  if (!ferry_op_is(op, "omp.target") &&
      !ferry_is_device_routine(reach->site->arena, op))
    return MlirWalkResultAdvance;
  add_body(reach, op);
  return MlirWalkResultSkip;
}

static MlirWalkResult follow_calls(MlirOperation op, void *data) {
  Reach *reach = data;
  MlirSymbolTable symbols = reach->site->symbols;
  add_body(reach, ferry_op_is(op, "fir.call")
                      ? ferry_named_op(symbols, ferry_attribute(op, "callee"))
                      : ferry_addressed_function(symbols, op));
  return reach->visit(op, reach->data);
}

void ferry_walk_device_code(const Site *site, MlirOperationWalkCallback visit,
                            void *data) {
  Reach reach = {.site = site, .visit = visit, .data = data};
  mlirOperationWalk(site->module, find_body, &reach, MlirWalkPreOrder);
  for (size_t i = 0; i < reach.bodies.count; ++i)
    mlirOperationWalk(reach.bodies.items[i], follow_calls, &reach,
                      MlirWalkPreOrder);
}
