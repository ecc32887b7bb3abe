/* The layout of flang's descriptors: a base address, an element length, a
 * version and four bytes, and then three integers for each dimension. */
#ifndef FERRY_FLANG_DESCRIPTOR_H
#define FERRY_FLANG_DESCRIPTOR_H

#include <stdint.h>

enum {
  DESCRIPTOR_ELEMENT_LENGTH = 8, /* offsets in bytes */
  DESCRIPTOR_VERSION = 16,
  DESCRIPTOR_RANK = 20,
  DESCRIPTOR_TYPE = 21,
  DESCRIPTOR_ATTRIBUTE = 22, /* 0 unless it is a pointer or allocatable */
  DESCRIPTOR_EXTRA = 23,
  DESCRIPTOR_DIMENSIONS = 24,
  DESCRIPTOR_DIMENSION_SIZE = 24,
  DESCRIPTOR_DIMENSIONS_FIELD = 7, /* the index of the dimensions in its type */
  DESCRIPTOR_HIGHEST_RANK = 15,
};

enum {
  CURRENT_VERSION = 20240719,
  ATTRIBUTE_ALLOCATABLE = 2,
  TYPE_REAL_10 = 29,
  TYPE_COMPLEX_10 = 36,
  TYPE_RECORD = 42
};

/* With this bit, the dimensions are followed by the dynamic type and a word. */
enum { EXTRA_ADDENDUM = 1, ADDENDUM_SIZE = 16 };

/* The integers of a dimension. The stride is in bytes. */
enum { DIMENSION_LOWER_BOUND, DIMENSION_EXTENT, DIMENSION_STRIDE };

static inline int64_t ferry_dimension_offset(int64_t dimension, int64_t field) {
  return DESCRIPTOR_DIMENSIONS + dimension * DESCRIPTOR_DIMENSION_SIZE +
         field * (int64_t)sizeof(int64_t);
}

/* The size of the descriptor that these bytes begin with, or 0 if they do not.
 * One can be told by its version. `room` is at least DESCRIPTOR_DIMENSIONS. */
static inline int64_t ferry_descriptor_size(const char *bytes, int64_t room) {
  int32_t version = 0;
  __builtin_memcpy(&version, bytes + DESCRIPTOR_VERSION, sizeof version);
  int rank = (unsigned char)bytes[DESCRIPTOR_RANK];
  if (version != CURRENT_VERSION || rank > DESCRIPTOR_HIGHEST_RANK)
    return 0;
  int64_t size = ferry_dimension_offset(rank, 0) +
                 (bytes[DESCRIPTOR_EXTRA] & EXTRA_ADDENDUM ? ADDENDUM_SIZE : 0);
  return size <= room ? size : 0;
}

#endif
