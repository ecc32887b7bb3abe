/* The warnings' names, by which users silence them, and how one is reported. */
#include "translation/check/checker.h"

#include <string.h>

static const struct {
  const char *name;
  bool is_remark; /* it is about speed, so it never fails a build */
} warnings[WARNING_COUNT] = {
    [WARNING_OUT_OF_BOUNDS] = {"out-of-bounds", false},
    [WARNING_NON_CONTIGUOUS] = {"non-contiguous", false},
    [WARNING_PARTIAL_OVERLAP] = {"partial-overlap", false},
    [WARNING_UNATTACHED_POINTER] = {"unattached-pointer", false},
    [WARNING_UNINITIALIZED_READ] = {"uninitialized-read", false},
    [WARNING_LOST_WRITE] = {"lost-write", false},
    [WARNING_REPEATED_COPY] = {"repeated-copy", true},
    [WARNING_LOST_REDUCTION] = {"lost-reduction", false},
    [WARNING_OUTSIDE_SECTION] = {"outside-section", false},
};

static bool refuse_name(MlirOperation module, MlirStringRef name) {
  Arena arena = {0};
  const char *all = warnings[0].name;
  for (size_t i = 1; i < WARNING_COUNT; ++i)
    all = ferry_format(&arena, "%s, %s", all, warnings[i].name);
  ferry_error(mlirOperationGetLocation(module),
              "no warning is named '%.*s'; the names are %s", (int)name.length,
              name.data, all);
  ferry_free_arena(&arena);
  return false;
}

bool ferry_silence(Checker *checker, MlirOperation module, const char *names) {
  while (names && *(names += strspn(names, ", "))) {
    MlirStringRef name = mlirStringRefCreate(names, strcspn(names, ", "));
    size_t i = 0;
    while (i < WARNING_COUNT && !ferry_text_is(name, warnings[i].name))
      ++i;
    if (i == WARNING_COUNT)
      return refuse_name(module, name);
    checker->is_silenced[i] = true;
    names += name.length;
  }
  return true;
}

void ferry_warn(Checker *checker, Warning warning, const char *format, ...) {
  if (checker->is_silenced[warning])
    return;
  va_list arguments;
  va_start(arguments, format);
  const char *text = ferry_vformat(checker->program.arena, format, arguments);
  va_end(arguments);
  const char *name = warnings[warning].name;
  MlirLocation loc = ferry_location(checker->site->construct->op);
  if (warnings[warning].is_remark)
    ferry_remark(loc, "%s [%s]", text, name);
  else if (checker->as_errors)
    checker->failed = !ferry_error(loc, "%s [%s]", text, name);
  else
    ferry_warning(loc, "%s [%s]", text, name);
}

const char *ferry_line_of(Checker *checker, Handle op, const char *otherwise) {
  unsigned line = op ? ferry_read_source(ferry_location(op)).line : 0;
  return line ? ferry_format(checker->program.arena, "on line %u", line)
              : otherwise;
}
