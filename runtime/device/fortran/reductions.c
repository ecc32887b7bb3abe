/* SUM and its kin. With optimisation flang writes these out as loops, so they
 * are here for a program to link at -O0 too. Each reduces a Run of elements:
 * a whole array or, with DIM=, one line of it. */
#include "runtime/device/fortran/fortran.h"

typedef struct {
  const Descriptor *array, *mask; /* The mask may be null. */
  int64_t first, step, count;     /* In array element order. */
} Run;

static Run whole(const Descriptor *array, const Descriptor *mask) {
  return (Run){array, mask, 0, 1, element_count(array)};
}

static bool is_true(const Descriptor *mask, int64_t index) {
  return load_integer(element(mask, index), mask->element_size) != 0;
}

/* Null where the mask is false. */
static const void *chosen(Run run, int64_t i) {
  int64_t index = run.first + (i * run.step);
  return !run.mask || is_true(run.mask, index) ? element(run.array, index)
                                               : NULL;
}

static bool is_single(const Descriptor *array) {
  return array->type == TYPE_REAL_4 || array->type == TYPE_COMPLEX_4;
}

/* Part 1 is the imaginary one. */
static double load_real(const Descriptor *array, const void *at, int part) {
  return is_single(array) ? ((const float *)at)[part]
                          : ((const double *)at)[part];
}

typedef enum { SUM, PRODUCT, MAXVAL, MINVAL } Operation;

static int64_t reduce_integers(Operation operation, Run run) {
  int64_t largest =
      (int64_t)(UINT64_MAX >> (65 - (8 * run.array->element_size)));
  int64_t result = operation == MAXVAL   ? -largest - 1
                   : operation == MINVAL ? largest
                                         : operation == PRODUCT;
  for (int64_t i = 0; i < run.count; i++) {
    const void *at = chosen(run, i);
    if (!at)
      continue;
    int64_t x = load_integer(at, run.array->element_size);
    if (operation == SUM)
      result = (int64_t)((uint64_t)result + (uint64_t)x);
    else if (operation == PRODUCT)
      result = (int64_t)((uint64_t)result * (uint64_t)x);
    else if (operation == MAXVAL ? x > result : x < result)
      result = x;
  }
  return result;
}

/* A sum carries its rounding error along, as the host's does. */
static double reduce_reals(Operation operation, Run run, int part) {
  double largest = is_single(run.array) ? __FLT_MAX__ : __DBL_MAX__, lost = 0;
  double result = operation == MAXVAL   ? -largest
                  : operation == MINVAL ? largest
                                        : operation == PRODUCT;
  bool is_first = true;
  for (int64_t i = 0; i < run.count; i++) {
    const void *at = chosen(run, i);
    if (!at)
      continue;
    double x = load_real(run.array, at, part);
    if (operation == SUM) {
      double sum = result + (x - lost);
      lost = __builtin_isfinite(sum) ? (sum - result) - (x - lost) : 0;
      result = sum;
    } else if (operation == PRODUCT) {
      result *= x;
    } else if (is_first || __builtin_isnan(result) ||
               (operation == MAXVAL ? x > result : x < result)) {
      result = x;
    }
    is_first = false;
  }
  return result;
}

static void store_reduction(Operation operation, Run run, void *result) {
  int type = run.array->type;
  if (type <= TYPE_INTEGER_8) {
    int64_t value = reduce_integers(operation, run);
    memcpy(result, &value, run.array->element_size);
    return;
  }
  for (int part = 0; part < (type >= TYPE_COMPLEX_4 ? 2 : 1); part++)
    if (is_single(run.array))
      ((float *)result)[part] = (float)reduce_reals(operation, run, part);
    else
      ((double *)result)[part] = reduce_reals(operation, run, part);
}

/* Allocates the result, which has one dimension less. */
static void reduce_dimension(Operation operation, Descriptor *result, Run all,
                             int dim, Statement where) {
  const Descriptor *array = all.array;
  int type = array->type;
  bool is_complex = type == TYPE_COMPLEX_4 || type == TYPE_COMPLEX_8;
  if (dim < 1 || dim > array->rank)
    __ferry_crash(where, "DIM= is not a dimension of the array");
  if (type > TYPE_INTEGER_8 && type != TYPE_REAL_4 && type != TYPE_REAL_8 &&
      !(is_complex && operation == SUM))
    __ferry_crash(
        where,
        "this reduction with DIM= is not available on a GPU for this type");
  *result = (Descriptor){.element_size = array->element_size,
                         .version = DESCRIPTOR_VERSION,
                         .rank = array->rank - 1,
                         .type = type,
                         .attribute = ATTRIBUTE_ALLOCATABLE};
  Run line = {array, all.mask, 0, 1, array->dimensions[dim - 1].extent};
  for (int i = 0; i < result->rank; i++) {
    result->dimensions[i] =
        (Dimension){1, array->dimensions[i + (i >= dim - 1)].extent, 0};
    line.step *= i < dim - 1 ? array->dimensions[i].extent : 1;
  }
  result->base = __ferry_allocate(__ferry_lay_out(result));
  for (int64_t i = 0, count = element_count(result); i < count; i++) {
    line.first = (i % line.step) + (i / line.step * line.step * line.count);
    store_reduction(operation, line, element(result, i));
  }
}

/* Without a result array, DIM= can only be that of a vector. */
#define WHOLE_PARAMETERS                                                       \
  const Descriptor *array, const char *file, int line, int dim,                \
      const Descriptor *mask

#define OF_INTEGERS(Name, operation, kind, type)                               \
  type _FortranA##Name##Integer##kind(WHOLE_PARAMETERS) {                      \
    return (type)reduce_integers(operation, whole(array, mask));               \
  }
#define OF_REALS(Name, operation, kind, type)                                  \
  type _FortranA##Name##Real##kind(WHOLE_PARAMETERS) {                         \
    return (type)reduce_reals(operation, whole(array, mask), 0);               \
  }
#define REDUCTION(Name, operation)                                             \
  OF_INTEGERS(Name, operation, 1, int8_t)                                      \
  OF_INTEGERS(Name, operation, 2, int16_t)                                     \
  OF_INTEGERS(Name, operation, 4, int32_t)                                     \
  OF_INTEGERS(Name, operation, 8, int64_t)                                     \
  OF_REALS(Name, operation, 4, float)                                          \
  OF_REALS(Name, operation, 8, double)                                         \
  void _FortranA##Name##Dim(Descriptor *result, const Descriptor *array,       \
                            int dim, const char *file, int line,               \
                            const Descriptor *mask) {                          \
    reduce_dimension(operation, result, whole(array, mask), dim,               \
                     (Statement){file, line});                                 \
  }

REDUCTION(Sum, SUM)
REDUCTION(Product, PRODUCT)
REDUCTION(Maxval, MAXVAL)
REDUCTION(Minval, MINVAL)

void _FortranACppSumComplex4(void *result, WHOLE_PARAMETERS) {
  store_reduction(SUM, whole(array, mask), result);
}

void _FortranACppSumComplex8(void *result, WHOLE_PARAMETERS) {
  store_reduction(SUM, whole(array, mask), result);
}

int64_t _FortranACount(const Descriptor *mask, const char *file, int line,
                       int dim) {
  int64_t trues = 0;
  for (int64_t i = 0, count = element_count(mask); i < count; i++)
    trues += is_true(mask, i);
  return trues;
}

bool _FortranAAny(const Descriptor *mask, const char *file, int line, int dim) {
  return _FortranACount(mask, file, line, dim) > 0;
}

bool _FortranAAll(const Descriptor *mask, const char *file, int line, int dim) {
  return _FortranACount(mask, file, line, dim) == element_count(mask);
}

/* The two vectors may be of different types. */
#define DOT_PRODUCT(Name, Result, Sum)                                         \
  Result _FortranADotProduct##Name(const Descriptor *x, const Descriptor *y,   \
                                   const char *file, int line) {               \
    Sum sum = 0;                                                               \
    for (int64_t i = 0, count = element_count(x); i < count; i++)              \
      sum += FACTOR(Sum, x, i) * FACTOR(Sum, y, i);                            \
    return (Result)sum;                                                        \
  }
#define FACTOR(Sum, array, i)                                                  \
  ((array)->type <= TYPE_INTEGER_8                                             \
       ? (Sum)load_integer(element(array, i), (array)->element_size)           \
       : (Sum)load_real(array, element(array, i), 0))

DOT_PRODUCT(Integer4, int32_t, int64_t)
DOT_PRODUCT(Integer8, int64_t, int64_t)
DOT_PRODUCT(Real4, float, double)
DOT_PRODUCT(Real8, double, double)
