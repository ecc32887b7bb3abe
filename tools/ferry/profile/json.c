/* The profile as one line of JSON. docs/profile.md has the schema; whatever
 * changes the meaning of a field changes the version. */
#include "tools/ferry/profile/profile.h"

#include <inttypes.h>
#include <sys/wait.h>

enum { SCHEMA_VERSION = 1 };

/* The length of the UTF-8 sequence that begins here, or 0 if there is none. */
static size_t sequence_length(const unsigned char *text) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  if (*text < 0x80)
    return 1;
  if (*text < 0xc0 || *text >= 0xf8)
    return 0;
  size_t length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
  uint32_t code = *text & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (text[i] & 0x3fU);
  }
  bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < least[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

void ferry_write_string(FILE *out, const char *text) {
  fputc('"', out);
  for (const unsigned char *c = (const unsigned char *)text; *c;) {
    size_t length = sequence_length(c);
    if (!length)
      fputs("\\ufffd", out);
    else if (*c < ' ' || *c == '"' || *c == '\\')
      fprintf(out, "\\u%04x", *c);
    else
      fwrite(c, 1, length, out);
    c += length ? length : 1;
  }
  fputc('"', out);
}

/* These write a field that is not the first of its object. */

static void text_field(FILE *out, const char *key, const char *text) {
  fprintf(out, ",\"%s\":", key);
  ferry_write_string(out, text);
}

static void number_field(FILE *out, const char *key, uint64_t number) {
  fprintf(out, ",\"%s\":%" PRIu64, key, number);
}

static void optional_field(FILE *out, const char *key, bool is_known,
                           uint64_t number) {
  if (is_known)
    number_field(out, key, number);
  else
    fprintf(out, ",\"%s\":null", key);
}

static void truth_field(FILE *out, const char *key, bool holds) {
  fprintf(out, ",\"%s\":%s", key, holds ? "true" : "false");
}

static void traffic_field(FILE *out, const char *key, Traffic traffic) {
  fprintf(out, ",\"%s\":{\"count\":%" PRIu64 ",\"bytes\":%" PRIu64 "}", key,
          traffic.count, traffic.bytes);
}

static void write_waste(FILE *out, const Variable *variable) {
  const char *separator = "";
  fputs(",\"waste\":[", out);
  for (Waste waste = 0; waste < WASTES; ++waste) {
    if (!ferry_deserves_advice(variable, waste))
      continue;
    const Construct *source =
        waste <= WASTE_ROUND_TRIP ? variable->source : NULL;
    fprintf(out, "%s{\"kind\":\"%s\"", separator, ferry_advice[waste].name);
    number_field(out, "count", variable->counts.wastes[waste].count);
    number_field(out, "bytes", variable->counts.wastes[waste].bytes);
    optional_field(out, "fetched_by", source, source ? source->rank : 0);
    text_field(out, "cure", ferry_advice[waste].cure);
    fputc('}', out);
    separator = ",";
  }
  fputc(']', out);
}

static void write_variable(FILE *out, const Variable *variable) {
  const TallyCounts *counts = &variable->counts;
  fputs("{\"name\":", out);
  ferry_write_string(out, variable->name);
  traffic_field(out, "to_device", counts->flows[FLOW_TO_DEVICE]);
  traffic_field(out, "from_device", counts->flows[FLOW_FROM_DEVICE]);
  traffic_field(out, "descriptors", counts->flows[FLOW_DESCRIPTORS]);
  traffic_field(out, "allocations", counts->allocations);
  number_field(out, "copy_ns", counts->copy_time);
  write_waste(out, variable);
  fputc('}', out);
}

static void write_construct(FILE *out, const Construct *construct) {
  fprintf(out, "{\"kind\":\"%s\",\"location\":{\"file\":",
          ferry_construct_kind(construct));
  ferry_write_string(out, construct->file);
  fprintf(out, ",\"line\":%u,\"column\":%u}", construct->line,
          construct->column);
  text_field(out, "function", construct->function);
  fprintf(out, ",\"device\":%d", construct->device);
  number_field(out, "runs", ferry_construct_runs(construct));
  number_field(out, "launches", construct->counts.launches);
  number_field(out, "time_ns", construct->counts.time);
  number_field(out, "kernel_ns", construct->counts.kernel_time);
  number_field(out, "load_ns", construct->counts.load_time);
  fputs(",\"variables\":[", out);
  for (size_t i = 0; i < construct->variable_count; ++i) {
    fputs(i ? "," : "", out);
    write_variable(out, &construct->variables[i]);
  }
  fputs("]}", out);
}

void ferry_write_json(FILE *out, const Profile *profile) {
  fprintf(out, "{\"schema\":\"ferry-profile\",\"version\":%d,\"command\":[",
          SCHEMA_VERSION);
  for (char **word = profile->command; *word; ++word) {
    fputs(word == profile->command ? "" : ",", out);
    ferry_write_string(out, *word);
  }
  fputc(']', out);
  int status = profile->status;
  optional_field(out, "status", WIFEXITED(status), WEXITSTATUS(status));
  optional_field(out, "signal", WIFSIGNALED(status), WTERMSIG(status));
  number_field(out, "wall_ns", profile->end - profile->start);
  number_field(out, "processes", profile->log_count);
  truth_field(out, "searched", profile->has_searched);
  truth_field(out, "complete",
              !profile->is_cut_short && !profile->has_other_tool);
  fputs(",\"constructs\":[", out);
  for (size_t i = 0; i < profile->construct_count; ++i) {
    fputs(i ? "," : "", out);
    write_construct(out, profile->constructs[i]);
  }
  fputs("]}\n", out);
}
