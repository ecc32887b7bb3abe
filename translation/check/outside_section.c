/* A kernel that certainly touches an element outside the section that is on
 * the device. Each load and store is tried on the first and last turns of its
 * loops. Fortran's subscripts are compared one by one, since the array's shape
 * may be unknown. Other addresses are compared in bytes. */
#include "translation/check/checker.h"

#include <inttypes.h>

/* A map of the kernel whose data are on the device only as far as `section`
 * reaches, which is that map or the one that holds its data. */
typedef struct Candidate {
  Event *event, *section;
  int64_t start;          /* of its array, in the object that the kernel sees */
  bool is_settled;        /* it has been reported, or cannot be */
  struct Candidate *next; /* of the same object */
} Candidate;

/* One dimension of a section. */
typedef struct {
  Range first, last;
} Limits;

/* Whether another map of the construct may have more of the array. What comes
 * from outside may be anything, so there it takes a map of the same object. */
static bool has_rival(const Event *event) {
  bool is_field = event->map->parent && !event->map->slot.handle;
  return (event->presence.shares_object && !is_field) ||
         (event->presence.other_flags && !event->pool->is_outside);
}

static Event *section_of(Event *event) {
  const Map *map = event->map;
  const Presence *presence = &event->presence;
  Event *section = presence->may_be_held ? presence->only_holder : event;
  if (!section || map->mapper || map->member_count ||
      map->variable.kind == GLOBAL_COPY || section->map->mapper ||
      !section->map->rank || has_rival(event) || has_rival(section) ||
      (section->map->flags & MAP_PRESENT))
    return NULL;
  /* A map that moves nothing is likely to count on another file's. */
  return event->pool->is_outside && !(section->map->flags & MAP_MOTION)
             ? NULL
             : section;
}

static const char *unless(const Candidate *c) {
  return c->event->pool->is_outside ? ", unless more of it is mapped elsewhere"
                                    : "";
}

static void report(Checker *checker, Candidate *c, const Event *access,
                   const char *where, const char *section) {
  Program *p = &checker->program;
  c->is_settled = true;
  const char *mapped =
      c->section == c->event
          ? "its map"
          : ferry_format(
                p->arena, "the map %s",
                ferry_line_of(checker, c->section->op.ptr, "before this one"));
  ferry_warn(checker, WARNING_OUTSIDE_SECTION,
             "the kernel %s '%s' %s at %s, but %s has only %s%s; widen the "
             "section, or narrow the loop",
             access->kind == EVENT_WRITE ? "writes" : "reads",
             ferry_without_section(p->arena, ferry_name_map(p, c->event->map)),
             ferry_line_of(checker, access->op.ptr, "on the device"), where,
             mapped, section, unless(c));
}

/* A bound in the source's terms. Flang takes the array's own lower bound off
 * the subscript that the user wrote. */
static Range as_subscript(Program *p, const Bounds *bounds, Value bound) {
  if (!bound.handle || !bounds->start)
    return ANY_RANGE;
  MlirValue value = ferry_as_value(bound.handle);
  MlirOperation op = ferry_defining_op(value);
  if (ferry_op_is(op, "llvm.sub") &&
      mlirOperationGetOperand(op, 1).ptr == bounds->start)
    return ferry_range(p, mlirOperationGetOperand(op, 0));
  return ferry_add_ranges(ferry_range(p, value),
                          ferry_range(p, ferry_as_value(bounds->start)));
}

static Limits limits_of(Program *p, const Map *map, size_t d) {
  const Bounds *bounds = &map->bounds[d];
  return (Limits){as_subscript(p, bounds, bounds->lower),
                  as_subscript(p, bounds, bounds->upper)};
}

static bool is_equal(Range a, Range b) {
  return ferry_is_exact(a) && ferry_is_exact(b) && a.low == b.low;
}

/* Whether the kernel counts from the map's lower bound. An associate name or a
 * pointer of the kernel's own may have another. */
static bool counts_alike(Program *p, const Candidate *c, size_t d,
                         MlirValue lower_bound) {
  Handle start = c->section->map->bounds[d].start;
  Range own = ferry_range(p, lower_bound);
  if (ferry_is_exact(own))
    return is_equal(own, ferry_range(p, ferry_as_value(start)));
  MlirOperation load = ferry_defining_op(lower_bound);
  if (!ferry_op_is(load, "llvm.load") || !c->event->map->slot.handle)
    return false;
  Address at = ferry_resolve(p, mlirOperationGetOperand(load, 0));
  Content content = ferry_content(p, at, sizeof(int64_t), LOOK_IN_LOCALS);
  return !content.value.ptr && content.at.variable;
}

/* Whether an address is the array's own, and not that of a section of it. */
static bool is_base(Program *p, MlirValue address) {
  for (int step = 0; step < MAX_CALLS_FOLLOWED; ++step) {
    MlirOperation op = ferry_defining_op(address);
    if (!ferry_op_is(op, "llvm.load") && !ferry_op_is(op, "llvm.extractvalue"))
      return !step;
    address = ferry_content_of(p, address).value;
    if (!address.ptr)
      return true;
  }
  return false;
}

static void check_subscript(Checker *checker, Candidate *c, const Event *access,
                            size_t d, Index index) {
  Program *p = &checker->program;
  const Map *section = c->section->map;
  Limits limits = limits_of(p, section, d);
  bool has_first = ferry_is_exact(limits.first);
  bool has_last = ferry_is_exact(limits.last);
  Range possible = ferry_range(p, index.subscript);
  if ((has_first && has_last && limits.last.low < limits.first.low) ||
      !((has_first && possible.low < limits.first.low) ||
        (has_last && possible.high > limits.last.low)) ||
      !counts_alike(p, c, d, index.lower_bound))
    return;
  for (Turns turns = {0};
       !c->is_settled && ferry_next_turns(p, access, &turns);) {
    Range at = ferry_on_turns(&turns, index.subscript);
    bool is_below = has_first && at.low < limits.first.low;
    if (!ferry_is_exact(at) ||
        !(is_below || (has_last && at.low > limits.last.low)))
      continue;
    const char *dimension =
        section->rank > 1 ? ferry_format(p->arena, " of dimension %zu", d + 1)
                          : "";
    report(checker, c, access,
           ferry_format(p->arena, "subscript %" PRId64 "%s", at.low, dimension),
           has_first && has_last
               ? ferry_format(p->arena, "%" PRId64 ":%" PRId64,
                              limits.first.low, limits.last.low)
               : ferry_format(p->arena, "those %s %" PRId64,
                              is_below ? "from" : "up to",
                              (is_below ? limits.first : limits.last).low));
  }
}

/* Old code runs on through the columns with its first subscript, so a faster
 * dimension counts only where the section has one value of each slower one. */
static void check_subscripts(Checker *checker, Candidate *c,
                             const Event *access) {
  Program *p = &checker->program;
  const Map *section = c->section->map;
  MlirOperation gep = ferry_defining_op(access->address);
  Index indices[DESCRIPTOR_HIGHEST_RANK];
  size_t rank = ferry_read_subscripts(gep, indices);
  /* The access may be to a component of the element. */
  for (int step = 0; !rank && step < MAX_CALLS_FOLLOWED &&
                     ferry_op_is(gep, "llvm.getelementptr");
       ++step) {
    gep = ferry_defining_op(mlirOperationGetOperand(gep, 0));
    rank = ferry_read_subscripts(gep, indices);
  }
  if (rank != section->rank || ferry_is_string(&p->reader, section))
    return;
  MlirValue base = mlirOperationGetOperand(gep, 0);
  MlirType element = ferry_type_attribute(gep, "elem_type");
  bool is_bytes = ferry_shape(&p->reader, element)->size == 1;
  if (!is_equal(ferry_resolve(p, base).offset, ferry_exactly(c->start)) ||
      !is_base(p, base) ||
      (!is_bytes &&
       ferry_shape(&p->reader, element)->size != section->array.element_size))
    return;
  for (size_t d = rank; d-- > 0;) {
    check_subscript(checker, c, access, d, indices[d]);
    Limits limits = limits_of(p, section, d);
    if (!is_equal(limits.first, limits.last) ||
        !is_equal(limits.first, ferry_range(p, indices[d].subscript)))
      break;
  }
}

static Range subscript_on_turns(void *turns, MlirValue value) {
  Range range = ferry_on_turns(turns, value);
  /* Not ANY_RANGE, which an array of one element would make exact. */
  return ferry_is_exact(range) ? range : (Range){0, INT64_MAX};
}

static void check_bytes(Checker *checker, Candidate *c, Event *access) {
  Program *p = &checker->program;
  const Map *section = c->section->map;
  Span span = ferry_measure_map(p, section, ferry_settle_bounds(p, section));
  Extent possible =
      ferry_move(ferry_event_data(p, access)->bytes, ferry_exactly(-c->start));
  if (!span.is_known || ferry_is_empty(span.bytes) ||
      (possible.begin >= span.bytes.begin && possible.end <= span.bytes.end))
    return;
  for (Turns turns = {0};
       !c->is_settled && ferry_next_turns(p, access, &turns);) {
    Trace trace = ferry_trace_with(&p->reader, access->address,
                                   subscript_on_turns, &turns);
    Range at =
        ferry_add_ranges(ferry_resolve(p, trace.root).offset, trace.reach);
    at = ferry_subtract_ranges(at, ferry_exactly(c->start));
    if (ferry_is_exact(at) &&
        (at.low < span.bytes.begin || at.low > span.bytes.end - access->size))
      report(checker, c, access,
             ferry_format(p->arena, "byte %" PRId64, at.low),
             ferry_format(p->arena, "bytes %" PRId64 " to %" PRId64,
                          span.bytes.begin, span.bytes.end - 1));
  }
}

static void check_access(Checker *checker, const Site *site, Event *access,
                         const Table *candidates) {
  enum { MAX_OF_ONE_OBJECT = 32 };
  Program *p = &checker->program;
  const Data *data = ferry_event_data(p, access);
  if (!data->at.variable)
    return;
  const Usage *usage = ferry_usage(p, site->kernel->summary, *data);
  Candidate *c = ferry_table_get(candidates, usage);
  if (!usage->map || usage->has_twins)
    return;
  for (int i = 0; c && i < MAX_OF_ONE_OBJECT; c = c->next, ++i) {
    if (c->is_settled)
      continue;
    if (p->reader.habits->describes_arrays)
      check_subscripts(checker, c, access);
    /* Bytes do not tell which field of a record an access is meant for. */
    else if (!c->event->map->parent || c->event->map->slot.handle)
      check_bytes(checker, c, access);
  }
}

/* Two sections of one array may have between them all that the kernel needs. */
static bool add_candidate(Arena *arena, Table *candidates, const Usage *usage,
                          Candidate candidate) {
  candidate.next = ferry_table_get(candidates, usage);
  for (Candidate *other = candidate.next; other; other = other->next)
    if (other->start == candidate.start)
      other->is_settled = candidate.is_settled = true;
  Candidate *added = FERRY_NEW(arena, Candidate, 1);
  *added = candidate;
  ferry_table_set(arena, candidates, usage, added);
  return !candidate.is_settled;
}

void ferry_check_reach(Checker *checker, const Site *site) {
  Program *p = &checker->program;
  Arena arena = {0};
  Table candidates = {0};
  bool has_any = false;
  for (size_t i = 0; i < site->construct->map_count &&
                     site->construct->map_count <= MAX_STEPS;
       ++i) {
    Event *event = site->events[i];
    const Map *map = site->construct->maps[i];
    const Address *variable = ferry_table_get(&p->variables, map);
    if (!event || !event->pool || !ferry_is_exact(variable->offset))
      continue;
    Event *section = section_of(event);
    has_any |= add_candidate(
        &arena, &candidates, site->usage[i].data,
        (Candidate){event, section, map->slot.handle ? 0 : variable->offset.low,
                    .is_settled = !section});
  }
  for (size_t i = site->kernel->first; has_any && i < site->kernel->end; ++i) {
    Event *access = p->events.items[i];
    if (access->kind <= EVENT_WRITE && access->size && access->pool &&
        access->run->is_certain)
      check_access(checker, site, access, &candidates);
  }
  ferry_free_arena(&arena);
}
