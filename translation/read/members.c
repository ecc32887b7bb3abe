/* Reads the members of a record and works out how they lie in it. Index paths
 * say which member encloses which. They leave out array subscripts, so where a
 * member lies is taken from its address whenever that can be followed. */
#include "translation/read/reading.h"

#include "llvm-c/Core.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Reading *r;
  Map *parent;
  FERRY_LIST(Map *) members;
  Table seen;
} Family;

static bool read_path(Family *family, const Map *owner, MlirAttribute indices,
                      Map *member) {
  size_t count = mlirAttributeIsAArray(indices)
                     ? (size_t)mlirArrayAttrGetNumElements(indices)
                     : 0;
  size_t depth = owner->position.depth;
  if (depth + count > MAX_MEMBER_DEPTH)
    return ferry_error(ferry_location(owner->op),
                       "a member of '%s' is nested more than %d deep, which is "
                       "the limit",
                       family->parent->name, MAX_MEMBER_DEPTH);
  int64_t *path = FERRY_NEW(family->r->arena, int64_t, depth + count);
  for (size_t i = 0; i < depth; ++i)
    path[i] = owner->position.path[i];
  for (size_t i = 0; i < count; ++i)
    path[depth++] = mlirIntegerAttrGetValueInt(
        mlirArrayAttrGetElement(indices, (intptr_t)i));
  /* Older front ends pad paths to one length with -1. */
  while (depth > owner->position.depth + 1 && path[depth - 1] == -1)
    --depth;
  member->position.path = path;
  member->position.depth = depth;
  return count || ferry_error(ferry_location(owner->op),
                              "a member of '%s' has an empty index path",
                              family->parent->name);
}

static bool collect(Family *family, const Map *owner, Operands operands) {
  Reading *r = family->r;
  MlirAttribute paths =
      ferry_attribute(ferry_as_op(owner->op), "members_index");
  size_t path_count =
      paths.ptr ? (size_t)mlirArrayAttrGetNumElements(paths) : 0;
  if (path_count != operands.count)
    return ferry_error(ferry_location(owner->op),
                       "'%s' has %zu member(s) but %zu index path(s); give one "
                       "path for each member",
                       owner->name, operands.count, path_count);
  for (size_t i = 0; i < operands.count; ++i) {
    MlirValue value = ferry_operand(operands, i);
    if (ferry_table_get(&family->seen, value.ptr))
      continue;
    Operands nested;
    Map *member = ferry_read_map(r, value, &nested);
    if (!member ||
        !read_path(family, owner, mlirArrayAttrGetElement(paths, (intptr_t)i),
                   member))
      return false;
    ferry_table_set(&r->scratch, &family->seen, value.ptr, member);
    member->parent = family->parent;
    /* A member that is itself partial only groups its own members. */
    if (!member->says.partial || member->slot.handle)
      *FERRY_PUSH(r->arena, family->members) = member;
    member->says.partial = false;
    if (nested.count && !collect(family, member, nested))
      return false;
  }
  return true;
}

/* Checks a path against the parent's type. Gives the offset that it leads to,
 * if it passes through records only. An index into an array of records may be a
 * subscript, or a field with the subscript left out, so it ends the check. */
static bool follow_path(const Family *family, Map *member, int64_t *offset) {
  Reader *reader = family->r->reader;
  const Map *parent = family->parent;
  LLVMTypeRef type =
      ferry_shape(reader, ferry_as_type(parent->type.handle))->type;
  *offset = parent->rank ? UNKNOWN_OFFSET : 0;
  for (size_t i = 0; i < member->position.depth; ++i) {
    int64_t index = member->position.path[i];
    bool is_record = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    if (index < 0 || (is_record && index >= LLVMCountStructElementTypes(type)))
      return ferry_error(ferry_location(parent->op),
                         "member index %lld is out of range: that part of '%s' "
                         "has %u field(s)",
                         (long long)index, parent->name,
                         is_record ? LLVMCountStructElementTypes(type) : 0);
    if (!is_record) {
      member->position.is_remote =
          i && LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
          !(member->slot.handle && i + 1 == member->position.depth &&
            member->holder.offset == 0);
      *offset = UNKNOWN_OFFSET;
      return true;
    }
    if (*offset != UNKNOWN_OFFSET)
      *offset +=
          (int64_t)LLVMOffsetOfElement(reader->layout, type, (unsigned)index);
    type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
  }
  return true;
}

static bool locate(const Family *family, const Trace *parent, Map *member) {
  Reader *reader = family->r->reader;
  int64_t by_path = 0;
  if (!follow_path(family, member, &by_path))
    return false;
  Trace address =
      ferry_trace_address(reader, ferry_as_value(member->address.handle));
  Trace slot =
      member->slot.handle
          ? ferry_trace_address(reader, ferry_as_value(member->slot.handle))
          : address;
  member->address_offset = ferry_offset_between(parent, &address);
  member->offset = ferry_offset_between(parent, &slot);
  if (family->parent->slot.handle) {
    member->address_offset = UNKNOWN_OFFSET;
    member->offset = by_path;
  } else if (slot.object != parent->object) {
    member->offset = by_path;
  } else {
    member->position.is_remote = false;
  }
  member->variable.is_element &= slot.object == address.object;
  return true;
}

static int compare_numbers(int64_t a, int64_t b) { return (a > b) - (a < b); }

/* Until maps are listed, `index` is a member's position, which breaks ties. */
static int by_position(const Map *a, const Map *b) {
  return compare_numbers((int64_t)a->index, (int64_t)b->index);
}

static int by_path(const void *left, const void *right) {
  const Map *a = *(Map *const *)left, *b = *(Map *const *)right;
  for (size_t i = 0; i < a->position.depth && i < b->position.depth; ++i)
    if (a->position.path[i] != b->position.path[i])
      return compare_numbers(a->position.path[i], b->position.path[i]);
  int order =
      compare_numbers((int64_t)a->position.depth, (int64_t)b->position.depth);
  return order ? order : by_position(a, b);
}

static int by_offset(const void *left, const void *right) {
  const Map *a = *(Map *const *)left, *b = *(Map *const *)right;
  int order = compare_numbers(a->offset, b->offset);
  return order ? order : by_position(a, b);
}

static bool encloses(const Map *outer, const Map *inner) {
  return outer->position.depth < inner->position.depth &&
         memcmp(outer->position.path, inner->position.path,
                outer->position.depth * sizeof(int64_t)) == 0;
}

/* In path order, whatever encloses a member encloses the one before it, or is
 * that one. */
static void find_enclosers(Reading *r, Map *parent) {
  size_t count = parent->member_count;
  Map **sorted = FERRY_NEW(r->arena, Map *, count);
  memcpy((void *)sorted, (void *)parent->members, count * sizeof(Map *));
  qsort((void *)sorted, count, sizeof(Map *), by_path);
  parent->top_members = FERRY_NEW(r->arena, Map *, count);
  bool in_order = true, offsets_known = true;
  Map *open = NULL;
  for (size_t i = 0; i < count; ++i) {
    Map *member = sorted[i];
    while (open && !encloses(open, member))
      open = open->position.encloser;
    member->position.encloser = open;
    if (open) {
      member->position.is_remote =
          open->position.is_remote || open->slot.handle;
      in_order &= open->index < member->index;
    }
    if (member->slot.handle)
      (open ? open : parent)->holds_slot = true;
    if (member->flags & MAP_ATTACH)
      continue;
    if (!open && !member->position.is_remote) {
      parent->top_members[parent->top_count++] = member;
      offsets_known &= member->offset != UNKNOWN_OFFSET;
    }
    open = member;
  }
  if (offsets_known)
    qsort((void *)parent->top_members, parent->top_count, sizeof(Map *),
          by_offset);
  /* Storage must be mapped and filled before a pointer in it is attached. */
  if (!in_order)
    parent->members = sorted;
}

/* A pointee is named after its descriptor, and a field after its path. */
static void inherit(Reading *r, Map *member, Map *same_address) {
  const Map *parent = member->parent;
  if (member->slot.handle && !member->holder.type.handle && same_address)
    ferry_set_holder(r, member, ferry_as_type(same_address->type.handle));
  if (same_address && member->holder.is_fortran && member->holder.offset == 0 &&
      !same_address->rank && !(member->flags & MAP_ATTACH))
    same_address->base_address = member;
  if (member->says.name)
    return;
  const Map *owner =
      member->position.encloser ? member->position.encloser : parent;
  owner = member->slot.handle && same_address ? same_address : owner;
  member->says.name = owner->says.name;
  member->name = owner->name;
  if (member->slot.handle && same_address &&
      (member->holder.is_fortran ||
       owner->position.depth + 1 > member->position.depth ||
       (owner == parent && parent->member_count == 1)))
    return;
  for (size_t i = owner->position.depth; i < member->position.depth; ++i)
    member->name = ferry_format(r->arena, "%s.%lld", member->name,
                                (long long)member->position.path[i]);
}

/* Paths cannot tell whose a pointee is if a clause names one component of two
 * elements, so any descriptor may be the one that holds it. */
static bool is_descriptor(Reading *r, const Map *member) {
  return ferry_descriptor_rank(
             ferry_shape(r->reader, ferry_as_type(member->type.handle))) >= 0;
}

bool ferry_read_members(Reading *r, Map *parent, Operands operands) {
  Family family = {.r = r, .parent = parent};
  if (ferry_copies_section(parent) || (parent->flags & MAP_ATTACH))
    return ferry_error(ferry_location(parent->op),
                       "'%s' cannot have members: it is %s", parent->name,
                       parent->flags & MAP_ATTACH
                           ? "an attach map"
                           : "a section captured by copy");
  if (!collect(&family, parent, operands))
    return false;
  parent->members = family.members.items;
  parent->member_count = family.members.count;
  if (!parent->member_count)
    return true;

  Trace origin =
      ferry_trace_address(r->reader, ferry_as_value(parent->address.handle));
  for (size_t i = 0; i < parent->member_count; ++i) {
    Map *member = parent->members[i];
    member->index = i;
    if (member->passing == PASS_DESCRIPTOR || ferry_copies_section(member))
      return ferry_error(
          ferry_location(member->op),
          "'%s' is a member, so it cannot be passed privately or "
          "as a section by copy",
          member->name);
    if (!locate(&family, &origin, member))
      return false;
  }
  find_enclosers(r, parent);

  Table variables = {0};
  ferry_table_set(&r->scratch, &variables, parent->address.handle, parent);
  for (size_t i = 0; i < parent->member_count; ++i) {
    Map *member = parent->members[i];
    member->index = SIZE_MAX;
    inherit(r, member,
            member->slot.handle
                ? ferry_table_get(&variables, member->address.handle)
                : NULL);
    if (!member->slot.handle &&
        (member->holds_slot || is_descriptor(r, member)))
      ferry_table_set(&r->scratch, &variables, member->address.handle, member);
  }
  return true;
}
