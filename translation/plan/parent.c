/* The rules for a map with members. One entry allocates the record, or as much
 * of it as spans the members. The rest are members of that entry, so they move
 * bytes and leave the reference count alone: first the parent's own bytes, if
 * it is mapped whole, then each member's. A pointee has a count of its own. */
#include "translation/plan/record.h"

/* `delete` on a member would reset the count of its whole record. What is asked
 * of a pointee is only a release of its pointer, and of a descriptor that is
 * itself a member. */
static uint64_t member_flags(const Map *member, uint64_t flags) {
  bool is_for_pointee = ferry_is_pointer_map(member) || member->base_address;
  return flags & ~(is_for_pointee ? MAP_DELETE : 0) &
         ~(member->holder.is_the_hosts ? MAP_FROM : 0);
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
                                .flags = member_flags(member, place->flags) |
                                         record->member_of});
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
  if (member->generation->asks_through_record)
    entry.flags &= ~MAP_RETURN_PARAM;
  bool own_base =
      plan->construct->kind == CONSTRUCT_MAPPER ||
      (member->says.ref_ptee && (is_pointer || !member->says.ref_ptr));
  if (!own_base || !member->generation->rebases_members)
    entry.base = base;
  return entry;
}

/* The runtime skips a copy that would overwrite an attached pointer. A resident
 * descriptor would then keep its old bounds when its array is allocated anew.
 * Under LLVM 22's rules the pointer has entries of its own. */
static void leave_out_pointer(Plan *plan, Entry *entry) {
  const Map *pointer = entry->map->base_address;
  int64_t size = (int64_t)plan->construct->pointer_size;
  if (!pointer || !pointer->generation->attaches_pointees ||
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
  } else if (member->is_refreshed && is_pointer) {
    ferry_add_entry(plan, ferry_refreshed_pointee(plan, member));
    ferry_plan_refresh(plan, member);
  } else if (member->is_refreshed) {
    ferry_plan_standby_bounds(record, member);
  } else if (is_pointer && member->generation->attaches_pointees) {
    plan_attached_member(record, member);
  } else {
    Entry entry = member_entry(plan, member, record->base);
    if (!is_pointer)
      entry.flags = member_flags(member, entry.flags) | record->member_of;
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

/* Of several pointees of one pointer, the last is the one that it leads to. */
static const Map **find_slots(Plan *plan, const Map *parent) {
  uint64_t width = plan->construct->pointer_size;
  const Map **pointees =
      FERRY_NEW(plan->exprs.arena, const Map *, parent->type.size / width + 1);
  for (size_t i = 0; i < parent->member_count; ++i) {
    const Map *member = parent->members[i];
    if (!member->position.is_remote && !ferry_is_attach_map(member))
      pointees[(uint64_t)member->offset / width] = member;
  }
  return pointees;
}

static Entry plan_loose_pointee(Plan *plan, const Map *pointee, bool is_slot) {
  Entry entry = pointee->is_refreshed
                    ? ferry_refreshed_pointee(plan, pointee)
                    : ferry_data_entry(plan, pointee, RULE_POINTEE);
  if (!pointee->is_refreshed)
    entry.base = ferry_place(plan, pointee)->origin;
  if (is_slot)
    ferry_add_slot(plan, pointee, entry);
  else
    ferry_add_entry(plan, entry);
  return entry;
}

/* The runtime asks of a member's position only whether it is set. */
static uint64_t member_of_last(const Plan *plan) {
  size_t position = plan->entries.count;
  return MAP_MEMBER_OF(position > MAP_LAST_PARENT ? 1 : position);
}

/* The record is not mapped, so each pointee holds the members that lie in
 * it. */
static void plan_by_value(Record *record) {
  Plan *plan = record->plan;
  const Map *parent = record->parent;
  const Map **slots = find_slots(plan, parent);
  record->member_of = MAP_MEMBER_OF(1);
  if (parent->is_refreshed) {
    ferry_plan_standby_parent(record);
    record->member_of = member_of_last(plan);
    ferry_plan_standby_bounds(record, parent);
  }
  for (size_t i = 0; i < parent->member_count; ++i) {
    const Map *member = parent->members[i];
    if (member->position.is_remote || ferry_is_attach_map(member)) {
      plan_member(record, member);
      continue;
    }
    size_t word = (uint64_t)member->offset / plan->construct->pointer_size;
    Entry entry = plan_loose_pointee(plan, member, slots[word] == member);
    record->base = ferry_place(plan, member)->origin;
    record->member_of = member_of_last(plan) | (entry.flags & MAP_HOLD);
    if (member->is_refreshed)
      ferry_plan_refresh(plan, member);
  }
  ferry_plan_words(plan, parent, slots);
}

/* The data take the descriptor's place, and hold the other members. */
static void plan_without_descriptor(Plan *plan, const Map *parent) {
  const Map *data = parent->base_address;
  Entry entry = ferry_data_entry(plan, data, RULE_POINTEE);
  entry.base = ferry_place(plan, data)->origin;
  size_t position = ferry_add_entry(plan, entry) + 1;
  if (position > MAP_LAST_PARENT && parent->member_count > 1)
    plan->out_of_reach = parent;
  Record record = {.plan = plan,
                   .parent = parent,
                   .base = entry.base,
                   .absent = ferry_absent(plan, data),
                   .member_of =
                       MAP_MEMBER_OF(position) | (entry.flags & MAP_HOLD)};
  for (size_t i = 0; i < parent->member_count; ++i)
    if (parent->members[i] != data)
      plan_member(&record, parent->members[i]);
}

/* A record that is mapped for one member needs no entry of its own, unless the
 * member is a pointer that has to be found in it. */
static bool is_only_its_member(const Map *parent) {
  if (!parent->says.partial || parent->member_count != 1 ||
      ferry_is_pointer_map(parent) || ferry_is_attach_map(parent->members[0]))
    return false;
  const Map *member = parent->members[0];
  return !ferry_is_pointer_map(member) ||
         (!member->generation->attaches_pointees && !parent->is_used &&
          !member->is_used && parent->variable.kind == GLOBAL_NONE);
}

void ferry_plan_parent(Plan *plan, const Map *parent) {
  Record record = {.plan = plan,
                   .parent = parent,
                   .base = ferry_place(plan, parent)->origin,
                   .absent = ferry_absent(plan, parent)};
  if (parent->passing == PASS_DESCRIPTOR) {
    plan_private_descriptor(plan, parent);
    return;
  }
  if (parent->data_size) {
    ferry_plan_words(plan, parent, NULL);
    return;
  }
  if (parent->by_value) {
    plan_by_value(&record);
    return;
  }
  if (parent->variable.is_fleeting) {
    plan_without_descriptor(plan, parent);
    return;
  }
  if (is_only_its_member(parent)) {
    Entry entry = member_entry(plan, parent->members[0], record.base);
    bool is_within = !ferry_is_pointer_map(parent->members[0]);
    if (is_within)
      entry.base = record.base;
    size_t index = ferry_add_leading_entry(plan, parent, entry);
    if (is_within)
      ferry_keep_alignment(plan, parent, index);
    return;
  }
  size_t allocation = plan->entries.count;
  ferry_plan_allocation(&record);
  if (parent->is_refreshed)
    ferry_plan_standby_bounds(&record, parent);
  else if (!parent->says.partial)
    ferry_plan_own_bytes(&record);
  for (size_t i = 0; i < parent->member_count; ++i)
    plan_member(&record, parent->members[i]);
  ferry_keep_new(plan, parent, allocation);
}
