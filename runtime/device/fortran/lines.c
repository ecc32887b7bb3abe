/* What the transformational intrinsics share: the lines of an array along a
 * dimension, and a result on the heap, which flang's code frees. */
#include "runtime/device/fortran/fortran.h"

void __ferry_check_dim(int dim, int rank, Statement where) {
  if (dim < 1 || dim > rank)
    __ferry_crash(where, "DIM= is not a dimension of the array");
}

Run __ferry_line(Run all, int dim, int64_t number) {
  const Dimension *dimensions = all.array->dimensions;
  Run line = {all.array, all.mask, 0, 1, dimensions[dim - 1].extent};
  for (int i = 0; i < dim - 1; i++)
    line.step *= dimensions[i].extent;
  line.first =
      (number % line.step) + (number / line.step * line.step * line.count);
  return line;
}

/* Flang has made room for the address of a type only if it may need one. */
void __ferry_begin_result(Descriptor *result, int rank, int type, size_t size) {
  *result = (Descriptor){.element_size = size,
                         .version = DESCRIPTOR_VERSION,
                         .rank = rank,
                         .type = type,
                         .attribute = ATTRIBUTE_ALLOCATABLE,
                         .extra = result->extra & 1};
}

int64_t __ferry_allocate_result(Descriptor *result) {
  for (int i = 0; i < result->rank; i++)
    result->dimensions[i].lower = 1;
  result->base = __ferry_allocate(__ferry_lay_out(result));
  return element_count(result);
}

int64_t __ferry_result_of_lines(Descriptor *result, const Descriptor *array,
                                int dim, int type, size_t size,
                                Statement where) {
  __ferry_check_dim(dim, array->rank, where);
  __ferry_begin_result(result, array->rank - 1, type, size);
  for (int i = 0; i < result->rank; i++)
    result->dimensions[i].extent = array->dimensions[i + (i >= dim - 1)].extent;
  return __ferry_allocate_result(result);
}
