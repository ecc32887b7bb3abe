/* A FORALL or WHERE evaluates all its right sides, masks and subscripts before
 * it assigns. Where flang cannot size them beforehand, it saves them here: the
 * values of some, and only the descriptors of the others. */
#include "runtime/device/fortran/fortran.h"

typedef struct {
  Descriptor **items;
  size_t count, capacity;
} Saved;

void *_FortranACreateDescriptorStack(const char *file, int line) {
  return memset(__ferry_allocate(sizeof(Saved)), 0, sizeof(Saved));
}

void _FortranAPushDescriptor(Saved *saved, const Descriptor *array) {
  if (saved->count == saved->capacity) {
    saved->capacity = (2 * saved->capacity) + 8;
    void *larger = __ferry_allocate(saved->capacity * sizeof *saved->items);
    memcpy(larger, (void *)saved->items, saved->count * sizeof *saved->items);
    free((void *)saved->items);
    saved->items = (Descriptor **)larger;
  }
  saved->items[saved->count++] = __ferry_duplicate(array);
}

void _FortranADescriptorAt(const Saved *saved, uint64_t index,
                           Descriptor *result) {
  memcpy(result, saved->items[index], descriptor_size(saved->items[index]));
}

void _FortranADestroyDescriptorStack(Saved *saved) {
  for (size_t i = 0; i < saved->count; i++)
    free(saved->items[i]);
  free((void *)saved->items);
  free(saved);
}

void *_FortranACreateValueStack(const char *file, int line) {
  return _FortranACreateDescriptorStack(file, line);
}

void _FortranAPushValue(Saved *saved, const Descriptor *array) {
  _FortranAPushDescriptor(saved, array);
  Descriptor *copy = saved->items[saved->count - 1];
  copy->base = __ferry_allocate(__ferry_lay_out(copy));
  __ferry_copy_elements(copy, array);
}

void _FortranAValueAt(const Saved *saved, uint64_t index, Descriptor *result) {
  _FortranADescriptorAt(saved, index, result);
}

void _FortranADestroyValueStack(Saved *saved) {
  for (size_t i = 0; i < saved->count; i++)
    __ferry_deallocate(saved->items[i]);
  _FortranADestroyDescriptorStack(saved);
}
