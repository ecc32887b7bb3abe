/* The tables in which flang describes each derived type: see its module
 * __fortran_type_info. */
#ifndef FERRY_RUNTIME_FORTRAN_TYPES_H
#define FERRY_RUNTIME_FORTRAN_TYPES_H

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

typedef struct {
  const void *procedure;
  char name[24];
} Binding;

struct RecordType {
  const Binding *bindings;
  char rest_of_bindings[56], name[24];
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

static inline uint8_t type_code(int category, unsigned kind) {
  int size_class = __builtin_ctz(kind | 16U);
  switch (category) {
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

/* polymorphism.c */
/* Each gives a variable a dynamic type. A null one leaves it without any. */
void __ferry_set_type(Descriptor *array, const RecordType *type);
void __ferry_set_intrinsic_type(Descriptor *array, int category, int kind);
/* Ends the program if the variable's type has a final procedure. */
void __ferry_refuse_final(const Descriptor *array);

#endif
