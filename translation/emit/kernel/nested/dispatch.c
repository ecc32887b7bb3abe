/* Which constructs within device code are Ferry's, and what it refuses of them.
 * Upstream keeps those that it lowers rightly in place: most atomics,
 * flushes and masked regions, and on libomp also tasks, critical and ordered
 * regions. */
#include "translation/emit/kernel/nested/nested.h"

#include <string.h>

static bool check_recipes(const Nested *n, ClauseKind clause,
                          const char *recipe_name) {
  const Directive *d = &n->directive;
  for (size_t i = 0; i < d->clauses[clause].count; ++i) {
    MlirOperation recipe =
        ferry_find_symbol(&n->unit->reader, ferry_clause_symbol(d, clause, i));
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
  *n = (Nested){.unit = unit,
                .outer = unit->nested,
                .directive = ferry_directive(op),
                .ident = LLVMConstNull(unit->ptr)};
  unit->nested = n;
  /* A GPU's runtime has no use for source positions, and nor has a simd loop.
   */
  if (!ferry_on_gpu(n) && !ferry_is_directive(n, DIRECTIVE_SIMD)) {
    MlirStringRef function =
        ferry_string_attribute(ferry_ancestor(op, "llvm.func"), "sym_name");
    n->ident =
        ferry_ident(unit, ferry_read_source(mlirOperationGetLocation(op)),
                    function.length ? function.data : "");
  }
  return check_clauses(n);
}

void ferry_close_nested(Nested *n) {
  n->unit->nested = n->outer;
  ferry_free_arena(&n->arena);
}

/* On a GPU a task runs at once, on the thread that meets it. That satisfies its
 * dependences, and leaves nothing to wait for. */
static bool run_at_once(Nested *n) {
  return ferry_begin_copies(n) && ferry_emit_region(n) && ferry_end_copies(n);
}

static bool emit_nothing(Nested *n) { return n != NULL; }

static bool refuse_threadprivate(Nested *n) {
  return ferry_error(mlirOperationGetLocation(n->directive.op),
                     "a GPU has no threadprivate variables; make this one "
                     "private, or pass it as an argument");
}

static const struct {
  bool (*emit)(Nested *);
  bool only_on_gpu;
} lowerings[DIRECTIVE_NONE] = {
    [DIRECTIVE_TEAMS] = {ferry_emit_teams, false},
    [DIRECTIVE_PARALLEL] = {ferry_emit_parallel, false},
    [DIRECTIVE_DISTRIBUTE] = {ferry_emit_loop, false},
    [DIRECTIVE_WSLOOP] = {ferry_emit_loop, false},
    [DIRECTIVE_SIMD] = {ferry_emit_loop, false},
    [DIRECTIVE_SECTIONS] = {ferry_emit_sections, false},
    [DIRECTIVE_SINGLE] = {ferry_emit_single, false},
    [DIRECTIVE_BARRIER] = {ferry_emit_barrier, false},
    [DIRECTIVE_CANCEL] = {ferry_emit_cancel, false},
    [DIRECTIVE_CANCELLATION_POINT] = {ferry_emit_cancel, false},
    /* One thread runs the whole of a loop that has these dependences. */
    [DIRECTIVE_ORDERED] = {emit_nothing, false},
    [DIRECTIVE_ATOMIC] = {ferry_emit_atomic, false},
    [DIRECTIVE_ORDERED_REGION] = {ferry_emit_region, true},
    [DIRECTIVE_CRITICAL] = {ferry_emit_critical, true},
    [DIRECTIVE_TASK] = {run_at_once, true},
    [DIRECTIVE_TASKGROUP] = {run_at_once, true},
    [DIRECTIVE_TASKLOOP] = {ferry_emit_loop, true},
    [DIRECTIVE_TASKWAIT] = {emit_nothing, true},
    [DIRECTIVE_TASKYIELD] = {emit_nothing, true},
    [DIRECTIVE_THREADPRIVATE] = {refuse_threadprivate, true},
};

/* The host's version of a device routine is mostly ordinary host code. Only
 * upstream's handling of teams fails when a fallback calls it. */
static bool is_device_code(Unit *unit, MlirOperation op, DirectiveKind kind) {
  if (unit->kernel || unit->nested || unit->reader.is_device)
    return true;
  MlirOperation function = ferry_ancestor(op, "llvm.func");
  bool has_teams =
      kind == DIRECTIVE_TEAMS ||
      (kind == DIRECTIVE_PARALLEL && ferry_has_attribute(op, "omp.composite"));
  return has_teams && function.ptr &&
         ferry_read_declare_target(&unit->reader, function) & DECLARED_ANY;
}

/* Flang removes the copying function from a device's module, and with it the
 * whole construct. Only the host's module shows that there was one. */
static void warn_of_lost_single(Unit *unit, MlirOperation op) {
  MlirOperation function = ferry_ancestor(op, "llvm.func");
  Directive single = ferry_directive(op);
  MlirAttribute copier = ferry_clause_symbol(&single, CLAUSE_COPYPRIVATE, 0);
  /* Those that come of a workshare construct are made later, and are kept. */
  if (unit->reader.from_flang && unit->reader.has_devices && copier.ptr &&
      strncmp(mlirSymbolRefAttrGetRootReference(copier).data, "_workshare",
              strlen("_workshare")) != 0 &&
      (unit->kernel ||
       (function.ptr &&
        ferry_read_declare_target(&unit->reader, function) & DECLARED_ANY)))
    ferry_warning(mlirOperationGetLocation(op),
                  "flang leaves a single construct with copyprivate out of the "
                  "device's code; pass the value through a shared variable");
}

static bool is_ferrys(Unit *unit, MlirOperation op, DirectiveKind kind) {
  if (kind == DIRECTIVE_NONE || !is_device_code(unit, op, kind))
    return false;
  if (kind == DIRECTIVE_ATOMIC)
    return ferry_is_special_atomic(unit, op);
  return unit->reader.is_gpu ||
         (!lowerings[kind].only_on_gpu &&
          !(kind == DIRECTIVE_SIMD &&
            ferry_op_is(mlirOperationGetParentOperation(op), "omp.taskloop")));
}

bool ferry_emit_nested(Unit *unit, MlirOperation op) {
  DirectiveKind kind = ferry_directive_kind(op);
  if (kind == DIRECTIVE_SINGLE)
    warn_of_lost_single(unit, op);
  if (!is_ferrys(unit, op, kind))
    return ferry_shim_forward(unit->shim, op);
  ferry_hoist_allocas(unit, ferry_current_function(unit));
  Nested nested;
  bool ok =
      ferry_open_nested(&nested, unit, op) && lowerings[kind].emit(&nested);
  ferry_close_nested(&nested);
  return ok;
}
