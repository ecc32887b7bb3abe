/* What moves in a stay, and when. Its buffers enter the device before its first
 * statement, and leave after its last.
 *
 * In between, the device always has the newest values when a kernel starts. So
 * before the host touches elements it fetches those that kernels may have
 * written, and after it has written some it sends them. Which buffer they lie
 * in is found at run time, by comparing addresses. Around code that may map the
 * data itself, they leave and enter again. */
#include "translation/offload/offloader.h"

typedef struct {
  const Survey *survey;
  Arena *arena;
  Cover all, written; /* the latter so far */
  Table overwritten;  /* buffers whose old values no kernel needs */
} Mover;

/* What the host has done in one block since its last kernel. */
typedef struct {
  Table fetched;
  Values unsent;
  MlirOperation last_writer;
} Host;

static MlirOperation next(MlirOperation op) {
  return mlirOperationGetNextInBlock(op);
}

static void cover_kernels(const Mover *m, Cover *cover, Touches touches,
                          unsigned with, unsigned without) {
  for (size_t i = 0; i < touches.count; ++i) {
    unsigned effects = touches.items[i].effects;
    if ((effects & ON_DEVICE) && (effects & with) && !(effects & without))
      ferry_cover(m->survey, cover, touches.items[i].memref);
  }
}

/* The first kernel that has a buffer may certainly run, and overwrite it. The
 * gaps of a view are never overwritten. */
static void find_buffers(Mover *m, const Stay *stay) {
  unsigned so_far = 0;
  for (Touches rest = stay->touches; rest.count;) {
    Statement s = ferry_take_statement(&rest, stay->block);
    so_far |= s.effects;
    cover_kernels(m, &m->all, s.touches, ON_DEVICE, OVERWRITES);
    for (size_t i = 0; i < s.touches.count; ++i) {
      const Touch *touch = &s.touches.items[i];
      if ((touch->effects & OVERWRITES) && touch->op.ptr == s.op.ptr &&
          !(so_far & (MAY_MAP | ESCAPES)) &&
          ferry_is_dense(mlirValueGetType(touch->memref->value)) &&
          !ferry_table_get(&m->all.seen, touch->memref->value.ptr))
        ferry_table_set(m->arena, &m->overwritten, touch->memref->value.ptr, m);
    }
    cover_kernels(m, &m->all, s.touches, OVERWRITES, 0);
  }
  for (size_t i = 0; i < stay->touches.count; ++i) {
    MlirOperation map = stay->touches.items[i].map;
    if (map.ptr) {
      ferry_write_map_type(map, 0);
      ferry_set_parsed(map, RESIDENT_ATTRIBUTE, "unit");
    }
  }
}

/* Maps all buffers. Those move that are in `listed`, or else those that are
 * not. */
static Values map_buffers(const Mover *m, uint64_t direction,
                          const Table *listed, bool moves_listed,
                          MlirOperation place) {
  Values maps = {0};
  for (size_t i = 0; i < m->all.buffers.count; ++i) {
    MlirValue buffer = m->all.buffers.items[i];
    bool moves = (ferry_table_get(listed, buffer.ptr) != NULL) == moves_listed;
    MlirOperation map =
        ferry_insert_map(m->arena, buffer,
                         mlirShapedTypeGetElementType(mlirValueGetType(buffer)),
                         moves ? direction | MAP_ALWAYS : 0,
                         ferry_value_name(m->arena, buffer), place);
    *FERRY_PUSH(m->arena, maps) = mlirOperationGetResult(map, 0);
  }
  return maps;
}

static void enter(const Mover *m, uint64_t direction, const Table *unneeded,
                  MlirOperation cause, MlirOperation place) {
  ferry_insert_directive(m->arena, "omp.target_enter_data",
                         map_buffers(m, direction, unneeded, false, place),
                         cause, place);
}

static void leave(const Mover *m, uint64_t direction, MlirOperation cause,
                  MlirOperation place) {
  ferry_insert_directive(
      m->arena, "omp.target_exit_data",
      map_buffers(m, direction, &m->written.seen, true, place), cause, place);
}

static void send(const Mover *m, Host *host) {
  MlirOperation place =
      host->unsent.count ? next(host->last_writer) : (MlirOperation){0};
  for (size_t i = 0; i < host->unsent.count; ++i)
    ferry_insert_updates(
        m->arena, MAP_TO, m->all.buffers,
        ferry_view_bytes(m->arena, host->unsent.items[i], place),
        host->last_writer, place);
  host->unsent.count = 0;
}

static bool is_unsent(const Host *host, MlirValue view) {
  for (size_t i = 0; i < host->unsent.count; ++i)
    if (host->unsent.items[i].ptr == view.ptr)
      return true;
  return false;
}

/* A lone load or store moves one element. */
static void move_element(const Mover *m, Host *host, const Touch *touch) {
  MlirOperation op = touch->op;
  MlirValue memref = touch->memref->value;
  bool is_store = touch->effects & WRITES;
  if (is_store ? is_unsent(host, memref)
               : !m->written.buffers.count ||
                     ferry_table_get(&host->fetched, memref.ptr)) {
    host->last_writer = is_store ? op : host->last_writer;
    return;
  }
  send(m, host);
  Bytes element = ferry_element_bytes(m->arena, op);
  if (is_store)
    ferry_insert_updates(m->arena, MAP_TO, m->all.buffers, element, op,
                         next(op));
  else
    ferry_insert_updates(m->arena, MAP_FROM, m->written.buffers, element, op,
                         op);
}

/* A view that the statement itself makes, of who knows what, may be any. So may
 * one that a callee reinterprets. */
static Values touched_views(const Mover *m, Statement s, unsigned effects) {
  Cover cover = {.start = s.op};
  for (size_t i = 0; i < s.touches.count; ++i)
    if ((s.touches.items[i].effects & effects) &&
        ((s.touches.items[i].effects & STRAYS) ||
         !ferry_cover(m->survey, &cover, s.touches.items[i].memref)))
      return m->all.buffers;
  return cover.buffers;
}

/* What the host writes is fetched too, since the whole view is sent
 * afterwards. */
static void move_views(const Mover *m, Host *host, Statement s) {
  enum { MOST_UNSENT = 16 };
  Values views = touched_views(m, s, READS | WRITES);
  for (size_t i = 0; i < views.count && m->written.buffers.count; ++i) {
    if (ferry_table_get(&host->fetched, views.items[i].ptr))
      continue;
    send(m, host);
    ferry_insert_updates(m->arena, MAP_FROM, m->written.buffers,
                         ferry_view_bytes(m->arena, views.items[i], s.op), s.op,
                         s.op);
    ferry_table_set(m->arena, &host->fetched, views.items[i].ptr, m);
  }
  if (host->unsent.count > MOST_UNSENT)
    send(m, host);
  views = touched_views(m, s, WRITES);
  for (size_t i = 0; i < views.count; ++i) {
    if (!is_unsent(host, views.items[i]))
      *FERRY_PUSH(m->arena, host->unsent) = views.items[i];
    host->last_writer = s.op;
  }
}

static void move_for_host(const Mover *m, Host *host, Statement s) {
  if (s.effects & (MAY_MAP | ESCAPES)) {
    send(m, host);
    leave(m, MAP_FROM, s.op, s.op);
    enter(m, MAP_TO, &(Table){0}, s.op, next(s.op));
  } else if (ferry_op_is_among(s.op,
                               FERRY_NAMES("memref.load", "memref.store",
                                           "affine.load", "affine.store")) &&
             !ferry_view_obstacle(
                 mlirValueGetType(s.touches.items->memref->value))) {
    move_element(m, host, s.touches.items);
  } else {
    move_views(m, host, s);
  }
}

static void move_in_block(Mover *m, Touches touches, MlirBlock block) {
  Host host = {0};
  while (touches.count) {
    Statement s = ferry_take_statement(&touches, block);
    bool is_choice = ferry_is_choice(s.op);
    if (!(s.effects & ON_DEVICE) && !is_choice) {
      move_for_host(m, &host, s);
      continue;
    }
    send(m, &host);
    /* In a loop, the host may see what a later kernel wrote in an earlier
     * turn. */
    if (!is_choice)
      cover_kernels(m, &m->written, s.touches, WRITES, 0);
    if (s.effects & WRITES)
      host.fetched = (Table){0};
    while (s.touches.count) {
      MlirBlock inner;
      Touches within = ferry_take_block(&s.touches, s.op, &inner);
      move_in_block(m, within, inner);
    }
  }
  send(m, &host);
}

/* A lone target keeps its own maps. */
static bool simplify_lone_target(const Stay *stay) {
  const Touch *first = stay->touches.items,
              *last = first + stay->touches.count - 1;
  if (first->op.ptr != last->op.ptr || !first->map.ptr ||
      mlirOperationGetBlock(first->op).ptr != stay->block.ptr)
    return false;
  for (const Touch *touch = first; touch <= last; ++touch)
    ferry_write_map_type(touch->map, ferry_read_map_type(touch->map) &
                                         ~(stay->starts_empty ? MAP_TO : 0) &
                                         ~(stay->ends_unused ? MAP_FROM : 0));
  return true;
}

void ferry_move_data(const Stay *stay) {
  if (simplify_lone_target(stay))
    return;
  Mover m = {.survey = stay->survey, .arena = stay->survey->arena};
  MlirOperation last = ferry_statement_of(
      stay->touches.items[stay->touches.count - 1].op, stay->block);
  m.all.start = m.written.start =
      ferry_statement_of(stay->touches.items->op, stay->block);
  find_buffers(&m, stay);
  enter(&m, stay->starts_empty ? 0 : MAP_TO, &m.overwritten, m.all.start,
        m.all.start);
  move_in_block(&m, stay->touches, stay->block);
  leave(&m, stay->ends_unused ? 0 : MAP_FROM, last, next(last));
}

void ferry_move_within(const Stay *stay, Cover written, unsigned *parameters) {
  Mover m = {.survey = stay->survey,
             .arena = stay->survey->arena,
             .all = {.start = written.start},
             .written = written};
  find_buffers(&m, stay);
  for (size_t i = 0; i < stay->touches.count; ++i)
    if (!(stay->touches.items[i].effects & ON_DEVICE))
      m.overwritten = (Table){0};
  move_in_block(&m, stay->touches, stay->block);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(stay->block); ++i) {
    MlirValue buffer = mlirBlockGetArgument(stay->block, i);
    if (ferry_table_get(&m.all.seen, buffer.ptr))
      parameters[i] =
          ON_DEVICE |
          (ferry_table_get(&m.overwritten, buffer.ptr) ? OVERWRITES : READS) |
          (ferry_table_get(&m.written.seen, buffer.ptr) ? WRITES : 0) |
          (ferry_effects_on(m.survey, buffer) & COPIES);
  }
}
