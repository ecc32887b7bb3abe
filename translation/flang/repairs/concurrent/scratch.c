/* An iteration of `do concurrent` may set an array, a record or a pointer that
 * no clause names, and then read it. Flang shares it, so the threads race. A
 * copy for each thread would be wrong for an array that the iterations fill
 * together, and the two cannot always be told apart. So an assignment gets a
 * warning if its place does not depend on the iteration, and the variable is
 * read later. */
#include "translation/flang/repairs/concurrent/concurrent.h"
#include "translation/support/table.h"

typedef struct {
  Arena *arena;
  MlirOperation nest;
  Table varying; /* values, and variables' contents, that follow the indices */
  Values pending;
  Table assignments; /* the latest to each part of a variable */
  Table reported;
} Search;

/* A variable, or a part of one. */
typedef struct {
  MlirOperation variable; /* its hlfir.declare, or a null op */
  const void *key;        /* the same for all elements of one component */
  bool has_varying_subscript;
} Part;

static Part part_at(Search *s, MlirValue address) {
  Part part = {0};
  const char *path = "";
  for (MlirOperation op = ferry_defining_op(address);
       ferry_leads_within(op) || ferry_op_is(op, "hlfir.declare");
       op = ferry_defining_op(mlirOperationGetOperand(op, 0))) {
    MlirStringRef component = ferry_string_attribute(op, "component");
    if (component.length)
      path = ferry_format(s->arena, "%%%.*s%s", (int)component.length,
                          component.data, path);
    if (ferry_op_is(op, "hlfir.declare"))
      part.variable = op;
    for (intptr_t i = 1; i < mlirOperationGetNumOperands(op); ++i)
      if (ferry_table_get(&s->varying, mlirOperationGetOperand(op, i).ptr))
        part.has_varying_subscript = true;
  }
  if (part.variable.ptr) {
    path = ferry_format(s->arena, "%p%s", part.variable.ptr, path);
    part.key = mlirIdentifierGet(mlirOperationGetContext(s->nest),
                                 mlirStringRefCreateFromCString(path))
                   .ptr;
  }
  return part;
}

static void add_varying(Search *s, MlirValue value) {
  if (ferry_table_get(&s->varying, value.ptr))
    return;
  ferry_table_set(s->arena, &s->varying, value.ptr, value.ptr);
  *FERRY_PUSH(s->arena, s->pending) = value;
}

static void add_arguments(Search *s, MlirBlock block) {
  for (intptr_t i = 0; block.ptr && i < mlirBlockGetNumArguments(block); ++i)
    add_varying(s, mlirBlockGetArgument(block, i));
}

static void add_values_of(Search *s, MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
    add_varying(s, mlirOperationGetResult(op, i));
  if (mlirOperationGetNumRegions(op))
    add_arguments(s, ferry_entry_block(op, 0));
}

static void follow_use(Search *s, MlirOperation user) {
  /* An array's bounds do not change with its contents. */
  if (ferry_op_is(user, "fir.box_dims") &&
      !part_at(s, mlirOperationGetOperand(user, 0)).has_varying_subscript)
    return;
  add_values_of(s, user);
  for (intptr_t i = 0; i < mlirOperationGetNumSuccessors(user); ++i)
    add_arguments(s, mlirOperationGetSuccessor(user, i));
  if (ferry_op_is(user, "fir.result") ||
      ferry_op_is(user, "hlfir.yield_element"))
    add_values_of(s, mlirOperationGetParentOperation(user));
  bool is_call = ferry_op_is(user, "fir.call");
  if (!is_call && !ferry_op_is(user, "fir.store") &&
      !ferry_op_is(user, "hlfir.assign"))
    return;
  for (intptr_t i = !is_call; i < mlirOperationGetNumOperands(user); ++i) {
    MlirValue address = mlirOperationGetOperand(user, i);
    MlirOperation variable = part_at(s, address).variable;
    add_varying(s, address);
    if (variable.ptr)
      add_values_of(s, variable);
  }
}

static void find_varying(Search *s) {
  Table followed = {0};
  add_values_of(s, s->nest);
  while (s->pending.count)
    for (MlirOpOperand use =
             mlirValueGetFirstUse(s->pending.items[--s->pending.count]);
         use.ptr; use = mlirOpOperandGetNextUse(use)) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      if (ferry_table_get(&followed, user.ptr))
        continue;
      ferry_table_set(s->arena, &followed, user.ptr, user.ptr);
      follow_use(s, user);
    }
}

static bool is_element(MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  return ferry_op_is(op, "fir.load") &&
         ferry_op_is(ferry_defining_op(mlirOperationGetOperand(op, 0)),
                     "hlfir.designate");
}

/* As `i == 1` does, also as part of a conjunction. `kind(i) == 1` does not. */
static bool picks_one_iteration(const Search *s, MlirValue condition) {
  enum { EQUAL };
  MlirOperation test = ferry_defining_op(condition);
  if (!ferry_table_get(&s->varying, condition.ptr) ||
      !ferry_op_is_among(test, FERRY_NAMES("arith.andi", "arith.cmpi")))
    return false;
  MlirValue a = mlirOperationGetOperand(test, 0),
            b = mlirOperationGetOperand(test, 1);
  if (ferry_op_is(test, "arith.andi"))
    return picks_one_iteration(s, a) || picks_one_iteration(s, b);
  return mlirIntegerAttrGetValueInt(ferry_attribute(test, "predicate")) ==
             EQUAL &&
         !is_element(a) && !is_element(b);
}

static bool is_for_one_iteration(const Search *s, MlirOperation op) {
  while ((op = ferry_ancestor(op, "fir.if")).ptr &&
         ferry_is_within(op, s->nest))
    if (picks_one_iteration(s, mlirOperationGetOperand(op, 0)))
      return true;
  return false;
}

/* Assignments in both branches of an `if` count as one in its place. */
static void note_assignment(Search *s, MlirOperation op, const void *key) {
  MlirOperation earlier = ferry_as_op(ferry_table_get(&s->assignments, key));
  MlirOperation branch = ferry_ancestor(op, "fir.if");
  if (earlier.ptr && branch.ptr &&
      mlirOperationGetBlock(earlier).ptr == ferry_entry_block(branch, 0).ptr &&
      mlirOperationGetBlock(op).ptr == ferry_entry_block(branch, 1).ptr)
    op = branch;
  ferry_table_set(s->arena, &s->assignments, key, op.ptr);
}

static bool is_shared(Search *s, MlirOperation variable) {
  MlirOperation map =
      ferry_map_of_argument(mlirOperationGetOperand(variable, 0));
  return map.ptr && ferry_is_concurrent_map(map) &&
         !ferry_is_captured_scalar(s->arena, map);
}

static void note_read(Search *s, MlirOperation reader, MlirValue address) {
  Part part = part_at(s, address);
  if (!part.key || ferry_table_get(&s->reported, part.variable.ptr))
    return;
  void *found = ferry_table_get(&s->assignments, part.key);
  if (!found)
    found = ferry_table_get(
        &s->assignments,
        part_at(s, mlirOperationGetResult(part.variable, 0)).key);
  if (!found)
    return;
  MlirOperation branch = ferry_ancestor(ferry_as_op(found), "fir.if");
  if (branch.ptr && !ferry_is_within(reader, branch))
    return;
  ferry_table_set(s->arena, &s->reported, part.variable.ptr, found);
  ferry_warning(mlirOperationGetLocation(ferry_as_op(found)),
                "the iterations of this 'do concurrent' share '%s', so they "
                "may overwrite what another has yet to read; if it is scratch, "
                "name it in "
                "'local', or declare it in a block within the loop",
                ferry_declared_name(part.variable));
}

static MlirWalkResult visit(MlirOperation op, void *data) {
  Search *s = data;
  if (ferry_leads_within(op) || ferry_op_is(op, "hlfir.declare"))
    return MlirWalkResultAdvance;
  bool assigns =
      ferry_op_is(op, "hlfir.assign") || ferry_op_is(op, "fir.store");
  for (intptr_t i = 0; i < (assigns ? 1 : mlirOperationGetNumOperands(op)); ++i)
    note_read(s, op, mlirOperationGetOperand(op, i));
  Part part = assigns ? part_at(s, mlirOperationGetOperand(op, 1)) : (Part){0};
  if (part.key && !part.has_varying_subscript && is_shared(s, part.variable) &&
      !is_for_one_iteration(s, op))
    note_assignment(s, op, part.key);
  return MlirWalkResultAdvance;
}

void ferry_warn_of_concurrent_scratch(const Site *site) {
  Search search = {.arena = site->arena,
                   .nest = ferry_concurrent_loop(site->op)};
  if (!site->warns || !search.nest.ptr)
    return;
  find_varying(&search);
  mlirOperationWalk(search.nest, visit, &search, MlirWalkPreOrder);
}
