/* Reads the shape of a launch from the constructs nested in a target: the
 * kernel's mode, the counts of teams and threads, and the loops. */
#include "translation/read/reading.h"

#include "dialect-registration/shim/shim.h"
#include "translation/ir/directive.h"

/* A value of the region as the host knows it; absent if it does not. */
static Value on_host(const Construct *c, MlirValue value) {
  if (!value.ptr)
    return (Value){0};
  if (mlirValueIsABlockArgument(value) && c->host_value_count) {
    MlirValue first = ferry_as_value(c->host_values[0].argument);
    size_t index = (size_t)(mlirBlockArgumentGetArgNumber(value) -
                            mlirBlockArgumentGetArgNumber(first));
    if (index < c->host_value_count &&
        c->host_values[index].argument == value.ptr)
      return c->host_values[index].value;
  }
  Value result = ferry_read_value(value);
  return result.is_constant ? result : (Value){0};
}

static int32_t clamp(int64_t number) {
  return number < 0 ? 0 : number > INT32_MAX ? INT32_MAX : (int32_t)number;
}

/* Takes a clause into the bound on threads, and gives its value for the
 * host. */
static Value limit_threads(Launch *launch, MlirValue clause, Value value) {
  int32_t limit = value.is_constant ? clamp(value.constant) : 0;
  if (clause.ptr && (launch->max_threads < 0 || limit < launch->max_threads))
    launch->max_threads = limit;
  return value;
}

static void read_teams(Reading *r, MlirOperation teams) {
  Construct *c = r->construct;
  Launch *launch = &c->launch;
  Directive directive = ferry_directive(teams);
  MlirValue upper = ferry_clause_value(&directive, CLAUSE_NUM_TEAMS);
  MlirValue limit = ferry_clause_value(&directive, CLAUSE_THREAD_LIMIT);
  launch->teams = teams.ptr;
  launch->num_teams = on_host(c, upper);
  if (!upper.ptr || launch->num_teams.is_constant)
    launch->min_teams = launch->max_teams = clamp(launch->num_teams.constant);
  launch->teams_limit = limit_threads(launch, limit, on_host(c, limit));
  launch->teams_inherit_limit = launch->target_limit.handle != NULL;
}

static bool uses_heap(MlirOperation recipe, int freeing_region) {
  return ferry_entry_block(recipe, freeing_region).ptr &&
         !ferry_is_for_fixed_array(
             ferry_string_attribute(recipe, "sym_name").data);
}

static ThreadCost cost_of_private(Reader *reader, MlirOperation recipe) {
  if (!ferry_op_is(recipe, "omp.private"))
    return COSTS_NOTHING;
  const Shape *shape =
      ferry_shape(reader, ferry_type_attribute(recipe, "type"));
  bool copies_much = ferry_entry_block(recipe, RECIPE_COPY).ptr &&
                     shape->size > 2 * reader->pointer_size;
  return copies_much || uses_heap(recipe, RECIPE_DEALLOC) ? COSTS_COPIES
                                                          : COSTS_NOTHING;
}

static ThreadCost cost_of_reduction(Reader *reader, const Directive *directive,
                                    size_t index) {
  if (!ferry_reduces_by_reference(directive, index))
    return COSTS_COPIES;
  MlirOperation recipe =
      ferry_clause_recipe(reader, directive, CLAUSE_REDUCTION, index);
  return ferry_op_is(recipe, "omp.declare_reduction") &&
                 uses_heap(recipe, REDUCTION_CLEANUP)
             ? COSTS_HEAP_ARRAY
             : COSTS_ARRAY;
}

static void add_cost(Launch *launch, ThreadCost cost) {
  launch->cost = cost > launch->cost ? cost : launch->cost;
}

static void read_costs(Reading *r, MlirOperation op) {
  Launch *launch = &r->construct->launch;
  Directive directive = ferry_directive(op);
  for (size_t i = 0; i < directive.clauses[CLAUSE_PRIVATE].count; ++i)
    add_cost(launch, cost_of_private(r->reader,
                                     ferry_clause_recipe(r->reader, &directive,
                                                         CLAUSE_PRIVATE, i)));
  for (size_t i = 0; i < directive.clauses[CLAUSE_REDUCTION].count; ++i)
    add_cost(launch, cost_of_reduction(r->reader, &directive, i));
}

static void read_loops(Reading *r, MlirOperation nest) {
  Construct *c = r->construct;
  intptr_t count = mlirOperationGetNumOperands(nest) / 3;
  Loop *loops = FERRY_NEW(r->arena, Loop, (size_t)count);
  for (intptr_t i = 0; i < count; ++i) {
    loops[i] = (Loop){on_host(c, mlirOperationGetOperand(nest, i)),
                      on_host(c, mlirOperationGetOperand(nest, count + i)),
                      on_host(c, mlirOperationGetOperand(nest, 2 * count + i))};
    if (!loops[i].lower.handle || !loops[i].upper.handle ||
        !loops[i].step.handle)
      return;
  }
  c->launch.loops = loops;
  c->launch.loop_count = (size_t)count;
  c->launch.is_inclusive = ferry_has_attribute(nest, "loop_inclusive");
}

/* The mode that the op asks for, or that the dialect infers from its nest. */
static bool read_mode(Construct *c, MlirOperation op, FerryNest nest) {
  MlirAttribute stated = ferry_attribute(op, "ferry.kernel_type");
  MlirStringRef type = ferry_string_attribute(op, "ferry.kernel_type");
  bool is_spmd =
      ferry_text_is(type, "spmd") || ferry_text_is(type, "spmd_no_loop");
  bool is_bare = ferry_text_is(type, "bare");
  if (stated.ptr && !is_spmd && !is_bare && !ferry_text_is(type, "generic"))
    return ferry_error(mlirOperationGetLocation(op),
                       "ferry.kernel_type must be \"generic\", \"spmd\", "
                       "\"spmd_no_loop\" or \"bare\"");
  c->generation = stated.ptr ? GENERATION_23 : GENERATION_22;
  c->launch.is_mode_stated = stated.ptr != NULL;
  if (is_bare || ferry_has_attribute(op, "bare"))
    c->launch.mode = MODE_BARE;
  else if (nest.is_no_loop)
    c->launch.mode = MODE_NO_LOOP;
  else
    c->launch.mode =
        (stated.ptr ? is_spmd : nest.is_spmd) ? MODE_SPMD : MODE_GENERIC;
  return true;
}

static MlirOperation find_teams(MlirOperation target) {
  for (MlirBlock block = ferry_entry_block(target, 0); block.ptr;
       block = mlirBlockGetNextInRegion(block))
    for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
         op = mlirOperationGetNextInBlock(op))
      if (ferry_op_is(op, "omp.teams"))
        return op;
  return (MlirOperation){0};
}

/* `op` or its parent. */
static bool is_or_is_in(MlirOperation op, const char *name) {
  return op.ptr && (ferry_op_is(op, name) ||
                    ferry_op_is(mlirOperationGetParentOperation(op), name));
}

bool ferry_read_launch(Reading *r, MlirOperation op, MlirValue thread_limit) {
  Construct *c = r->construct;
  Launch *launch = &c->launch;
  *launch = (Launch){.min_teams = 1, .max_teams = -1, .max_threads = -1};
  FerryNest nest = ferry_shim_infer_nest(op);
  MlirOperation inner =
      nest.innermost.ptr == op.ptr ? (MlirOperation){0} : nest.innermost;
  launch->target_limit =
      limit_threads(launch, thread_limit, ferry_read_value(thread_limit));

  MlirOperation teams = find_teams(op);
  if (teams.ptr)
    read_teams(r, teams);
  else if (is_or_is_in(inner, "omp.parallel") || is_or_is_in(inner, "omp.simd"))
    launch->max_teams = 1;
  else
    launch->min_teams = -1;

  MlirOperation parallel = inner;
  while (parallel.ptr && parallel.ptr != op.ptr &&
         !ferry_op_is(parallel, "omp.parallel"))
    parallel = mlirOperationGetParentOperation(parallel);
  if (ferry_op_is(parallel, "omp.parallel")) {
    Directive directive = ferry_directive(parallel);
    MlirValue count = ferry_clause_value(&directive, CLAUSE_NUM_THREADS);
    launch->num_threads = limit_threads(launch, count, on_host(c, count));
  } else if (is_or_is_in(inner, "omp.simd") && launch->max_threads != 0) {
    launch->max_threads = 1;
  }

  for (MlirOperation at = inner.ptr ? inner : teams;
       r->reader->has_gpus && at.ptr && at.ptr != op.ptr;
       at = mlirOperationGetParentOperation(at))
    read_costs(r, at);
  for (size_t i = 0; r->reader->has_gpus && i < c->private_count; ++i)
    add_cost(launch,
             cost_of_private(r->reader, ferry_as_op(c->privates[i].recipe)));
  if (nest.has_trip_count && ferry_op_is(inner, "omp.loop_nest"))
    read_loops(r, inner);
  return read_mode(c, op, nest);
}
