/* Keeps the host's Fortran descriptors across a call of libomptarget, for the
 * reasons that translation/plan/kept.c gives. The plugin holds this file as
 * bitcode and copies it into each module that needs it, so that an object links
 * with no library of Ferry's. */

#include "translation/flang/descriptor.h"
#include "translation/plan/flags.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* What this reads and writes is not the program's doing. */
#pragma clang attribute push(                                                  \
    __attribute__((disable_sanitizer_instrumentation)), apply_to = function)

typedef struct Saved Saved;
struct Saved {
  Saved *next;
  char *address;
  size_t size;
  bool is_shared; /* another thread may change it during the call */
  char bytes[];
};

typedef struct {
  Saved *first;
  void *ident;
  int device;
  bool is_shared;
} List;

int omp_get_default_device(void);
void *omp_get_mapped_ptr(const void *address, int device);
void __tgt_target_data_end_mapper(void *ident, int64_t device, int32_t count,
                                  char **bases, char **begins, int64_t *sizes,
                                  int64_t *types, void *names, void *mappers);

static int device_number(int64_t device) {
  return device == -1 ? omp_get_default_device() : (int)device;
}

/* How many bytes of the allocation that holds `edge` lie beyond it, in the
 * direction of `sign`, counting no further than about `limit`. All of one
 * allocation lies equally far from its copy. */
static int64_t margin(const char *edge, int sign, int64_t limit, int device) {
  const char *copy = omp_get_mapped_ptr(edge, device);
  if (!copy || copy == edge)
    return 0;
  int64_t reach = 0;
  for (int64_t step = 1; step && reach < limit;) {
    int64_t offset = sign * (reach + step);
    bool is_within = omp_get_mapped_ptr(edge + offset, device) == copy + offset;
    reach += is_within ? step : 0;
    step = is_within ? step * 2 : step / 2;
  }
  return reach;
}

/* Whether these bytes are on the device as a part of a larger allocation. */
int32_t __ferry_is_part(const char *begin, int64_t size, int64_t device) {
  int number = device_number(device);
  return size > 0 && (margin(begin, -1, 1, number) ||
                      margin(begin + size - 1, 1, 1, number));
}

static void *allocate(size_t size) {
  void *memory = malloc(size);
  if (!memory)
    abort();
  return memory;
}

List *__ferry_start_keeping(void *ident, int64_t device, int32_t is_shared) {
  List *list = allocate(sizeof *list);
  *list = (List){NULL, ident, device_number(device), is_shared};
  return list;
}

__attribute__((noinline)) void __ferry_keep(List *list, char *address,
                                            size_t size) {
  Saved *saved = allocate(sizeof *saved + size);
  *saved = (Saved){list->first, address, size, list->is_shared};
  memcpy(saved->bytes, address, size);
  list->first = saved;
}

/* Data that only look like a descriptor come to no harm: see is_reset. */
static void keep_all_in(List *list, char *begin, const char *end) {
  for (begin += -(uintptr_t)begin % sizeof(void *);
       end - begin >= DESCRIPTOR_DIMENSIONS; begin += sizeof(void *)) {
    int64_t size = ferry_descriptor_size(begin, end - begin);
    if (!size)
      continue;
    __ferry_keep(list, begin, (size_t)size);
    list->first->is_shared = true;
  }
}

/* Keeps the descriptors in the rest of the allocation that these bytes lie
 * in. */
void __ferry_keep_around(List *list, char *begin, int64_t size) {
  if (size <= 0)
    return;
  char *end = begin + size;
  keep_all_in(list, begin - margin(begin, -1, INT64_MAX, list->device), begin);
  keep_all_in(list, end, end + margin(end - 1, 1, INT64_MAX, list->device));
}

/* Either the runtime has reset a descriptor that differs, or another thread has
 * changed it, which must stand. The runtime gives itself away by doing so again
 * for an entry that moves nothing. */
static bool is_reset(const List *list, const Saved *saved) {
  char *address = saved->address;
  if (memcmp(address, saved->bytes, saved->size) == 0)
    return false;
  char *found = memcpy(allocate(saved->size), address, saved->size);
  memcpy(address, saved->bytes, saved->size);
  int64_t size = 0, type = (int64_t)(MAP_FROM | MAP_MEMBER_OF(1));
  __tgt_target_data_end_mapper(list->ident, list->device, 1, &address, &address,
                               &size, &type, NULL, NULL);
  bool is_again = memcmp(address, saved->bytes, saved->size) != 0;
  memcpy(address, found, saved->size);
  free(found);
  return is_again;
}

/* Each question resets all the allocation's pointers, so they come first. */
void __ferry_restore(List *list) {
  for (Saved *saved = list->first; saved; saved = saved->next)
    if (saved->is_shared && !is_reset(list, saved))
      saved->size = 0;
  while (list->first) {
    Saved *saved = list->first;
    if (memcmp(saved->address, saved->bytes, saved->size) != 0)
      memcpy(saved->address, saved->bytes, saved->size);
    list->first = saved->next;
    free(saved);
  }
  free(list);
}

#pragma clang attribute pop
