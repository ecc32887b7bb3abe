/* The timeline, in the Trace Event format that Perfetto opens. Each span is a
 * complete event on its thread, so a construct encloses its copies and kernel.
 * Times are in microseconds from the start of the run. */
#include "tools/ferry/profile/profile.h"

#include <inttypes.h>
#include <stdlib.h>

static void write_time(FILE *out, const char *key, uint64_t nanoseconds) {
  fprintf(out, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, nanoseconds / 1000,
          nanoseconds % 1000);
}

static char *name_span(const SpanRecord *span, const Construct *construct,
                       const TallyRecord *tally) {
  if (tally)
    return ferry_text("%s %s", tally->name,
                      span->flow == FLOW_TO_DEVICE     ? "to device"
                      : span->flow == FLOW_FROM_DEVICE ? "from device"
                                                       : "descriptor");
  char *place = ferry_construct_place(construct);
  char *name = ferry_text(
      "%s %s",
      span->kind == SPAN_KERNEL ? "kernel" : ferry_construct_kind(construct),
      place);
  free(place);
  return name;
}

static void write_span(FILE *out, const Profile *profile, const Log *log,
                       const SpanRecord *span) {
  const TallyRecord *tally = ferry_tally_at(log, span->subject);
  const Construct *construct =
      ferry_construct_at(log, tally ? tally->site : span->subject);
  if (!construct)
    return;
  char *name = name_span(span, construct, tally);
  fputs(",\n{\"ph\":\"X\",\"name\":", out);
  ferry_write_string(out, name);
  free(name);
  fprintf(out, ",\"cat\":\"%s\",\"pid\":%u,\"tid\":%u",
          tally                       ? "copy"
          : span->kind == SPAN_KERNEL ? "kernel"
                                      : "construct",
          log->process->id, span->thread);
  write_time(out, "ts", span->start - profile->start);
  write_time(out, "dur", span->end - span->start);
  fprintf(out, ",\"args\":{\"device\":%d", construct->device);
  if (tally)
    fprintf(out, ",\"bytes\":%" PRIu64, span->bytes);
  fputs("}}", out);
}

void ferry_write_timeline(FILE *out, const Profile *profile) {
  fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
  for (size_t i = 0; i < profile->log_count; ++i) {
    const Log *log = &profile->logs[i];
    fprintf(out,
            "%s\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%u,"
            "\"args\":{\"name\":",
            i ? "," : "", log->process->id);
    ferry_write_string(out, log->process->name);
    fputs("}}", out);
    for (const Record *r = NULL; (r = ferry_next_record(log, r));)
      if (r->kind == RECORD_SPAN)
        write_span(out, profile, log, (const SpanRecord *)r);
  }
  fputs("\n]}\n", out);
}
