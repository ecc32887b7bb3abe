/* Array constructors whose items flang cannot count or size beforehand. The
 * result grows by doubling, unless flang has already allocated it. */
#include "runtime/device/fortran/fortran.h"

/* flang gives it room on the stack: 80 bytes. */
typedef struct {
  Descriptor *array;
  int64_t count, capacity;
  bool takes_length; /* From the first item. */
} Constructor;

void _FortranAInitArrayConstructorVector(Constructor *constructor,
                                         Descriptor *array, bool takes_length,
                                         const char *file, int line) {
  *constructor = (Constructor){array, 0, array->base ? element_count(array) : 0,
                               takes_length};
  if (!array->base)
    array->dimensions[0] = (Dimension){1, 0, 0};
}

static void push(Constructor *constructor, const Descriptor *items,
                 char *item) {
  Descriptor *array = constructor->array;
  size_t size = array->element_size, used = (size_t)constructor->count * size;
  if (constructor->count == constructor->capacity) {
    constructor->capacity = (2 * constructor->capacity) + 8;
    char *larger = __ferry_allocate((size_t)constructor->capacity * size);
    memcpy(larger, array->base, used);
    free(array->base);
    array->base = larger;
  }
  char *place = array->base + used;
  __ferry_copy_elements(
      &(Descriptor){.base = place, .element_size = size, .type = array->type},
      &(Descriptor){.base = item, .element_size = items->element_size});
  if (__ferry_owns_storage(items))
    __ferry_copy_components(place, record_type(items));
  array->dimensions[0] = (Dimension){1, ++constructor->count, (int64_t)size};
}

void _FortranAPushArrayConstructorValue(Constructor *constructor,
                                        const Descriptor *items) {
  if (constructor->takes_length)
    constructor->array->element_size = items->element_size;
  constructor->takes_length = false;
  for (int64_t i = 0, count = element_count(items); i < count; i++)
    push(constructor, items, element(items, i));
}

void _FortranAPushArrayConstructorSimpleScalar(Constructor *constructor,
                                               char *item) {
  push(constructor,
       &(Descriptor){.element_size = constructor->array->element_size}, item);
}
