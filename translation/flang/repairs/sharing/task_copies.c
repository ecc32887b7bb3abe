/* A variable that no clause of a task names is shared if the threads around the
 * task share it, or if it is saved. Flang sees neither the threads of a
 * combined target nor the saved variables of a main program, and makes such a
 * variable firstprivate. That looks just like a firstprivate clause, so it
 * cannot be undone. A task that changes its copy of a mapped variable gets a
 * warning. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/ir/directive.h"

#include <string.h>

/* Whether an op's results are the same variable, or a part of it. */
static bool passes_on(Arena *arena, MlirOperation op) {
  return ferry_op_is(op, "hlfir.declare") || ferry_op_is(op, "fir.box_addr") ||
         ferry_op_is(op, "hlfir.designate") || ferry_op_is(op, "fir.embox") ||
         ferry_op_is(op, "fir.rebox") || ferry_op_is(op, "fir.convert") ||
         ferry_op_is(op, "hlfir.copy_in") ||
         (ferry_op_is(op, "fir.load") &&
          ferry_text_begins(ferry_type_of(arena, mlirOperationGetResult(op, 0)),
                            "!fir.box<"));
}

/* A scalar that is passed to a routine is most likely the task's input. */
static bool may_change(Arena *arena, MlirValue copy) {
  bool is_array = strstr(ferry_type_of(arena, copy).data, "!fir.array<");
  FERRY_LIST(MlirValue) names = {0};
  *FERRY_PUSH(arena, names) = copy;
  while (names.count)
    for (MlirOpOperand use = mlirValueGetFirstUse(names.items[--names.count]);
         !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
      MlirOperation op = mlirOpOperandGetOwner(use);
      unsigned operand = mlirOpOperandGetOperandNumber(use);
      if ((ferry_op_is(op, "hlfir.assign") && operand == 1) ||
          ferry_op_is(op, "omp.atomic.update") ||
          (ferry_op_is(op, "fir.call") && is_array))
        return true;
      if (operand == 0 && passes_on(arena, op))
        for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
          *FERRY_PUSH(arena, names) = mlirOperationGetResult(op, i);
    }
  return false;
}

static void check_task(const Site *site, MlirOperation op, bool has_threads) {
  Arena *arena = site->arena;
  Directive task = ferry_directive(op);
  Operands privates = task.clauses[CLAUSE_PRIVATE];
  for (size_t i = 0; i < privates.count; ++i) {
    MlirOperation original = ferry_original_of(ferry_operand(privates, i));
    if (!original.ptr ||
        !ferry_is_firstprivate(arena, ferry_private_recipe(site, op, i)) ||
        ferry_is_pointer(ferry_type_of(arena, ferry_operand(privates, i))))
      continue;
    MlirOperation map =
        ferry_map_of_argument(mlirOperationGetOperand(original, 0));
    if (!map.ptr || !(has_threads || ferry_map_says(arena, map, "from")) ||
        !may_change(arena, ferry_clause_argument(&task, CLAUSE_PRIVATE, i)))
      continue;
    const char *name = ferry_declared_name(original);
    ferry_warning(mlirOperationGetLocation(op),
                  "this task may change only its own copy of '%s', which flang "
                  "makes firstprivate unless a clause names it; write "
                  "shared(%s) if the change is to last",
                  name, name);
  }
}

/* Flang is right within a parallel construct that has a directive, and so a
 * location, of its own. */
static MlirWalkResult visit_task(MlirOperation op, void *data) {
  const Site *site = data;
  if (!ferry_op_is(op, "omp.task") && !ferry_op_is(op, "omp.taskloop"))
    return MlirWalkResultAdvance;
  MlirOperation threads = ferry_ancestor(op, "omp.parallel");
  bool has_threads = threads.ptr && ferry_is_within(threads, site->op);
  if (!has_threads || mlirLocationEqual(mlirOperationGetLocation(threads),
                                        mlirOperationGetLocation(site->op)))
    check_task(site, op, has_threads);
  return MlirWalkResultAdvance;
}

void ferry_warn_of_task_copies(const Site *site) {
  if (site->warns)
    mlirOperationWalk(site->op, visit_task, (void *)site, MlirWalkPreOrder);
}
