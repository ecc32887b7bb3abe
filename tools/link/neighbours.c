/* A stencil reads a(i, j - 1), a(i, j) and a(i, j + 1). Flang multiplies each
 * subscript by its stride in 64 bits, which takes a GPU several instructions,
 * and LLVM does not see that the products differ by a multiple of the stride.
 *
 * So an address is written again in three parts: the element whose subscripts
 * have no constants, so many strides from there, and so many bytes. Neighbours
 * then share the first part, and a loop does not change the others. Only one
 * block is looked into, so what LLVM has moved out of a loop stays out. */
#include "tools/link/link.h"

enum { MOST_TERMS = 16, MOST_DEPTH = 8 };

/* `factor` times `stride` times `scale` bytes. Either value may be null for
 * 1. */
typedef struct {
  LLVMValueRef factor, stride;
  uint64_t scale;
} Term;

typedef struct {
  Program *program;
  LLVMBuilderRef builder;
  LLVMTypeRef i64;
  Table ranks; /* of strides, in the order in which they were met */
  /* Of the address in hand. */
  LLVMBasicBlockRef block;
  FERRY_LIST(Term) terms;
} Rewriter;

static LLVMOpcode opcode_of(const Rewriter *r, LLVMValueRef value) {
  return LLVMIsAInstruction(value) &&
                 LLVMGetInstructionParent(value) == r->block
             ? LLVMGetInstructionOpcode(value)
             : 0;
}

/* A value is `rest` plus `constant`. */
typedef struct {
  LLVMValueRef rest;
  uint64_t constant;
} Sum;

/* The sum of a narrower integer can be widened by parts if it does not wrap. */
static Sum peel(const Rewriter *r, LLVMValueRef value, int depth) {
  LLVMOpcode opcode = depth < MOST_DEPTH ? opcode_of(r, value) : 0;
  bool is_wide = LLVMTypeOf(value) == r->i64;
  if (opcode != LLVMSExt && opcode != LLVMAdd && opcode != LLVMSub)
    return (Sum){value, 0};
  LLVMValueRef left = LLVMGetOperand(value, 0);
  if (opcode == LLVMSExt) {
    Sum sum = peel(r, left, depth + 1);
    return sum.constant ? (Sum){LLVMBuildSExt(r->builder, sum.rest,
                                              LLVMTypeOf(value), ""),
                                sum.constant}
                        : (Sum){value, 0};
  }
  LLVMValueRef right = LLVMGetOperand(value, 1);
  if (opcode == LLVMAdd && LLVMIsAConstantInt(right) &&
      LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 &&
      (is_wide || LLVMGetNSW(value))) {
    Sum sum = peel(r, left, depth + 1);
    return (Sum){sum.rest,
                 sum.constant + (uint64_t)LLVMConstIntGetSExtValue(right)};
  }
  Sum sum = is_wide ? peel(r, left, depth + 1) : (Sum){value, 0};
  return sum.constant
             ? (Sum){LLVMBuildBinOp(r->builder, opcode, sum.rest, right, ""),
                     sum.constant}
             : (Sum){value, 0};
}

static void add_term(Rewriter *r, Term term) {
  Arena *arena = &r->program->arena;
  if (term.stride && !ferry_table_get(&r->ranks, term.stride)) {
    size_t *rank = FERRY_NEW(arena, size_t, 1);
    *rank = r->ranks.count;
    ferry_table_set(arena, &r->ranks, term.stride, rank);
  }
  if (term.scale)
    *FERRY_PUSH(arena, r->terms) = term;
}

static void add_index(Rewriter *r, LLVMValueRef index, uint64_t scale,
                      int depth) {
  if (LLVMIsAConstantInt(index)) {
    add_term(
        r, (Term){.scale = scale * (uint64_t)LLVMConstIntGetSExtValue(index)});
    return;
  }
  LLVMOpcode opcode = depth < MOST_DEPTH ? opcode_of(r, index) : 0;
  if (opcode == LLVMAdd &&
      (opcode_of(r, LLVMGetOperand(index, 0)) == LLVMMul ||
       opcode_of(r, LLVMGetOperand(index, 1)) == LLVMMul)) {
    add_index(r, LLVMGetOperand(index, 0), scale, depth + 1);
    add_index(r, LLVMGetOperand(index, 1), scale, depth + 1);
    return;
  }
  LLVMValueRef stride = NULL;
  if (opcode == LLVMMul) {
    unsigned subscript = opcode_of(r, LLVMGetOperand(index, 0)) ? 0 : 1;
    stride = LLVMGetOperand(index, 1 - subscript);
    index = LLVMGetOperand(index, subscript);
  }
  Sum sum = peel(r, index, 0);
  add_term(r, (Term){sum.rest, stride, scale});
  add_term(r, (Term){NULL, stride, scale * sum.constant});
}

static size_t rank_of(const Rewriter *r, Term term) {
  const size_t *rank =
      term.stride ? ferry_table_get(&r->ranks, term.stride) : NULL;
  return (term.factor ? 0 : r->ranks.count + 1) +
         (rank ? *rank : r->ranks.count);
}

/* Takes the term that comes first. */
static Term take_term(Rewriter *r) {
  Term *first = r->terms.items;
  for (Term *term = first; term < r->terms.items + r->terms.count; term++)
    first = rank_of(r, *term) < rank_of(r, *first) ? term : first;
  Term taken = *first;
  *first = r->terms.items[--r->terms.count];
  return taken;
}

static LLVMValueRef rewrite(Rewriter *r, LLVMValueRef address) {
  LLVMBuilderRef b = r->builder;
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(r->program->module);
  LLVMValueRef base = address;
  r->terms.count = 0;
  for (; opcode_of(r, base) == LLVMGetElementPtr &&
         LLVMGetNumIndices(base) == 1 &&
         LLVMTypeOf(LLVMGetOperand(base, 1)) == r->i64 &&
         r->terms.count < MOST_TERMS;
       base = LLVMGetOperand(base, 0))
    add_index(r, LLVMGetOperand(base, 1),
              LLVMABISizeOfType(layout, LLVMGetGEPSourceElementType(base)), 0);
  bool has_stride = false;
  for (size_t i = 0; i < r->terms.count; i++)
    has_stride |= r->terms.items[i].stride != NULL;
  while (has_stride && r->terms.count) {
    Term term = take_term(r);
    LLVMValueRef bytes = LLVMConstInt(r->i64, term.scale, false);
    if (term.stride)
      bytes = LLVMBuildMul(b, term.stride, bytes, "");
    if (term.factor)
      bytes = LLVMBuildMul(b, term.factor, bytes, "");
    base = LLVMBuildGEP2(b, LLVMInt8TypeInContext(r->program->context), base,
                         &bytes, 1, "");
  }
  return has_stride ? base : address;
}

void ferry_share_addresses_of_neighbours(Program *program) {
  Rewriter r = {.program = program,
                .builder = LLVMCreateBuilderInContext(program->context),
                .i64 = LLVMInt64TypeInContext(program->context)};
  for (LLVMValueRef function = LLVMGetFirstFunction(program->module); function;
       function = LLVMGetNextFunction(function)) {
    Values code = ferry_instructions(&program->arena, function);
    r.ranks = (Table){0};
    for (size_t i = 0; i < code.count; i++) {
      LLVMValueRef access = code.items[i];
      if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
        continue;
      unsigned operand = LLVMIsAStoreInst(access) != NULL;
      r.block = LLVMGetInstructionParent(access);
      LLVMPositionBuilderBefore(r.builder, access);
      LLVMSetOperand(access, operand,
                     rewrite(&r, LLVMGetOperand(access, operand)));
    }
  }
  LLVMDisposeBuilder(r.builder);
}
