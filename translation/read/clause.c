/* Reads the clauses that several constructs have. In a list of maps, an operand
 * that is a member of another operand belongs to that parent, and a member need
 * not be an operand at all. */
#include "translation/read/reading.h"

/* Marks the members of the map `value`, and theirs. */
static void mark_members(Reading *r, Table *members, MlirValue value,
                         int depth) {
  MlirOperation op = ferry_defining_op(value);
  /* A map with members has more operands than its address. */
  if (!op.ptr || mlirOperationGetNumOperands(op) < 2 ||
      depth > MAX_MEMBER_DEPTH || !ferry_op_is(op, "omp.map.info"))
    return;
  Operands own = ferry_group(op, PART_MEMBERS);
  for (size_t i = 0; i < own.count; ++i) {
    MlirValue member = ferry_operand(own, i);
    MlirOperation key = ferry_defining_op(member);
    if (!key.ptr || ferry_table_get(members, key.ptr))
      continue;
    ferry_table_set(&r->scratch, members, key.ptr, key.ptr);
    mark_members(r, members, member, depth + 1);
  }
}

static Map *read_root(Reading *r, Table *by_op, MlirValue value) {
  Operands members;
  Map *map = ferry_read_map(r, value, &members);
  if (!map || (members.count && !ferry_read_members(r, map, members)))
    return NULL;
  for (size_t i = 0; i < map->member_count; ++i)
    if (!ferry_table_get(by_op, map->members[i]->op))
      ferry_table_set(&r->scratch, by_op, map->members[i]->op, map->members[i]);
  return map;
}

bool ferry_read_clause(Reading *r, Operands operands, intptr_t first_argument,
                       Purpose purpose, Clause *clause) {
  size_t first = r->maps.count;
  *clause =
      (Clause){FERRY_NEW(r->arena, Map *, operands.count), operands.count};
  Table members = {0}, by_op = {0};
  for (size_t i = 0; i < operands.count; ++i)
    mark_members(r, &members, ferry_operand(operands, i), 0);

  for (size_t i = 0; i < operands.count; ++i) {
    MlirValue value = ferry_operand(operands, i);
    MlirOperation op = ferry_defining_op(value);
    if (op.ptr && ferry_table_get(&members, op.ptr))
      continue;
    clause->items[i] = read_root(r, &by_op, value);
    if (!clause->items[i])
      return false;
  }

  for (size_t i = 0; i < operands.count; ++i) {
    MlirValue value = ferry_operand(operands, i);
    Map *map = clause->items[i];
    if (!map)
      map = ferry_table_get(&by_op, ferry_defining_op(value).ptr);
    /* A partial member is dissolved into its parent. As an operand, it is
     * mapped once more, for the sake of its block argument. */
    if (!map)
      map = read_root(r, &by_op, value);
    if (!map)
      return false;
    clause->items[i] = map;
    ferry_list_map(r, map);
    if (first_argument >= 0)
      map->is_used |= ferry_is_used(mlirBlockGetArgument(
          ferry_entry_block(operands.op, 0), first_argument + (intptr_t)i));
  }
  for (size_t i = 0; i < operands.count; ++i)
    for (size_t m = 0; m < clause->items[i]->member_count; ++m)
      ferry_list_map(r, clause->items[i]->members[m]);
  for (size_t i = first; i < r->maps.count; ++i)
    r->maps.items[i]->purpose = purpose;
  return true;
}

void ferry_read_dependences(Reading *r, Operands variables) {
  static const Word kinds[] = {
      {"taskdependin", 1},       {"taskdependout", 3},
      {"taskdependinout", 3},    {"taskdependmutexinoutset", 4},
      {"taskdependinoutset", 8}, {0}};
  MlirAttribute all = ferry_attribute(variables.op, "depend_kinds");
  Dependence *list = FERRY_NEW(r->arena, Dependence, variables.count);
  for (size_t i = 0; i < variables.count; ++i) {
    list[i].address.handle = ferry_operand(variables, i).ptr;
    list[i].kind = (uint8_t)ferry_read_words(
        r->reader, mlirArrayAttrGetElement(all, (intptr_t)i), kinds);
  }
  r->construct->dependences = list;
  r->construct->dependence_count = variables.count;
  r->construct->nowait = ferry_has_attribute(variables.op, "nowait");
}
