/* The strings by which the runtime names constructs and variables. Both have
 * four fields between semicolons: file, function, line and column for a
 * construct; name, file, line and column for a variable. */
#include "translation/emit/module/unit.h"

#include <string.h>

const char *ferry_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* The runtime prints only a file's last name, and an absolute path would make
 * the output depend on the folder that it is built in. */
static const char *file_field(Source source) {
  return source.file[0] == '/' ? ferry_base_name(source.file) : source.file;
}

/* The runtime has no escape for a semicolon, and aborts if one shifts the
 * numbers out of their fields. */
static char *append_field(char *out, const char *text) {
  *out++ = ';';
  for (; *text; ++text)
    *out++ = (char)(*text == ';' ? ',' : *text);
  return out;
}

/* It reads them as ints, and aborts on a larger one too. */
static char *append_number(char *out, unsigned number) {
  char digits[10];
  size_t count = 0;
  number = number > INT32_MAX ? 0 : number;
  do
    digits[count++] = (char)('0' + number % 10);
  while (number /= 10);
  *out++ = ';';
  while (count)
    *out++ = digits[--count];
  return out;
}

static LLVMValueRef location_string(Unit *unit, Arena *scratch,
                                    const char *first, const char *second,
                                    Source source, size_t *length) {
  enum { NUMBERS_AND_MARKS = 32 };
  char *text = ferry_allocate(scratch, strlen(first) + strlen(second) +
                                           NUMBERS_AND_MARKS);
  char *end = append_field(append_field(text, first), second);
  end = append_number(append_number(end, source.line), source.column);
  *length = (size_t)(stpcpy(end, ";;") - text);

  LLVMValueRef value =
      LLVMConstStringInContext2(unit->context, text, *length, false);
  LLVMValueRef global = ferry_table_get(&unit->strings, value);
  if (!global) {
    global = ferry_add_constant(unit, "", value);
    LLVMSetAlignment(global, 1);
    ferry_table_set(&unit->arena, &unit->strings, value, global);
  }
  return ferry_convert(unit, global, unit->ptr);
}

LLVMValueRef ferry_map_name(Unit *unit, Arena *scratch, const Map *map) {
  size_t length = 0;
  return location_string(unit, scratch, map->name, file_field(map->source),
                         map->source, &length);
}

LLVMValueRef ferry_ident(Unit *unit, Source source, const char *function) {
  enum { FIELDS = 5, IS_KMPC = 2 };
  if (!unit->ident_type) {
    LLVMTypeRef fields[FIELDS] = {unit->i32, unit->i32, unit->i32, unit->i32,
                                  unit->ptr};
    unit->ident_type =
        ferry_named_struct(unit, "struct.ident_t", fields, FIELDS);
  }
  size_t length = 0;
  LLVMValueRef text = location_string(unit, &unit->arena, file_field(source),
                                      function, source, &length);
  LLVMValueRef ident = ferry_table_get(&unit->idents, text);
  if (!ident) {
    LLVMValueRef fields[FIELDS] = {ferry_i32(unit, 0), ferry_i32(unit, IS_KMPC),
                                   ferry_i32(unit, 0),
                                   ferry_i32(unit, (int64_t)length), text};
    ident = ferry_add_constant(
        unit, "", LLVMConstNamedStruct(unit->ident_type, fields, FIELDS));
    LLVMSetAlignment(ident, 8);
    ferry_table_set(&unit->arena, &unit->idents, text, ident);
  }
  return ident;
}
