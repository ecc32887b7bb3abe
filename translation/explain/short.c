/* The short report: a line for each construct, and under it one for each item,
 * in the words of the source. */
#include "translation/explain/report.h"

#include "dialect-registration/shim/text.h"

#include <string.h>

enum { NAME, DIRECTION, BYTES, NOTES, COLUMNS };

typedef struct {
  const char *cells[COLUMNS];
} Line;

static const char *replace(Arena *arena, const char *text, const char *old,
                           const char *new) {
  const char *done = "";
  for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
    done = ferry_format(arena, "%s%.*s%s", done, (int)(at - text), text, new);
  return ferry_format(arena, "%s%s", done, text);
}

/* A formula speaks of the array's own extents, for which Fortran has words. */
static const char *in_fortran(Arena *arena, const Item *item,
                              const char *formula) {
  const char *array = ferry_without_section(arena, item->name);
  size_t rank = item->rank < DESCRIPTOR_HIGHEST_RANK ? item->rank
                                                     : DESCRIPTOR_HIGHEST_RANK;
  const char *all = "extent(1)";
  for (size_t d = 2; d <= rank; ++d)
    all = ferry_format(arena, "%s * extent(%zu)", all, d);
  const char *whole = item->is_string && rank == 1 ? "len" : "size";
  formula =
      replace(arena, formula, all, ferry_format(arena, "%s(%s)", whole, array));
  formula = replace(
      arena, formula, "elem_len",
      ferry_format(arena, item->is_string ? "len(%s)" : "storage_size(%s) / 8",
                   array));
  for (size_t d = 1; d <= rank; ++d) {
    formula = replace(arena, formula, ferry_format(arena, "extent(%zu)", d),
                      ferry_format(arena, "size(%s,%zu)", array, d));
    formula = replace(arena, formula, ferry_format(arena, "lbound(%zu)", d),
                      ferry_format(arena, "lbound(%s,%zu)", array, d));
  }
  return formula;
}

/* The roles of bounds mean nothing without the long report's legend. */
static bool is_plain(const char *formula) {
  return formula && !strstr(formula, "lower(") && !strstr(formula, "upper(") &&
         !strstr(formula, "stride(");
}

static const char *spell_size(Arena *arena, const Item *item, bool is_fortran) {
  const char *formula = item->size.formula;
  if (item->is_address)
    return "";
  if (!is_plain(formula))
    return "size known at run time";
  return ferry_format(arena, "%s byte%s%s",
                      is_fortran ? in_fortran(arena, item, formula) : formula,
                      strcmp(formula, "1") ? "s" : "",
                      item->is_each ? " each" : "");
}

static const char *spell_direction(const Item *item, ConstructKind kind) {
  if (item->is_address)
    return "device address";
  if (item->is_declared && kind != CONSTRUCT_UPDATE &&
      !(item->flags & MAP_ALWAYS))
    return "none";
  return ferry_direction(item->flags, kind);
}

static const char *spell_notes(Arena *arena, const Item *item) {
  const struct {
    bool applies;
    const char *text;
  } notes[] = {
      {(item->flags & MAP_IMPLICIT) && !item->is_private && !item->is_address,
       "implicit"},
      {item->is_private, "private"},
      {item->is_declared, "declare target"},
      {(item->flags & MAP_ALWAYS) && !item->is_address, "always"},
      {(item->flags & MAP_PRESENT) != 0, "present"},
      {item->has_mapper, "and what its mapper maps"},
      {item->skips_copy_back, "optimized: not copied back"},
  };
  const char *text = "";
  for (size_t i = 0; i < sizeof notes / sizeof *notes; ++i)
    if (notes[i].applies)
      text =
          ferry_format(arena, "%s%s%s", text, *text ? ", " : "", notes[i].text);
  return text;
}

static void write_line(FILE *out, const Line *line, const int *widths) {
  int gap = 0;
  for (int c = 0; c < COLUMNS; ++c) {
    const char *cell = line->cells[c];
    if (*cell) {
      fprintf(out, "  %*s%s", gap, "", cell);
      gap = widths[c] - ferry_shim_columns(cell);
      gap = gap > 0 ? gap : 0;
    } else {
      gap += widths[c] ? widths[c] + 2 : 0;
    }
  }
  fputc('\n', out);
}

void ferry_write_short(FILE *out, Arena *arena, const Reader *reader,
                       const Construct *construct, Items items) {
  Report heading = ferry_heading(reader, arena, construct);
  ferry_write_heading(out, arena, &heading);
  fputs(items.count ? "\n" : ": no arrays\n", out);
  Line *lines = FERRY_NEW(arena, Line, items.count);
  int widths[COLUMNS] = {0};
  for (size_t i = 0; i < items.count; ++i) {
    const Item *item = &items.items[i];
    lines[i] = (Line){{
        [NAME] = item->name,
        [DIRECTION] = spell_direction(item, construct->kind),
        [BYTES] = spell_size(arena, item, reader->habits->describes_arrays),
        [NOTES] = spell_notes(arena, item),
    }};
    for (int c = 0; c < COLUMNS; ++c) {
      lines[i].cells[c] = ferry_printable(arena, lines[i].cells[c]);
      ferry_widen(&widths[c], lines[i].cells[c]);
    }
  }
  for (size_t i = 0; i < items.count; ++i)
    write_line(out, &lines[i], widths);
}
