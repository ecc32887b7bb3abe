/* The omp ops that can stand within a kernel, and where each keeps the operands
 * of its clauses. */
#ifndef FERRY_IR_DIRECTIVE_H
#define FERRY_IR_DIRECTIVE_H

#include "translation/ir/reader.h"

typedef enum {
  DIRECTIVE_TEAMS,
  DIRECTIVE_PARALLEL,
  DIRECTIVE_DISTRIBUTE,
  DIRECTIVE_WSLOOP,
  DIRECTIVE_SIMD,
  DIRECTIVE_SECTIONS,
  DIRECTIVE_SINGLE,
  DIRECTIVE_BARRIER,
  DIRECTIVE_CANCEL,
  DIRECTIVE_CANCELLATION_POINT,
  DIRECTIVE_CRITICAL,
  DIRECTIVE_ORDERED,
  DIRECTIVE_ORDERED_REGION,
  DIRECTIVE_TASK,
  DIRECTIVE_TASKGROUP,
  DIRECTIVE_TASKLOOP,
  DIRECTIVE_TASKWAIT,
  DIRECTIVE_TASKYIELD,
  DIRECTIVE_THREADPRIVATE,
  DIRECTIVE_ATOMIC, /* any of the four */
  DIRECTIVE_NONE,
} DirectiveKind;

typedef enum {
  CLAUSE_NONE,
  /* These four have block arguments, in this order. */
  CLAUSE_IN_REDUCTION,
  CLAUSE_PRIVATE,
  CLAUSE_REDUCTION,
  CLAUSE_TASK_REDUCTION,
  CLAUSE_ALLOCATE,
  CLAUSE_CHUNK,
  CLAUSE_COPYPRIVATE,
  CLAUSE_DETACH,
  CLAUSE_IF,
  CLAUSE_LINEAR,
  CLAUSE_LINEAR_STEP,
  CLAUSE_LOWER_TEAMS,
  CLAUSE_NUM_TEAMS,
  CLAUSE_NUM_THREADS,
  CLAUSE_THREAD_LIMIT,
  CLAUSE_OTHER, /* any that changes no result */
  CLAUSE_KINDS,
} ClauseKind;

typedef struct {
  DirectiveKind kind;
  MlirOperation op;
  Operands clauses[CLAUSE_KINDS]; /* empty where the op has none */
} Directive;

DirectiveKind ferry_directive_kind(MlirOperation op);
Directive ferry_directive(MlirOperation op);

/* The operand of a clause that has one; null if the clause is absent. */
static inline MlirValue ferry_clause_value(const Directive *directive,
                                           ClauseKind clause) {
  return ferry_operand(directive->clauses[clause], 0);
}

/* The block argument that stands for one of a clause's variables. */
MlirValue ferry_clause_argument(const Directive *directive, ClauseKind clause,
                                size_t index);
/* The clause that an operand belongs to, and its index there. */
ClauseKind ferry_clause_of_operand(const Directive *directive, size_t operand,
                                   size_t *index);
/* The same for an argument of the op's region. */
ClauseKind ferry_clause_of_argument(const Directive *directive, size_t argument,
                                    size_t *index);

/* The symbol that goes with a variable of `private`, `reduction` or
 * `copyprivate`: its recipe, or its copying function. */
MlirAttribute ferry_clause_symbol(const Directive *directive, ClauseKind clause,
                                  size_t index);
/* The op of that symbol, or a null op. */
MlirOperation ferry_clause_recipe(Reader *reader, const Directive *directive,
                                  ClauseKind clause, size_t index);
bool ferry_reduces_by_reference(const Directive *directive, size_t index);

/* The wrapper or the omp.loop_nest that a loop's wrapper holds. */
static inline MlirOperation ferry_wrapped_op(MlirOperation wrapper) {
  return mlirBlockGetFirstOperation(ferry_entry_block(wrapper, 0));
}

#endif
