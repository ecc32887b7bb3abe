/* Numbers the ops of a kernel or a function as they are written, and finds
 * those that run every time. A block does if no branch leaps over it: then all
 * that runs before it is also written before it. */
#include "translation/analysis/parts.h"

typedef struct {
  MlirBlock block;
  size_t latch;  /* one more than the last block that branches back here */
  size_t leap;   /* the farthest block that control can go on to from here */
  Cycle *around; /* the loop that was open before it */
} Block;

typedef struct {
  Analysis *analysis;
  Arena scratch;
  uint64_t next;
  Cycle *loop;
} Numbering;

static size_t successor(const Table *index, const Block *blocks,
                        MlirOperation branch, intptr_t i) {
  const Block *to =
      ferry_table_get(index, mlirOperationGetSuccessor(branch, i).ptr);
  return (size_t)(to - blocks);
}

/* A loop is taken to turn once, so the exit from its header counts as one from
 * its last block. A run that ends in `unreachable` does not count at all. */
static void find_leaps(Arena *arena, Block *blocks, size_t count) {
  Table index = {0};
  for (size_t i = 0; i < count; ++i)
    ferry_table_set(arena, &index, blocks[i].block.ptr, &blocks[i]);
  for (size_t i = count; i-- > 0;) {
    MlirOperation last = mlirBlockGetTerminator(blocks[i].block);
    intptr_t successors = last.ptr ? mlirOperationGetNumSuccessors(last) : 0;
    if (!successors && !ferry_op_is(last, "llvm.unreachable"))
      blocks[i].leap = count;
    bool enters_loop = false;
    for (intptr_t s = 0; s < successors; ++s) {
      size_t to = successor(&index, blocks, last, s);
      enters_loop |= successors == 2 && to > i && to < blocks[i].latch;
    }
    for (intptr_t s = 0; s < successors; ++s) {
      size_t to = successor(&index, blocks, last, s);
      Block *from =
          &blocks[enters_loop && to >= blocks[i].latch ? blocks[i].latch - 1
                                                       : i];
      if (to <= i && !blocks[to].latch)
        blocks[to].latch = i + 1;
      if (to > from->leap)
        from->leap = to;
    }
  }
}

static bool runs_its_regions(MlirOperation op) {
  MlirStringRef name = ferry_op_name(op);
  return name.length > 4 && __builtin_memcmp(name.data, "omp.", 4) == 0 &&
         !ferry_text_is(name, "omp.masked");
}

static void open_loop(Numbering *n) {
  Cycle *loop = FERRY_NEW(&n->analysis->reader->arena, Cycle, 1);
  loop->outermost = n->loop ? n->loop->outermost : loop;
  n->loop = loop;
}

static void close_loop(Numbering *n, Cycle *around) {
  n->loop->end = n->next + 1;
  n->loop = around;
}

static void number_regions(Numbering *n, MlirOperation op, bool is_certain);

static void number_block(Numbering *n, MlirBlock block, bool is_certain) {
  Arena *arena = &n->analysis->reader->arena;
  for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
       op = mlirOperationGetNextInBlock(op)) {
    /* An op that reads and then writes takes the odd number too. */
    n->next += 2;
    if (mlirOperationGetNumOperands(op)) {
      Moment *moment = FERRY_NEW(arena, Moment, 1);
      *moment = (Moment){op.ptr, n->next, is_certain, n->loop};
      ferry_table_set(arena, &n->analysis->moments, op.ptr, moment);
    }
    if (!mlirOperationGetNumRegions(op) || ferry_op_is(op, "omp.target"))
      continue;
    Cycle *around = n->loop;
    if (ferry_op_is(op, "omp.loop_nest"))
      open_loop(n);
    number_regions(n, op, is_certain && runs_its_regions(op));
    if (n->loop != around)
      close_loop(n, around);
  }
}

static void number_blocks(Numbering *n, Block *blocks, size_t count,
                          bool is_certain) {
  FERRY_LIST(const Block *) headers = {0};
  size_t reach = 0;
  for (size_t i = 0; i < count; ++i) {
    if (blocks[i].latch) {
      blocks[i].around = n->loop;
      *FERRY_PUSH(&n->scratch, headers) = &blocks[i];
      open_loop(n);
    }
    number_block(n, blocks[i].block, is_certain && reach == i);
    if (blocks[i].leap > reach)
      reach = blocks[i].leap;
    while (headers.count && headers.items[headers.count - 1]->latch <= i + 1)
      close_loop(n, headers.items[--headers.count]->around);
  }
}

static void number_regions(Numbering *n, MlirOperation op, bool is_certain) {
  for (intptr_t r = 0; r < mlirOperationGetNumRegions(op); ++r) {
    FERRY_LIST(Block) blocks = {0};
    for (MlirBlock block = ferry_entry_block(op, r); block.ptr;
         block = mlirBlockGetNextInRegion(block))
      FERRY_PUSH(&n->scratch, blocks)->block = block;
    if (blocks.count > 1)
      find_leaps(&n->scratch, blocks.items, blocks.count);
    number_blocks(n, blocks.items, blocks.count, is_certain);
  }
}

Moment ferry_moment(Analysis *analysis, MlirOperation op) {
  const Moment *moment = ferry_table_get(&analysis->moments, op.ptr);
  if (moment)
    return *moment;
  MlirOperation body = mlirOperationGetParentOperation(op);
  while (!ferry_op_is(body, "omp.target") &&
         body.ptr != analysis->reader->module.ptr &&
         mlirOperationGetParentOperation(body).ptr !=
             analysis->reader->module.ptr)
    body = mlirOperationGetParentOperation(body);
  Numbering numbering = {.analysis = analysis};
  number_regions(&numbering, body, true);
  ferry_free_arena(&numbering.scratch);
  moment = ferry_table_get(&analysis->moments, op.ptr);
  return moment ? *moment : (Moment){.op = op.ptr};
}
