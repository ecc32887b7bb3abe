/* The rules for a map with members. One entry allocates the record, or as much
 * of it as spans the members. The rest are members of that entry, so they move
 * bytes and leave the reference count alone: first the parent's own bytes, if
 * it is mapped whole, then each member's. A pointee has a count of its own. */
#include "translation/plan/rules.h"

typedef struct {
  Plan *plan;
  const Map *parent;
  const Expr *base, *begin, *end;
  const Expr *absent;
  uint64_t member_of; /* with the flags that all of one allocation must share */
} Record;

static const Expr *past(Exprs *x, const Expr *address, Type type, bool narrow) {
  return ferry_expr(x, (Expr){.kind = EXPR_PAST,
                              .a = address,
                              .handle = type.handle,
                              .number = (int64_t)type.size,
                              .narrow_index = narrow});
}

/* The bytes that a member takes up from its slot on; 0 if only bounds tell. */
static uint64_t footprint(const Plan *plan, const Map *member) {
  if (!ferry_is_pointer_map(member))
    return member->rank && !member->is_array ? 0 : member->type.size;
  bool whole_holder = member->generation == GENERATION_23 && member->ref_ptee &&
                      !member->ref_ptr && member->holder.offset == 0;
  return whole_holder ? member->holder.type.size
                      : plan->construct->pointer_size;
}

static const Expr *member_end(Plan *plan, const Map *member) {
  Exprs *x = &plan->exprs;
  const Place *place = ferry_place(plan, member);
  uint64_t size = footprint(plan, member);
  if (ferry_is_pointer_map(member))
    return ferry_with(x, EXPR_OFFSET, place->slot, (int64_t)size);
  if (size)
    return past(x, place->slot, member->type, false);
  return ferry_binary(x, EXPR_OFFSET, place->begin, place->size);
}

static void widen(Record *record, const Map *first, const Map *last) {
  Exprs *x = &record->plan->exprs;
  const Expr *slot = ferry_place(record->plan, first)->slot;
  const Expr *end = member_end(record->plan, last);
  record->begin = record->begin ? ferry_min(x, record->begin, slot) : slot;
  record->end = record->end ? ferry_max(x, record->end, end) : end;
}

/* From the lowest member to the end of the highest. Index paths cannot tell
 * which those are, since they leave out array subscripts. */
static void span_members(Record *record) {
  Plan *plan = record->plan;
  const Map *parent = record->parent, *first = NULL, *last = NULL;
  for (size_t i = 0; i < parent->member_count; ++i) {
    const Map *member = parent->members[i];
    uint64_t size = footprint(plan, member);
    if (member->is_remote)
      continue;
    if (member->offset == UNKNOWN_OFFSET || !size) {
      widen(record, member, member);
      continue;
    }
    if (!first || member->offset < first->offset)
      first = member;
    if (!last || (uint64_t)member->offset + size >
                     (uint64_t)last->offset + footprint(plan, last))
      last = member;
  }
  if (first)
    widen(record, first, last);
}

/* The runtime keeps separate counts for held and other mappings, and under
 * unified memory allocates only for `close`. A member that disagreed with its
 * record on either would not be copied back. */
static uint64_t shared_flags(const Plan *plan, const Map *parent) {
  uint64_t flags = ferry_place(plan, parent)->flags;
  for (size_t i = 0; i < parent->member_count; ++i)
    if (!ferry_is_pointer_map(parent->members[i]))
      flags |= ferry_place(plan, parent->members[i])->flags;
  return flags & (MAP_HOLD | (plan->construct->unified_memory ? MAP_CLOSE : 0));
}

/* Whether no member has an entry within the record, which could delete it. */
static bool has_only_pointees(const Map *parent) {
  for (size_t i = 0; i < parent->member_count; ++i)
    if (!ferry_is_pointer_map(parent->members[i]) ||
        parent->members[i]->generation == GENERATION_22)
      return false;
  return true;
}

/* Whether what is allocated for the members begins where the record's own
 * alignment allows. */
static bool begins_aligned(const Map *parent) {
  uint64_t offsets = 0;
  for (size_t i = 0; i < parent->member_count; ++i) {
    const Map *member = parent->members[i];
    if (member->is_remote)
      continue;
    offsets |= member->offset == UNKNOWN_OFFSET ? member->type.alignment
                                                : (uint64_t)member->offset;
    if (member->rank && !ferry_is_pointer_map(member))
      offsets |= member->element_size;
  }
  return !parent->type.alignment || offsets % parent->type.alignment == 0;
}

/* The runtime allocates at a multiple of 16. It keeps the host's alignment only
 * for an entry that one of its members directly follows, so this is an empty
 * one. */
static void keep_alignment(Plan *plan, const Map *parent, size_t allocation) {
  Entry first = plan->entries.items[allocation];
  if (plan->construct->kind > CONSTRUCT_ENTER || first.mapper ||
      begins_aligned(parent))
    return;
  if (allocation >= MAP_LAST_PARENT) {
    plan->out_of_reach = parent;
    return;
  }
  ferry_add_entry(plan, (Entry){.map = parent,
                                .rule = RULE_ALIGNMENT,
                                .base = first.begin,
                                .begin = first.begin,
                                .size = ferry_constant(&plan->exprs, 0),
                                .flags = MAP_MEMBER_OF(allocation + 1)});
}

static void plan_allocation(Record *record) {
  Plan *plan = record->plan;
  Exprs *x = &plan->exprs;
  const Map *parent = record->parent;
  const Place *place = ferry_place(plan, parent);
  Entry entry = ferry_data_entry(plan, parent, RULE_PARENT);
  if (parent->is_partial)
    span_members(record);
  if (record->begin) {
    entry.mapper = NULL;
    entry.begin = ferry_select(x, record->absent, place->origin, record->begin);
  } else {
    record->begin = place->begin;
    record->end = parent->rank
                      ? ferry_binary(x, EXPR_OFFSET, place->begin, place->size)
                      : past(x, place->begin, parent->type, true);
  }
  const Expr *size = ferry_binary(x, EXPR_DISTANCE, record->end, record->begin);
  entry.size = ferry_zero_if(x, record->absent, size);
  entry.runs = NULL;

  uint64_t inherited = 0;
  if (entry.mapper)
    inherited = MAP_MOTION | MAP_ALWAYS | MAP_CLOSE | MAP_PRESENT | MAP_HOLD |
                MAP_IMPLICIT;
  else if (parent->generation == GENERATION_23)
    inherited = MAP_PRESENT | MAP_RETURN_PARAM;
  if (parent->is_partial && has_only_pointees(parent))
    inherited |= MAP_DELETE;
  uint64_t shared = shared_flags(plan, parent);
  entry.flags = (place->flags & inherited) | shared;
  if (ferry_is_pointer_map(parent) && parent->generation == GENERATION_22)
    entry.flags |= MAP_PTR_AND_OBJ;

  size_t position = ferry_add_leading_entry(plan, parent, entry) + 1;
  /* A mapper's entries are renumbered, so it has no such limit. */
  if (position > MAP_LAST_PARENT && plan->construct->kind != CONSTRUCT_MAPPER)
    plan->out_of_reach = parent;
  record->member_of =
      MAP_MEMBER_OF(position > MAP_LAST_PARENT ? 1 : position) | shared;
  const Map *next = parent->members[0];
  if (parent->is_partial &&
      (ferry_is_attach_map(next) ||
       (ferry_is_pointer_map(next) && next->generation == GENERATION_23)))
    keep_alignment(plan, parent, position - 1);
}

static void add_parent_bytes(const Record *record, Rule rule, const Expr *begin,
                             const Expr *size) {
  Plan *plan = record->plan;
  uint64_t flags = ferry_place(plan, record->parent)->flags;
  if (rule == RULE_GAP && record->parent->generation == GENERATION_23)
    flags &= ~MAP_RETURN_PARAM;
  ferry_add_entry(
      plan, (Entry){.map = record->parent,
                    .rule = rule,
                    .base = record->base,
                    .begin = begin,
                    .size = ferry_zero_if(&plan->exprs, record->absent, size),
                    .flags = flags | record->member_of});
}

/* Whether the top members are known to follow one another without overlap. */
static bool in_known_order(const Plan *plan, const Map *parent) {
  uint64_t cursor = 0;
  for (size_t i = 0; i < parent->top_count; ++i) {
    const Map *member = parent->top_members[i];
    if (member->offset < 0 || (uint64_t)member->offset < cursor ||
        !footprint(plan, member))
      return false;
    cursor = (uint64_t)member->offset + footprint(plan, member);
  }
  return !parent->rank;
}

/* The runtime looks an empty entry up by its address. At the record's end that
 * would find the next variable, and fail `present` on it or delete it. */
static void plan_last_gap(const Record *record, const Expr *cursor,
                          bool is_known) {
  Exprs *x = &record->plan->exprs;
  const Map *parent = record->parent;
  const Map *last = parent->top_members[parent->top_count - 1];
  const Expr *size = ferry_binary(x, EXPR_DISTANCE, record->end, cursor);
  const Expr *is_empty = ferry_with(x, EXPR_LESS, size, 1);
  if (is_known && (!last->rank || ferry_is_pointer_map(last))) {
    uint64_t taken = ferry_is_pointer_map(last)
                         ? record->plan->construct->pointer_size
                         : last->type.size;
    is_empty =
        ferry_constant(x, (uint64_t)last->offset + taken >= parent->type.size);
  }
  const Expr *begin = ferry_select(x, is_empty, record->begin, cursor);
  add_parent_bytes(record, RULE_GAP, begin, ferry_zero_if(x, is_empty, size));
}

/* The parent's bytes that no member moves. Under the newer rules no entry moves
 * a pointer member itself, so the gap before it does. */
static void plan_gaps(const Record *record) {
  Plan *plan = record->plan;
  Exprs *x = &plan->exprs;
  const Map *parent = record->parent;
  bool is_new = parent->generation == GENERATION_23;
  bool is_known = in_known_order(plan, parent);
  const Expr *cursor = record->begin;
  for (size_t i = 0; i < parent->top_count; ++i) {
    const Map *member = parent->top_members[i];
    const Place *place = ferry_place(plan, member);
    bool is_pointer = ferry_is_pointer_map(member);
    const Expr *begin = is_pointer ? place->slot : place->begin;
    const Expr *taken =
        is_pointer ? ferry_constant(x, (int64_t)plan->construct->pointer_size)
                   : place->size;
    const Expr *end = ferry_binary(x, EXPR_OFFSET, begin, taken);
    if (is_pointer && member->generation == GENERATION_23)
      begin = end;
    const Expr *size = ferry_binary(x, EXPR_DISTANCE, begin, cursor);
    if (is_new && !is_pointer)
      size = ferry_select(x, ferry_with(x, EXPR_EQUAL, size, 0), taken, size);
    if (!is_known) {
      size = ferry_max(x, size, ferry_constant(x, 0));
      end = ferry_max(x, end, cursor);
    }
    add_parent_bytes(record, RULE_GAP, cursor, size);
    cursor = end;
  }
  plan_last_gap(record, cursor, is_known);
}

static void plan_own_bytes(const Record *record) {
  Plan *plan = record->plan;
  const Map *parent = record->parent;
  const Place *place = ferry_place(plan, parent);
  if (plan->construct->kind == CONSTRUCT_UPDATE || (place->flags & MAP_CLOSE) ||
      parent->top_count <= (parent->generation == GENERATION_23 ? 1 : 0)) {
    Entry whole = ferry_data_entry(plan, parent, RULE_PARENT_BYTES);
    whole.base = record->base;
    whole.flags |= record->member_of;
    whole.mapper = NULL;
    ferry_add_entry(plan, whole);
  } else {
    plan_gaps(record);
  }
}

/* LLVM 22 maps the pointer as a member, then attaches its pointee. */
static void plan_attached_member(const Record *record, const Map *member) {
  Plan *plan = record->plan;
  Exprs *x = &plan->exprs;
  const Place *place = ferry_place(plan, member);
  const Expr *size = ferry_constant(x, (int64_t)plan->construct->pointer_size);
  ferry_add_entry(plan, (Entry){.map = member,
                                .rule = RULE_POINTER,
                                .base = record->base,
                                .begin = place->slot,
                                .size = ferry_zero_if(x, record->absent, size),
                                .flags = place->flags | record->member_of});
  Entry pointee = ferry_data_entry(plan, member, RULE_POINTEE);
  pointee.flags |= MAP_PTR_AND_OBJ | (record->member_of & MAP_MEMBER_MASK);
  /* The runtime loads from the slot, and an absent record has none. */
  pointee.base = ferry_readable(plan, member, pointee.base);
  ferry_add_entry(plan, pointee);
}

/* The entry of a member that needs only one, before it joins a record. */
static Entry member_entry(Plan *plan, const Map *member, const Expr *base) {
  bool is_pointer = ferry_is_pointer_map(member);
  Entry entry =
      ferry_data_entry(plan, member, is_pointer ? RULE_POINTEE : RULE_MEMBER);
  if (member->generation == GENERATION_22) {
    entry.base = base;
    return entry;
  }
  entry.flags &= ~MAP_RETURN_PARAM;
  bool own_base = plan->construct->kind == CONSTRUCT_MAPPER ||
                  (member->ref_ptee && (is_pointer || !member->ref_ptr));
  entry.base = own_base ? entry.base : base;
  return entry;
}

/* The runtime skips a copy that would overwrite an attached pointer. A resident
 * descriptor would then keep its old bounds when its array is allocated anew.
 * Under LLVM 22's rules the pointer has entries of its own. */
static void leave_out_pointer(Plan *plan, Entry *entry) {
  const Map *pointer = entry->map->base_address;
  int64_t size = (int64_t)plan->construct->pointer_size;
  if (!pointer || pointer->generation != GENERATION_22 ||
      !(entry->flags & MAP_ALWAYS) || !ferry_is_constant(entry->size) ||
      entry->size->number <= size)
    return;
  entry->begin = ferry_with(&plan->exprs, EXPR_OFFSET, entry->begin, size);
  entry->size = ferry_with(&plan->exprs, EXPR_SUB, entry->size, size);
}

static void plan_member(const Record *record, const Map *member) {
  Plan *plan = record->plan;
  bool is_pointer = ferry_is_pointer_map(member);
  if (ferry_is_attach_map(member)) {
    ferry_plan_attach(plan, member);
  } else if (is_pointer && member->generation == GENERATION_22) {
    plan_attached_member(record, member);
  } else {
    Entry entry = member_entry(plan, member, record->base);
    entry.flags |= is_pointer ? 0 : record->member_of;
    leave_out_pointer(plan, &entry);
    ferry_add_entry(plan, entry);
  }
}

/* The runtime makes the kernel a descriptor of its own that points at the
 * device's data, and sends all such descriptors in one transfer. */
static void plan_private_descriptor(Plan *plan, const Map *parent) {
  const Map *pointer =
      ferry_is_pointer_map(parent) ? parent : parent->top_members[0];
  Entry entry = ferry_data_entry(plan, pointer, RULE_PRIVATE_DESCRIPTOR);
  uint64_t size =
      pointer == parent ? parent->holder.type.size : parent->type.size;
  const Expr *address = ferry_place(plan, parent)->address;
  ferry_add_param(plan, PARAM_ADDRESS, parent,
                  (Entry){.map = parent,
                          .rule = RULE_PRIVATE_DESCRIPTOR,
                          .base = address,
                          .begin = entry.begin,
                          .size = ferry_constant(&plan->exprs, (int64_t)size),
                          .flags = MAP_PRIVATE | MAP_ATTACH});
  for (size_t i = 0; i < parent->member_count; ++i) {
    const Map *member = parent->members[i];
    if (ferry_is_attach_map(member))
      ferry_plan_attach(plan, member);
    else
      ferry_add_entry(plan, member_entry(plan, member, address));
  }
}

/* A record that is mapped for one member needs no entry of its own, unless the
 * member is a pointer that has to be found in it. */
static bool is_only_its_member(const Map *parent) {
  if (!parent->is_partial || parent->member_count != 1 ||
      ferry_is_pointer_map(parent) || ferry_is_attach_map(parent->members[0]))
    return false;
  const Map *member = parent->members[0];
  return !ferry_is_pointer_map(member) ||
         (member->generation == GENERATION_23 && !parent->is_used &&
          !member->is_used && parent->global_kind == GLOBAL_NONE);
}

void ferry_plan_parent(Plan *plan, const Map *parent) {
  Record record = {.plan = plan,
                   .parent = parent,
                   .base = ferry_place(plan, parent)->origin,
                   .absent = ferry_absent(plan, parent)};
  if (parent->private_descriptor) {
    plan_private_descriptor(plan, parent);
    return;
  }
  if (is_only_its_member(parent)) {
    Entry entry = member_entry(plan, parent->members[0], record.base);
    bool is_within = !ferry_is_pointer_map(parent->members[0]);
    if (is_within)
      entry.base = record.base;
    size_t index = ferry_add_leading_entry(plan, parent, entry);
    if (is_within)
      keep_alignment(plan, parent, index);
    return;
  }
  plan_allocation(&record);
  if (!parent->is_partial)
    plan_own_bytes(&record);
  for (size_t i = 0; i < parent->member_count; ++i)
    plan_member(&record, parent->members[i]);
}
