/* Reports on the constructs of a module in their order, and then on the mappers
 * that those use. Each is read and planned as it will be for emitting. */
#include "translation/explain/explain.h"

#include "translation/explain/report.h"

#include <stdlib.h>

typedef struct {
  Explainer explainer;
  FILE *out;
  bool json, failed;
  size_t reported;
  unsigned assumes;
  Table seen;
  FERRY_LIST(Handle) mappers;
} Session;

static void note_mappers(Session *s, const Plan *plan) {
  Arena *arena = &s->explainer.reader.arena;
  for (size_t i = 0; i < plan->entries.count; ++i) {
    Handle mapper = plan->entries.items[i].mapper;
    if (mapper && !ferry_table_get(&s->seen, mapper)) {
      ferry_table_set(arena, &s->seen, mapper, mapper);
      *FERRY_PUSH(arena, s->mappers) = mapper;
    }
  }
}

static bool read_former_plan(Reader *reader, Arena *arena, MlirOperation op,
                             Plan *plan) {
  reader->ignores_decisions = true;
  bool ok = ferry_read_plan(reader, arena, op, plan);
  reader->ignores_decisions = false;
  return ok;
}

static bool explain_in(Session *s, Arena *arena, MlirOperation op) {
  Reader *reader = &s->explainer.reader;
  Plan plan, former;
  bool is_optimized = ferry_has_decisions(op);
  if (!ferry_read_plan(reader, arena, op, &plan) ||
      (is_optimized && !read_former_plan(reader, arena, op, &former)))
    return false;
  Report report =
      ferry_report(&s->explainer, arena, &plan, is_optimized ? &former : NULL);
  if (s->json)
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
  const Reader *reader = &s->explainer.reader;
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
  if (s->json)
    ferry_begin_json(s->out,
                     ferry_read_source(mlirOperationGetLocation(module)));
  mlirOperationWalk(module, visit, s, MlirWalkPreOrder);
  for (size_t i = 0; i < s->mappers.count && !s->failed; ++i)
    explain(s, ferry_as_op(s->mappers.items[i]));
  if (s->json)
    ferry_end_json(s->out);
  else
    ferry_end_tables(s->out, s->assumes);
}

bool ferry_explain(MlirOperation module, bool json) {
  char *text = NULL;
  size_t length = 0;
  Session s = {.out = open_memstream(&text, &length), .json = json};
  if (s.out) {
    ferry_open_reader(&s.explainer.reader, module);
    write_report(&s, module);
    ferry_close_reader(&s.explainer.reader);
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
