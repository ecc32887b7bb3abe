/* Questions about an array's shape that flang does not answer in place, such as
 * those with a DIM= that is not constant, and TRANSFER. */
#include "runtime/device/fortran/types.h"

static Dimension dimension_of(const Descriptor *array, int dim,
                              Statement where) {
  __ferry_check_dim(dim, array->rank, where);
  Dimension dimension = array->dimensions[dim - 1];
  return dimension.extent ? dimension : (Dimension){.lower = 1};
}

int64_t _FortranASize(const Descriptor *array, const char *file, int line) {
  return element_count(array);
}

int64_t _FortranASizeDim(const Descriptor *array, int dim, const char *file,
                         int line) {
  return dimension_of(array, dim, (Statement){file, line}).extent;
}

int64_t _FortranALboundDim(const Descriptor *array, int dim, const char *file,
                           int line) {
  return dimension_of(array, dim, (Statement){file, line}).lower;
}

void _FortranAUbound(char *result, const Descriptor *array, int kind,
                     const char *file, int line) {
  for (int dim = 1; dim <= array->rank; dim++, result += kind) {
    Dimension dimension = dimension_of(array, dim, (Statement){file, line});
    store_integer(result, (size_t)kind, dimension.lower + dimension.extent - 1);
  }
}

void _FortranALbound(char *result, const Descriptor *array, int kind,
                     const char *file, int line) {
  for (int dim = 1; dim <= array->rank; dim++, result += kind)
    store_integer(result, (size_t)kind,
                  _FortranALboundDim(array, dim, file, line));
}

void _FortranAShape(char *result, const Descriptor *array, int kind,
                    const char *file, int line) {
  for (int i = 0; i < array->rank; i++, result += kind)
    store_integer(result, (size_t)kind, array->dimensions[i].extent);
}

bool _FortranAIsAssumedSize(const Descriptor *array) {
  return array->rank && array->dimensions[array->rank - 1].extent == -1;
}

/* What an assumed-rank dummy gets: lower bounds that are kept, ones or
 * zeros. */
void _FortranACopyAndUpdateDescriptor(Descriptor *to, const Descriptor *from,
                                      const RecordType *type, uint8_t attribute,
                                      int bounds) {
  enum { KEPT, ONES };
  memcpy(to, from, descriptor_size(from));
  to->attribute = attribute;
  if (type) {
    to->extra |= 1;
    __ferry_set_type(to, type);
  }
  for (int i = 0; i < to->rank && bounds != KEPT; i++)
    to->dimensions[i].lower = bounds == ONES;
}

/* The result has `count` elements, and is a scalar if its rank is 0. */
static void transfer(Descriptor *result, const Descriptor *source,
                     const Descriptor *mold, uint8_t rank, int64_t count) {
  result->rank = rank;
  result->type = mold->type;
  result->element_size = mold->element_size;
  if (rank)
    result->dimensions[0] = (Dimension){1, count > 0 ? count : 0, 0};
  size_t room = __ferry_lay_out(result);
  char *next = result->base = __ferry_allocate(room);
  for (int64_t i = 0, items = element_count(source); i < items && room; i++) {
    size_t bytes = source->element_size < room ? source->element_size : room;
    memcpy(next, element(source, i), bytes);
    next += bytes;
    room -= bytes;
  }
}

void _FortranATransfer(Descriptor *result, const Descriptor *source,
                       const Descriptor *mold, const char *file, int line) {
  size_t bytes = source->element_size * (size_t)element_count(source),
         size = mold->element_size;
  transfer(result, source, mold, mold->rank > 0,
           size ? (int64_t)((bytes + size - 1) / size) : 0);
}

void _FortranATransferSize(Descriptor *result, const Descriptor *source,
                           const Descriptor *mold, const char *file, int line,
                           int64_t count) {
  transfer(result, source, mold, 1, count);
}
