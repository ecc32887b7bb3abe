/* Opens and closes a construct within device code. Opening it refuses the
 * clauses that Ferry cannot lower. */
#include "translation/emit/kernel/nested/nested.h"

static bool check_recipes(const Nested *n, ClauseKind clause,
                          const char *recipe_name) {
  const Directive *d = &n->directive;
  for (size_t i = 0; i < d->clauses[clause].count; ++i) {
    MlirOperation recipe = ferry_clause_recipe(&n->unit->reader, d, clause, i);
    if (!ferry_op_is(recipe, recipe_name))
      return ferry_error(mlirOperationGetLocation(d->op),
                         "variable %zu of this clause names no %s", i + 1,
                         recipe_name);
    MlirType type = ferry_type_attribute(recipe, "type");
    if (!ferry_shape(&n->unit->reader, type)->type)
      return ferry_error(mlirOperationGetLocation(recipe),
                         "the type of this %s has no size", recipe_name);
  }
  return true;
}

static bool check_clauses(const Nested *n) {
  static const Word modifiers[] = {{"inscan", 1}, {"task", 1}, {0}};
  const Directive *d = &n->directive;
  MlirLocation loc = mlirOperationGetLocation(d->op);
  const char *name = ferry_op_name(d->op).data;
  if (mlirOperationGetNumRegions(d->op) && !ferry_entry_block(d->op, 0).ptr)
    return ferry_error(
        loc, "the region of %s is empty; end it with omp.terminator", name);
  if (d->clauses[CLAUSE_ALLOCATE].count)
    return ferry_error(loc,
                       "%s in device code cannot have an allocate clause; "
                       "remove it, or call omp_alloc",
                       name);
  if (d->clauses[CLAUSE_DETACH].count)
    return ferry_error(loc, "a task on a GPU runs at once, and cannot be "
                            "detached; remove the detach clause");
  if (ferry_read_words(&n->unit->reader,
                       ferry_attribute(d->op, "reduction_mod"), modifiers))
    return ferry_error(loc, "a reduction in device code cannot have the inscan "
                            "or the task modifier");
  return check_recipes(n, CLAUSE_PRIVATE, "omp.private") &&
         check_recipes(n, CLAUSE_REDUCTION, "omp.declare_reduction");
}

bool ferry_open_nested(Nested *n, Unit *unit, MlirOperation op) {
  *n = (Nested){
      .unit = unit, .outer = unit->nested, .directive = ferry_directive(op)};
  unit->nested = n;
  return check_clauses(n);
}

void ferry_close_nested(Nested *n) {
  n->unit->nested = n->outer;
  ferry_free_arena(&n->arena);
}
