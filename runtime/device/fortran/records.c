/* Default initialisation and allocatable components, by the tables in which
 * flang describes each derived type. */
#include "runtime/device/fortran/types.h"

static int64_t count_of(const Component *component) {
  int64_t count = 1;
  for (const Bound *b = component->bounds;
       b < component->bounds + (ptrdiff_t)2 * component->rank; b += 2)
    count *= b[1].value < b[0].value ? 0 : b[1].value - b[0].value + 1;
  return count;
}

static size_t element_size_of(const Component *component) {
  switch (component->category) {
  case CATEGORY_RECORD:
    return component->type ? component->type->size : 0;
  case CATEGORY_CHARACTER:
    return component->kind * (size_t)component->length.value;
  case CATEGORY_COMPLEX:
    return (size_t)2 * component->kind;
  default:
    return component->kind;
  }
}

static void establish(Descriptor *array, const Component *component) {
  *array = (Descriptor){.element_size = element_size_of(component),
                        .version = DESCRIPTOR_VERSION,
                        .rank = component->rank,
                        .type = type_code(component->category, component->kind),
                        .attribute = component->genre == POINTER
                                         ? ATTRIBUTE_POINTER
                                         : ATTRIBUTE_ALLOCATABLE,
                        .extra = component->category == CATEGORY_RECORD};
  if (array->extra)
    *type_slot(array) = component->type;
}

/* A place in a walk over nested records. A GPU's stack must have a known size,
 * so the walk keeps its own, and does not recurse. */
typedef struct {
  char *record;
  const RecordType *type;
  int64_t records_left, component;
  char *block; /* To free when the records in it are done. */
} Level;

/* BORROW points the allocatable components at those of another record, which
 * lies `distance` bytes further on. CLONE is a COPY that reads only records. */
typedef enum { INITIALIZE, BORROW, COPY, CLONE, FREE } Action;

static void borrow(Descriptor *array, const Descriptor *lender) {
  if (!lender->base)
    return;
  const char *end = (const char *)&lender->dimensions[lender->rank];
  memcpy(array, lender, (size_t)(end - (const char *)lender));
  if (type_slot(lender))
    *type_slot(array) = *type_slot(lender);
}

/* Acts on one component, and gives the records within it that come next. */
static Level visit(Action action, char *at, const Component *component,
                   ptrdiff_t distance) {
  Descriptor *array = (Descriptor *)at;
  if (component->genre == DATA && action == INITIALIZE && component->initial) {
    memcpy(at, component->initial,
           element_size_of(component) * (size_t)count_of(component));
    return (Level){0};
  }
  if (component->genre == DATA)
    return component->type
               ? (Level){at, component->type, count_of(component), 0, NULL}
               : (Level){0};
  if (action == INITIALIZE)
    establish(array, component);
  if (action == BORROW && component->genre == ALLOCATABLE)
    borrow(array, (const Descriptor *)(at + distance));
  if (action == BORROW || component->genre != ALLOCATABLE || !array->base)
    return (Level){0};

  /* The descriptor's own type may be an address on the host. */
  char *old = array->base;
  size_t bytes = array->element_size * (size_t)element_count(array);
  array->base = action == FREE ? NULL : __ferry_allocate(bytes);
  if (action == COPY || (action == CLONE && array->type == TYPE_RECORD))
    memcpy(array->base, old, bytes);
  const RecordType *type =
      component->type && component->type->size == array->element_size
          ? component->type
          : __ferry_own_type(record_type(array));
  return (Level){action == FREE ? old : array->base, type, element_count(array),
                 0, action == FREE ? old : NULL};
}

__attribute__((noinline)) static void
walk(Action action, void *record, const RecordType *type, ptrdiff_t distance) {
  enum { DEEPEST = 16 };
  Level levels[DEEPEST + 1];
  levels[0] = (Level){record, type, 1, 0, NULL};
  for (Level *level = levels; level >= levels;) {
    if (!level->type || !level->records_left) {
      free(level->block);
      level--;
    } else if (level->component == level->type->component_count) {
      level->record += level->type->size;
      level->records_left--;
      level->component = 0;
    } else if (level == levels + DEEPEST) {
      __ferry_fail("records are nested more than 16 deep");
    } else {
      const Component *component = &level->type->components[level->component++];
      level[1] =
          visit(action, level->record + component->offset, component, distance);
      level++;
    }
  }
}

void __ferry_initialize_records(const Descriptor *array) {
  const RecordType *type = __ferry_own_type(record_type(array));
  if (type && !type->needs_no_initialization)
    for (int64_t i = 0, count = element_count(array); i < count; i++)
      walk(INITIALIZE, element(array, i), type, 0);
}

/* The descriptor of a mapped array names the host's table of its type, which a
 * kernel cannot read. So the element is searched for a descriptor, and plain
 * records never need the table. */
bool __ferry_owns_storage(const Descriptor *array) {
  if (!record_type(array) || !element_count(array) ||
      (array->element_size | (uintptr_t)array->base) % _Alignof(Descriptor))
    return false;
  for (size_t at = 0; at + sizeof(Descriptor) <= array->element_size;
       at += _Alignof(Descriptor)) {
    const Descriptor *inner = (const Descriptor *)(array->base + at);
    if (inner->version == DESCRIPTOR_VERSION &&
        inner->attribute == ATTRIBUTE_ALLOCATABLE)
      return true;
  }
  return false;
}

void __ferry_copy_components(char *record, const RecordType *type) {
  walk(COPY, record, type, 0);
}

void __ferry_free_components(char *record, const RecordType *type) {
  walk(FREE, record, type, 0);
}

void _FortranAInitialize(const Descriptor *array, const char *file, int line) {
  __ferry_initialize_records(array);
}

/* A private copy's components are allocated where the original's are. Their
 * values are undefined, and the original's need not be on the device. The other
 * components keep their default values. */
void _FortranAInitializeClone(const Descriptor *clone,
                              const Descriptor *original, const char *file,
                              int line) {
  if (!__ferry_owns_storage(original))
    return;
  for (int64_t i = 0, count = element_count(clone); i < count; i++) {
    char *record = element(clone, i);
    walk(BORROW, record, record_type(clone), element(original, i) - record);
    walk(CLONE, record, record_type(clone), 0);
  }
}

void _FortranADestroyWithoutFinalization(const Descriptor *array) {
  if (!array->base || !__ferry_owns_storage(array))
    return;
  const RecordType *type = __ferry_own_type(record_type(array));
  for (int64_t i = 0, count = element_count(array); i < count; i++)
    walk(FREE, element(array, i), type, 0);
}

/* flang calls this for variables of the kernel's own. */
void _FortranADestroy(const Descriptor *array) {
  __ferry_refuse_final(array);
  _FortranADestroyWithoutFinalization(array);
}
