/* Sums up a function's events by object, with its callees' summaries put in at
 * each call. Every write is counted: one whose object is not known is filed
 * under its pool, and code out of sight writes to the outside. */
#include "translation/analysis/analysis.h"

/* These keep time linear. Past one, answers are coarser but still true. */
enum {
  MAX_POINTERS = 64, /* told apart within one variable */
  MAX_CERTAIN = 32,  /* accesses remembered for one object */
  MAX_OBJECTS = 256, /* taken over at one call */
  MAX_NESTED_CALLS = 64,
};

static Data anywhere_in(Program *p, Pool *pool) {
  pool = pool ? pool : p->outside;
  return (Data){pool, {.object = pool}, EVERYWHERE};
}

Usage *ferry_usage(Program *p, Summary *summary, Data data) {
  Usage *first = ferry_table_get(&summary->by_object, data.at.object);
  int count = 0;
  for (Usage *usage = first; usage; usage = usage->next, ++count) {
    if (!ferry_same_object(&usage->data.at, &data.at))
      continue;
    usage->data.at.is_borrowed |= data.at.is_borrowed;
    usage->data.at.is_aliased |= data.at.is_aliased;
    return usage;
  }
  if (count >= MAX_POINTERS && data.at.is_indirect)
    return ferry_usage(p, summary, anywhere_in(p, data.pool));
  Usage *usage = FERRY_NEW(p->arena, Usage, 1);
  data.at.offset = ferry_exactly(0);
  data.bytes = (Extent){0};
  *usage = (Usage){.data = data, .first_write = SIZE_MAX, .next = first};
  ferry_table_set(p->arena, &summary->by_object, data.at.object, usage);
  return *FERRY_PUSH(p->arena, summary->all) = usage;
}

/* A device pointer to mapped data comes of a map, which is in its pool. */
static bool may_hold_mapped_data(const Program *p, const Pool *pool) {
  return !pool || pool->is_mapped || pool->is_outside ||
         (pool->is_pointee &&
          (p->has_mappers || !p->reader.habits->types_pointers));
}

/* Null for data that no caller can see, and no map can hold. */
static Usage *usage_in(Program *p, Function *function, Data data) {
  MlirValue root = data.at.root;
  MlirOperation op = root.ptr ? ferry_defining_op(root) : (MlirOperation){0};
  bool is_parameter =
      root.ptr && !op.ptr &&
      mlirBlockArgumentGetOwner(root).ptr == function->block.ptr &&
      (data.at.variable || !ferry_op_is(function->op, "omp.target"));
  bool is_global = ferry_op_is(op, "llvm.mlir.addressof");
  bool is_own =
      root.ptr && (ferry_table_get(&p->privates, root.ptr) ||
                   ferry_parameter_attribute(root, "llvm.byval").ptr ||
                   (!is_global && ferry_owner(p, &data.at) >= OWNER_LOCAL &&
                    ferry_is_within(op, function->op)));
  if (is_own && !data.at.is_indirect)
    return NULL;
  if (is_parameter || is_global)
    return ferry_usage(p, function->summary, data);
  return may_hold_mapped_data(p, data.pool)
             ? ferry_usage(p, function->summary, anywhere_in(p, data.pool))
             : NULL;
}

static void note_write(Usage *usage, Extent bytes, size_t time) {
  if (ferry_is_empty(bytes))
    return;
  usage->data.bytes = usage->data.at.root.ptr
                          ? ferry_hull(usage->data.bytes, bytes)
                          : EVERYWHERE;
  usage->first_write = time < usage->first_write ? time : usage->first_write;
  usage->last_write = time > usage->last_write ? time : usage->last_write;
}

void ferry_note_escape(Usage *usage) {
  usage->may_escape = true;
  note_write(usage, EVERYWHERE, 0);
}

/* An event has two times, so that a call can read and then write. */
static size_t end_of(const Run *loop) {
  return loop ? 2 * loop->latch->end : 0;
}

/* Only what comes in as a parameter can be a map's. */
static void note_certain(Program *p, Usage *usage, const Event *event,
                         Access access) {
  if (!event->run->is_certain || event->is_doubtful ||
      !usage->data.at.root.ptr ||
      !mlirValueIsABlockArgument(usage->data.at.root) ||
      usage->certain.count == MAX_CERTAIN)
    return;
  access.op = event->op.ptr;
  access.time = 2 * event->position;
  access.inner_end =
      access.inner_end ? access.time + 1 : end_of(event->run->loop);
  access.outer_end = end_of(event->run->outermost);
  *FERRY_PUSH(p->arena, usage->certain) = access;
}

/* Whether the body in sight is the one that runs, on the device too. */
static bool is_final(Reader *reader, MlirOperation function) {
  static const Word words[] = {{"weak", 1}, {"linkonce", 1}, {0}};
  return !ferry_read_words(reader, ferry_attribute(function, "linkage"),
                           words) &&
         !(ferry_read_declare_target(reader, function) &
           (DECLARED_HOST | DECLARED_NOHOST));
}

static void add_unknown_call(Program *p, const Event *call) {
  for (size_t i = 0; i < call->argument_count; ++i) {
    Data data = ferry_object_at(p, call->arguments[i].ptr, false);
    Usage *usage = data.pool ? usage_in(p, call->function, data) : NULL;
    if (usage)
      ferry_note_escape(usage);
  }
  Usage *outside = usage_in(p, call->function, anywhere_in(p, NULL));
  outside->has_unknown_call = true;
  note_write(outside, EVERYWHERE, 2 * call->position);
}

static void add_callee_usage(Program *p, const Event *call, const Usage *own) {
  if (!ferry_may_write(own) && !own->certain.count && !own->may_be_kept)
    return;
  Data data = ferry_in_caller(p, own->data, call);
  Usage *usage = usage_in(p, call->function, data);
  if (!usage)
    return;
  bool reads_first = false;
  for (size_t i = 0; i < own->certain.count; ++i) {
    Access access = own->certain.items[i];
    access.is_somewhere |= access.inner_end || !ferry_is_exact(data.at.offset);
    access.bytes = ferry_move(access.bytes, data.at.offset);
    reads_first |= access.is_first;
    note_certain(p, usage, call, access);
  }
  note_write(usage, data.bytes, 2 * call->position + reads_first);
  usage->may_be_kept |= own->may_be_kept;
  usage->has_unknown_call |= own->has_unknown_call;
  if (own->may_escape)
    ferry_note_escape(usage);
}

static void add_event(Program *p, Event *event) {
  if (event->kind == EVENT_READ &&
      (!event->run->is_certain || event->is_doubtful || !event->pool))
    return;
  Data data = *ferry_event_data(p, event);
  Usage *usage = usage_in(p, event->function, data);
  bool writes = event->kind == EVENT_WRITE;
  if (!usage)
    return;
  /* That a write is empty is not worth the risk of believing. */
  if (writes)
    note_write(usage, ferry_is_empty(data.bytes) ? EVERYWHERE : data.bytes,
               2 * event->position + 1);
  if (writes || event->kind == EVENT_READ)
    note_certain(p, usage, event,
                 (Access){.bytes = data.bytes,
                          .writes = writes,
                          .is_first = !writes,
                          .is_somewhere = !event->size ||
                                          (!event->run->loop &&
                                           !ferry_is_exact(data.at.offset))});
  else if (event->kind == EVENT_KEEP)
    usage->may_be_kept = true;
  else
    ferry_note_escape(usage);
}

/* An inner loop may make its first turn in a later turn of an outer one. */
static void settle_first_reads(Usage *usage) {
  for (size_t i = 0; i < usage->certain.count; ++i) {
    Access *read = &usage->certain.items[i];
    read->is_first &= read->time < usage->first_write &&
                      (usage->first_write > read->outer_end ||
                       usage->last_write <= read->inner_end);
  }
}

/* A recursive call finds the summary unfinished, and counts as unknown. */
static Summary *summarize(Program *p, Function *function, int depth) {
  if (function->summary)
    return function->summary;
  Summary *summary = function->summary = FERRY_NEW(p->arena, Summary, 1);
  for (size_t i = function->first; i < function->end; ++i) {
    Event *event = p->events.items[i];
    const Summary *inner = NULL;
    if (event->callee && depth < MAX_NESTED_CALLS &&
        is_final(&p->reader, event->callee->op))
      inner = summarize(p, event->callee, depth + 1);
    if (event->kind != EVENT_CALL)
      add_event(p, event);
    else if (!inner || !inner->is_done || inner->all.count > MAX_OBJECTS)
      add_unknown_call(p, event);
    else
      for (size_t u = 0; u < inner->all.count; ++u)
        add_callee_usage(p, event, inner->all.items[u]);
  }
  for (size_t i = 0; i < summary->all.count; ++i)
    settle_first_reads(summary->all.items[i]);
  summary->is_done = true;
  return summary;
}

Summary *ferry_summarize(Program *p, Function *function) {
  return summarize(p, function, 0);
}
