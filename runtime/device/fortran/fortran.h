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
  TYPE_NONE = 0xff,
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

static inline bool is_true(const Descriptor *mask, int64_t index) {
  return load_integer(element(mask, index), mask->element_size) != 0;
}

static inline void store_integer(void *address, size_t size, __int128 value) {
  memcpy(address, &value, size);
}

static inline bool is_integer(const Descriptor *array) {
  return array->type >= TYPE_INTEGER_1 && array->type <= TYPE_INTEGER_8;
}

static inline bool is_logical(const Descriptor *array) {
  return array->type == TYPE_LOGICAL_1 ||
         (array->type >= TYPE_LOGICAL_2 && array->type <= TYPE_LOGICAL_8);
}

static inline bool is_real(const Descriptor *array) {
  return array->type == TYPE_REAL_4 || array->type == TYPE_REAL_8;
}

static inline bool is_complex(const Descriptor *array) {
  return array->type == TYPE_COMPLEX_4 || array->type == TYPE_COMPLEX_8;
}

/* A part of an element of any of the numeric types. Part 1 is the imaginary. */
static inline double load_number(const Descriptor *array, const void *address,
                                 int part) {
  if (part && !is_complex(array))
    return 0;
  if (is_integer(array))
    return (double)load_integer(address, array->element_size);
  return array->type == TYPE_REAL_4 || array->type == TYPE_COMPLEX_4
             ? ((const float *)address)[part]
             : ((const double *)address)[part];
}

static inline const RecordType **type_slot(const Descriptor *array) {
  return array->extra & 1 ? (const RecordType **)&array->dimensions[array->rank]
                          : NULL;
}

static inline const RecordType *record_type(const Descriptor *array) {
  return array->type == TYPE_RECORD && type_slot(array) ? *type_slot(array)
                                                        : NULL;
}

/* With its address of a type, if it has one. */
static inline size_t descriptor_size(const Descriptor *array) {
  return sizeof *array + (array->rank * sizeof(Dimension)) +
         (type_slot(array) ? sizeof(void *) : 0);
}

/* The elements of an array that a reduction or a shift takes together: all of
 * them or, with DIM=, one line. */
typedef struct {
  const Descriptor *array, *mask; /* The mask may be null. */
  int64_t first, step, count;     /* In array element order. */
} Run;

static inline Run whole(const Descriptor *array, const Descriptor *mask) {
  return (Run){array, mask, 0, 1, element_count(array)};
}

/* The run's element, or null where the mask is false. */
static inline const void *chosen(Run run, int64_t i) {
  int64_t index = run.first + (i * run.step);
  return !run.mask || is_true(run.mask, index) ? element(run.array, index)
                                               : NULL;
}

/* lines.c */
void __ferry_check_dim(int dim, int rank, Statement where);
/* The lines along a dimension are numbered as the elements of an array that
 * lacks it. */
Run __ferry_line(Run all, int dim, int64_t number);
/* Begins a function's result, whose extents are then for the caller to set. */
void __ferry_begin_result(Descriptor *result, int rank, int type, size_t size);
/* Allocates it, and gives the number of its elements. */
int64_t __ferry_allocate_result(Descriptor *result);
/* Both at once, for a result with an element for each line of an array. */
int64_t __ferry_result_of_lines(Descriptor *result, const Descriptor *array,
                                int dim, int type, size_t size,
                                Statement where);

/* strings.c */
int _FortranACharacterCompareScalar1(const unsigned char *x,
                                     const unsigned char *y, size_t x_length,
                                     size_t y_length);

/* polymorphism.c */
/* The device's description of a type that may be named by the host's. */
const RecordType *__ferry_own_type(const RecordType *type);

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
/* On the heap, since one of the highest rank is large for a thread's stack. */
Descriptor *__ferry_duplicate(const Descriptor *array);
/* Assigns to storage that holds nothing yet, and does not overlap. */
void __ferry_copy_elements(const Descriptor *to, const Descriptor *from);
/* The same for one element of each. */
void __ferry_copy_element(const Descriptor *to, int64_t to_index,
                          const Descriptor *from, int64_t from_index);

#endif
