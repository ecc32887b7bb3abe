/* The layout of flang's descriptors: a base address, an element length, a
 * version and four bytes, and then three integers for each dimension. */
#ifndef FERRY_FLANG_DESCRIPTOR_H
#define FERRY_FLANG_DESCRIPTOR_H

#include <stdint.h>

enum {
  DESCRIPTOR_ELEMENT_LENGTH = 8, /* offsets in bytes */
  DESCRIPTOR_RANK = 20,
  DESCRIPTOR_ATTRIBUTE = 22, /* 0 unless it is a pointer or allocatable */
  DESCRIPTOR_DIMENSIONS = 24,
  DESCRIPTOR_DIMENSION_SIZE = 24,
  DESCRIPTOR_DIMENSIONS_FIELD = 7, /* the index of the dimensions in its type */
  DESCRIPTOR_HIGHEST_RANK = 15,
};

/* The integers of a dimension. The stride is in bytes. */
enum { DIMENSION_LOWER_BOUND, DIMENSION_EXTENT, DIMENSION_STRIDE };

static inline int64_t ferry_dimension_offset(int64_t dimension, int64_t field) {
  return DESCRIPTOR_DIMENSIONS + dimension * DESCRIPTOR_DIMENSION_SIZE +
         field * (int64_t)sizeof(int64_t);
}

#endif
