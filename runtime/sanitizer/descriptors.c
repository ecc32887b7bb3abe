/* Fortran's descriptors, through which its runtime is given whole arrays. */
#include "runtime/sanitizer/sanitizer.h"

#include "translation/flang/descriptor.h"

#include <string.h>

const char *ferry_readable(const char *address, Side side) {
  const char *bytes =
      side == DEVICE && ferry_sim_bytes_of ? ferry_sim_bytes_of(address) : NULL;
  return bytes ? bytes : address;
}

static int64_t number_at(const char *descriptor, int64_t offset) {
  int64_t number = 0;
  memcpy(&number, descriptor + offset, sizeof number);
  return number;
}

static int64_t dimension(const char *descriptor, int index, int field) {
  return number_at(descriptor, ferry_dimension_offset(index, field));
}

static const char *data_of(const char *descriptor) {
  const char *data = NULL;
  memcpy((void *)&data, descriptor, sizeof data);
  for (int d = 0; d < descriptor[DESCRIPTOR_RANK]; ++d)
    if (dimension(descriptor, d, DIMENSION_EXTENT) <= 0)
      return NULL;
  return data;
}

size_t ferry_element_size(const char *descriptor) {
  return (size_t)number_at(descriptor, DESCRIPTOR_ELEMENT_LENGTH);
}

bool ferry_describes_padding(const char *descriptor) {
  char type = descriptor[DESCRIPTOR_TYPE];
  return type == TYPE_RECORD || type == TYPE_REAL_10 || type == TYPE_COMPLEX_10;
}

void ferry_visit_described(const char *descriptor, PartVisitor *visit,
                           void *data) {
  const char *address = data_of(descriptor);
  int rank = (uint8_t)descriptor[DESCRIPTOR_RANK], first = 0;
  int64_t size = (int64_t)ferry_element_size(descriptor);
  while (first < rank && dimension(descriptor, first, DIMENSION_STRIDE) == size)
    size *= dimension(descriptor, first++, DIMENSION_EXTENT);
  int64_t at[DESCRIPTOR_HIGHEST_RANK] = {0};
  while (address && size > 0) {
    visit(address, (size_t)size, data);
    int d = first;
    for (; d < rank; at[d++] = 0) {
      int64_t stride = dimension(descriptor, d, DIMENSION_STRIDE);
      address += stride;
      if (++at[d] < dimension(descriptor, d, DIMENSION_EXTENT))
        break;
      address -= at[d] * stride;
    }
    if (d == rank)
      return;
  }
}

static const char *element_at(const char *descriptor, const int64_t *at) {
  const char *address = data_of(descriptor);
  for (int d = 0; d < descriptor[DESCRIPTOR_RANK]; ++d)
    address += at[d] * dimension(descriptor, d, DIMENSION_STRIDE);
  return address;
}

/* The runtime stops the program if a mask has another shape. */
static bool conforms(const char *mask, const char *descriptor) {
  int rank = (uint8_t)mask[DESCRIPTOR_RANK];
  for (int d = 0; rank == descriptor[DESCRIPTOR_RANK] && d < rank; ++d)
    if (dimension(mask, d, DIMENSION_EXTENT) !=
        dimension(descriptor, d, DIMENSION_EXTENT))
      return false;
  return data_of(mask) && (!rank || rank == descriptor[DESCRIPTOR_RANK]);
}

void ferry_visit_masked(const char *descriptor, const char *mask, Side side,
                        PartVisitor *visit, void *data) {
  mask = ferry_readable(mask, side);
  if (!data_of(descriptor) || !conforms(mask, descriptor))
    return;
  int rank = (uint8_t)descriptor[DESCRIPTOR_RANK];
  int64_t at[DESCRIPTOR_HIGHEST_RANK] = {0};
  for (;;) {
    /* A logical of any kind has its value in its first byte. */
    if (*ferry_readable(element_at(mask, at), side))
      visit(element_at(descriptor, at), ferry_element_size(descriptor), data);
    int d = 0;
    while (d < rank && ++at[d] == dimension(descriptor, d, DIMENSION_EXTENT))
      at[d++] = 0;
    if (d == rank)
      return;
  }
}

const char *ferry_described_range(const char *descriptor, size_t *size) {
  const char *lowest = data_of(descriptor);
  *size = lowest ? ferry_element_size(descriptor) : 0;
  for (int d = 0; lowest && d < descriptor[DESCRIPTOR_RANK]; ++d) {
    int64_t reach = (dimension(descriptor, d, DIMENSION_EXTENT) - 1) *
                    dimension(descriptor, d, DIMENSION_STRIDE);
    lowest += reach < 0 ? reach : 0;
    *size += (size_t)(reach < 0 ? -reach : reach);
  }
  return lowest;
}

bool ferry_is_descriptor(const char *bytes, size_t room) {
  return room >= DESCRIPTOR_DIMENSIONS &&
         ferry_descriptor_size(bytes, (int64_t)room);
}

/* The past still shows a descriptor whose memory has been given a new use. */
bool ferry_is_in_descriptor(const Record *record, size_t byte) {
  size_t longest = (size_t)ferry_dimension_offset(DESCRIPTOR_HIGHEST_RANK, 0) +
                   ADDENDUM_SIZE;
  size_t back = (uintptr_t)(record->host + byte) % sizeof(void *);
  for (; back <= byte && back < longest; back += sizeof(void *)) {
    size_t start = byte - back, room = record->size - start;
    const char *sides[] = {record->past, record->host};
    for (int i = 0; i < 2 && room >= DESCRIPTOR_DIMENSIONS; ++i)
      if (sides[i] &&
          (size_t)ferry_descriptor_size(sides[i] + start, (int64_t)room) > back)
        return true;
  }
  return false;
}
