/* The mode of a GPU's kernel. Generic mode is always right: one thread of each
 * team runs the code outside parallel regions. SPMD mode is much faster, but
 * there every thread runs that code, on a stack of its own. So it is chosen
 * only if that code can do nothing but prepare local variables for one parallel
 * region, and the region need not share them or can be given a shared copy. */
#include "translation/emit/kernel/kernel.h"
#include "translation/ir/directive.h"

#include "mlir-c/Dialect/LLVM.h"

/* Shared memory is scarce, and more of it means fewer teams at a time. */
enum { MOST_SHARED_BYTES = 4096 };

typedef struct {
  Unit *unit;
  Kernel *kernel;
  MlirOperation parallel;
  FERRY_LIST(MlirValue) written;
} Survey;

static uint64_t size_of(Survey *s, MlirOperation op, const char *attribute) {
  return ferry_shape(&s->unit->reader, ferry_type_attribute(op, attribute))
      ->size;
}

static void add_alloca(Survey *s, MlirOperation op) {
  int64_t count = 0;
  uint64_t each = size_of(s, op, "elem_type");
  bool is_small =
      ferry_constant_integer(mlirOperationGetOperand(op, 0), &count) &&
      (uint64_t)count <= MOST_SHARED_BYTES && each <= MOST_SHARED_BYTES;
  ferry_add_local(s->kernel, mlirOperationGetResult(op, 0),
                  is_small ? each * (uint64_t)count : 0);
}

/* A recipe with more than a copy region may allocate, or hold addresses. */
static bool add_private(Survey *s, MlirOperation recipe, MlirValue argument) {
  if (recipe.ptr && mlirTypeIsALLVMPointerType(mlirValueGetType(argument)))
    ferry_add_local(s->kernel, argument, size_of(s, recipe, "type"));
  return recipe.ptr && !ferry_entry_block(recipe, RECIPE_INIT).ptr &&
         !ferry_entry_block(recipe, RECIPE_DEALLOC).ptr;
}

/* The teams need no copies of an array if all that they do with it is to have
 * their threads reduce it, since those can add to the original themselves. */
static bool only_passes_on(Survey *s, const Directive *teams, size_t variable) {
  MlirAttribute recipe = ferry_clause_symbol(teams, CLAUSE_REDUCTION, variable);
  if (!ferry_element_recipe(s->unit,
                            ferry_find_symbol(&s->unit->reader, recipe))
           .ptr)
    return false;
  for (MlirOpOperand use = mlirValueGetFirstUse(
           ferry_clause_argument(teams, CLAUSE_REDUCTION, variable));
       use.ptr; use = mlirOpOperandGetNextUse(use)) {
    if (ferry_op_begins(mlirOpOperandGetOwner(use), "llvm.intr.dbg."))
      continue;
    Directive user = ferry_directive(mlirOpOperandGetOwner(use));
    size_t index = 0;
    if ((user.kind != DIRECTIVE_PARALLEL && user.kind != DIRECTIVE_WSLOOP) ||
        ferry_clause_of_operand(&user, mlirOpOperandGetOperandNumber(use),
                                &index) != CLAUSE_REDUCTION ||
        ferry_clause_symbol(&user, CLAUSE_REDUCTION, index).ptr != recipe.ptr)
      return false;
  }
  return true;
}

static bool add_team_variables(Survey *s, const Directive *teams) {
  for (size_t i = 0; i < teams->clauses[CLAUSE_PRIVATE].count; ++i)
    if (!add_private(
            s, ferry_clause_recipe(&s->unit->reader, teams, CLAUSE_PRIVATE, i),
            ferry_clause_argument(teams, CLAUSE_PRIVATE, i)))
      return false;
  for (size_t i = 0; i < teams->clauses[CLAUSE_REDUCTION].count; ++i) {
    /* A value is read after the region, so it cannot move. */
    if (!ferry_reduces_by_reference(teams, i))
      ferry_add_local(s->kernel,
                      ferry_clause_argument(teams, CLAUSE_REDUCTION, i), 0);
    else if (!only_passes_on(s, teams, i))
      return false;
  }
  return true;
}

static bool leaves_no_trace(MlirOperation op) {
  return ferry_op_begins(op, "llvm.intr.dbg.") ||
         ferry_op_begins(op, "llvm.intr.lifetime.") ||
         ferry_op_begins(op, "llvm.intr.stack") ||
         (!mlirOperationGetNumRegions(op) && ferry_shim_has_no_effect(op));
}

static bool ends_region(MlirOperation op) {
  while ((op = mlirOperationGetNextInBlock(op)).ptr)
    if (!leaves_no_trace(op) || mlirOperationGetNumSuccessors(op))
      return false;
  return true;
}

/* Whether every thread may run the ops of this op's region. */
static bool survey_region(Survey *s, MlirOperation parent) {
  for (MlirBlock block = ferry_entry_block(parent, 0); block.ptr;
       block = mlirBlockGetNextInRegion(block)) {
    for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
         op = mlirOperationGetNextInBlock(op)) {
      if (ferry_op_is(op, "omp.teams") && parent.ptr == s->kernel->target.ptr) {
        Directive teams = ferry_directive(op);
        if (!ends_region(op) || !add_team_variables(s, &teams) ||
            !survey_region(s, op))
          return false;
      } else if (ferry_op_is(op, "omp.parallel")) {
        if (s->parallel.ptr || !ends_region(op))
          return false;
        s->parallel = op;
      } else if (ferry_op_is(op, "llvm.alloca")) {
        add_alloca(s, op);
      } else if (ferry_op_is(op, "llvm.store") ||
                 ferry_op_begins(op, "llvm.intr.mem")) {
        *FERRY_PUSH(s->kernel->arena, s->written) =
            mlirOperationGetOperand(op, ferry_op_is(op, "llvm.store"));
      } else if (ferry_op_is(op, "llvm.load")
                     ? ferry_has_attribute(op, "volatile_")
                     : !leaves_no_trace(op)) {
        return false;
      }
    }
  }
  return true;
}

static bool place_locals(Survey *s) {
  uint64_t shared_bytes = 0;
  for (size_t i = 0; i < s->kernel->locals.count; ++i) {
    Local *local = s->kernel->locals.items[i];
    Uses uses = ferry_uses_of(s->unit, local->address, s->parallel);
    if (uses.outside & USE_OTHER)
      return false;
    local->is_shared =
        uses.inside & ~USE_READ && uses.inside != USE_REDUCE && !local->is_idle;
    shared_bytes += local->is_shared ? local->size : 0;
    if ((local->is_shared && !local->size) || shared_bytes > MOST_SHARED_BYTES)
      return false;
  }
  return true;
}

static bool add_target_variables(Survey *s, const Construct *target) {
  bool is_plain = !target->allocation_count;
  for (size_t i = 0; i < target->private_count; ++i)
    is_plain &= add_private(s, ferry_as_op(target->privates[i].recipe),
                            ferry_as_value(target->privates[i].argument));
  return is_plain;
}

static bool can_run_on_every_thread(Survey *s) {
  if (!survey_region(s, s->kernel->target))
    return false;
  for (size_t i = 0; i < s->written.count; ++i)
    if (!ferry_local_of(s->kernel, s->written.items[i]))
      return false;
  return place_locals(s);
}

static MlirWalkResult find_runtime_use(MlirOperation op, void *found) {
  DirectiveKind kind = ferry_directive_kind(op);
  bool is_plain = kind == DIRECTIVE_NONE || kind == DIRECTIVE_ATOMIC ||
                  (kind == DIRECTIVE_TEAMS &&
                   !ferry_directive(op).clauses[CLAUSE_REDUCTION].count);
  if (is_plain && !ferry_op_is(op, "llvm.call") &&
      !ferry_op_begins(op, "omp.mas"))
    return MlirWalkResultAdvance;
  *(bool *)found = true;
  return MlirWalkResultInterrupt;
}

void ferry_choose_mode(Unit *unit, Kernel *kernel, const Construct *target) {
  KernelMode asked = target->launch.mode;
  Survey survey = {.unit = unit, .kernel = kernel};
  bool is_plain = add_target_variables(&survey, target);
  kernel->most_threads =
      target->launch.max_threads > 0 ? target->launch.max_threads : INT32_MAX;
  if (asked == MODE_BARE) {
    /* Every thread runs its region by definition. One that may reach the
     * runtime has to start it, and that is all that SPMD mode adds. */
    bool uses_runtime = false;
    mlirOperationWalk(kernel->target, find_runtime_use, &uses_runtime,
                      MlirWalkPreOrder);
    kernel->is_bare = true;
    kernel->mode = uses_runtime ? MODE_SPMD : MODE_BARE;
    return;
  }
  bool is_told_generic = asked == MODE_GENERIC && target->launch.is_mode_stated;
  if (is_plain && !is_told_generic && can_run_on_every_thread(&survey) &&
      (survey.parallel.ptr || asked != MODE_GENERIC))
    kernel->mode = asked == MODE_NO_LOOP ? MODE_NO_LOOP : MODE_SPMD;
  else
    kernel->mode = MODE_GENERIC;
}
