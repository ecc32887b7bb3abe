/* The intrinsics of default strings that flang leaves to its library. */
#include "runtime/device/fortran/fortran.h"

/* The shorter string counts as padded with blanks. */
int _FortranACharacterCompareScalar1(const unsigned char *x,
                                     const unsigned char *y, size_t x_length,
                                     size_t y_length) {
  for (size_t i = 0; i < x_length || i < y_length; i++) {
    int a = i < x_length ? x[i] : ' ', b = i < y_length ? y[i] : ' ';
    if (a != b)
      return a < b ? -1 : 1;
  }
  return 0;
}

size_t _FortranAIndex1(const char *text, size_t length, const char *wanted,
                       size_t wanted_length, bool from_back) {
  for (size_t i = 0; i + wanted_length <= length; i++) {
    size_t at = from_back ? length - wanted_length - i : i;
    if (memcmp(text + at, wanted, wanted_length) == 0)
      return at + 1;
  }
  return 0;
}

/* The position of the first character that is in the set, or is not. */
static size_t find(Text text, Text set, bool is_member, bool from_back) {
  for (size_t i = 0; i < text.length; i++) {
    size_t at = from_back ? text.length - 1 - i : i;
    if ((_FortranAIndex1(set.bytes, set.length, text.bytes + at, 1, false) >
         0) == is_member)
      return at + 1;
  }
  return 0;
}

size_t _FortranAScan1(const char *text, size_t length, const char *set,
                      size_t set_length, bool from_back) {
  return find((Text){text, length}, (Text){set, set_length}, true, from_back);
}

size_t _FortranAVerify1(const char *text, size_t length, const char *set,
                        size_t set_length, bool from_back) {
  return find((Text){text, length}, (Text){set, set_length}, false, from_back);
}

static char *new_string(Descriptor *result, const Descriptor *model,
                        size_t length, Statement where) {
  if (model->rank || model->type != TYPE_CHARACTER_1)
    __ferry_crash(where, "on a GPU this intrinsic takes only a scalar string "
                         "of the default kind");
  *result = (Descriptor){
      __ferry_allocate(length), length, DESCRIPTOR_VERSION, 0, TYPE_CHARACTER_1,
      ATTRIBUTE_ALLOCATABLE,    0};
  return result->base;
}

static size_t find_nonblank(const Descriptor *string, bool from_back) {
  return find((Text){string->base, string->element_size}, LITERAL(" "), false,
              from_back);
}

void _FortranATrim(Descriptor *result, const Descriptor *string,
                   const char *file, int line) {
  size_t length = find_nonblank(string, true);
  memcpy(new_string(result, string, length, (Statement){file, line}),
         string->base, length);
}

void _FortranAAdjustl(Descriptor *result, const Descriptor *string,
                      const char *file, int line) {
  size_t length = string->element_size, first = find_nonblank(string, false);
  char *text = memset(
      new_string(result, string, length, (Statement){file, line}), ' ', length);
  if (first)
    memcpy(text, string->base + first - 1, length - first + 1);
}

void _FortranAAdjustr(Descriptor *result, const Descriptor *string,
                      const char *file, int line) {
  size_t length = string->element_size, used = find_nonblank(string, true);
  char *text = memset(
      new_string(result, string, length, (Statement){file, line}), ' ', length);
  memcpy(text + length - used, string->base, used);
}

void _FortranARepeat(Descriptor *result, const Descriptor *string,
                     int64_t copies, const char *file, int line) {
  if (copies < 0)
    __ferry_crash((Statement){file, line},
                  "REPEAT of a negative number of copies");
  size_t length = string->element_size;
  char *text = new_string(result, string, length * (size_t)copies,
                          (Statement){file, line});
  for (int64_t i = 0; i < copies; i++, text += length)
    memcpy(text, string->base, length);
}
