/* Reports on the constructs of a module in their order, and then on the mappers
 * that those use, unless the short report has put their maps in place. Each is
 * read and planned as it will be for emitting. */
#include "translation/explain/explain.h"

#include "translation/explain/report.h"

#include <stdlib.h>

typedef struct {
  Program program;
  FILE *out;
  ReportFormat format;
  bool failed;
  size_t reported;
  unsigned assumes;
  Table seen;
  FERRY_LIST(Handle) mappers;
  Mappers spelled_out;
} Session;

static void note_mappers(Session *s, const Plan *plan) {
  Arena *arena = s->program.arena;
  for (size_t i = 0; i < plan->entries.count; ++i) {
    Handle mapper = plan->entries.items[i].mapper;
    if (mapper && !ferry_table_get(&s->seen, mapper)) {
      ferry_table_set(arena, &s->seen, mapper, mapper);
      *FERRY_PUSH(arena, s->mappers) = mapper;
    }
  }
}

static bool explain_in(Session *s, Arena *arena, MlirOperation op) {
  Reader *reader = &s->program.reader;
  Plan plan, former;
  bool is_optimized = ferry_has_decisions(op);
  if (!ferry_plan_op(reader, arena, op, AS_OPTIMIZED, &plan) ||
      (is_optimized && !ferry_plan_op(reader, arena, op, AS_WRITTEN, &former)))
    return false;
  const Plan *was = is_optimized ? &former : NULL;
  if (s->format == REPORT_SHORT) {
    ferry_write_short(s->out, arena, reader, plan.construct,
                      ferry_list_items(&s->spelled_out, arena, &plan, was));
    return true;
  }
  Report report = ferry_report(&s->program, arena, &plan, was);
  if (s->format == REPORT_JSON)
    ferry_write_json(s->out, &report, !s->reported++);
  else
    ferry_write_table(s->out, arena, &report);
  for (size_t i = 0; i < report.row_count; ++i)
    s->assumes |= report.rows[i].size.assumes;
  note_mappers(s, &plan);
  return true;
}

static void explain(Session *s, MlirOperation op) {
  Arena arena = {0};
  s->failed = !explain_in(s, &arena, op);
  ferry_free_arena(&arena);
}

static MlirWalkResult visit(MlirOperation op, void *data) {
  Session *s = data;
  const Reader *reader = &s->program.reader;
  ConstructKind kind;
  if (op.ptr != reader->module.ptr && ferry_op_is(op, "builtin.module"))
    return MlirWalkResultSkip;
  /* A device has kernels, and no data constructs. */
  if (ferry_construct_kind(op, &kind) && kind != CONSTRUCT_MAPPER &&
      (kind == CONSTRUCT_TARGET || !reader->is_device))
    explain(s, op);
  return s->failed ? MlirWalkResultInterrupt : MlirWalkResultAdvance;
}

static void write_report(Session *s, MlirOperation module) {
  if (s->format == REPORT_JSON)
    ferry_begin_json(s->out,
                     ferry_read_source(mlirOperationGetLocation(module)));
  if (!s->failed)
    mlirOperationWalk(module, visit, s, MlirWalkPreOrder);
  for (size_t i = 0; i < s->mappers.count && !s->failed; ++i)
    explain(s, ferry_as_op(s->mappers.items[i]));
  if (s->format == REPORT_JSON)
    ferry_end_json(s->out);
  else
    ferry_end_tables(s->out, s->assumes);
}

bool ferry_explain(MlirOperation module, ReportFormat format) {
  char *text = NULL;
  size_t length = 0;
  Session s = {.out = open_memstream(&text, &length), .format = format};
  s.spelled_out.p = &s.program;
  if (s.out) {
    s.failed = !ferry_open_program(&s.program, module, AS_WRITTEN);
    write_report(&s, module);
    ferry_close_program(&s.program);
  }
  if (!s.out || fclose(s.out) != 0)
    s.failed = !ferry_error(mlirOperationGetLocation(module),
                            "out of memory for the report");
  /* In one piece, so that the reports of a parallel build do not mix. */
  if (!s.failed)
    fwrite(text, 1, length, stderr);
  free(text);
  return !s.failed;
}
