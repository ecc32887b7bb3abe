/* ALLOCATE, DEALLOCATE and pointer association, where flang does not write
 * them out. Like its own code, these use malloc and free. */
#include "runtime/device/fortran/types.h"

/* The values of STAT=, as on the host. */
enum { NOT_ALLOCATED = 11, ALREADY_ALLOCATED = 12, NO_MEMORY = 19 };

/* How a statement wants to hear of a failure. */
typedef struct {
  bool has_stat;
  const Descriptor *message;
  Statement where;
} Handling;

static int refuse(Handling handling, int stat, const char *problem) {
  if (!handling.has_stat)
    __ferry_crash(handling.where, problem);
  if (handling.message)
    __ferry_copy_elements(handling.message,
                          &(Descriptor){.base = (char *)problem,
                                        .element_size = strlen(problem),
                                        .type = TYPE_CHARACTER_1});
  return stat;
}

size_t __ferry_lay_out(Descriptor *array) {
  int64_t bytes = (int64_t)array->element_size;
  for (int i = 0; i < array->rank; i++) {
    array->dimensions[i].stride = bytes;
    bytes *= array->dimensions[i].extent;
  }
  return (size_t)bytes;
}

void __ferry_take_shape(Descriptor *array, const Descriptor *model) {
  array->type = model->type;
  array->element_size = model->element_size;
  if (type_slot(array))
    *type_slot(array) = __ferry_own_type(record_type(model));
  for (int i = 0; i < model->rank && array->rank == model->rank; i++)
    array->dimensions[i] = model->dimensions[i];
}

void __ferry_deallocate(Descriptor *array) {
  _FortranADestroyWithoutFinalization(array);
  free(array->base);
  array->base = NULL;
}

static int allocate(Descriptor *array, const Descriptor *source,
                    Handling handling) {
  if (array->base && array->attribute == ATTRIBUTE_ALLOCATABLE)
    return refuse(handling, ALREADY_ALLOCATED,
                  "ALLOCATE of a variable that is allocated");
  size_t bytes = __ferry_lay_out(array);
  array->base = malloc(bytes ? bytes : 1);
  if (!array->base)
    return refuse(handling, NO_MEMORY,
                  "ALLOCATE found the device's heap full; on NVIDIA GPUs, "
                  "LIBOMPTARGET_HEAP_SIZE sets its size in bytes");
  if (source)
    __ferry_copy_elements(array, source);
  else
    __ferry_initialize_records(array);
  return 0;
}

static int deallocate(Descriptor *array, Handling handling) {
  if (!array->base)
    return refuse(handling, NOT_ALLOCATED,
                  "DEALLOCATE of a variable that is not allocated");
  __ferry_deallocate(array);
  return 0;
}

#define HANDLING_PARAMETERS                                                    \
  bool has_stat, const Descriptor *message, const char *file, int line
#define HANDLING ((Handling){has_stat, message, {file, line}})

int _FortranAAllocatableAllocate(Descriptor *array, const void *queue,
                                 HANDLING_PARAMETERS, const void *copier) {
  return allocate(array, NULL, HANDLING);
}

int _FortranAPointerAllocate(Descriptor *array, HANDLING_PARAMETERS,
                             const void *copier) {
  return allocate(array, NULL, HANDLING);
}

/* The rest is the same for allocatables and pointers. */
#define FOR_BOTH(Kind)                                                         \
  int _FortranA##Kind##AllocateSource(                                         \
      Descriptor *array, const Descriptor *source, HANDLING_PARAMETERS) {      \
    return allocate(array, source, HANDLING);                                  \
  }                                                                            \
  int _FortranA##Kind##Deallocate(Descriptor *array, HANDLING_PARAMETERS) {    \
    return deallocate(array, HANDLING);                                        \
  }                                                                            \
  int _FortranA##Kind##DeallocatePolymorphic(                                  \
      Descriptor *array, const RecordType *declared, HANDLING_PARAMETERS) {    \
    if (array->base)                                                           \
      __ferry_refuse_final(array);                                             \
    int stat = deallocate(array, HANDLING);                                    \
    __ferry_set_type(array, declared);                                         \
    return stat;                                                               \
  }                                                                            \
  void _FortranA##Kind##SetBounds(Descriptor *array, int dimension,            \
                                  int64_t lower, int64_t upper) {              \
    if (may_change(array))                                                     \
      array->dimensions[dimension] =                                           \
          upper < lower ? (Dimension){1, 0, 0}                                 \
                        : (Dimension){lower, upper - lower + 1, 0};            \
  }                                                                            \
  void _FortranA##Kind##ApplyMold(Descriptor *array, const Descriptor *mold,   \
                                  int rank) {                                  \
    if (may_change(array))                                                     \
      __ferry_take_shape(array, mold);                                         \
  }

/* An ALLOCATE that will fail must leave its variable as it is. */
static bool may_change(const Descriptor *array) {
  return !array->base || array->attribute != ATTRIBUTE_ALLOCATABLE;
}

FOR_BOTH(Allocatable)
FOR_BOTH(Pointer)

void _FortranAAllocatableInitCharacterForAllocate(Descriptor *array,
                                                  int64_t length, int kind,
                                                  int rank, int corank) {
  if (!may_change(array))
    return;
  __ferry_set_intrinsic_type(array, CATEGORY_CHARACTER, kind);
  array->element_size = length > 0 ? (size_t)length * (size_t)kind : 0;
}

void _FortranAPointerNullifyCharacter(Descriptor *array, int64_t length,
                                      int kind, int rank, int corank) {
  array->base = NULL;
  _FortranAAllocatableInitCharacterForAllocate(array, length, kind, rank,
                                               corank);
}

void _FortranAAllocatableInitDerivedForAllocate(Descriptor *array,
                                                const RecordType *type,
                                                int rank, int corank) {
  if (may_change(array))
    __ferry_set_type(array, type);
}

void _FortranAPointerNullifyDerived(Descriptor *array, const RecordType *type,
                                    int rank, int corank) {
  array->base = NULL;
  __ferry_set_type(array, type);
}

void _FortranAAllocatableInitIntrinsicForAllocate(Descriptor *array,
                                                  int category, int kind,
                                                  int rank, int corank) {
  if (may_change(array))
    __ferry_set_intrinsic_type(array, category, kind);
}

void _FortranAPointerNullifyIntrinsic(Descriptor *array, int category, int kind,
                                      int rank, int corank) {
  array->base = NULL;
  __ferry_set_intrinsic_type(array, category, kind);
}

int _FortranAMoveAlloc(Descriptor *to, Descriptor *from,
                       const RecordType *declared, HANDLING_PARAMETERS) {
  if (to == from)
    return 0;
  __ferry_deallocate(to);
  __ferry_take_shape(to, from);
  to->base = from->base;
  from->base = NULL;
  if (declared)
    __ferry_set_type(from, declared);
  return 0;
}

bool _FortranAPointerIsAssociatedWith(const Descriptor *pointer,
                                      const Descriptor *target) {
  if (!target)
    return pointer->base != NULL;
  if (!target->base || pointer->base != target->base ||
      pointer->rank != target->rank ||
      pointer->element_size != target->element_size || !element_count(target))
    return false;
  for (int i = 0; i < pointer->rank; i++) {
    Dimension a = pointer->dimensions[i], b = target->dimensions[i];
    if (a.extent != b.extent || (a.extent > 1 && a.stride != b.stride))
      return false;
  }
  return true;
}

bool _FortranAIsContiguous(const Descriptor *array) {
  int64_t bytes = (int64_t)array->element_size;
  for (int i = 0; i < array->rank; i++) {
    if (array->dimensions[i].extent > 1 && array->dimensions[i].stride != bytes)
      return element_count(array) == 0;
    bytes *= array->dimensions[i].extent;
  }
  return true;
}
