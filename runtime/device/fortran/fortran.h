/* The part of flang's run-time library that kernels have. The entry points'
 * names and parameters are flang's. Most take descriptors, and the file and
 * line of the statement for their messages. */
#ifndef FERRY_RUNTIME_FORTRAN_H
#define FERRY_RUNTIME_FORTRAN_H

#include "runtime/device/libc/libc.h"

enum { DESCRIPTOR_VERSION = 20240719 };
enum { ATTRIBUTE_OTHER, ATTRIBUTE_POINTER, ATTRIBUTE_ALLOCATABLE };

/* The codes of ISO_Fortran_binding.h that flang uses. */
enum {
  TYPE_INTEGER_1 = 7,
  TYPE_INTEGER_8 = 10,
  TYPE_LOGICAL_2 = 13,
  TYPE_LOGICAL_8 = 15,
  TYPE_REAL_4 = 27,
  TYPE_REAL_8 = 28,
  TYPE_COMPLEX_4 = 34,
  TYPE_COMPLEX_8 = 35,
  TYPE_LOGICAL_1 = 39,
  TYPE_CHARACTER_1 = 40,
  TYPE_RECORD = 42,
  TYPE_CHARACTER_2 = 43,
  TYPE_CHARACTER_4 = 44,
};

typedef struct {
  int64_t lower, extent, stride; /* The stride is in bytes. */
} Dimension;

/* If the lowest bit of `extra` is set, the address of a record's type follows
 * the dimensions. */
typedef struct {
  char *base;
  size_t element_size;
  int32_t version;
  uint8_t rank, type, attribute, extra;
  Dimension dimensions[];
} Descriptor;

typedef struct RecordType RecordType;

typedef struct {
  const char *file;
  int line;
} Statement;

static inline int64_t element_count(const Descriptor *array) {
  int64_t count = 1;
  for (int i = 0; i < array->rank; i++)
    count *= array->dimensions[i].extent > 0 ? array->dimensions[i].extent : 0;
  return count;
}

/* By its place in array element order. A scalar is each of its elements. */
static inline char *element(const Descriptor *array, int64_t index) {
  char *address = array->base;
  for (int i = 0; i < array->rank; i++) {
    Dimension dimension = array->dimensions[i];
    bool is_last = i + 1 == array->rank;
    address += (is_last ? index : index % dimension.extent) * dimension.stride;
    index = is_last ? 0 : index / dimension.extent;
  }
  return address;
}

/* An integer or a logical of any kind up to 8. */
static inline int64_t load_integer(const void *address, size_t size) {
  return size == 1   ? *(const int8_t *)address
         : size == 2 ? *(const int16_t *)address
         : size == 4 ? *(const int32_t *)address
                     : *(const int64_t *)address;
}

static inline const RecordType **type_slot(const Descriptor *array) {
  return array->extra & 1 ? (const RecordType **)&array->dimensions[array->rank]
                          : NULL;
}

static inline const RecordType *record_type(const Descriptor *array) {
  return array->type == TYPE_RECORD && type_slot(array) ? *type_slot(array)
                                                        : NULL;
}

/* stop.c */
_Noreturn void __ferry_crash(Statement where, const char *problem);

/* decimal.c */
enum { MOST_DIGITS = 20 };
/* Writes the digits so that they end at `end`, and gives their start. */
char *__ferry_spell_integer(int64_t value, char *end);
/* The value is 0.DIGITS times ten to the exponent. */
typedef struct {
  char digits[MOST_DIGITS];
  int count, exponent;
} Decimal;
/* The fewest digits that read back as this positive and finite number. */
void __ferry_shortest_decimal(double value, bool is_single, Decimal *result);

/* allocate.c */
/* Sets the strides of a contiguous array, and gives its size in bytes. */
size_t __ferry_lay_out(Descriptor *array);
/* Gives `array` the type of `model`, and its bounds if they agree in rank. */
void __ferry_take_shape(Descriptor *array, const Descriptor *model);
void __ferry_deallocate(Descriptor *array);

/* records.c: each does nothing unless the elements are records. */
void __ferry_initialize_records(const Descriptor *array);
/* Whether the first element has an allocatable component. */
bool __ferry_owns_storage(const Descriptor *array);
/* Gives a record that was copied bit by bit its own allocatable components. */
void __ferry_copy_components(char *record, const RecordType *type);
void __ferry_free_components(char *record, const RecordType *type);

void _FortranADestroyWithoutFinalization(const Descriptor *array);

/* assign.c */
/* Assigns to storage that holds nothing yet, and does not overlap. */
void __ferry_copy_elements(const Descriptor *to, const Descriptor *from);

#endif
