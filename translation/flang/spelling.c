/* The name of a map as its user would write it. Flang keeps the source's text
 * for some maps. For others it prints the expression as it has analysed it,
 * with kinds and conversions, or joins the components with dots. */
#include "translation/flang/flang.h"

#include <ctype.h>
#include <string.h>

static bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* The length of ",kind=8)" if the text begins with the like, else 0. */
static size_t conversion_end(const char *text) {
  const char *end = text;
  if (!ferry_skip(&end, ",kind="))
    return 0;
  end += strspn(end, "0123456789");
  return *end == ')' ? (size_t)(end + 1 - text) : 0;
}

/* A whole name, or a number without its kind. */
static void copy_word(const char **text, char **out) {
  bool is_number = isdigit((unsigned char)**text), is_kind = false;
  for (; is_in_name(**text); ++*text) {
    is_kind |= is_number && **text == '_';
    if (!is_kind)
      *(*out)++ = **text;
  }
}

const char *ferry_written_name(const Reader *reader, Arena *arena,
                               const char *name) {
  enum { DEEPEST = 32 };
  if (!reader->habits->names_its_variables)
    return name;
  name = ferry_source_name(name);
  char *written = ferry_allocate(arena, strlen(name) + 1), *out = written;
  /* For each open parenthesis. */
  struct {
    bool converts;
    int colons;
  } open[DEEPEST] = {0};
  size_t depth = 0;
  while (*name && strcmp(name, ".implicit_map") != 0 && depth + 1 < DEEPEST) {
    if (depth &&
        (ferry_skip(&name, "__builtin_int(") || ferry_skip(&name, "int("))) {
      open[++depth].converts = true;
    } else if (open[depth].converts && conversion_end(name)) {
      name += conversion_end(name);
      --depth;
    } else if (open[depth].converts && ferry_skip(&name, ")")) {
      --depth;
    } else if (is_in_name(*name)) {
      copy_word(&name, &out);
    } else if (*name == ':' && open[depth].colons++ == 1 &&
               !strncmp(name, ":1_8", 4) && name[4] && strchr(",)", name[4])) {
      name += 4; /* the stride that flang supplies */
    } else {
      depth += *name == '(';
      if (*name == '(' || *name == ',')
        open[depth].colons = 0;
      if (*name == '(')
        open[depth].converts = false;
      depth -= *name == ')' && depth;
      *out++ = (char)(*name == '.' && !depth ? '%' : *name);
      ++name;
    }
  }
  return written;
}

const char *ferry_without_section(Arena *arena, const char *name) {
  size_t end = strlen(name);
  if (!end || name[end - 1] != ')')
    return name;
  int depth = 0;
  do {
    --end;
    depth += (name[end] == ')') - (name[end] == '(');
  } while (end && depth);
  return end ? ferry_copy_text(arena, name, end) : name;
}

/* Flang appends an underscore to the name of an external procedure. */
const char *ferry_function_name(const Reader *reader, Arena *arena,
                                const char *symbol) {
  const char *name = ferry_source_name(symbol);
  size_t length = strlen(name);
  bool is_external = reader->habits->appends_underscore && name == symbol &&
                     length > 1 && name[length - 1] == '_';
  return is_external ? ferry_copy_text(arena, name, length - 1) : name;
}

const char *ferry_private_name(Arena *arena, const char *recipe) {
  const char *end = strstr(recipe, "_firstprivate_");
  return end ? ferry_source_name(
                   ferry_copy_text(arena, recipe, (size_t)(end - recipe)))
             : NULL;
}

bool ferry_is_saved_in(const char *symbol, const char *function) {
  const char *scope = strncmp(symbol, "_Q", 2) ? NULL : strrchr(symbol, 'F');
  size_t length = strlen(function);
  return scope && strncmp(scope + 1, function, length) == 0 &&
         isupper((unsigned char)scope[1 + length]);
}

/* Such a symbol ends as in _box_3x4xf64. An extent that is not fixed is a U. */
bool ferry_is_for_fixed_array(const char *recipe) {
  const char *shape = strstr(recipe, "_box_");
  if (!shape)
    return false;
  shape += strlen("_box_");
  size_t length = strspn(shape, "0123456789x");
  return length && shape[length] && strchr("ifzl", shape[length]);
}
