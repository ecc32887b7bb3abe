/* The report as one line of JSON for each module. docs/explain.md has the
 * schema; whatever changes the meaning of a field changes the version. */
#include "translation/explain/report.h"

#include "dialect-registration/shim/text.h"

#include <inttypes.h>

enum { SCHEMA_VERSION = 1 };

/* These write a field that is not the first of its object. */

static void text_field(FILE *out, const char *key, const char *text) {
  fprintf(out, ",\"%s\":", key);
  if (text)
    ferry_shim_write_json(out, text);
  else
    fputs("null", out);
}

static void position_field(FILE *out, const char *key, size_t position) {
  if (position)
    fprintf(out, ",\"%s\":%zu", key, position);
  else
    text_field(out, key, NULL);
}

static void truth_field(FILE *out, const char *key, bool holds) {
  fprintf(out, ",\"%s\":%s", key, holds ? "true" : "false");
}

static void words_field(FILE *out, const char *key, uint64_t bits,
                        const char *(*word)(uint64_t bit)) {
  fprintf(out, ",\"%s\":[", key);
  for (; bits; bits &= bits - 1)
    fprintf(out, "\"%s\"%s", word(bits & (0 - bits)),
            bits & (bits - 1) ? "," : "");
  fputc(']', out);
}

static void location_field(FILE *out, Source source) {
  fputs(",\"location\":{\"file\":", out);
  ferry_shim_write_json(out, source.file);
  fprintf(out, ",\"line\":%u,\"column\":%u}", source.line, source.column);
}

static const char *assumption(uint64_t bit) {
  switch (bit) {
  case ASSUME_NOT_NULL:
    return "not_null";
  case ASSUME_PRESENT:
    return "present";
  case ASSUME_NOT_EMPTY:
    return "not_empty";
  case ASSUME_CONTIGUOUS:
    return "contiguous";
  default:
    return "declared_type";
  }
}

static void amendments_field(FILE *out, const Amendment *a) {
  fputs(",\"amendments\":[", out);
  for (; a; a = a->next)
    fprintf(out,
            "{\"if\":\"%s\",\"set\":\"%" PRIu64 "\",\"clear\":\"%" PRIu64
            "\"}%s",
            a->cause, a->set, a->clear, a->next ? "," : "");
  fputc(']', out);
}

static void write_row(FILE *out, const Row *rows, size_t index) {
  static const char *const when[] = {[ATTACHES_NEVER] = "never",
                                     [ATTACHES_IF_NEW] = "if_new",
                                     [ATTACHES_ALWAYS] = "always"};
  const Row *row = &rows[index];
  const Row *attacher = row->attached_by ? &rows[row->attached_by - 1] : row;
  fprintf(out, "%s{\"number\":%zu", index ? "," : "", index + 1);
  text_field(out, "variable", row->variable);
  location_field(out, row->source);
  position_field(out, "parent", row->parent);
  text_field(out, "direction", row->direction);
  if (row->size.is_number)
    fprintf(out, ",\"bytes\":%" PRId64, row->size.number);
  else
    text_field(out, "bytes", NULL);
  text_field(out, "formula", row->size.formula);
  words_field(out, "assumes", row->size.assumes, assumption);
  text_field(out, "pieces", row->size.pieces);
  /* A string, since many readers round a number to 53 bits. */
  fprintf(out, ",\"map_type\":\"%" PRIu64 "\"", row->type);
  words_field(out, "flags", row->type & ~MAP_MEMBER_MASK, ferry_map_bit_name);
  amendments_field(out, row->amendments);
  position_field(out, "member_of", (size_t)(row->type >> MAP_MEMBER_SHIFT));
  position_field(out, "param", row->param);
  text_field(out, "attaches", when[attacher->attaches]);
  position_field(out, "attached_by", row->attached_by);
  text_field(out, "rule", row->rule);
  text_field(out, "mapper", row->mapper);
  fputc('}', out);
}

static void rows_field(FILE *out, const char *key, const Row *rows,
                       size_t count) {
  fprintf(out, ",\"%s\":[", key);
  for (size_t i = 0; i < count; ++i)
    write_row(out, rows, i);
  fputc(']', out);
}

static void optimized_field(FILE *out, const Report *report) {
  if (!report->changes.count) {
    text_field(out, "optimized", NULL);
    return;
  }
  fputs(",\"optimized\":{\"changes\":[", out);
  for (size_t i = 0; i < report->changes.count; ++i) {
    const Change *change = &report->changes.items[i];
    fprintf(out, "%s{\"variable\":", i ? "," : "");
    ferry_shim_write_json(out, change->variable);
    fprintf(out, ",\"entries_before\":%zu,\"entries_after\":%zu",
            change->before, change->after);
    truth_field(out, "private_descriptor", change->is_private);
    truth_field(out, "no_copy_back", change->skips_copy_back);
    truth_field(out, "by_value", change->is_by_value);
    truth_field(out, "refreshed", change->is_refreshed);
    fputc('}', out);
  }
  fputc(']', out);
  rows_field(out, "former_entries", report->former_rows, report->former_count);
  fputc('}', out);
}

void ferry_begin_json(FILE *out, Source module) {
  fprintf(out, "{\"schema\":\"ferry-explain\",\"version\":%d", SCHEMA_VERSION);
  text_field(out, "file", module.file);
  fputs(",\"constructs\":[", out);
}

void ferry_write_json(FILE *out, const Report *report, bool is_first) {
  fprintf(out, "%s{\"kind\":\"%s\"", is_first ? "" : ",", report->kind);
  text_field(out, "symbol", report->symbol);
  text_field(out, "name", report->name);
  location_field(out, report->source);
  truth_field(out, "offloaded", report->is_offloaded);
  rows_field(out, "entries", report->rows, report->row_count);
  optimized_field(out, report);
  fputc('}', out);
}

void ferry_end_json(FILE *out) { fputs("]}\n", out); }
