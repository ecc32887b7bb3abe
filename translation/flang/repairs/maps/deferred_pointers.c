/* A deferred construct reads the descriptors of its pointers and allocatables
 * when it runs. A routine that goes on to point one elsewhere, as in a swap of
 * two buffers or a loop over columns, would race with that. So would one that
 * returns, if the pointer is its own.
 *
 * A construct is therefore not deferred if its routine may do either before it
 * waits: `nowait` allows the deferral, and does not demand it. */
#include "translation/flang/flang.h"
#include "translation/flang/repairs/maps/maps.h"
#include "translation/support/table.h"

typedef struct {
  Arena *arena;
  Table variables; /* the declarations of those that the construct maps */
  bool has_local_pointer, may_change;
  FERRY_LIST(MlirOperation) starts; /* of code that is still to be searched */
  Table seen;
} Search;

/* The declaration of the variable that an address is reached from. */
static MlirOperation variable_of(MlirValue address) {
  MlirOperation op = ferry_defining_op(address);
  while (ferry_leads_within(op))
    op = ferry_defining_op(mlirOperationGetOperand(op, 0));
  return ferry_op_is(op, "hlfir.declare") ? op : (MlirOperation){0};
}

static bool is_mapped_descriptor(Search *search, MlirValue value) {
  MlirOperation variable = variable_of(value);
  return variable.ptr && ferry_table_get(&search->variables, variable.ptr) &&
         ferry_is_box_address(ferry_type_of(search->arena, value));
}

static MlirWalkResult find_change(MlirOperation op, void *data) {
  Search *search = data;
  if (ferry_op_is(op, "omp.target"))
    return MlirWalkResultSkip;
  if (ferry_op_is(op, "fir.store") || ferry_op_is(op, "fir.call") ||
      ferry_op_is(op, "fir.dispatch"))
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
      search->may_change |=
          is_mapped_descriptor(search, mlirOperationGetOperand(op, i));
  return MlirWalkResultAdvance;
}

static void go_on_at(Search *search, MlirOperation op) {
  *FERRY_PUSH(search->arena, search->starts) = op;
}

static void leave_block(Search *search, MlirOperation last) {
  static const char *const waiting[] = {"omp.parallel", "omp.taskgroup", NULL};
  static const char *const loops[] = {"fir.do_loop", "fir.iterate_while",
                                      "omp.loop_nest", NULL};
  MlirOperation parent = mlirOperationGetParentOperation(last);
  intptr_t count = mlirOperationGetNumSuccessors(last);
  for (intptr_t i = 0; i < count; ++i)
    go_on_at(search,
             mlirBlockGetFirstOperation(mlirOperationGetSuccessor(last, i)));
  if (count || ferry_op_is_among(parent, waiting))
    return;
  if (ferry_op_is(parent, "func.func")) {
    search->may_change |=
        search->has_local_pointer && ferry_op_is(last, "func.return") &&
        !ferry_is_main_program(ferry_string_attribute(parent, "sym_name").data);
    return;
  }
  if (ferry_op_is_among(parent, loops))
    go_on_at(search, mlirBlockGetFirstOperation(ferry_entry_block(parent, 0)));
  /* The wrapper of a loop has no terminator. */
  if (mlirOperationGetNextInBlock(parent).ptr)
    go_on_at(search, mlirOperationGetNextInBlock(parent));
  else
    leave_block(search, parent);
}

static void search_from(Search *search, MlirOperation op) {
  for (; op.ptr && !ferry_table_get(&search->seen, op.ptr);
       op = mlirOperationGetNextInBlock(op)) {
    ferry_table_set(search->arena, &search->seen, op.ptr, op.ptr);
    if (ferry_op_is(op, "omp.taskwait") || ferry_op_is(op, "omp.barrier"))
      return;
    mlirOperationWalk(op, find_change, search, MlirWalkPreOrder);
    if (!mlirOperationGetNextInBlock(op).ptr)
      leave_block(search, op);
  }
}

static void note_variable(Search *search, MlirOperation variable) {
  MlirValue storage = mlirOperationGetOperand(variable, 0);
  MlirStringRef type = ferry_type_of(search->arena, storage);
  if (!ferry_holds_descriptor(type))
    return;
  ferry_table_set(search->arena, &search->variables, variable.ptr,
                  variable.ptr);
  search->has_local_pointer |=
      ferry_is_pointer(type) &&
      ferry_op_is(ferry_defining_op(storage), "fir.alloca");
}

void ferry_wait_before_repointing(const Site *site) {
  if (!ferry_has_attribute(site->op, "nowait"))
    return;
  Search search = {.arena = site->arena};
  MapOps maps = ferry_maps_of(site->arena, site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation variable = variable_of(ferry_map_address(maps.items[i]));
    if (variable.ptr)
      note_variable(&search, variable);
  }
  if (search.variables.count)
    go_on_at(&search, site->op);
  while (search.starts.count && !search.may_change)
    search_from(&search, search.starts.items[--search.starts.count]);
  if (search.may_change)
    ferry_remove_attribute(site->op, "nowait");
}
