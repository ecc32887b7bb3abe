/* Whether two pieces of data share storage. Addresses tell where they can, and
 * pools otherwise. A pointer whose target is not known may lead to any data
 * that a pointer can reach. */
#include "translation/analysis/analysis.h"

#include "llvm-c/Core.h"

Owner ferry_owner(Program *p, const Address *at) {
  MlirValue root = at->root;
  if (!root.ptr || at->variable ||
      (at->is_indirect &&
       (at->is_borrowed || at->slot || !p->reader.habits->describes_arrays)))
    return OWNER_UNKNOWN;
  /* The mark on a descriptor holds for its data, unless those are a target. */
  if (ferry_parameter_attribute(root, "llvm.noalias").ptr)
    return at->is_indirect && ferry_is_target(root) ? OWNER_UNKNOWN
                                                    : OWNER_ARGUMENT;
  if (at->is_indirect && !ferry_is_allocatable(p, root))
    return OWNER_UNKNOWN;
  if (ferry_op_is(ferry_defining_op(root), "llvm.alloca"))
    return OWNER_LOCAL;
  if (ferry_global_of(&p->reader, root).ptr)
    return OWNER_GLOBAL;
  return ferry_is_allocation(root) ? OWNER_HEAP : OWNER_UNKNOWN;
}

int64_t ferry_object_size(Program *p, const Address *at) {
  Owner owner = at->is_indirect ? OWNER_UNKNOWN : ferry_owner(p, at);
  MlirOperation op =
      owner >= OWNER_LOCAL ? ferry_defining_op(at->root) : (MlirOperation){0};
  if (!op.ptr || mlirOperationGetNumOperands(op) > 1)
    return 0;
  Range size = ferry_exactly(
      owner == OWNER_HEAP
          ? 1
          : (int64_t)ferry_variable_shape(&p->reader, at->root)->size);
  if (mlirOperationGetNumOperands(op))
    size = ferry_multiply_ranges(
        size, ferry_range(p, mlirOperationGetOperand(op, 0)));
  return ferry_is_exact(size) ? size.low : 0;
}

static const Shape *record_type(Program *p, MlirValue root, int depth);

static const Shape *type_in_use(Program *p, MlirOpOperand use, int depth) {
  MlirOperation op = mlirOpOperandGetOwner(use);
  intptr_t index = mlirOpOperandGetOperandNumber(use);
  if (ferry_op_is(op, "llvm.getelementptr"))
    return ferry_shape(&p->reader, ferry_type_attribute(op, "elem_type"));
  MlirOperation callee = {0};
  if (ferry_op_is(op, "llvm.call") && depth)
    callee = ferry_find_symbol(&p->reader, ferry_attribute(op, "callee"));
  MlirBlock body = ferry_op_is(callee, "llvm.func")
                       ? ferry_entry_block(callee, 0)
                       : (MlirBlock){0};
  return body.ptr && index < mlirBlockGetNumArguments(body)
             ? record_type(p, mlirBlockGetArgument(body, index), depth - 1)
             : NULL;
}

/* A parameter has no type, but the way to any of its components has, here or up
 * to `depth` calls further in. */
static const Shape *record_type(Program *p, MlirValue root, int depth) {
  enum { MAX_USES = 64 };
  const Shape *shape = ferry_table_get(&p->record_types, root.ptr);
  if (shape)
    return shape;
  shape = ferry_variable_shape(&p->reader, root);
  ferry_table_set(p->arena, &p->record_types, root.ptr, shape);
  MlirOpOperand use = mlirValueGetFirstUse(root);
  for (int i = 0; i < MAX_USES && !mlirOpOperandIsNull(use) && !shape->type;
       ++i, use = mlirOpOperandGetNextUse(use)) {
    const Shape *used = type_in_use(p, use, depth);
    if (used && used->type && ferry_is_derived_type(used->type))
      shape = used;
  }
  ferry_table_set(p->arena, &p->record_types, root.ptr, shape);
  return shape;
}

Owner ferry_promised_owner(Program *p, const Address *at) {
  enum { MAX_CALLS = 4 };
  Owner owner = ferry_owner(p, at);
  if (owner || !p->reader.habits->describes_arrays || !at->is_indirect ||
      at->is_aliased || at->variable || !at->root.ptr || at->slot < 0 ||
      !ferry_is_allocatable_at(&p->reader,
                               record_type(p, at->root, MAX_CALLS)->type,
                               (uint64_t)at->slot))
    return owner;
  return ferry_owner(p, &(Address){.object = at->object, .root = at->root});
}

bool ferry_is_outside_arrays(Program *p, const Data *data) {
  if (!p->reader.habits->describes_arrays || data->at.is_indirect ||
      !data->at.root.ptr || data->bytes.begin < 0)
    return false;
  const Shape *shape = ferry_variable_shape(&p->reader, data->at.root);
  LLVMTypeRef type = shape->type;
  uint64_t first = (uint64_t)data->bytes.begin, end = (uint64_t)data->bytes.end;
  if (!type || ferry_object_size(p, &data->at) != (int64_t)shape->size)
    return false;
  while (ferry_is_derived_type(type) &&
         first < LLVMABISizeOfType(p->reader.layout, type)) {
    unsigned field = LLVMElementAtOffset(p->reader.layout, type, first);
    uint64_t offset = LLVMOffsetOfElement(p->reader.layout, type, field);
    first -= offset;
    end -= offset;
    type = LLVMStructGetTypeAtIndex(type, field);
  }
  return LLVMGetTypeKind(type) != LLVMArrayTypeKind &&
         end <= LLVMABISizeOfType(p->reader.layout, type);
}

/* Given the owners of the two. A descriptor is not among its own data. What an
 * allocatable holds may have been moved there, after a pointer was aimed at it.
 * A local variable is younger than the arguments of its function. */
static bool is_apart(const Address *a, Owner own, const Address *b,
                     Owner other) {
  if (a->object == b->object)
    return own && other;
  if (own >= OWNER_LOCAL && other >= OWNER_LOCAL)
    return !(a->is_indirect && b->is_borrowed) &&
           !(b->is_indirect && a->is_borrowed);
  return own >= OWNER_LOCAL && other == OWNER_ARGUMENT && !a->is_borrowed &&
         !b->is_borrowed && own != OWNER_GLOBAL &&
         ferry_is_within(ferry_defining_op(a->root),
                         ferry_parameter_owner(b->root));
}

static bool is_reachable(const Pool *pool) {
  return pool && (pool->is_outside || pool->is_pointee);
}

Sharing ferry_sharing(Program *p, const Data *a, const Data *b) {
  const Address *x = &a->at, *y = &b->at;
  if (ferry_same_object(x, y))
    return ferry_overlaps(a->bytes, b->bytes) ? SHARING_CERTAIN : SHARING_NONE;
  if (a->pool != b->pool && !(is_reachable(a->pool) && is_reachable(b->pool)))
    return SHARING_NONE;
  Owner of_x = ferry_owner(p, x), of_y = ferry_owner(p, y);
  if (!a->pool || is_apart(x, of_x, y, of_y) || is_apart(y, of_y, x, of_x))
    return SHARING_NONE;
  if (a->pool != b->pool)
    return SHARING_UNLIKELY;
  /* An allocatable component is as much its record's own as any other. */
  Address own_x = *x, own_y = *y;
  Owner promised_x = ferry_promised_owner(p, x);
  Owner promised_y = ferry_promised_owner(p, y);
  own_x.is_borrowed &= promised_x == of_x;
  own_y.is_borrowed &= promised_y == of_y;
  of_x = promised_x;
  of_y = promised_y;
  if (is_apart(&own_x, of_x, &own_y, of_y) ||
      is_apart(&own_y, of_y, &own_x, of_x))
    return SHARING_UNLIKELY;
  /* The outside is one pool with all that it points to, for no reason in sight.
   * Still, programs pass one array for two arguments, whatever Fortran says. */
  bool is_promised =
      (of_x == OWNER_ARGUMENT || of_y == OWNER_ARGUMENT) && x->root.ptr &&
      y->root.ptr &&
      ferry_parameter_owner(x->root).ptr == ferry_parameter_owner(y->root).ptr;
  bool is_own_target =
      x->object == y->object && x->is_indirect != y->is_indirect;
  return a->pool->is_outside && (is_promised || is_own_target)
             ? SHARING_UNLIKELY
             : SHARING_POSSIBLE;
}
