/* Intrinsic assignment between descriptors. The right side is read in full
 * before the left changes: where they may share storage it goes through a copy,
 * and a left side that is allocated anew lets go of its old storage last. */
#include "runtime/device/fortran/fortran.h"

static void pad_with_blanks(char *text, size_t from, size_t to, int type) {
  size_t width = type == TYPE_CHARACTER_1   ? 1
                 : type == TYPE_CHARACTER_2 ? 2
                                            : 4;
  for (size_t i = from; i < to; i++)
    text[i] = i % width ? '\0' : ' ';
}

/* A GPU copies an element of unknown alignment byte by byte. */
static void copy_bytes(char *to, const char *from, size_t bytes) {
  if (((uintptr_t)to | (uintptr_t)from | bytes) % sizeof(uint32_t))
    memcpy(to, from, bytes);
  else
    for (size_t i = 0; i < bytes; i += sizeof(uint32_t))
      __builtin_memcpy(__builtin_assume_aligned(to + i, sizeof(uint32_t)),
                       __builtin_assume_aligned(from + i, sizeof(uint32_t)),
                       sizeof(uint32_t));
}

/* Only strings can differ in size. */
static void copy_bits(const Descriptor *to, const Descriptor *from) {
  size_t common = to->element_size < from->element_size ? to->element_size
                                                        : from->element_size;
  for (int64_t i = 0, count = element_count(to); i < count; i++) {
    char *target = element(to, i);
    copy_bytes(target, element(from, i), common);
    pad_with_blanks(target, common, to->element_size, to->type);
  }
}

__attribute__((noinline)) void __ferry_copy_elements(const Descriptor *to,
                                                     const Descriptor *from) {
  copy_bits(to, from);
  if (!__ferry_owns_storage(from))
    return;
  const RecordType *type = __ferry_own_type(record_type(from));
  for (int64_t i = 0, count = element_count(to); i < count; i++)
    __ferry_copy_components(element(to, i), type);
}

__attribute__((noinline)) void __ferry_copy_element(const Descriptor *to,
                                                    int64_t to_index,
                                                    const Descriptor *from,
                                                    int64_t from_index) {
  char *target = element(to, to_index);
  copy_bytes(target, element(from, from_index), to->element_size);
  if (__ferry_owns_storage(from))
    __ferry_copy_components(target, __ferry_own_type(record_type(from)));
}

typedef struct {
  uintptr_t low, high;
} Span;

static Span span_of(const Descriptor *array) {
  Span span = {(uintptr_t)array->base,
               (uintptr_t)array->base + array->element_size};
  for (int i = 0; i < array->rank; i++) {
    int64_t reach =
        (array->dimensions[i].extent - 1) * array->dimensions[i].stride;
    *(reach < 0 ? &span.low : &span.high) += (uintptr_t)reach;
  }
  return span;
}

static bool may_overlap(const Descriptor *a, const Descriptor *b) {
  Span first = span_of(a), second = span_of(b);
  return first.low < second.high && second.low < first.high;
}

static bool has_same_shape(const Descriptor *to, const Descriptor *from) {
  for (int i = 0; i < from->rank; i++)
    if (to->dimensions[i].extent != from->dimensions[i].extent)
      return false;
  return true;
}

static void fill_new_storage(Descriptor *to, const Descriptor *from) {
  size_t bytes = __ferry_lay_out(to);
  to->base = __ferry_allocate(bytes);
  __ferry_copy_elements(to, from);
}

Descriptor *__ferry_duplicate(const Descriptor *array) {
  return memcpy(__ferry_allocate(descriptor_size(array)), array,
                descriptor_size(array));
}

static void reallocate(Descriptor *to, const Descriptor *from,
                       bool keeps_length) {
  Descriptor *old = __ferry_duplicate(to);
  __ferry_take_shape(to, from);
  if (keeps_length)
    to->element_size = old->element_size;
  fill_new_storage(to, from);
  __ferry_deallocate(old);
  free(old);
}

static void assign_through_copy(const Descriptor *to, const Descriptor *from) {
  Descriptor *copy = __ferry_duplicate(from);
  fill_new_storage(copy, from);
  _FortranADestroyWithoutFinalization(to);
  __ferry_copy_elements(to, copy);
  __ferry_deallocate(copy);
  free(copy);
}

__attribute__((noinline)) static void assign(Descriptor *to,
                                             const Descriptor *from,
                                             bool keeps_length,
                                             Statement where) {
  bool is_allocatable = to->attribute == ATTRIBUTE_ALLOCATABLE;
  if (!from->base && element_count(from))
    __ferry_crash(where, "the right side of an assignment is not allocated");
  if (!to->base &&
      (is_allocatable ? to->rank != from->rank : element_count(to) > 0))
    __ferry_crash(where, "the left side of an assignment is not allocated");
  if (is_allocatable &&
      (!to->base || !has_same_shape(to, from) ||
       (!keeps_length && to->element_size != from->element_size)))
    reallocate(to, from, keeps_length);
  else if (from->rank && element_count(to) != element_count(from))
    __ferry_crash(where, "the two sides of an assignment differ in shape");
  else if (!element_count(to))
    return;
  else if (may_overlap(to, from) || __ferry_owns_storage(to))
    assign_through_copy(to, from);
  else
    __ferry_copy_elements(to, from);
}

void _FortranAAssign(Descriptor *to, const Descriptor *from, const char *file,
                     int line) {
  assign(to, from, false, (Statement){file, line});
}

void _FortranAAssignExplicitLengthCharacter(Descriptor *to,
                                            const Descriptor *from,
                                            const char *file, int line) {
  assign(to, from, true, (Statement){file, line});
}

/* An array keeps its bounds when a scalar gives it another type. */
void _FortranAAssignPolymorphic(Descriptor *to, const Descriptor *from,
                                const char *file, int line) {
  if (to->attribute == ATTRIBUTE_ALLOCATABLE && to->base && from->base &&
      (to->type != from->type || __ferry_own_type(record_type(to)) !=
                                     __ferry_own_type(record_type(from))))
    reallocate(to, from, false);
  else
    assign(to, from, false, (Statement){file, line});
}

/* The left side is the compiler's own, and holds nothing yet. */
void _FortranAAssignTemporary(Descriptor *to, const Descriptor *from,
                              const char *file, int line) {
  if (to->attribute == ATTRIBUTE_ALLOCATABLE)
    assign(to, from, false, (Statement){file, line});
  else
    __ferry_copy_elements(to, from);
}

/* A contiguous copy of an argument, which borrows its records' components. */
void _FortranACopyInAssign(Descriptor *copy, const Descriptor *variable,
                           const char *file, int line) {
  memcpy(copy, variable, descriptor_size(variable));
  copy->attribute = ATTRIBUTE_ALLOCATABLE;
  copy->base = __ferry_allocate(__ferry_lay_out(copy));
  copy_bits(copy, variable);
}

void _FortranACopyOutAssign(const Descriptor *variable, Descriptor *copy,
                            const char *file, int line) {
  if (variable)
    copy_bits(variable, copy);
  free(copy->base);
  copy->base = NULL;
}

void _FortranAShallowCopyDirect(const Descriptor *to, const Descriptor *from,
                                const char *file, int line) {
  copy_bits(to, from);
}
