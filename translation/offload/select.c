/* Which loops become kernels: the outermost that are wanted, if they can. The
 * attribute ferry.offload says whether one is wanted. On a function, it does so
 * for all the loops that have none. */
#include "translation/offload/offloader.h"

typedef struct {
  MlirOperation op;
  Function *function;
  bool is_marked, is_on_threads;
} Candidate;

typedef struct {
  Offloader *offloader;
  Function *function;
  FERRY_LIST(Candidate) accepted;
  bool ok;
} Selection;

typedef enum { UNMARKED, SELECTED, EXCLUDED } Mark;

static Mark mark_of(MlirOperation op) {
  MlirAttribute mark = ferry_attribute(op, OFFLOAD_ATTRIBUTE);
  if (!mark.ptr)
    return UNMARKED;
  return mlirAttributeIsABool(mark) && !mlirBoolAttrGetValue(mark) ? EXCLUDED
                                                                   : SELECTED;
}

static bool is_parallel_loop(MlirOperation op) {
  return mlirOperationGetNumRegions(op) &&
         (ferry_op_begins(op, "linalg.") ||
          (ferry_op_is_among(op, FERRY_NAMES("scf.parallel", "scf.forall",
                                             "affine.parallel")) &&
           mlirBlockGetNumArguments(ferry_entry_block(op, 0))));
}

static MlirWalkResult check_mark(MlirOperation op, void *data) {
  Selection *s = data;
  MlirAttribute mark = ferry_attribute(op, OFFLOAD_ATTRIBUTE);
  if (mark.ptr && !mlirAttributeIsABool(mark) && !mlirAttributeIsAUnit(mark))
    s->ok = ferry_error(mlirOperationGetLocation(op),
                        OFFLOAD_ATTRIBUTE " must be true or false");
  else if (mark_of(op) == SELECTED && op.ptr != s->function->op.ptr &&
           !is_parallel_loop(op))
    s->ok = ferry_error(mlirOperationGetLocation(op),
                        "cannot offload '%s'; " OFFLOAD_ATTRIBUTE
                        " selects an scf.parallel, an scf.forall, an "
                        "affine.parallel, a linalg op or a function",
                        ferry_op_name(op).data);
  return MlirWalkResultAdvance;
}

static MlirWalkResult find_selected(MlirOperation op, void *found) {
  *(bool *)found |= mark_of(op) == SELECTED;
  return MlirWalkResultAdvance;
}

void ferry_leave_on_host(MlirLocation loop, const char *reason) {
  ferry_remark(loop, "this loop stays on the host: it %s", reason);
}

/* Gives whether the loops within it are still to be looked at. */
static bool consider(Selection *s, MlirOperation op, bool *is_wanted,
                     bool is_on_threads) {
  Mark mark = mark_of(op);
  if (mark == UNMARKED && *is_wanted) {
    bool holds_selected = false;
    mlirOperationWalk(op, find_selected, &holds_selected, MlirWalkPreOrder);
    *is_wanted = !holds_selected;
  }
  if (mark == EXCLUDED || (mark == UNMARKED && !*is_wanted))
    return true;
  const char *obstacle = ferry_loop_obstacle(s->offloader, op);
  if (obstacle) {
    ferry_leave_on_host(mlirOperationGetLocation(op), obstacle);
    *is_wanted = false;
    return true;
  }
  bool is_marked = mark == SELECTED || mark_of(s->function->op) == SELECTED;
  *FERRY_PUSH(&s->offloader->arena, s->accepted) =
      (Candidate){op, s->function, is_marked, is_on_threads};
  ferry_pass_on_role(s->offloader, op, RUNS_ON_DEVICE);
  return false;
}

static bool starts_threads(MlirOperation op) {
  return ferry_op_is_among(op,
                           FERRY_NAMES("omp.parallel", "omp.teams", "omp.task",
                                       "omp.taskloop", "async.execute"));
}

static void visit(Selection *s, MlirOperation op, bool is_wanted,
                  bool is_on_threads) {
  if (ferry_op_is(op, "omp.target")) {
    ferry_pass_on_role(s->offloader, op, RUNS_ON_DEVICE);
    return;
  }
  if (starts_threads(op) && !is_on_threads) {
    ferry_pass_on_role(s->offloader, op, RUNS_ON_THREADS);
    is_on_threads = true;
  }
  if (ferry_op_is(op, "memref.copy") && is_wanted && !is_on_threads &&
      mark_of(op) != EXCLUDED && !ferry_ancestor(op, "omp.target_data").ptr)
    ferry_table_set(&s->offloader->arena, &s->offloader->wanted_copies, op.ptr,
                    op.ptr);
  if (is_parallel_loop(op) && !consider(s, op, &is_wanted, is_on_threads))
    return;
  for (intptr_t r = 0; r < mlirOperationGetNumRegions(op); ++r)
    for (MlirBlock block = ferry_entry_block(op, r); block.ptr;
         block = mlirBlockGetNextInRegion(block))
      for (MlirOperation inner = mlirBlockGetFirstOperation(block); inner.ptr;
           inner = mlirOperationGetNextInBlock(inner))
        visit(s, inner, is_wanted, is_on_threads);
}

/* Only when all functions have been seen is it known who calls which. */
static void confirm(Selection *s, const Candidate *loop, Operations *loops) {
  Role role = loop->function->role;
  MlirLocation where = mlirOperationGetLocation(loop->op);
  if (role == RUNS_ON_DEVICE) {
    ferry_leave_on_host(
        where,
        "is in a function that kernels may call, and there it is a plain loop");
  } else if ((role == RUNS_ON_THREADS || loop->is_on_threads) &&
             !loop->is_marked) {
    ferry_leave_on_host(where,
                        "may run on several threads at once; if their views "
                        "never overlap, mark it " OFFLOAD_ATTRIBUTE);
  } else if (ferry_ancestor(loop->op, "omp.target_data").ptr &&
             !loop->is_marked) {
    ferry_leave_on_host(where,
                        "is in a data region, whose values its copies would "
                        "replace; to accept that, mark it " OFFLOAD_ATTRIBUTE);
  } else {
    *FERRY_PUSH(&s->offloader->arena, *loops) = loop->op;
  }
}

bool ferry_select_loops(Offloader *o, bool marked_only, Operations *loops) {
  Selection s = {.offloader = o, .ok = true};
  for (size_t i = 0; i < o->functions.count; ++i) {
    s.function = o->functions.items[i];
    MlirOperation op = s.function->op;
    mlirOperationWalk(op, check_mark, &s, MlirWalkPreOrder);
    if (ferry_has_attribute(op, "omp.declare_target")) {
      s.function->role = RUNS_ON_DEVICE;
      ferry_pass_on_role(o, op, RUNS_ON_DEVICE);
    }
    visit(&s, op,
          mark_of(op) == UNMARKED ? !marked_only : mark_of(op) == SELECTED,
          false);
  }
  for (size_t i = 0; i < s.accepted.count && s.ok; ++i)
    confirm(&s, &s.accepted.items[i], loops);
  return s.ok;
}
