/* The report as a table for each construct. A column is as wide as its widest
 * cell, up to a limit past which a cell only pushes its own line aside. */
#include "translation/explain/report.h"

#include "dialect-registration/shim/text.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
  NUMBER,
  VARIABLE,
  DIRECTION,
  BYTES,
  FLAGS,
  PARAM,
  ATTACHES,
  RULE,
  COLUMNS
};
enum { WIDEST_COLUMN = 48 };

typedef struct {
  const char *cells[COLUMNS];
} Line;

static const Line heading = {{"#", "variable", "direction", "bytes", "flags",
                              "param", "attach", "rule"}};

const char *ferry_printable(Arena *arena, const char *text) {
  if (ferry_shim_columns(text) >= 0)
    return text;
  char *escaped = ferry_allocate(arena, sizeof "\\xff" * strlen(text));
  char *end = escaped;
  for (; *text; ++text) {
    unsigned char byte = (unsigned char)*text;
    end += sprintf(end, byte < ' ' || byte > '~' ? "\\x%02x" : "%c", byte);
  }
  return escaped;
}

/* Flang makes every path absolute. */
static const char *short_path(const char *path) {
  char folder[PATH_MAX];
  if (path[0] != '/' || !getcwd(folder, sizeof folder))
    return path;
  size_t length = strlen(folder);
  bool is_inside = strncmp(path, folder, length) == 0 && path[length] == '/';
  return is_inside ? path + length + 1 : path;
}

static const char *spell_size(Arena *arena, const Size *size) {
  if (!size->formula)
    return "known at run time";
  const char *text = size->formula;
  if (size->pieces)
    text = ferry_format(arena, "%s in %s pieces", text, size->pieces);
  if (size->is_number && !size->number)
    return text;
  if (size->assumes & ASSUME_NOT_NULL)
    return ferry_format(arena, "%s, 0 if null", text);
  if (size->assumes & ASSUME_PRESENT)
    return ferry_format(arena, "%s if present", text);
  return text;
}

/* The flags that no other column shows, and those that can change. */
static const char *spell_flags(Arena *arena, const Row *row) {
  char words[256] = "";
  uint64_t shown = MAP_MEMBER_MASK | MAP_TARGET_PARAM |
                   (row->type & MAP_LITERAL ? MAP_LITERAL : MAP_MOTION);
  if (row->type & ~shown)
    ferry_spell_map_type(row->type & ~shown, words, sizeof words);
  const char *text = ferry_copy_text(arena, words, strlen(words));
  const Amendment *a = row->amendments;
  for (int count = 0; a && count < 3; a = a->next, ++count) {
    uint64_t bits = (a->set | a->clear) & ~MAP_MEMBER_MASK;
    ferry_spell_map_type(bits, words, sizeof words);
    const char *change = words;
    if (a->set & MAP_MEMBER_MASK)
      change = bits ? ferry_format(arena, "%s +member", words) : "member";
    text = ferry_format(arena, "%s%s%c%s if %s", text, *text ? ", " : "",
                        a->set ? '+' : '-', change, a->cause);
  }
  return a ? ferry_format(arena, "%s, ...", text) : text;
}

static const char *spell_attaches(Arena *arena, const Row *row) {
  static const char *const words[] = {[ATTACHES_NOTHING] = "",
                                      [ATTACHES_NEVER] = "never",
                                      [ATTACHES_IF_NEW] = "if new",
                                      [ATTACHES_ALWAYS] = "always"};
  return row->attaches == ATTACHES_THROUGH
             ? ferry_format(arena, "by #%zu", row->attached_by)
             : words[row->attaches];
}

static const char *spell_rule(Arena *arena, const Report *report,
                              const Row *row) {
  const char *text = row->rule;
  unsigned member_of = (unsigned)(row->type >> MAP_MEMBER_SHIFT);
  if (member_of && report->is_mapper)
    text = ferry_format(arena, "%s of the object", text);
  else if (member_of)
    text = ferry_format(arena, "%s of #%u", text, member_of);
  if (row->mapper)
    text = ferry_format(arena, "%s, by mapper %s", text,
                        ferry_source_name(row->mapper));
  return text;
}

static Line spell_row(Arena *arena, const Report *report, size_t index) {
  const Row *row = &report->rows[index];
  Line line = {{
      [NUMBER] = ferry_format(arena, "%zu", index + 1),
      [VARIABLE] = ferry_format(arena, "%*s%s", 2 * (int)row->depth, "",
                                row->variable ? row->variable : "-"),
      [DIRECTION] = row->direction,
      [BYTES] = spell_size(arena, &row->size),
      [FLAGS] = spell_flags(arena, row),
      [PARAM] = row->param ? ferry_format(arena, "%zu", row->param) : "",
      [ATTACHES] = spell_attaches(arena, row),
      [RULE] = spell_rule(arena, report, row),
  }};
  for (int c = 0; c < COLUMNS; ++c)
    line.cells[c] = ferry_printable(arena, line.cells[c]);
  return line;
}

static void write_line(FILE *out, const Line *line, const int *widths) {
  fprintf(out, "  %*s", widths[NUMBER], line->cells[NUMBER]);
  int slack = 0;
  for (int c = VARIABLE; c < COLUMNS; ++c) {
    if (!widths[c])
      continue;
    int gap = slack > 0 ? slack : 0;
    fprintf(out, "  %*s%s", gap, "", line->cells[c]);
    slack += widths[c] - ferry_shim_columns(line->cells[c]) - gap;
  }
  fputc('\n', out);
}

void ferry_widen(int *width, const char *cell) {
  int columns = ferry_shim_columns(cell);
  if (columns > WIDEST_COLUMN)
    columns = 1;
  *width = columns > *width ? columns : *width;
}

static void write_rows(FILE *out, Arena *arena, const Report *report) {
  Line *lines = FERRY_NEW(arena, Line, report->row_count);
  int widths[COLUMNS] = {0};
  for (size_t i = 0; i < report->row_count; ++i) {
    lines[i] = spell_row(arena, report, i);
    for (int c = 0; c < COLUMNS; ++c)
      ferry_widen(&widths[c], lines[i].cells[c]);
  }
  /* A column with nothing in it is left out. */
  for (int c = 0; c < COLUMNS; ++c)
    if (widths[c])
      ferry_widen(&widths[c], heading.cells[c]);
  write_line(out, &heading, widths);
  for (size_t i = 0; i < report->row_count; ++i)
    write_line(out, &lines[i], widths);
}

static void write_change(FILE *out, Arena *arena, const Change *change) {
  const char *separator = ": ";
  fprintf(out, "    %s", ferry_printable(arena, change->variable));
  if (change->before != change->after) {
    fprintf(out, "%sentries %zu -> %zu", separator, change->before,
            change->after);
    separator = ", ";
  }
  const char *phrases[] = {
      change->is_private ? "descriptor passed privately" : NULL,
      change->is_by_value ? "passed by value" : NULL,
      change->is_refreshed ? "descriptor sent only when changed" : NULL,
      change->skips_copy_back ? "not copied back" : NULL};
  for (size_t i = 0; i < sizeof phrases / sizeof *phrases; ++i) {
    if (!phrases[i])
      continue;
    fprintf(out, "%s%s", separator, phrases[i]);
    separator = ", ";
  }
  fputc('\n', out);
}

void ferry_write_heading(FILE *out, Arena *arena, const Report *report) {
  fprintf(out, "%s:%u:%u: %s %s%s%s",
          ferry_printable(arena, short_path(report->source.file)),
          report->source.line, report->source.column, report->kind,
          report->is_mapper ? "" : "in ", ferry_printable(arena, report->name),
          report->is_offloaded ? "" : " (not offloaded)");
}

void ferry_write_table(FILE *out, Arena *arena, const Report *report) {
  ferry_write_heading(out, arena, report);
  fputc('\n', out);
  if (report->row_count)
    write_rows(out, arena, report);
  else
    fputs("  no entries\n", out);
  if (report->changes.count)
    fprintf(out, "  optimized: entries %zu -> %zu\n", report->former_count,
            report->row_count);
  for (size_t i = 0; i < report->changes.count; ++i)
    write_change(out, arena, &report->changes.items[i]);
  fputc('\n', out);
}

void ferry_end_tables(FILE *out, unsigned assumes) {
  if (assumes & ASSUME_CONTIGUOUS)
    fputs("Bytes are for contiguous arrays. A map of a strided one also moves "
          "what lies between its elements.\n",
          out);
}
