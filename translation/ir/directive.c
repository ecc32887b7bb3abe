/* See directive.h. The order of the groups is that of the dialect's ops. */
#include "translation/ir/directive.h"

enum { MOST_GROUPS = 10 };

#define ALLOCATE CLAUSE_ALLOCATE, CLAUSE_OTHER
#define LINEAR CLAUSE_LINEAR, CLAUSE_LINEAR_STEP

static const struct {
  const char *name;
  ClauseKind groups[MOST_GROUPS];
} directives[DIRECTIVE_NONE] = {
    [DIRECTIVE_TEAMS] = {"omp.teams",
                         {ALLOCATE, CLAUSE_IF, CLAUSE_LOWER_TEAMS,
                          CLAUSE_NUM_TEAMS, CLAUSE_PRIVATE, CLAUSE_REDUCTION,
                          CLAUSE_THREAD_LIMIT}},
    [DIRECTIVE_PARALLEL] = {"omp.parallel",
                            {ALLOCATE, CLAUSE_IF, CLAUSE_NUM_THREADS,
                             CLAUSE_PRIVATE, CLAUSE_REDUCTION}},
    [DIRECTIVE_DISTRIBUTE] = {"omp.distribute",
                              {ALLOCATE, CLAUSE_CHUNK, CLAUSE_PRIVATE}},
    [DIRECTIVE_WSLOOP] = {"omp.wsloop",
                          {ALLOCATE, LINEAR, CLAUSE_PRIVATE, CLAUSE_REDUCTION,
                           CLAUSE_CHUNK}},
    [DIRECTIVE_SIMD] = {"omp.simd",
                        {CLAUSE_OTHER, CLAUSE_IF, LINEAR, CLAUSE_OTHER,
                         CLAUSE_PRIVATE, CLAUSE_REDUCTION}},
    [DIRECTIVE_SECTIONS] = {"omp.sections",
                            {ALLOCATE, CLAUSE_PRIVATE, CLAUSE_REDUCTION}},
    [DIRECTIVE_SINGLE] = {"omp.single",
                          {ALLOCATE, CLAUSE_COPYPRIVATE, CLAUSE_PRIVATE}},
    [DIRECTIVE_BARRIER] = {"omp.barrier", {CLAUSE_NONE}},
    [DIRECTIVE_CANCEL] = {"omp.cancel", {CLAUSE_IF}},
    [DIRECTIVE_CANCELLATION_POINT] = {"omp.cancellation_point", {CLAUSE_NONE}},
    [DIRECTIVE_CRITICAL] = {"omp.critical", {CLAUSE_NONE}},
    [DIRECTIVE_ORDERED] = {"omp.ordered", {CLAUSE_NONE}},
    [DIRECTIVE_ORDERED_REGION] = {"omp.ordered.region", {CLAUSE_NONE}},
    [DIRECTIVE_TASK] = {"omp.task",
                        {ALLOCATE, CLAUSE_OTHER, CLAUSE_OTHER, CLAUSE_IF,
                         CLAUSE_IN_REDUCTION, CLAUSE_OTHER, CLAUSE_PRIVATE,
                         CLAUSE_DETACH}},
    [DIRECTIVE_TASKGROUP] = {"omp.taskgroup",
                             {ALLOCATE, CLAUSE_TASK_REDUCTION}},
    [DIRECTIVE_TASKLOOP] = {"omp.taskloop",
                            {ALLOCATE, CLAUSE_OTHER, CLAUSE_OTHER, CLAUSE_IF,
                             CLAUSE_IN_REDUCTION, CLAUSE_OTHER, CLAUSE_OTHER,
                             CLAUSE_PRIVATE, CLAUSE_REDUCTION}},
    [DIRECTIVE_TASKWAIT] = {"omp.taskwait", {CLAUSE_NONE}},
    [DIRECTIVE_TASKYIELD] = {"omp.taskyield", {CLAUSE_NONE}},
    [DIRECTIVE_THREADPRIVATE] = {"omp.threadprivate", {CLAUSE_NONE}},
};

DirectiveKind ferry_directive_kind(MlirOperation op) {
  DirectiveKind kind = 0;
  while (kind < DIRECTIVE_ATOMIC && !ferry_op_is(op, directives[kind].name))
    ++kind;
  return kind < DIRECTIVE_ATOMIC || ferry_op_begins(op, "omp.atomic.")
             ? kind
             : DIRECTIVE_NONE;
}

Directive ferry_directive(MlirOperation op) {
  Directive directive = {.kind = ferry_directive_kind(op), .op = op};
  if (directive.kind == DIRECTIVE_NONE)
    return directive;
  const ClauseKind *kinds = directives[directive.kind].groups;
  size_t count = 0;
  while (count < MOST_GROUPS && kinds[count] != CLAUSE_NONE)
    ++count;
  /* An op with one group does not record its size. */
  Operands groups[MOST_GROUPS] = {
      {op, 0, (size_t)mlirOperationGetNumOperands(op)}};
  if (count > 1)
    ferry_operand_groups(op, groups, count);
  for (size_t i = 0; i < count; ++i)
    directive.clauses[kinds[i]] = groups[i];
  return directive;
}

MlirValue ferry_clause_argument(const Directive *directive, ClauseKind clause,
                                size_t index) {
  for (ClauseKind before = CLAUSE_IN_REDUCTION; before < clause; ++before)
    index += directive->clauses[before].count;
  return mlirBlockGetArgument(ferry_entry_block(directive->op, 0),
                              (intptr_t)index);
}

ClauseKind ferry_clause_of_operand(const Directive *directive, size_t operand,
                                   size_t *index) {
  for (ClauseKind clause = CLAUSE_NONE; clause < CLAUSE_OTHER; ++clause) {
    *index = operand - (size_t)directive->clauses[clause].first;
    if (*index < directive->clauses[clause].count)
      return clause;
  }
  return CLAUSE_OTHER;
}

ClauseKind ferry_clause_of_argument(const Directive *directive, size_t argument,
                                    size_t *index) {
  *index = argument;
  for (ClauseKind clause = CLAUSE_IN_REDUCTION; clause <= CLAUSE_TASK_REDUCTION;
       ++clause) {
    if (*index < directive->clauses[clause].count)
      return clause;
    *index -= directive->clauses[clause].count;
  }
  return CLAUSE_OTHER;
}

MlirAttribute ferry_clause_symbol(const Directive *directive, ClauseKind clause,
                                  size_t index) {
  static const char *const names[CLAUSE_KINDS] = {
      [CLAUSE_PRIVATE] = "private_syms",
      [CLAUSE_REDUCTION] = "reduction_syms",
      [CLAUSE_COPYPRIVATE] = "copyprivate_syms"};
  MlirAttribute symbols = ferry_attribute(directive->op, names[clause]);
  return symbols.ptr && (intptr_t)index < mlirArrayAttrGetNumElements(symbols)
             ? mlirArrayAttrGetElement(symbols, (intptr_t)index)
             : (MlirAttribute){0};
}

MlirOperation ferry_clause_recipe(Reader *reader, const Directive *directive,
                                  ClauseKind clause, size_t index) {
  return ferry_find_symbol(reader,
                           ferry_clause_symbol(directive, clause, index));
}

bool ferry_reduces_by_reference(const Directive *directive, size_t index) {
  MlirAttribute flags = ferry_attribute(directive->op, "reduction_byref");
  return flags.ptr && (intptr_t)index < mlirDenseArrayGetNumElements(flags) &&
         mlirDenseBoolArrayGetElement(flags, (intptr_t)index);
}
