/* The reduction of a Fortran array whose recipe names another for its elements.
 * Each element is then reduced like a scalar: within a warp by shuffles, and
 * atomically into the original. A thread's copy is contiguous, and the original
 * has the strides in its descriptor. */
#include "translation/emit/kernel/nested/reduce.h"

/* A copy of up to so many elements is reduced without a loop, so that it can
 * stay in registers. */
enum { MOST_UNROLLED = 32 };

typedef struct {
  Unit *unit;
  const Sharer *thread;
  Copy first; /* the first element of the copy, and of the original */
  size_t rank;
  LLVMValueRef extents[DESCRIPTOR_HIGHEST_RANK],
      strides[DESCRIPTOR_HIGHEST_RANK];
  LLVMValueRef count;
} Elementwise;

static LLVMValueRef read_dimension(Unit *unit, LLVMValueRef descriptor,
                                   size_t dimension, int field) {
  LLVMValueRef offset =
      ferry_i64(unit, ferry_dimension_offset((int64_t)dimension, field));
  return LLVMBuildLoad2(unit->builder, unit->i64,
                        ferry_offset(unit, descriptor, offset), "");
}

static void read_shape(Elementwise *e, const Copy *copy) {
  Unit *unit = e->unit;
  MlirAttribute extents = ferry_attribute(copy->recipe, EXTENTS_ATTRIBUTE);
  size_t rank = (size_t)mlirDenseArrayGetNumElements(extents);
  e->rank = rank < DESCRIPTOR_HIGHEST_RANK ? rank : DESCRIPTOR_HIGHEST_RANK;
  e->count = ferry_i64(unit, 1);
  for (size_t d = 0; d < e->rank; ++d) {
    int64_t extent = mlirDenseI64ArrayGetElement(extents, (intptr_t)d);
    e->extents[d] = extent >= 0
                        ? ferry_i64(unit, extent)
                        : read_dimension(unit, copy->own, d, DIMENSION_EXTENT);
    e->strides[d] = read_dimension(unit, copy->original, d, DIMENSION_STRIDE);
    e->count = LLVMBuildMul(unit->builder, e->count, e->extents[d], "");
  }
}

static LLVMValueRef find_in_original(const Elementwise *e, LLVMValueRef index) {
  LLVMBuilderRef b = e->unit->builder;
  LLVMValueRef address = e->first.original;
  for (size_t d = 0; d < e->rank; ++d) {
    LLVMValueRef subscript = index;
    if (d + 1 < e->rank) {
      subscript = LLVMBuildURem(b, index, e->extents[d], "");
      index = LLVMBuildUDiv(b, index, e->extents[d], "");
    }
    address = ferry_offset(e->unit, address,
                           LLVMBuildMul(b, subscript, e->strides[d], ""));
  }
  return address;
}

/* Whether it differs in any bit from the value that a new copy has. */
static LLVMValueRef has_changed(Unit *unit, const Copy *element) {
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef own = LLVMBuildLoad2(b, element->type, element->own, "");
  LLVMValueRef initial =
      ferry_run_recipe(unit, element->recipe, REDUCTION_INIT, own, own);
  if (!initial)
    return NULL;
  uint64_t size =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), element->type);
  LLVMTypeRef bits = LLVMIntTypeInContext(unit->context, 8 * (unsigned)size);
  LLVMValueRef cell = ferry_words_of(unit, initial);
  LLVMValueRef before = LLVMBuildLoad2(b, bits, cell, "");
  LLVMValueRef after = LLVMBuildLoad2(b, bits, element->own, "");
  LLVMSetAlignment(before, 4);
  LLVMSetAlignment(after, 4);
  return LLVMBuildICmp(b, LLVMIntNE, before, after, "");
}

/* The original's element is not touched for nothing: under a reduction of a
 * section, it may not be on the device. */
static bool reduce_element(const Elementwise *e, LLVMValueRef index) {
  Unit *unit = e->unit;
  LLVMBuilderRef b = unit->builder;
  Copy element = e->first;
  element.own = LLVMBuildGEP2(b, element.type, element.own, &index, 1, "");
  Sharer warp = {ferry_i64(unit, 0), ferry_i64(unit, 1)};
  if (e->thread)
    warp = ferry_fold_warps(unit, &element, *e->thread);
  LLVMValueRef changed = warp.number ? has_changed(unit, &element) : NULL;
  if (!changed)
    return false;
  LLVMValueRef has_total =
      LLVMBuildICmp(b, LLVMIntULT, warp.number, warp.count, "");
  LLVMBasicBlockRef done =
      ferry_begin_if(unit, LLVMBuildAnd(b, has_total, changed, ""));
  element.original = find_in_original(e, index);
  if (!ferry_add_atomically(unit, &element))
    return false;
  ferry_fall_into(unit, done);
  return true;
}

bool ferry_reduce_elements(Unit *unit, const Copy *copy, const Sharer *thread) {
  LLVMBuilderRef b = unit->builder;
  Elementwise e = {.unit = unit, .thread = thread};
  e.first.recipe = ferry_element_recipe(unit, copy->recipe);
  e.first.type =
      ferry_shim_type(unit->shim, ferry_type_attribute(e.first.recipe, "type"));
  e.first.own = LLVMBuildLoad2(b, unit->ptr, copy->own, "");
  e.first.original = LLVMBuildLoad2(b, unit->ptr, copy->original, "");
  read_shape(&e, copy);
  if (LLVMIsAConstantInt(e.count) &&
      LLVMConstIntGetZExtValue(e.count) <= MOST_UNROLLED) {
    for (int64_t i = 0; i < LLVMConstIntGetSExtValue(e.count); ++i)
      if (!reduce_element(&e, ferry_i64(unit, i)))
        return false;
    return true;
  }
  /* An allocatable that is not allocated has no copy. */
  LLVMValueRef count = LLVMBuildSelect(b, LLVMBuildIsNull(b, e.first.own, ""),
                                       ferry_i64(unit, 0), e.count, "");
  Cycle all =
      ferry_open_cycle(unit, (Iterations){ferry_i64(unit, 0), count, NULL});
  if (!reduce_element(&e, all.index))
    return false;
  ferry_close_cycle(unit, &all);
  return true;
}
