/* Flang runs a `teams loop` on one thread of each team if its body has any
 * call, even of an intrinsic, in case the callee starts threads itself. Where
 * none can, the loop is written out here as flang does for a body without
 * calls. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/ir/directive.h"
#include "translation/support/table.h"

typedef struct {
  const Site *site;
  Table seen;
  FERRY_LIST(MlirOperation) bodies;
  bool has_call, may_fork;
} Search;

static MlirWalkResult look_at(MlirOperation op, void *data) {
  Search *s = data;
  Arena *arena = s->site->arena;
  if (ferry_op_is(op, "fir.call") || ferry_op_is(op, "fir.dispatch")) {
    MlirOperation callee =
        ferry_named_op(s->site->symbols, ferry_attribute(op, "callee"));
    s->has_call = true;
    if (ferry_has_word(arena, ferry_attribute(op, "procedure_attrs"), "pure") ||
        (callee.ptr &&
         (ferry_has_attribute(callee, "fir.runtime") ||
          ferry_text_begins(ferry_string_attribute(callee, "sym_name"),
                            "omp_"))))
      return MlirWalkResultAdvance;
    s->may_fork |= !callee.ptr || !ferry_entry_block(callee, 0).ptr;
    if (callee.ptr && !ferry_table_get(&s->seen, callee.ptr)) {
      ferry_table_set(arena, &s->seen, callee.ptr, s);
      *FERRY_PUSH(arena, s->bodies) = callee;
    }
  }
  s->may_fork |= ferry_op_is(op, "omp.loop") ||
                 ferry_op_is(op, "omp.parallel") ||
                 ferry_op_is(op, "omp.wsloop");
  return MlirWalkResultAdvance;
}

static bool has_only_harmless_calls(const Site *site, MlirOperation nest) {
  enum { MOST_BODIES = 64 };
  Search s = {.site = site};
  *FERRY_PUSH(site->arena, s.bodies) = nest;
  for (size_t i = 0; i < s.bodies.count && !s.may_fork; ++i) {
    mlirOperationWalk(s.bodies.items[i], look_at, &s, MlirWalkPreOrder);
    s.may_fork |= s.bodies.count > MOST_BODIES;
  }
  return s.has_call && !s.may_fork;
}

/* Gives an op a clause of the loop's, and returns its region's arguments. */
static Values copy_clause(Arena *arena, MlirOperation loop, Values variables,
                          MlirOperation op, int group,
                          const char *const *attributes) {
  Values arguments = {0};
  ferry_replace_group(arena, op, group, variables);
  for (; *attributes; ++attributes)
    if (ferry_has_attribute(loop, *attributes))
      ferry_set_attribute(op, *attributes, ferry_attribute(loop, *attributes));
  for (size_t i = 0; i < variables.count; ++i)
    *FERRY_PUSH(arena, arguments) = ferry_add_argument(
        ferry_entry_block(op, 0), mlirValueGetType(variables.items[i]));
  return arguments;
}

static void write_out(Arena *arena, MlirOperation loop, MlirOperation teams) {
  enum { PRIVATE, REDUCTION, GROUPS };
  const char *const *reduction =
      FERRY_NAMES("reduction_syms", "reduction_byref");
  Operands groups[GROUPS];
  ferry_operand_groups(loop, groups, GROUPS);
  Composite c = ferry_insert_composite(loop);
  Values sums = ferry_group_values(arena, groups[REDUCTION]);
  if (sums.count && !ferry_reductions(teams).count)
    sums = copy_clause(arena, loop, sums, teams, TEAMS_REDUCTION, reduction);
  sums = copy_clause(arena, loop, sums, c.wsloop, WSLOOP_REDUCTION, reduction);
  Values copies = copy_clause(
      arena, loop, ferry_group_values(arena, groups[PRIVATE]), c.parallel,
      PARALLEL_PRIVATE, FERRY_NAMES("private_syms", "private_needs_barrier"));
  for (size_t i = 0; i < copies.count + sums.count; ++i)
    mlirValueReplaceAllUsesOfWith(
        mlirBlockGetArgument(ferry_entry_block(loop, 0), (intptr_t)i),
        i < copies.count ? copies.items[i] : sums.items[i - copies.count]);
  MlirOperation nest = ferry_wrapped_op(loop);
  mlirOperationRemoveFromParent(nest);
  mlirBlockAppendOwnedOperation(ferry_entry_block(c.wsloop, 0), nest);
  mlirOperationDestroy(loop);
}

/* The teams must reduce what the loop does, or be able to take its clause. */
static bool reductions_agree(MlirOperation loop, MlirOperation teams) {
  Operands variables = ferry_reductions(loop);
  if (ferry_reductions(teams).count)
    return ferry_reductions(teams).count == variables.count;
  for (size_t i = 0; i < variables.count; ++i)
    if (ferry_is_within(ferry_owner_of(ferry_operand(variables, i)), teams))
      return false;
  return true;
}

static MlirWalkResult visit_loop(MlirOperation op, void *data) {
  const Site *site = data;
  MlirOperation teams = mlirOperationGetParentOperation(op);
  if (ferry_op_is(op, "omp.loop") && ferry_op_is(teams, "omp.teams") &&
      !ferry_has_word(site->arena, ferry_attribute(op, "bind_kind"),
                      "thread") &&
      reductions_agree(op, teams) &&
      has_only_harmless_calls(site, ferry_wrapped_op(op)))
    write_out(site->arena, op, teams);
  return MlirWalkResultAdvance;
}

void ferry_spread_teams_loops(const Site *site) {
  mlirOperationWalk(site->op, visit_loop, (void *)site, MlirWalkPostOrder);
}
