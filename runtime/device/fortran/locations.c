/* FINDLOC, and the forms of MAXLOC and MINLOC that flang does not write out as
 * loops: with BACK=, with a DIM= that is not constant, or of strings. */
#include "runtime/device/fortran/fortran.h"

typedef enum { SMALLEST = -1, EQUAL, LARGEST, UNORDERED } Order;

typedef struct {
  Order wanted;
  const Descriptor *value; /* The one to equal. */
  bool from_back;
  int kind;
  Statement where;
} Query;

/* How an element of one array stands to an element of another. */
static Order compare(const Descriptor *xs, const void *x, const Descriptor *ys,
                     const void *y) {
  if (xs->type == TYPE_CHARACTER_1)
    return _FortranACharacterCompareScalar1(x, y, xs->element_size,
                                            ys->element_size);
  if (is_logical(xs) || (is_integer(xs) && is_integer(ys))) {
    int64_t a = load_integer(x, xs->element_size),
            b = load_integer(y, ys->element_size);
    return is_logical(xs) ? !a != !b : (a > b) - (a < b);
  }
  double a = load_number(xs, x, 0), b = load_number(ys, y, 0);
  /* An integer is converted to the kind of the real that it meets. */
  if (is_integer(xs) && (ys->type == TYPE_REAL_4 || ys->type == TYPE_COMPLEX_4))
    a = (float)a;
  if (is_integer(ys) && (xs->type == TYPE_REAL_4 || xs->type == TYPE_COMPLEX_4))
    b = (float)b;
  if (__builtin_isunordered(a, b) ||
      load_number(xs, x, 1) != load_number(ys, y, 1))
    return UNORDERED;
  return (a > b) - (a < b);
}

/* The position in the run, from 1, or 0. A NaN is the largest or smallest only
 * if there is nothing else. */
__attribute__((noinline)) static int64_t locate(const Query *query, Run run) {
  const Descriptor *array = run.array;
  const void *best = NULL;
  int64_t position = 0;
  for (int64_t n = 0; n < run.count; n++) {
    int64_t i = query->from_back ? run.count - 1 - n : n;
    const void *at = chosen(run, i);
    if (!at)
      continue;
    if (query->value) {
      if (compare(array, at, query->value, query->value->base) == EQUAL)
        return i + 1;
    } else if (!best || compare(array, at, array, best) == query->wanted ||
               (compare(array, best, array, best) == UNORDERED &&
                compare(array, at, array, at) == EQUAL)) {
      best = at;
      position = i + 1;
    }
  }
  return position;
}

static void check_type(const Query *query, const Descriptor *array) {
  if (array && !is_integer(array) && !is_logical(array) && !is_real(array) &&
      !is_complex(array) && array->type != TYPE_CHARACTER_1)
    __ferry_crash(query->where, "FINDLOC, MAXLOC and MINLOC are not available "
                                "on a GPU for this kind");
}

static int type_of_result(const Query *query, Run all) {
  check_type(query, all.array);
  check_type(query, query->value);
  return TYPE_INTEGER_1 + __builtin_ctz(query->kind);
}

static void locate_in_array(Query query, Descriptor *result, Run all) {
  __ferry_begin_result(result, 1, type_of_result(&query, all), query.kind);
  result->dimensions[0].extent = all.array->rank;
  __ferry_allocate_result(result);
  int64_t position = locate(&query, all), rest = position - 1;
  for (int i = 0; i < all.array->rank; i++) {
    int64_t extent = all.array->dimensions[i].extent;
    store_integer(element(result, i), query.kind,
                  position ? (rest % extent) + 1 : 0);
    rest = position ? rest / extent : 0;
  }
}

static void locate_in_lines(Query query, Descriptor *result, Run all, int dim) {
  int64_t count = __ferry_result_of_lines(result, all.array, dim,
                                          type_of_result(&query, all),
                                          query.kind, query.where);
  for (int64_t i = 0; i < count; i++)
    store_integer(element(result, i), query.kind,
                  locate(&query, __ferry_line(all, dim, i)));
}

#define LAST_PARAMETERS                                                        \
  const char *file, int line, const Descriptor *mask, bool from_back
#define QUERY(wanted, value)                                                   \
  ((Query){wanted, value, from_back, kind, {file, line}})

void _FortranAFindloc(Descriptor *result, const Descriptor *array,
                      const Descriptor *value, int kind, LAST_PARAMETERS) {
  locate_in_array(QUERY(EQUAL, value), result, whole(array, mask));
}

void _FortranAFindlocDim(Descriptor *result, const Descriptor *array,
                         const Descriptor *value, int kind, int dim,
                         LAST_PARAMETERS) {
  locate_in_lines(QUERY(EQUAL, value), result, whole(array, mask), dim);
}

#define OF_TYPE(Name, wanted)                                                  \
  void _FortranA##Name(Descriptor *result, const Descriptor *array, int kind,  \
                       LAST_PARAMETERS) {                                      \
    locate_in_array(QUERY(wanted, NULL), result, whole(array, mask));          \
  }
#define EXTREME(Name, wanted)                                                  \
  OF_TYPE(Name##Integer1, wanted)                                              \
  OF_TYPE(Name##Integer2, wanted)                                              \
  OF_TYPE(Name##Integer4, wanted)                                              \
  OF_TYPE(Name##Integer8, wanted)                                              \
  OF_TYPE(Name##Real4, wanted)                                                 \
  OF_TYPE(Name##Real8, wanted)                                                 \
  OF_TYPE(Name##Character, wanted)                                             \
  void _FortranA##Name##Dim(Descriptor *result, const Descriptor *array,       \
                            int kind, int dim, LAST_PARAMETERS) {              \
    locate_in_lines(QUERY(wanted, NULL), result, whole(array, mask), dim);     \
  }

EXTREME(Maxloc, LARGEST)
EXTREME(Minloc, SMALLEST)
