/* Over which stretches of a function memrefs stay on the device.
 *
 * Memrefs that may share storage form a pool, and enter and leave together.
 * What the function allocates is a pool by itself. All else is in one: its
 * arguments, variables, and memrefs that come from who knows where.
 *
 * A stay begins at a statement that holds a kernel, as far out as it can, and
 * takes in the following statements for as long as they fit. */
#include "translation/offload/offloader.h"

/* Each touch of the host's is compared with every buffer of its stay. */
enum { MOST_BUFFERS = 32 };

typedef struct {
  const Survey *survey;
  FERRY_LIST(Touch) touches;
  bool has_kernel;
  size_t exposed_from; /* the position from which other code can reach it */

  /* The pool's only allocation, if no other function can reach it. */
  MlirOperation allocation;
  /* To the sanitizer, a kernel that copies unwritten elements would read them.
   */
  bool is_copied;
} Pool;

/* Whether there are only the program's own control structures between a touch
 * and a block, and whether one of those is a choice. A linalg op touches its
 * operands between the runs of a kernel in its body, where nothing can move. */
static bool is_in_plain_sight(const Touch *touch, MlirBlock block,
                              bool *is_chosen) {
  for (MlirOperation op = touch->op;
       mlirOperationGetBlock(op).ptr != block.ptr;) {
    op = mlirOperationGetParentOperation(op);
    if (!ferry_is_transparent(op) ||
        ((touch->effects & ON_DEVICE) && ferry_op_begins(op, "linalg.")))
      return false;
    *is_chosen |= ferry_is_choice(op);
  }
  return true;
}

/* Whether a stay that reaches the touch is certain to use its memref's cover.
 * Whatever a resident function is given in doubt, it uses for certain. */
static bool is_certain(const Survey *survey, const Touch *touch,
                       MlirOperation start) {
  return (touch->effects & ON_DEVICE) &&
         mlirOperationGetBlock(touch->op).ptr ==
             mlirOperationGetBlock(start).ptr &&
         !ferry_is_chosen_later(survey, touch->memref, start);
}

/* Leaving the device for one statement pays only if that runs seldom. No
 * directive can follow the end of a block. */
static bool fits(const Survey *survey, Cover *cover, Touches touches,
                 MlirBlock block) {
  for (const Touch *touch = touches.items;
       touch < touches.items + touches.count; ++touch) {
    bool is_chosen = false;
    if ((touch->effects & FREES) ||
        !mlirOperationGetNextInBlock(touch->op).ptr ||
        (ferry_is_doubtful(touch) &&
         !is_certain(survey, touch, cover->start)) ||
        !is_in_plain_sight(touch, block, &is_chosen) ||
        ((touch->effects & (MAY_MAP | ESCAPES)) && !is_chosen) ||
        ((touch->effects & ON_DEVICE) &&
         !ferry_cover(survey, cover, touch->memref)))
      return false;
  }
  return true;
}

/* How many of the touches belong to a stay that begins with the first. */
static size_t measure_stay(const Pool *pool, Touches touches, MlirBlock block) {
  Touches rest = touches;
  Statement first = ferry_take_statement(&rest, block);
  Cover cover = {.start = first.op};
  size_t length = 0;
  for (rest = touches; rest.count;) {
    Statement s = ferry_take_statement(&rest, block);
    if (!fits(pool->survey, &cover, s.touches, block) ||
        cover.buffers.count > MOST_BUFFERS)
      break;
    if (s.effects & ON_DEVICE)
      length = touches.count - rest.count;
  }
  if (!length && touches.items->op.ptr == first.op.ptr &&
      (touches.items->effects & ON_DEVICE))
    return first.touches.count;
  return length == first.touches.count && ferry_is_choice(first.op) ? 0
                                                                    : length;
}

/* A block that runs after the allocation may stand before it in the text. */
static void begin_stay(const Pool *pool, Touches touches, MlirBlock block) {
  bool is_new = pool->allocation.ptr &&
                mlirOperationGetBlock(pool->allocation).ptr == block.ptr &&
                ferry_position(pool->survey, pool->allocation).own <
                    pool->touches.items->position;
  Stay stay = {pool->survey, block, touches,
               is_new && !pool->is_copied &&
                   touches.items == pool->touches.items,
               is_new};
  for (const Touch *later = touches.items + touches.count;
       stay.ends_unused && later < pool->touches.items + pool->touches.count;
       ++later)
    stay.ends_unused = later->effects == FREES;
  ferry_move_data(&stay);
}

static void plan_block(const Pool *pool, Touches touches, MlirBlock block);

static void plan_regions(const Pool *pool, Touches touches, MlirOperation op) {
  while (touches.count) {
    MlirBlock block;
    Touches within = ferry_take_block(&touches, op, &block);
    plan_block(pool, within, block);
  }
}

static void plan_block(const Pool *pool, Touches touches, MlirBlock block) {
  while (touches.count) {
    Touches from = touches;
    Statement first = ferry_take_statement(&touches, block);
    if (!(first.effects & ON_DEVICE))
      continue;
    size_t length = measure_stay(pool, from, block);
    if (length) {
      begin_stay(pool, (Touches){from.items, length}, block);
      touches = (Touches){from.items + length, from.count - length};
    } else {
      plan_regions(pool, first.touches, first.op);
    }
  }
}

static MlirOperation outermost(MlirOperation op, MlirOperation function) {
  while (mlirOperationGetParentOperation(op).ptr != function.ptr)
    op = mlirOperationGetParentOperation(op);
  return op;
}

static bool has_branches(MlirOperation function) {
  return mlirBlockGetNextInRegion(ferry_entry_block(function, 0)).ptr;
}

/* In a loop, what comes later in the text may have happened already. */
static void note_touch(Pool *pool, const Touch *touch, MlirOperation function) {
  const Survey *survey = pool->survey;
  *FERRY_PUSH(survey->arena, pool->touches) = *touch;
  pool->is_copied |= (touch->effects & COPIES) != 0;
  pool->has_kernel |= (touch->effects & ON_DEVICE) != 0;
  if ((touch->effects & ESCAPES) && pool->exposed_from == SIZE_MAX)
    pool->exposed_from =
        has_branches(function)
            ? 0
            : ferry_position(survey, outermost(touch->op, function)).own;
}

static size_t first_blind_touch(const Survey *survey, size_t position) {
  size_t low = 0, high = survey->blind_touches.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (survey->blind_touches.items[middle].position < position)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Only those count that are among the statements with the pool's kernels. */
static void add_blind_touches(Pool *pool, MlirOperation function) {
  const Survey *survey = pool->survey;
  size_t begin = SIZE_MAX, end = 0, count = pool->touches.count;
  const Touch *own = pool->touches.items;
  for (size_t i = 0; i < count; ++i) {
    if (!(own[i].effects & ON_DEVICE))
      continue;
    Position statement = ferry_position(survey, outermost(own[i].op, function));
    begin = end ? begin : statement.own;
    end = statement.last + 1;
  }
  size_t blind = first_blind_touch(
      survey, begin > pool->exposed_from ? begin : pool->exposed_from);
  size_t last = first_blind_touch(survey, end);
  if (blind >= last)
    return;
  pool->touches.count = 0;
  FERRY_RESERVE(survey->arena, pool->touches, count + last - blind);
  for (size_t i = 0; i < count || blind < last;) {
    bool is_own =
        blind == last ||
        (i < count &&
         own[i].position <= survey->blind_touches.items[blind].position);
    *FERRY_PUSH(survey->arena, pool->touches) =
        is_own ? own[i++] : survey->blind_touches.items[blind++];
  }
}

/* Whether a cover spans, as it is, all that the host touches. */
static bool spans_host(const Survey *survey, Cover *cover, Touches touches) {
  size_t count = cover->buffers.count;
  for (size_t i = 0; i < touches.count; ++i)
    if (!(touches.items[i].effects & ON_DEVICE) &&
        !ferry_cover(survey, cover, touches.items[i].memref))
      return false;
  return cover->buffers.count == count;
}

/* The pool must be touched only through the function's parameters, and by the
 * host only in those that kernels use. What the host reads is fetched first,
 * since the caller's kernels may have written it; so it must be writable. */
static bool leave_to_callers(const Pool *pool, MlirOperation function,
                             unsigned *parameters) {
  const Survey *survey = pool->survey;
  MlirBlock body = ferry_entry_block(function, 0);
  Touches touches = {pool->touches.items, pool->touches.count};
  Cover used = {.start = mlirBlockGetFirstOperation(body)}, written = used;
  for (const Touch *touch = touches.items;
       touch < touches.items + touches.count; ++touch)
    if ((touch->effects & (MAY_MAP | ESCAPES | STRAYS)) ||
        ((touch->effects & WRITES) &&
         !ferry_cover(survey, &written, touch->memref)))
      return false;
  if (has_branches(function) || survey->blind_touches.count ||
      !fits(survey, &used, touches, body) ||
      !spans_host(survey, &used, touches) ||
      !spans_host(survey, &written, touches))
    return false;
  ferry_move_within(
      &(Stay){.survey = survey, .block = body, .touches = touches}, written,
      parameters);
  return true;
}

static bool is_from_outside(const Survey *survey, const Memref *family) {
  return family->origins != FROM_ALLOCATION ||
         ((family->effects & ESCAPES) && (survey->origins & FROM_UNKNOWN));
}

bool ferry_plan_stays(const Survey *survey, MlirOperation function,
                      unsigned *parameters) {
  Pool outside = {.survey = survey};
  FERRY_LIST(Pool *) pools = {0};
  Table pool_of = {0}; /* by family */
  for (size_t i = 0; i < survey->touches.count; ++i) {
    Memref *family = ferry_family(survey->touches.items[i].memref);
    Pool *pool = is_from_outside(survey, family)
                     ? &outside
                     : ferry_table_get(&pool_of, family);
    if (!pool) {
      pool = *FERRY_PUSH(survey->arena, pools) =
          FERRY_NEW(survey->arena, Pool, 1);
      *pool = (Pool){.survey = survey, .exposed_from = SIZE_MAX};
      if (family->roots == 1 && !(family->effects & (ESCAPES | MAY_MAP)))
        pool->allocation = family->root;
      ferry_table_set(survey->arena, &pool_of, family, pool);
    }
    note_touch(pool, &survey->touches.items[i], function);
  }
  bool is_left = parameters && outside.has_kernel &&
                 leave_to_callers(&outside, function, parameters);
  if (!is_left)
    *FERRY_PUSH(survey->arena, pools) = &outside;
  for (size_t i = 0; i < pools.count; ++i) {
    Pool *pool = pools.items[i];
    if (!pool->has_kernel)
      continue;
    add_blind_touches(pool, function);
    plan_regions(pool, (Touches){pool->touches.items, pool->touches.count},
                 function);
  }
  return is_left;
}
