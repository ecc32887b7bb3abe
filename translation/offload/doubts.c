/* A memref is doubtful where it may have no storage: it is poison, or may have
 * been freed. A program may pass such a one around so long as it does not touch
 * it. So it must not be mapped for a kernel that may never run. */
#include "translation/offload/offloader.h"

enum { FUNCTION_START = 1 };

static void doubt(size_t *after, size_t position) {
  if (position && (!*after || position < *after))
    *after = position;
}

/* In a loop, what comes later in the text may have happened already. That does
 * not hold for a buffer that each turn gets anew. */
static size_t earliest_effect(const Survey *survey, const Touch *free,
                              MlirOperation function) {
  const Memref *family = ferry_family(free->memref);
  bool is_alone = family->roots == 1 && family->root.ptr;
  size_t position = free->position;
  for (MlirOperation op = free->op;;) {
    MlirOperation parent = mlirOperationGetParentOperation(op);
    if (mlirOperationGetNumSuccessors(
            mlirBlockGetTerminator(mlirOperationGetBlock(op))))
      return FUNCTION_START;
    if (parent.ptr == function.ptr ||
        (is_alone && ferry_is_within(family->root, parent)))
      return position;
    if (!ferry_is_choice(parent))
      position = ferry_position(survey, parent).own;
    op = parent;
  }
}

static bool has_no_storage(const Survey *survey, MlirValue memref) {
  MlirOperation op = ferry_defining_op(memref);
  const Function *callee =
      op.ptr ? ferry_callee_of(survey->offloader, op) : NULL;
  return callee ? callee->has_doubtful_results : ferry_op_is(op, "ub.poison");
}

/* Whether it is of unknown origin, and not even known to be a new buffer. */
static bool is_stranger(const Survey *survey, const Memref *family) {
  const Function *maker = family->roots == 1 && family->root.ptr &&
                                  mlirOperationGetNumResults(family->root) == 1
                              ? ferry_callee_of(survey->offloader, family->root)
                              : NULL;
  return (family->origins & FROM_UNKNOWN) && !(maker && maker->returns_new);
}

/* The doubts of families that may share storage without being related. Any
 * argument may be a view of any other, and a memref of unknown origin may be a
 * view of any that has escaped. */
typedef struct {
  size_t arguments, escaped, unknown;
} Doubts;

static void doubt_family(Doubts *all, Memref *family, size_t position) {
  doubt(&family->doubtful_after, position);
  if (family->effects & ESCAPES)
    doubt(&all->escaped, position);
}

void ferry_find_doubts(const Survey *survey, const Function *function) {
  Doubts all = {.arguments =
                    function->has_doubtful_arguments ? FUNCTION_START : 0};
  for (size_t i = 0; i < survey->touches.count; ++i) {
    const Touch *touch = &survey->touches.items[i];
    if (!(touch->effects & FREES))
      continue;
    Memref *family = ferry_family(touch->memref);
    size_t position = earliest_effect(survey, touch, function->op);
    doubt_family(&all, family, position);
    if (family->origins & FROM_PARAMETER)
      doubt(&all.arguments, position);
    if (is_stranger(survey, family))
      doubt(&all.unknown, position);
  }
  for (size_t i = 0; i < survey->memrefs.count; ++i) {
    Memref *memref = survey->memrefs.items[i], *family = ferry_family(memref);
    if (has_no_storage(survey, memref->value))
      doubt_family(&all, family, FUNCTION_START);
    if (family->origins & FROM_PARAMETER)
      doubt_family(&all, family, all.arguments);
  }
  for (size_t i = 0; i < survey->memrefs.count; ++i) {
    Memref *family = ferry_family(survey->memrefs.items[i]);
    if (is_stranger(survey, family))
      doubt(&family->doubtful_after, all.escaped);
    if (is_stranger(survey, family) || (family->effects & ESCAPES))
      doubt(&family->doubtful_after, all.unknown);
  }
}

bool ferry_is_doubtful(const Touch *touch) {
  size_t after =
      touch->memref ? ferry_family(touch->memref)->doubtful_after : 0;
  return after && touch->position > after;
}

void ferry_note_arguments(const Survey *survey, Function *caller) {
  Offloader *o = survey->offloader;
  bool returns_new = true;
  for (size_t i = 0; i < survey->touches.count; ++i) {
    const Touch *touch = &survey->touches.items[i];
    Function *callee = ferry_callee_of(o, touch->op);
    if (ferry_op_is(touch->op, "func.return")) {
      const Memref *family = ferry_family(touch->memref);
      caller->has_doubtful_results |= ferry_is_doubtful(touch);
      returns_new &= !(family->origins & (FROM_PARAMETER | FROM_GLOBAL)) &&
                     !is_stranger(survey, family);
    }
    if (callee && ferry_is_doubtful(touch))
      callee->has_doubtful_arguments = true;
    else if (callee && (ferry_family(touch->memref)->origins & FROM_PARAMETER))
      *FERRY_PUSH(&o->arena, caller->receivers) = callee;
  }
  caller->returns_new = returns_new;
}

void ferry_pass_on_doubts(Offloader *o) {
  FERRY_LIST(Function *) pending = {0};
  for (size_t i = 0; i < o->functions.count; ++i)
    if (o->functions.items[i]->has_doubtful_arguments)
      *FERRY_PUSH(&o->arena, pending) = o->functions.items[i];
  while (pending.count) {
    const Function *caller = pending.items[--pending.count];
    for (size_t i = 0; i < caller->receivers.count; ++i) {
      Function *callee = caller->receivers.items[i];
      if (!callee->has_doubtful_arguments)
        *FERRY_PUSH(&o->arena, pending) = callee;
      callee->has_doubtful_arguments = true;
    }
  }
}
