/* The intrinsics that only move elements about, where flang does not write them
 * out as loops: SPREAD, PACK and UNPACK; RESHAPE with ORDER=; and the shifts
 * with a DIM= that is not constant. They take elements of any type. */
#include "runtime/device/fortran/fortran.h"

static void begin_like(Descriptor *result, int rank, const Descriptor *source) {
  __ferry_begin_result(result, rank, source->type, source->element_size);
  if (type_slot(result))
    *type_slot(result) = __ferry_own_type(record_type(source));
}

static int64_t allocate_like(Descriptor *result, const Descriptor *source,
                             const Descriptor *shaped) {
  begin_like(result, shaped->rank, source);
  for (int i = 0; i < shaped->rank; i++)
    result->dimensions[i].extent = shaped->dimensions[i].extent;
  return __ferry_allocate_result(result);
}

static int64_t integer_at(const Descriptor *array, int64_t index) {
  return load_integer(element(array, index), array->element_size);
}

void _FortranASpread(Descriptor *result, const Descriptor *source, int dim,
                     int64_t copies, const char *file, int line) {
  __ferry_check_dim(dim, source->rank + 1, (Statement){file, line});
  begin_like(result, source->rank + 1, source);
  for (int i = 0; i < source->rank; i++)
    result->dimensions[i + (i >= dim - 1)].extent =
        source->dimensions[i].extent;
  result->dimensions[dim - 1].extent = copies > 0 ? copies : 0;
  __ferry_allocate_result(result);
  for (int64_t i = 0, count = element_count(source); i < count; i++) {
    Run run = __ferry_line(whole(result, NULL), dim, i);
    for (int64_t j = 0; j < run.count; j++)
      __ferry_copy_element(result, run.first + (j * run.step), source, i);
  }
}

void _FortranAPack(Descriptor *result, const Descriptor *source,
                   const Descriptor *mask, const Descriptor *rest,
                   const char *file, int line) {
  int64_t count = element_count(source), trues = 0;
  for (int64_t i = 0; i < count; i++)
    trues += is_true(mask, i);
  if (rest && element_count(rest) < trues)
    __ferry_crash((Statement){file, line}, "VECTOR= of PACK is too short");
  begin_like(result, 1, source);
  result->dimensions[0].extent = rest ? element_count(rest) : trues;
  int64_t room = __ferry_allocate_result(result), next = 0;
  for (int64_t i = 0; i < count; i++)
    if (is_true(mask, i))
      __ferry_copy_element(result, next++, source, i);
  for (; rest && next < room; next++)
    __ferry_copy_element(result, next, rest, next);
}

void _FortranAUnpack(Descriptor *result, const Descriptor *vector,
                     const Descriptor *mask, const Descriptor *field,
                     const char *file, int line) {
  int64_t count = allocate_like(result, vector, mask);
  for (int64_t i = 0, next = 0; i < count; i++)
    if (!is_true(mask, i))
      __ferry_copy_element(result, i, field, i);
    else if (next < element_count(vector))
      __ferry_copy_element(result, i, vector, next++);
    else
      __ferry_crash((Statement){file, line}, "VECTOR= of UNPACK is too short");
}

static void check_order(const Descriptor *order, int rank, Statement where) {
  unsigned seen = 0;
  for (int i = 0; i < rank; i++) {
    int64_t dim = integer_at(order, i);
    if (dim < 1 || dim > rank || (seen >> dim & 1))
      __ferry_crash(where, "ORDER= of RESHAPE is not a permutation");
    seen |= 1U << dim;
  }
}

/* The place of the element that is filled `number`th. */
static int64_t place_in_order(const Descriptor *result, const Descriptor *order,
                              int64_t number) {
  int64_t bytes = 0;
  for (int i = 0; i < result->rank; i++) {
    Dimension dimension = result->dimensions[integer_at(order, i) - 1];
    bytes += number % dimension.extent * dimension.stride;
    number /= dimension.extent;
  }
  return bytes ? bytes / (int64_t)result->element_size : 0;
}

void _FortranAReshape(Descriptor *result, const Descriptor *source,
                      const Descriptor *shape, const Descriptor *pad,
                      const Descriptor *order, const char *file, int line) {
  Statement where = {file, line};
  begin_like(result, (int)element_count(shape), source);
  for (int i = 0; i < result->rank; i++) {
    result->dimensions[i].extent = integer_at(shape, i);
    if (result->dimensions[i].extent < 0)
      __ferry_crash(where, "SHAPE= of RESHAPE is negative");
  }
  if (order)
    check_order(order, result->rank, where);
  int64_t count = __ferry_allocate_result(result),
          given = element_count(source), padding = pad ? element_count(pad) : 0;
  for (int64_t i = 0; i < count; i++) {
    int64_t place = order ? place_in_order(result, order, i) : i;
    if (i < given)
      __ferry_copy_element(result, place, source, i);
    else if (padding)
      __ferry_copy_element(result, place, pad, (i - given) % padding);
    else
      __ferry_crash(where, "RESHAPE has too few elements");
  }
}

/* What EOSHIFT shifts in by default: blanks, or zeros. */
static void clear(const Descriptor *array, int64_t index) {
  size_t width = array->type == TYPE_CHARACTER_1   ? 1
                 : array->type == TYPE_CHARACTER_2 ? 2
                 : array->type == TYPE_CHARACTER_4 ? 4
                                                   : 0;
  char *at = element(array, index);
  for (size_t i = 0; i < array->element_size; i++)
    at[i] = width && i % width == 0 ? ' ' : '\0';
}

typedef struct {
  const Descriptor *distances, *boundary; /* Scalars, or one for each line. */
  bool is_circular;
} Shift;

static void shift_lines(Descriptor *result, const Descriptor *source,
                        Shift shift, int dim, Statement where) {
  __ferry_check_dim(dim, source->rank, where);
  int64_t count = allocate_like(result, source, source);
  for (int64_t number = 0; count > 0; number++) {
    Run run = __ferry_line(whole(source, NULL), dim, number);
    int64_t distance = integer_at(shift.distances, number);
    if (shift.is_circular)
      distance = (distance % run.count) + run.count;
    for (int64_t i = 0; i < run.count; i++, count--) {
      int64_t place = run.first + (i * run.step);
      if (shift.is_circular || (distance >= -i && distance < run.count - i))
        __ferry_copy_element(result, place, source,
                             run.first +
                                 ((i + distance) % run.count * run.step));
      else if (shift.boundary)
        __ferry_copy_element(result, place, shift.boundary, number);
      else
        clear(result, place);
    }
  }
}

void _FortranACshift(Descriptor *result, const Descriptor *source,
                     const Descriptor *distances, int dim, const char *file,
                     int line) {
  shift_lines(result, source, (Shift){distances, NULL, true}, dim,
              (Statement){file, line});
}

void _FortranAEoshift(Descriptor *result, const Descriptor *source,
                      const Descriptor *distances, const Descriptor *boundary,
                      int dim, const char *file, int line) {
  shift_lines(result, source, (Shift){distances, boundary, false}, dim,
              (Statement){file, line});
}
