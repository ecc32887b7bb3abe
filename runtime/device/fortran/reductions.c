/* The reductions that flang does not write out as loops: those whose DIM= is
 * not constant, and NORM2, PARITY, IALL, IANY and IPARITY in every form. */
#include "runtime/device/fortran/fortran.h"
#include "runtime/device/math/real.h"

/* A logical counts as the integer 0 or 1. */
typedef enum { SUM, PRODUCT, MAXVAL, MINVAL, AND, OR, XOR, NORM } Operation;

static int64_t combine(Operation operation, int64_t a, int64_t b) {
  switch (operation) {
  case SUM:
    return (int64_t)((uint64_t)a + (uint64_t)b);
  case PRODUCT:
    return (int64_t)((uint64_t)a * (uint64_t)b);
  case MAXVAL:
    return a > b ? a : b;
  case MINVAL:
    return a < b ? a : b;
  case AND:
    return a & b;
  case OR:
    return a | b;
  default:
    return a ^ b;
  }
}

static int64_t reduce_integers(Operation operation, Run run) {
  size_t size = run.array->element_size;
  bool counts = is_logical(run.array);
  int64_t largest = (int64_t)(UINT64_MAX >> (65 - (8 * size)));
  int64_t result = operation == MAXVAL   ? -largest - 1
                   : operation == MINVAL ? largest
                   : operation == AND    ? (counts ? 1 : -1)
                                         : operation == PRODUCT;
  for (int64_t i = 0; i < run.count; i++) {
    const void *at = chosen(run, i);
    if (!at)
      continue;
    int64_t x = load_integer(at, size);
    result = combine(operation, result, counts ? x != 0 : x);
  }
  return result;
}

typedef struct {
  double real, imaginary;
} Number;

static Number reduce_numbers(Operation operation, Run run) {
  double largest = run.array->type == TYPE_REAL_4 ? __FLT_MAX__ : __DBL_MAX__;
  Number result = {.real = operation == MAXVAL   ? -largest
                           : operation == MINVAL ? largest
                                                 : operation == PRODUCT};
  bool is_first = true;
  for (int64_t i = 0; i < run.count; i++) {
    const void *at = chosen(run, i);
    if (!at)
      continue;
    double x = load_number(run.array, at, 0), y = load_number(run.array, at, 1);
    if (operation == SUM)
      result = (Number){result.real + x, result.imaginary + y};
    else if (operation == PRODUCT && is_complex(run.array))
      result = (Number){(result.real * x) - (result.imaginary * y),
                        (result.real * y) + (result.imaginary * x)};
    else if (operation == PRODUCT)
      result.real *= x;
    else if (operation == NORM)
      result.real = hypot(result.real, x);
    else if (is_first || __builtin_isnan(result.real) ||
             (operation == MAXVAL ? x > result.real : x < result.real))
      result.real = x;
    is_first = false;
  }
  return result;
}

static void store_number(const Descriptor *array, void *at, Number number) {
  for (int part = 0; part <= is_complex(array); part++) {
    double value = part ? number.imaginary : number.real;
    if (array->type == TYPE_REAL_4 || array->type == TYPE_COMPLEX_4)
      ((float *)at)[part] = (float)value;
    else
      ((double *)at)[part] = value;
  }
}

/* The result has the array's type, unless a `kind` of integers is given. */
__attribute__((noinline)) static void reduce_lines(Operation operation,
                                                   Descriptor *result, Run all,
                                                   int dim, int kind,
                                                   Statement where) {
  const Descriptor *array = all.array;
  bool is_exact = is_integer(array) || is_logical(array);
  if (!is_exact && !is_real(array) && !is_complex(array))
    __ferry_crash(where,
                  "SUM, PRODUCT, MAXVAL and the like with a DIM= that is not "
                  "constant are not available on a GPU for this type");
  int64_t count = __ferry_result_of_lines(
      result, array, dim,
      kind ? TYPE_INTEGER_1 + __builtin_ctz(kind) : array->type,
      kind ? (size_t)kind : array->element_size, where);
  for (int64_t i = 0; i < count; i++) {
    Run line = __ferry_line(all, dim, i);
    if (is_exact)
      store_integer(element(result, i), result->element_size,
                    reduce_integers(operation, line));
    else
      store_number(result, element(result, i), reduce_numbers(operation, line));
  }
}

#define WITH_MASK(Name, operation)                                             \
  void _FortranA##Name##Dim(Descriptor *result, const Descriptor *array,       \
                            int dim, const char *file, int line,               \
                            const Descriptor *mask) {                          \
    reduce_lines(operation, result, whole(array, mask), dim, 0,                \
                 (Statement){file, line});                                     \
  }
#define WITHOUT_MASK(Name, operation)                                          \
  void _FortranA##Name##Dim(Descriptor *result, const Descriptor *array,       \
                            int dim, const char *file, int line) {             \
    reduce_lines(operation, result, whole(array, NULL), dim, 0,                \
                 (Statement){file, line});                                     \
  }

WITH_MASK(Sum, SUM)
WITH_MASK(Product, PRODUCT)
WITH_MASK(Maxval, MAXVAL)
WITH_MASK(Minval, MINVAL)
WITHOUT_MASK(All, AND)
WITHOUT_MASK(Any, OR)
WITHOUT_MASK(Parity, XOR)
WITHOUT_MASK(Norm2, NORM)

void _FortranACountDim(Descriptor *result, const Descriptor *mask, int dim,
                       int kind, const char *file, int line) {
  reduce_lines(SUM, result, whole(mask, NULL), dim, kind,
               (Statement){file, line});
}

/* Without a result array, DIM= can only be that of a vector. */
#define WHOLE_PARAMETERS                                                       \
  const Descriptor *array, const char *file, int line, int dim

#define OF_KIND(Name, operation, kind, type)                                   \
  type _FortranA##Name##kind(WHOLE_PARAMETERS, const Descriptor *mask) {       \
    return (type)reduce_integers(operation, whole(array, mask));               \
  }
#define OF_BITS(Name, operation)                                               \
  OF_KIND(Name, operation, 1, int8_t)                                          \
  OF_KIND(Name, operation, 2, int16_t)                                         \
  OF_KIND(Name, operation, 4, int32_t)                                         \
  OF_KIND(Name, operation, 8, int64_t)                                         \
  WITH_MASK(Name, operation)

OF_BITS(IAll, AND)
OF_BITS(IAny, OR)
OF_BITS(IParity, XOR)

bool _FortranAParity(WHOLE_PARAMETERS) {
  return reduce_integers(XOR, whole(array, NULL));
}

/* No square of a real(4) leaves the range of a real(8). */
float _FortranANorm2_4(WHOLE_PARAMETERS) {
  double sum = 0;
  for (int64_t i = 0, count = element_count(array); i < count; i++) {
    double x = *(const float *)element(array, i);
    sum += x * x;
  }
  return (float)sqrt(sum);
}

double _FortranANorm2_8(WHOLE_PARAMETERS) {
  double norm = 0;
  for (int64_t i = 0, count = element_count(array); i < count; i++)
    norm = hypot(norm, *(const double *)element(array, i));
  return norm;
}
