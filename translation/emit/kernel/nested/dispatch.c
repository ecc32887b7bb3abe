/* Which constructs within device code are Ferry's, and what lowers each.
 * Upstream keeps those that it lowers rightly in place: most atomics,
 * flushes and masked regions, and on libomp also tasks, critical and ordered
 * regions. */
#include "translation/emit/kernel/nested/nested.h"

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
  if (!is_ferrys(unit, op, kind))
    return ferry_shim_forward(unit->shim, op);
  ferry_hoist_allocas(unit, ferry_current_function(unit));
  Nested nested;
  bool ok =
      ferry_open_nested(&nested, unit, op) && lowerings[kind].emit(&nested);
  ferry_close_nested(&nested);
  return ok;
}
