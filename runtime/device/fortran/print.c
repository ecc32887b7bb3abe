/* List-directed output, laid out as flang's library does on the host. A
 * statement's text is gathered on the heap and written in one piece, so the
 * lines of different threads never mix. */
#include "runtime/device/fortran/fortran.h"

enum { ERROR_UNIT = 0, OUTPUT_UNIT = 6, LINE_LENGTH = 79 };

/* Out of line, or each item of each statement would bring its own copy. */
#define ITEM __attribute__((noinline)) bool

typedef struct {
  Statement where;
  Stream stream;
  char *text;
  size_t length, capacity, column;
  bool follows_string;
} Output;

__attribute__((noinline)) static void put(Output *out, Text text) {
  if (text.length > out->capacity - out->length) {
    out->capacity = 2 * (out->length + text.length + LINE_LENGTH);
    char *larger = __ferry_allocate(out->capacity);
    memcpy(larger, out->text, out->length);
    free(out->text);
    out->text = larger;
  }
  memcpy(out->text + out->length, text.bytes, text.length);
  out->length += text.length;
  out->column += text.length;
}

static void end_line(Output *out) {
  put(out, LITERAL("\n"));
  out->column = 0;
}

/* A blank precedes each item, except a string that follows another. */
static void make_room(Output *out, size_t length, bool is_string) {
  bool has_blank = !out->column || !is_string || !out->follows_string;
  if (out->column && out->column + has_blank + length > LINE_LENGTH)
    end_line(out);
  if (has_blank || !out->column)
    put(out, LITERAL(" "));
  out->follows_string = false;
}

static bool put_item(Output *out, const char *start, const char *end) {
  make_room(out, (size_t)(end - start), false);
  put(out, (Text){start, (size_t)(end - start)});
  return true;
}

static char *append(char *at, Text text) {
  memcpy(at, text.bytes, text.length);
  return at + text.length;
}

enum { MOST_REAL_BYTES = 32 };

/* Gives the end of what it wrote. */
__attribute__((noinline)) static char *spell_real(char *at, double value,
                                                  bool is_single) {
  if (__builtin_isnan(value))
    return append(at, LITERAL("NaN"));
  if (__builtin_signbit(value))
    *at++ = '-';
  if (__builtin_isinf(value))
    return append(at, LITERAL("Inf"));
  if (value == 0)
    return append(at, LITERAL("0."));
  Decimal decimal;
  __ferry_shortest_decimal(__builtin_fabs(value), is_single, &decimal);
  bool is_fixed =
      decimal.exponent >= 0 && decimal.exponent <= (is_single ? 6 : 15);
  int whole = is_fixed ? decimal.exponent : 1;
  for (int i = 0; i < whole; i++)
    *at++ = i < decimal.count ? decimal.digits[i] : '0';
  *at++ = '.';
  for (int i = whole; i < decimal.count; i++)
    *at++ = decimal.digits[i];
  if (is_fixed)
    return at;
  int exponent = decimal.exponent - 1,
      size = exponent < 0 ? -exponent : exponent;
  *at++ = 'E';
  *at++ = exponent < 0 ? '-' : '+';
  for (int unit = size < 100 ? 10 : 100; unit; unit /= 10)
    *at++ = (char)('0' + (size / unit % 10));
  return at;
}

static bool put_real(Output *out, double value, bool is_single) {
  char text[MOST_REAL_BYTES];
  return put_item(out, text, spell_real(text, value, is_single));
}

/* Each part is fitted to the line by itself. */
static bool put_complex(Output *out, double real, double imaginary,
                        bool is_single) {
  char text[MOST_REAL_BYTES] = "(";
  put_item(out, text,
           append(spell_real(text + 1, real, is_single), LITERAL(",")));
  size_t length =
      (size_t)(append(spell_real(text, imaginary, is_single), LITERAL(")")) -
               text);
  if (out->column + length > LINE_LENGTH)
    end_line(out);
  put(out, (Text){text, length});
  return true;
}

__attribute__((noinline)) Output *
_FortranAioBeginExternalListOutput(int unit, const char *file, int line) {
  Statement where = {file, line};
  if (unit != OUTPUT_UNIT && unit != ERROR_UNIT)
    __ferry_crash(
        where,
        "WRITE to a file is not available on a GPU; use unit * or error_unit");
  Output *out = __ferry_allocate(sizeof *out);
  *out = (Output){.where = where,
                  .stream =
                      unit == OUTPUT_UNIT ? STANDARD_OUTPUT : STANDARD_ERROR};
  return out;
}

__attribute__((noinline)) int _FortranAioEndIoStatement(Output *out) {
  end_line(out);
  __ferry_write(out->stream, (Text){out->text, out->length});
  free(out->text);
  free(out);
  return 0;
}

ITEM _FortranAioOutputInteger64(Output *out, int64_t value) {
  char text[MOST_DIGITS];
  return put_item(out, __ferry_spell_integer(value, text + MOST_DIGITS),
                  text + MOST_DIGITS);
}

bool _FortranAioOutputInteger32(Output *out, int32_t value) {
  return _FortranAioOutputInteger64(out, value);
}

bool _FortranAioOutputInteger16(Output *out, int16_t value) {
  return _FortranAioOutputInteger64(out, value);
}

bool _FortranAioOutputInteger8(Output *out, int8_t value) {
  return _FortranAioOutputInteger64(out, value);
}

ITEM _FortranAioOutputReal32(Output *out, float value) {
  return put_real(out, value, true);
}

ITEM _FortranAioOutputReal64(Output *out, double value) {
  return put_real(out, value, false);
}

ITEM _FortranAioOutputComplex32(Output *out, float real, float imaginary) {
  return put_complex(out, real, imaginary, true);
}

ITEM _FortranAioOutputComplex64(Output *out, double real, double imaginary) {
  return put_complex(out, real, imaginary, false);
}

ITEM _FortranAioOutputLogical(Output *out, bool value) {
  const char *letter = value ? "T" : "F";
  return put_item(out, letter, letter + 1);
}

/* A string runs on over as many lines as it needs. */
ITEM _FortranAioOutputAscii(Output *out, const char *text, size_t length) {
  make_room(out, length > 0, true);
  while (length) {
    if (out->column == LINE_LENGTH)
      make_room(out, 1, true);
    size_t room = LINE_LENGTH - out->column,
           taken = length < room ? length : room;
    put(out, (Text){text, taken});
    text += taken;
    length -= taken;
  }
  out->follows_string = true;
  return true;
}

static void put_element(Output *out, const Descriptor *array, const void *at) {
  int type = array->type;
  const float *singles = at;
  const double *doubles = at;
  if (type >= TYPE_INTEGER_1 && type <= TYPE_INTEGER_8)
    _FortranAioOutputInteger64(out, load_integer(at, array->element_size));
  else if (type == TYPE_LOGICAL_1 ||
           (type >= TYPE_LOGICAL_2 && type <= TYPE_LOGICAL_8))
    _FortranAioOutputLogical(out, load_integer(at, array->element_size) != 0);
  else if (type == TYPE_REAL_4)
    _FortranAioOutputReal32(out, singles[0]);
  else if (type == TYPE_REAL_8)
    _FortranAioOutputReal64(out, doubles[0]);
  else if (type == TYPE_COMPLEX_4)
    _FortranAioOutputComplex32(out, singles[0], singles[1]);
  else if (type == TYPE_COMPLEX_8)
    _FortranAioOutputComplex64(out, doubles[0], doubles[1]);
  else if (type == TYPE_CHARACTER_1)
    _FortranAioOutputAscii(out, at, array->element_size);
  else
    __ferry_crash(out->where,
                  "PRINT of an item of this kind is not available on a GPU");
}

ITEM _FortranAioOutputDescriptor(Output *out, const Descriptor *array) {
  for (int64_t i = 0, count = element_count(array); i < count; i++)
    put_element(out, array, element(array, i));
  return true;
}
