/* The record of an object's uses: how facts are added to it, and read from it.
 * Facts only accumulate, so the order in which uses are met does not matter. */
#include "translation/analysis/parts.h"

Usage *ferry_new_usage(Flow *flow) {
  Usage *usage = FERRY_NEW(flow->arena, Usage, 1);
  usage->read_at = usage->first_write = UINT64_MAX;
  usage->pointer_size = flow->analysis->reader->pointer_size;
  return usage;
}

/* A bound that is unknown, or overflows, is `unknown`. */
static int64_t add(int64_t a, int64_t b, int64_t unknown) {
  int64_t sum = 0;
  return a == unknown || b == unknown || __builtin_add_overflow(a, b, &sum)
             ? unknown
             : sum;
}

Reference ferry_shift(Reference reference, int64_t low, int64_t high) {
  reference.low = add(reference.low, low, INT64_MIN);
  reference.high = add(reference.high, high, INT64_MAX);
  return reference;
}

static Extent moved(Reference reference, Extent bytes) {
  if (bytes.begin >= bytes.end)
    return (Extent){0};
  reference = ferry_shift(reference, bytes.begin, bytes.end);
  return (Extent){reference.low, reference.high};
}

Extent ferry_span(Reference reference, int64_t size) {
  return moved(reference, (Extent){0, size});
}

static Extent hull(Extent a, Extent b) {
  if (a.begin >= a.end || b.begin >= b.end)
    return a.begin >= a.end ? b : a;
  return (Extent){a.begin < b.begin ? a.begin : b.begin,
                  a.end > b.end ? a.end : b.end};
}

static Extent pointer_at(const Usage *usage, int64_t offset) {
  if (offset == UNKNOWN_OFFSET)
    return EVERYWHERE;
  return (Extent){offset, add(offset, (int64_t)usage->pointer_size, INT64_MAX)};
}

static void note_read(Reference reference, Extent bytes, Moment moment,
                      bool may_be_first) {
  if (reference.is_copy || bytes.begin >= bytes.end)
    return;
  Usage *usage = reference.usage;
  usage->effects.reads = true;
  usage->effects.read = hull(usage->effects.read, bytes);
  if (!reference.is_sure || !moment.is_certain)
    return;
  if (!usage->effects.certain_read)
    usage->effects.certain_read = moment.op;
  if (may_be_first && moment.number < usage->read_at) {
    usage->read_at = moment.number;
    usage->effects.first_read = moment.op;
    usage->inner_end = moment.loop ? moment.loop->end : 0;
    usage->outer_end = moment.loop ? moment.loop->outermost->end : 0;
  }
}

void ferry_note_read(Reference reference, Extent bytes, Moment moment) {
  note_read(reference, bytes, moment, true);
}

void ferry_note_write(Reference reference, Extent bytes, Moment moment) {
  if (reference.is_copy || bytes.begin >= bytes.end)
    return;
  Usage *usage = reference.usage;
  usage->effects.writes = true;
  usage->effects.written = hull(usage->effects.written, bytes);
  if (moment.number < usage->first_write)
    usage->first_write = moment.number;
  if (moment.number > usage->last_write)
    usage->last_write = moment.number;
  if (reference.is_sure && moment.is_certain && !usage->effects.certain_write)
    usage->effects.certain_write = moment.op;
}

static void escape(Effects *effects) {
  effects->reads = effects->writes = effects->escapes = true;
  effects->read = effects->written = EVERYWHERE;
  effects->first_read = NULL;
}

void ferry_note_escape(Reference reference) {
  while (reference.usage->held.usage)
    reference = reference.usage->held;
  Usage *usage = reference.usage;
  usage->leaks[0] = EVERYWHERE;
  if (!reference.is_copy) {
    escape(&usage->effects);
    usage->first_write = 0;
  }
}

void ferry_note_leak(Reference reference, Extent bytes) {
  Usage *usage = reference.usage;
  if (usage->held.usage) {
    if (ferry_overlaps(bytes, pointer_at(usage, 0)))
      ferry_note_escape(reference);
    return;
  }
  Extent *leak = usage->leaks;
  while (leak < &usage->leaks[MAX_LEAKS - 1] && leak->begin < leak->end &&
         (leak->end < bytes.begin || bytes.end < leak->begin))
    ++leak;
  *leak = hull(*leak, bytes);
}

static Usage *find_pointee(const Usage *usage, int64_t offset) {
  for (size_t i = 0; i < usage->pointees.count; ++i)
    if (usage->pointees.items[i].offset == offset)
      return usage->pointees.items[i].usage;
  return NULL;
}

Reference ferry_follow(Flow *flow, Reference reference) {
  Usage *usage = reference.usage;
  bool is_exact = reference.low == reference.high;
  Extent slot = ferry_span(reference, (int64_t)usage->pointer_size);
  if (usage->held.usage) {
    Reference held = usage->held;
    held.is_sure &= reference.is_sure && is_exact;
    return ferry_overlaps(slot, pointer_at(usage, 0)) ? held : (Reference){0};
  }
  if (usage->indirection == MAX_INDIRECTION) {
    ferry_note_leak(reference, slot);
    return (Reference){0};
  }
  int64_t offset = is_exact ? reference.low : UNKNOWN_OFFSET;
  if (usage->pointees.count >= MAX_POINTEES && !find_pointee(usage, offset))
    offset = UNKNOWN_OFFSET;
  Usage *pointee = find_pointee(usage, offset);
  if (!pointee) {
    pointee = ferry_new_usage(flow);
    pointee->indirection = usage->indirection + 1;
    *FERRY_PUSH(flow->arena, usage->pointees) = (Pointee){offset, pointee};
  }
  return (Reference){.usage = pointee, .is_sure = reference.is_sure};
}

static void apply_effects(const Usage *summary, Reference reference,
                          Moment moment) {
  Effects effects = ferry_effects(summary);
  Moment read = moment, write = moment;
  read.is_certain &= effects.certain_read != NULL;
  write.is_certain &= effects.certain_write != NULL;
  write.number += effects.first_read != NULL;
  Cycle call = {write.number, moment.loop ? moment.loop->outermost : &call};
  if (summary->inner_end)
    read.loop = &call;
  note_read(reference, moved(reference, effects.read), read,
            effects.first_read != NULL);
  ferry_note_write(reference, moved(reference, effects.written), write);
  for (size_t i = 0; i < MAX_LEAKS; ++i)
    ferry_note_leak(reference, moved(reference, summary->leaks[i]));
}

static void apply(Flow *flow, const Usage *summary, Reference reference,
                  Moment moment, size_t *budget) {
  size_t cost = summary->pointees.count + summary->mentions.count;
  if (summary->effects.escapes || cost > *budget ||
      (reference.is_copy && summary->mentions.count)) {
    ferry_note_escape(reference);
    return;
  }
  *budget -= cost;
  apply_effects(summary, reference, moment);
  for (size_t i = 0; i < summary->mentions.count; ++i)
    *FERRY_PUSH(flow->arena, reference.usage->mentions) =
        summary->mentions.items[i];
  for (size_t i = 0; i < summary->pointees.count; ++i) {
    Pointee pointee = summary->pointees.items[i];
    int64_t last =
        pointee.offset == UNKNOWN_OFFSET ? INT64_MAX : pointee.offset;
    Reference slot = ferry_shift(reference, pointee.offset, last);
    slot.is_sure &= !ferry_overlaps(summary->effects.written,
                                    pointer_at(summary, pointee.offset));
    Reference target = ferry_follow(flow, slot);
    if (target.usage)
      apply(flow, pointee.usage, target, moment, budget);
  }
}

void ferry_apply_summary(Flow *flow, const Usage *summary, Reference reference,
                         Moment moment) {
  size_t budget = MAX_SUMMARY;
  apply(flow, summary, reference, moment, &budget);
}

Effects ferry_effects(const Usage *usage) {
  Effects effects = usage->effects;
  /* An inner loop may make its first turn in a later turn of an outer one. */
  if (usage->read_at >= usage->first_write ||
      (usage->first_write <= usage->outer_end &&
       usage->last_write > usage->inner_end))
    effects.first_read = NULL;
  return effects;
}

/* Adds what may also happen to the object, by another route. */
static void add_possible(Effects *effects, Effects other) {
  effects->reads |= other.reads;
  effects->writes |= other.writes;
  effects->escapes |= other.escapes;
  effects->read = hull(effects->read, other.read);
  effects->written = hull(effects->written, other.written);
  if (other.writes)
    effects->first_read = NULL;
}

Effects ferry_pointee_effects(const Usage *usage, int64_t offset) {
  Extent slot = pointer_at(usage, offset);
  const Usage *own =
      offset == UNKNOWN_OFFSET ? NULL : find_pointee(usage, offset);
  Effects effects = own ? ferry_effects(own) : (Effects){0};
  /* A pointer that is set anew may lead elsewhere by the time it is used. */
  if (ferry_overlaps(usage->effects.written, slot))
    effects.certain_read = effects.certain_write = effects.first_read = NULL;
  for (size_t i = 0; i < usage->pointees.count; ++i) {
    Pointee other = usage->pointees.items[i];
    if (other.usage == own ||
        !ferry_overlaps(slot, pointer_at(usage, other.offset)))
      continue;
    add_possible(&effects, other.usage->effects);
    if (offset == UNKNOWN_OFFSET)
      add_possible(&effects, ferry_pointee_effects(other.usage, offset));
  }
  for (size_t i = 0; i < MAX_LEAKS; ++i)
    if (ferry_overlaps(usage->leaks[i], slot))
      escape(&effects);
  return effects;
}

size_t ferry_pointee_count(const Usage *usage) { return usage->pointees.count; }

Pointee ferry_pointee(const Usage *usage, size_t index) {
  return usage->pointees.items[index];
}

size_t ferry_mention_count(const Usage *usage) { return usage->mentions.count; }

MlirOperation ferry_mention(const Usage *usage, size_t index) {
  return usage->mentions.items[index];
}
