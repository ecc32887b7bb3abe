/* Default initialisation and allocatable components, by the tables in which
 * flang describes each derived type: see its module __fortran_type_info. */
#include "runtime/device/fortran/fortran.h"

typedef struct {
  char kind[8];
  int64_t value;
} Bound;

enum { DATA = 1, POINTER, ALLOCATABLE };
enum {
  CATEGORY_INTEGER,
  CATEGORY_REAL = 2,
  CATEGORY_COMPLEX,
  CATEGORY_CHARACTER,
  CATEGORY_LOGICAL,
  CATEGORY_RECORD
};

/* Each table is a descriptor, of which only the address is read. */
typedef struct {
  char name[24];
  uint8_t genre, category, kind, rank;
  uint64_t offset;
  Bound length;
  const RecordType *type;
  char rest_of_type[32], length_parameters[64];
  const Bound *bounds;
  char rest_of_bounds[80];
  const void *initial;
} Component;

struct RecordType {
  char bindings[64], name[24];
  uint64_t size;
  char uninstantiated[40], kind_parameters[48], length_parameters[48];
  const Component *components;
  char rest_of_components[24];
  int64_t component_count;
  char end_of_components[24], procedure_pointers[64], special_bindings[64];
  uint32_t special_set;
  bool has_parent, needs_no_initialization, needs_no_destruction,
      needs_no_finalization, has_no_defined_assignment;
};

_Static_assert(sizeof(Component) == 256 && sizeof(RecordType) == 440,
               "flang's sizes");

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

static uint8_t type_code_of(const Component *component) {
  int size_class = __builtin_ctz(component->kind | 16U);
  switch (component->category) {
  case CATEGORY_RECORD:
    return TYPE_RECORD;
  case CATEGORY_CHARACTER:
    return size_class ? TYPE_CHARACTER_2 + size_class - 1 : TYPE_CHARACTER_1;
  case CATEGORY_LOGICAL:
    return size_class ? TYPE_LOGICAL_2 + size_class - 1 : TYPE_LOGICAL_1;
  case CATEGORY_COMPLEX:
    return TYPE_COMPLEX_4 + size_class - 2;
  case CATEGORY_REAL:
    return TYPE_REAL_4 + size_class - 2;
  default:
    return TYPE_INTEGER_1 + size_class;
  }
}

static void establish(Descriptor *array, const Component *component) {
  *array = (Descriptor){.element_size = element_size_of(component),
                        .version = DESCRIPTOR_VERSION,
                        .rank = component->rank,
                        .type = type_code_of(component),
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

typedef enum { INITIALIZE, COPY, FREE } Action;

/* Acts on one component, and gives the records within it that come next. */
static Level visit(Action action, char *at, const Component *component) {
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
  if (component->genre != ALLOCATABLE || !array->base)
    return (Level){0};

  /* The descriptor's own type may be an address on the host. */
  char *old = array->base;
  size_t bytes = array->element_size * (size_t)element_count(array);
  array->base =
      action == COPY ? memcpy(__ferry_allocate(bytes), old, bytes) : NULL;
  const RecordType *type =
      component->type && component->type->size == array->element_size
          ? component->type
          : record_type(array);
  return (Level){action == COPY ? array->base : old, type, element_count(array),
                 0, action == FREE ? old : NULL};
}

__attribute__((noinline)) static void walk(Action action, void *record,
                                           const RecordType *type) {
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
      level[1] = visit(action, level->record + component->offset, component);
      level++;
    }
  }
}

void __ferry_initialize_records(const Descriptor *array) {
  const RecordType *type = record_type(array);
  if (type && !type->needs_no_initialization)
    for (int64_t i = 0, count = element_count(array); i < count; i++)
      walk(INITIALIZE, element(array, i), type);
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
  walk(COPY, record, type);
}

void __ferry_free_components(char *record, const RecordType *type) {
  walk(FREE, record, type);
}

void _FortranAInitialize(const Descriptor *array, const char *file, int line) {
  __ferry_initialize_records(array);
}

/* A private copy's components are allocated where the original's are. Their
 * values are undefined, so they may as well be the original's. */
void _FortranAInitializeClone(const Descriptor *clone,
                              const Descriptor *original, const char *file,
                              int line) {
  if (__ferry_owns_storage(original))
    __ferry_copy_elements(clone, original);
}

void _FortranADestroyWithoutFinalization(const Descriptor *array) {
  if (array->base && __ferry_owns_storage(array))
    for (int64_t i = 0, count = element_count(array); i < count; i++)
      walk(FREE, element(array, i), record_type(array));
}

/* flang calls this for variables of the kernel's own. */
void _FortranADestroy(const Descriptor *array) {
  if (record_type(array) && !record_type(array)->needs_no_finalization)
    __ferry_fail("a FINAL procedure cannot be called on a GPU");
  _FortranADestroyWithoutFinalization(array);
}
