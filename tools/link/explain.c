/* From an undefined symbol back to what the user wrote. */

#include "tools/link/link.h"

#include <ctype.h>
#include <string.h>

static const char print[] = "a kernel can use only list-directed output, such "
                            "as PRINT *, of numbers, logicals and strings";
static const char on_host[] = "do this on the host, outside the target region";

/* The first whose symbol starts the undefined one applies. */
static const struct {
  const char *symbol, *subject, *advice;
} statements[] = {
    {"_FortranAioBeginExternalFormattedOutput", "PRINT or WRITE with a format",
     print},
    {"_FortranAioBeginUnformattedOutput", "unformatted WRITE", print},
    {FERRY_OUTPUT_TO_FILE, "WRITE to a file", "use unit * or error_unit"},
    {"_FortranAioBeginInternalListOutput", "WRITE to a string", print},
    {"_FortranAioBeginInternalFormattedOutput", "WRITE to a string", print},
    {"_FortranAioBeginInternalArrayListOutput", "WRITE to a string", print},
    {"_FortranAioBeginInternalArrayFormattedOutput", "WRITE to a string",
     print},
    {"_FortranAioBeginInternal", "READ from a string", on_host},
    {"_FortranAioBeginExternal", "READ", on_host},
    {"_FortranAioBeginUnformattedInput", "READ", on_host},
    {"_FortranAioBeginOpen", "OPEN", on_host},
    {"_FortranAioBeginClose", "CLOSE", on_host},
    {"_FortranAioBeginInquire", "INQUIRE", on_host},
    {"_FortranAioBeginFlush", "FLUSH",
     "remove it: a kernel's output is flushed after each statement"},
    {"_FortranAioBeginRewind", "REWIND", on_host},
    {"_FortranAioBeginBackspace", "BACKSPACE", on_host},
    {"_FortranAioBeginEndfile", "ENDFILE", on_host},
    {"_FortranAioBeginWait", "WAIT", on_host},
    {"_FortranAioOutputNamelist", "WRITE of a namelist", print},
    {"_FortranAioOutputDerivedType", "PRINT or WRITE of a derived type",
     "print its components"},
    {"_FortranAioOutput", "PRINT or WRITE of an item of this kind", print},
    {"_FortranAio", "PRINT or WRITE with this specifier", print},
    {"_FortranASystemClock", "SYSTEM_CLOCK", "use omp_get_wtime"},
    {"_FortranAPause", "PAUSE", on_host},
    {"_FortranAAllocatable", "this form of ALLOCATE", on_host},
    {"_FortranAPointer", "this form of pointer assignment", on_host},
    {"_FortranACharacterCompare", "comparison of these strings",
     "compare scalars of the default kind"},
    {"_FortranAfe", "the IEEE floating-point environment", on_host},
    {"__kmpc_", "this OpenMP construct", on_host},
};

/* Those of Fortran's intrinsics for which flang calls C's library. */
static const struct {
  const char *symbol, *name;
} intrinsics[] = {{"j0", "BESSEL_J0"}, {"j1", "BESSEL_J1"},
                  {"jn", "BESSEL_JN"}, {"y0", "BESSEL_Y0"},
                  {"y1", "BESSEL_Y1"}, {"yn", "BESSEL_YN"}};

/* flang's library spells DOT_PRODUCT of reals as DotProductReal4. */
static const char *intrinsic_of(const char *entry) {
  static const char *const variants[] = {
      "Integer",    "Unsigned", "Real",   "Complex",   "Logical",
      "Character",  "Dim",      "Vector", "Transpose", "Direct",
      "DefaultPut", "_",        "Masked", "X0"};
  entry += ferry_starts_with(entry, "Cpp") ? strlen("Cpp") : 0;
  size_t length = strlen(entry);
  for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
    const char *found = *entry ? strstr(entry + 1, variants[i]) : NULL;
    if (found && (size_t)(found - entry) < length &&
        !ferry_starts_with(found + strlen(variants[i]), "Kind"))
      length = (size_t)(found - entry);
  }
  const char *name = "";
  for (size_t i = 0; i < length; i++) {
    /* A number at the end is a kind, except in NORM2. */
    if (isdigit((unsigned char)entry[i]) && strcmp(name, "NORM") != 0)
      break;
    bool starts_word = i > 1 && isupper((unsigned char)entry[i]);
    name = ferry_text("%s%s%c", name, starts_word ? "_" : "",
                      toupper((unsigned char)entry[i]));
  }
  return name;
}

/* flang writes module m's procedure p as _QMmPp, and an external p as p_. */
static const char *source_name(const char *symbol) {
  size_t length = strlen(symbol);
  if (!ferry_starts_with(symbol, "_Q"))
    return ferry_text(
        "%.*s", (int)(length - (length && symbol[length - 1] == '_')), symbol);
  const char *name = symbol + length;
  while (!isupper((unsigned char)name[-1]))
    name--;
  return name;
}

static const char *lacks_intrinsic(const char *name) {
  return ferry_text("this use of the intrinsic %s is not available on a GPU; "
                    "write it out in the kernel, or %s",
                    name, on_host);
}

/* What MLIR lowers vector.print to. */
static bool is_vector_print(const char *symbol) {
  const char *rest = ferry_after(symbol, "print");
  return rest &&
         IS_ONE_OF(rest, "I64", "U64", "F16", "BF16", "F32", "F64", "ApFloat",
                   "String", "Open", "Close", "Comma", "Newline");
}

const char *ferry_explain_undefined(const char *symbol, bool is_function) {
  if (ferry_starts_with(symbol, "_FortranAioInput"))
    return NULL;
  for (size_t i = 0; i < sizeof statements / sizeof *statements; i++)
    if (ferry_starts_with(symbol, statements[i].symbol))
      return ferry_text("%s is not available on a GPU; %s",
                        statements[i].subject, statements[i].advice);
  for (size_t i = 0; i < sizeof intrinsics / sizeof *intrinsics; i++) {
    const char *rest = ferry_after(symbol, intrinsics[i].symbol);
    if (rest && IS_ONE_OF(rest, "", "f"))
      return lacks_intrinsic(intrinsics[i].name);
  }
  if (ferry_starts_with(symbol, "_FortranA"))
    return lacks_intrinsic(intrinsic_of(ferry_after(symbol, "_FortranA")));
  if (is_vector_print(symbol))
    return "vector.print is not available on a GPU; store the value in mapped "
           "memory, and print it on the host";
  if (ferry_starts_with(symbol, "omp_"))
    return ferry_text("the OpenMP routine '%s' is not available on a GPU; %s",
                      source_name(symbol), on_host);
  return ferry_text(
      "a kernel %s '%s', which is not defined for the GPU; mark its definition "
      "'declare target', and compile its file with the same --offload-arch",
      is_function ? "calls" : "uses", source_name(symbol));
}
