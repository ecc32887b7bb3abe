/* Whether a host read meets an element that a kernel writes, given that their
 * bytes overlap. They often do not: the kernel writes the interior of a grid,
 * or every other element, and the host reads the rest. So Fortran's subscripts
 * are compared one by one. A loop whose limit is unknown is taken to reach the
 * end of its array. */
#include "translation/check/checker.h"

enum { MAX_OPERATIONS = 16 };

/* How far an integer moves on each turn of the loops that it depends on. */
static int64_t step_of(Program *p, MlirValue value, int *steps_left) {
  MlirOperation op = ferry_defining_op(value);
  if (--*steps_left < 0 || ferry_is_exact(ferry_range(p, value)))
    return 0;
  if (!op.ptr)
    return ferry_counter_step(p, value);
  if (ferry_op_is(op, "llvm.load")) {
    MlirValue stored = ferry_content_of(p, value).value;
    return stored.ptr ? step_of(p, stored, steps_left) : 0;
  }
  int64_t step = 0;
  intptr_t count = mlirOperationGetNumOperands(op);
  for (intptr_t i = 0; i < count && count <= 2; ++i) {
    Range own =
        ferry_exactly(step_of(p, mlirOperationGetOperand(op, i), steps_left));
    if (own.low && ferry_op_is(op, "llvm.mul"))
      own = ferry_multiply_ranges(
          own, ferry_range(p, mlirOperationGetOperand(op, 1 - i)));
    int64_t size = !ferry_is_exact(own) ? INT64_MAX
                   : own.low < 0        ? -own.low
                                        : own.low;
    step = size && (!step || size < step) ? size : step;
  }
  return step;
}

/* As in a(n + 1), which is how the end of a halo is written. */
static bool is_past_limit(Program *p, MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  if (ferry_op_is(op, "llvm.sext"))
    op = ferry_defining_op(mlirOperationGetOperand(op, 0));
  return ferry_op_is(op, "llvm.add") &&
         ferry_range(p, mlirOperationGetOperand(op, 1)).low > 0;
}

Elements ferry_read_elements(Program *p, MlirValue address) {
  Elements elements = {0};
  Index indices[DESCRIPTOR_HIGHEST_RANK];
  MlirOperation gep = ferry_defining_op(address);
  if (!p->reader.habits->describes_arrays)
    return elements;
  elements.rank = ferry_read_subscripts(gep, indices);
  if (!elements.rank && ferry_op_is(gep, "llvm.getelementptr") &&
      mlirOperationGetNumOperands(gep) == 1 &&
      ferry_read_subscripts(ferry_defining_op(mlirOperationGetOperand(gep, 0)),
                            indices))
    elements.component = ferry_attribute(gep, "rawConstantIndices").ptr;
  for (size_t d = 0; d < elements.rank; ++d) {
    int steps_left = MAX_OPERATIONS;
    MlirValue subscript = indices[d].subscript;
    elements.axes[d] = (Axis){
        ferry_range(p, subscript), ferry_range(p, indices[d].lower_bound),
        step_of(p, subscript, &steps_left), is_past_limit(p, subscript)};
  }
  return elements;
}

static bool meet(Axis write, Axis read) {
  Range w = write.subscripts, r = read.subscripts;
  bool is_from_start = w.low <= 1;
  /* A callee may count from another lower bound than its caller. */
  if (ferry_is_exact(write.lower_bound)) {
    is_from_start = w.low == write.lower_bound.low;
    if (!ferry_is_exact(read.lower_bound))
      return is_from_start && write.step == 1 && !read.is_past_limit &&
             (w.high == INT64_MAX ||
              (r.low < w.high && (read.step || r.low != INT64_MIN)));
    r = ferry_add_ranges(
        r, ferry_subtract_ranges(write.lower_bound, read.lower_bound));
  }
  if (r.high < w.low || w.high < r.low)
    return false;
  /* A loop that reads every element of its range misses none that is
   * written. */
  if (read.step == 1)
    return true;
  if (w.low == INT64_MIN)
    return false;
  if (write.step > 1)
    return ferry_is_exact(r) &&
           ((uint64_t)r.low - (uint64_t)w.low) % (uint64_t)write.step == 0;
  /* An unknown element is among those written only if they all are. */
  return r.low != INT64_MIN ||
         (write.step && is_from_start && !read.is_past_limit);
}

static MlirValue field_of(Program *p, MlirValue descriptor, int64_t offset) {
  Address at =
      ferry_offset_by(ferry_resolve(p, descriptor), ferry_exactly(offset));
  return ferry_content(p, at, sizeof(int64_t), LOOK_EVERYWHERE).value;
}

/* As in a%x, which is one component of each element. */
static bool has_gaps(Program *p, MlirValue descriptor) {
  MlirValue size = field_of(p, descriptor, DESCRIPTOR_ELEMENT_LENGTH);
  MlirValue stride =
      field_of(p, descriptor, ferry_dimension_offset(0, DIMENSION_STRIDE));
  return size.ptr && stride.ptr &&
         ferry_range(p, stride).low > ferry_range(p, size).high;
}

/* The runtime gets a descriptor. One of a lower rank is of an edge or a slice,
 * and one with a step may pass over all that is written. */
static bool describes_block(Program *p, MlirValue descriptor, size_t rank) {
  int own = ferry_descriptor_rank(ferry_variable_shape(&p->reader, descriptor));
  for (int d = 0; d < own; ++d) {
    MlirValue extent =
        field_of(p, descriptor, ferry_dimension_offset(d, DIMENSION_EXTENT));
    MlirValue step = extent.ptr ? ferry_triplet_step(extent) : extent;
    Range steps = step.ptr ? ferry_range(p, step) : ferry_exactly(1);
    if (steps.low < -1 || steps.high > 1)
      return false;
  }
  return own < 0 || ((size_t)own >= rank && !has_gaps(p, descriptor));
}

typedef struct {
  Handle counters[DESCRIPTOR_HIGHEST_RANK];
  size_t count;
  int steps;
} Counters;

/* An array expression has one counter for each dimension of its section. */
static void find_counters(Program *p, MlirValue value, Counters *found) {
  MlirOperation op = ferry_defining_op(value);
  if (++found->steps > MAX_STEPS / 4 || ferry_op_is(op, "llvm.load"))
    return;
  for (intptr_t i = 0; op.ptr && i < mlirOperationGetNumOperands(op); ++i)
    find_counters(p, mlirOperationGetOperand(op, i), found);
  if (op.ptr || found->count == DESCRIPTOR_HIGHEST_RANK ||
      !ferry_counter_step(p, value))
    return;
  for (size_t i = 0; i < found->count; ++i)
    if (found->counters[i] == value.ptr)
      return;
  found->counters[found->count++] = value.ptr;
}

bool ferry_meets_element(Program *p, const Elements *written, const Event *read,
                         bool is_same_array) {
  if (!written->rank && !written->component)
    return true;
  if (!ferry_op_is(read->op, "llvm.load"))
    return describes_block(p, read->address, written->rank);
  Elements elements = ferry_read_elements(p, read->address);
  if (written->component)
    return elements.component == written->component;
  Counters counters = {0};
  if (!elements.rank && written->rank > 1) {
    find_counters(p, read->address, &counters);
    return counters.count >= written->rank;
  }
  /* One array's elements are then another's only by their bytes. */
  if (!is_same_array || elements.rank != written->rank)
    return written->rank == 1 && written->axes[0].step <= 1;
  for (size_t d = 0; d < written->rank; ++d)
    if (!meet(written->axes[d], elements.axes[d]))
      return false;
  return true;
}
