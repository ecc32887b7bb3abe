/* Finds what the user wrote for the bounds of a map. Each is followed back
 * through arithmetic, and through flang's temporary descriptors, to variables
 * with names and to the fields of descriptors. One that leads elsewhere is
 * named after its role, such as upper(1). */
#include "translation/explain/report.h"

#include "mlir-c/BuiltinTypes.h"
#include "llvm-c/Core.h"

/* For each operand. It bounds the work on arithmetic that reuses its values. */
enum { MOST_STEPS = 256 };

static const Formula *evaluate(Terms *t, MlirValue value);

static int64_t dimension_at(int64_t offset) {
  return (offset - DESCRIPTOR_DIMENSIONS) / DESCRIPTOR_DIMENSION_SIZE;
}

static int64_t field_at(int64_t offset) {
  return (offset - DESCRIPTOR_DIMENSIONS) % DESCRIPTOR_DIMENSION_SIZE /
         (int64_t)sizeof(int64_t);
}

static const char *variable_name(MlirValue value) {
  const char *name = ferry_variable_name(value);
  return name ? ferry_source_name(name) : NULL;
}

static const Formula *element_length(const Terms *t) {
  if (ferry_is_string(&t->p->reader, t->map))
    return ferry_name(t->arena, "elem_len");
  uint64_t size = t->map->array.element_size;
  /* Data without bounds may have the type of their whole array. */
  Reader *reader = &t->p->reader;
  LLVMTypeRef type =
      ferry_shape(reader, ferry_as_type(t->map->type.handle))->type;
  while (!t->map->rank && LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
         LLVMGetElementType(type) != LLVMInt8TypeInContext(reader->context)) {
    type = LLVMGetElementType(type);
    size = LLVMABISizeOfType(reader->layout, type);
  }
  return ferry_assuming(t->arena, ferry_number(t->arena, (int64_t)size),
                        ASSUME_DECLARED_TYPE);
}

const Formula *ferry_own_field(const Terms *t, int64_t offset) {
  Arena *arena = t->arena;
  if (offset == DESCRIPTOR_ELEMENT_LENGTH)
    return element_length(t);
  int64_t d = dimension_at(offset);
  if (offset < DESCRIPTOR_DIMENSIONS || d >= DESCRIPTOR_HIGHEST_RANK)
    return NULL;
  int64_t field = field_at(offset);
  if (field != DIMENSION_STRIDE)
    return ferry_name(
        arena, ferry_format(arena, "%s(%d)",
                            field == DIMENSION_EXTENT ? "extent" : "lbound",
                            (int)d + 1));
  const Formula *stride = element_length(t);
  for (int64_t i = 0; i < d; ++i) {
    const Formula *extent = NULL;
    if ((size_t)i < t->map->rank && t->map->bounds[i].extent.handle)
      extent = ferry_table_get(&t->known, t->map->bounds[i].extent.handle);
    if (!extent)
      extent = ferry_own_field(t, ferry_dimension_offset(i, DIMENSION_EXTENT));
    stride = ferry_product(arena, stride, extent);
  }
  return ferry_assuming(arena, stride, ASSUME_CONTIGUOUS);
}

static bool is_same_place(const Address *a, const Address *b) {
  return ferry_same_object(a, b) && a->subscripted == b->subscripted &&
         a->offset.low == b->offset.low;
}

/* `at` is the field's address. Temporaries are seen through. */
static const Formula *descriptor_field(Terms *t, Address at, int64_t offset) {
  Content content = ferry_content(t->p, at, sizeof(int64_t), LOOK_IN_LOCALS);
  const Formula *part = content.value.ptr ? evaluate(t, content.value) : NULL;
  if (part)
    return part;
  at = ferry_offset_by(content.at, ferry_exactly(-offset));
  if (!t->descriptor.object && offset == t->own_extent)
    t->descriptor = at;
  if (is_same_place(&at, &t->descriptor))
    return ferry_own_field(t, offset);
  const char *name =
      at.is_indirect || at.in_record || at.offset.low || !at.root.ptr
          ? NULL
          : variable_name(at.root);
  int64_t field = field_at(offset);
  if (!name || offset < DESCRIPTOR_DIMENSIONS || field == DIMENSION_STRIDE)
    return NULL;
  return ferry_name(t->arena,
                    ferry_format(t->arena, "%s(%s,%d)",
                                 field == DIMENSION_EXTENT ? "size" : "lbound",
                                 name, (int)dimension_at(offset) + 1));
}

static const Formula *evaluate_load(Terms *t, MlirValue address) {
  Reader *reader = &t->p->reader;
  MlirOperation gep = ferry_defining_op(address);
  if (!ferry_op_is(gep, "llvm.getelementptr")) {
    const char *name = variable_name(address);
    return name ? ferry_name(t->arena, name) : NULL;
  }
  const Shape *shape =
      ferry_shape(reader, ferry_type_attribute(gep, "elem_type"));
  MlirValue descriptor = mlirOperationGetOperand(gep, 0);
  Trace start = ferry_trace_address(reader, descriptor);
  Trace field = ferry_trace_address(reader, address);
  uint64_t offset = (uint64_t)field.offset - (uint64_t)start.offset;
  if (ferry_descriptor_rank(shape) < 0 || start.base != field.base ||
      offset >= shape->size ||
      (offset < DESCRIPTOR_DIMENSIONS && offset != DESCRIPTOR_ELEMENT_LENGTH))
    return NULL;
  return descriptor_field(t, ferry_resolve(t->p, address), (int64_t)offset);
}

static bool is_zero(MlirValue value) {
  int64_t number = 0;
  return ferry_constant_integer(value, &number) && number == 0;
}

/* Fortran takes a negative extent for 0: x > 0 ? x : 0. */
static const Formula *evaluate_select(Terms *t, MlirOperation op) {
  enum { SIGNED_GREATER = 4 };
  MlirOperation test = ferry_defining_op(mlirOperationGetOperand(op, 0));
  MlirValue value = mlirOperationGetOperand(op, 1);
  if (!ferry_op_is(test, "llvm.icmp") ||
      mlirIntegerAttrGetValueInt(ferry_attribute(test, "predicate")) !=
          SIGNED_GREATER ||
      mlirOperationGetOperand(test, 0).ptr != value.ptr ||
      !is_zero(mlirOperationGetOperand(test, 1)) ||
      !is_zero(mlirOperationGetOperand(op, 2)))
    return NULL;
  const Formula *f = evaluate(t, value);
  int64_t number = 0;
  if (!ferry_is_number(f, &number))
    return ferry_assuming(t->arena, f, ASSUME_NOT_EMPTY);
  return number < 0 ? ferry_number(t->arena, 0) : f;
}

/* Flang branches around the bounds of an optional argument. The branch that is
 * taken when its address is not null ends in a plain jump. */
static const Formula *evaluate_join(Terms *t, MlirValue value) {
  enum { NOT_EQUAL = 1 };
  MlirBlock block = mlirBlockArgumentGetOwner(value);
  MlirOperation jump = {0}, fork = {0};
  if (mlirBlockGetNumPredecessors(block) != 2)
    return NULL;
  for (intptr_t i = 0; i < 2; ++i) {
    MlirOperation end =
        mlirBlockGetTerminator(mlirBlockGetPredecessor(block, i));
    *(ferry_op_is(end, "llvm.br") ? &jump : &fork) = end;
  }
  if (!jump.ptr || !ferry_op_is(fork, "llvm.cond_br") ||
      mlirOperationGetSuccessor(fork, 1).ptr != block.ptr)
    return NULL;
  MlirOperation test = ferry_defining_op(mlirOperationGetOperand(fork, 0));
  if (!ferry_op_is(test, "llvm.icmp") ||
      mlirIntegerAttrGetValueInt(ferry_attribute(test, "predicate")) !=
          NOT_EQUAL ||
      !ferry_op_is(ferry_defining_op(mlirOperationGetOperand(test, 0)),
                   "llvm.ptrtoint") ||
      !is_zero(mlirOperationGetOperand(test, 1)))
    return NULL;
  MlirValue present =
      mlirOperationGetOperand(jump, mlirBlockArgumentGetArgNumber(value));
  return ferry_assuming(t->arena, evaluate(t, present), ASSUME_PRESENT);
}

static const Formula *evaluate_argument(Terms *t, MlirValue value) {
  if (!ferry_parameter_owner(value).ptr)
    return evaluate_join(t, value);
  const char *name = variable_name(value);
  return ferry_name(
      t->arena, name ? name
                     : ferry_format(t->arena, "arg%d",
                                    (int)mlirBlockArgumentGetArgNumber(value)));
}

/* Fortran's size() and lbound() narrow a descriptor's field to 32 bits. */
static bool is_default_integer(MlirOperation op) {
  if (!ferry_op_is(op, "llvm.trunc"))
    return false;
  MlirType type = mlirValueGetType(mlirOperationGetResult(op, 0));
  return mlirTypeIsAInteger(type) && mlirIntegerTypeGetWidth(type) == 32;
}

static const Formula *evaluate(Terms *t, MlirValue value) {
  static const struct {
    const char *name;
    Operation *apply;
  } arithmetic[] = {{"llvm.add", ferry_sum},
                    {"llvm.sub", ferry_difference},
                    {"llvm.mul", ferry_product},
                    {"llvm.sdiv", ferry_quotient}};
  const Formula *known = ferry_table_get(&t->known, value.ptr);
  int64_t number = 0;
  if (known || t->steps_left-- <= 0)
    return known;
  if (ferry_constant_integer(value, &number))
    return ferry_number(t->arena, number);
  MlirOperation op = ferry_defining_op(value);
  if (!op.ptr)
    return evaluate_argument(t, value);
  if (ferry_op_is(op, "llvm.load"))
    return evaluate_load(t, mlirOperationGetOperand(op, 0));
  t->own_extent = 0;
  if (ferry_op_is(op, "llvm.sext") || is_default_integer(op))
    return evaluate(t, mlirOperationGetOperand(op, 0));
  if (ferry_op_is(op, "llvm.select"))
    return evaluate_select(t, op);
  for (size_t i = 0; i < sizeof arithmetic / sizeof *arithmetic; ++i) {
    if (!ferry_op_is(op, arithmetic[i].name))
      continue;
    const Formula *a = evaluate(t, mlirOperationGetOperand(op, 0));
    const Formula *b = evaluate(t, mlirOperationGetOperand(op, 1));
    return arithmetic[i].apply(t->arena, a, b);
  }
  return NULL;
}

static void name_operand(Terms *t, Value operand, const char *role, size_t d) {
  if (!operand.handle)
    return;
  t->steps_left = MOST_STEPS;
  const Formula *f = evaluate(t, ferry_as_value(operand.handle));
  if (!f)
    f = ferry_name(t->arena, ferry_format(t->arena, "%s(%zu)", role, d + 1));
  ferry_table_set(t->arena, &t->known, operand.handle, f);
}

Terms ferry_name_bounds(Program *p, Arena *arena, const Map *map) {
  Terms t = {.p = p, .arena = arena, .map = map};
  /* Extents come first: the other bounds are often computed from them, and the
   * descriptor that they are read from is the map's own. */
  for (size_t d = 0; d < map->rank; ++d) {
    t.own_extent = ferry_dimension_offset((int64_t)d, DIMENSION_EXTENT);
    name_operand(&t, map->bounds[d].extent, "extent", d);
  }
  if (!t.descriptor.object)
    t.descriptor = ferry_resolve(p, ferry_as_value(map->address.handle));
  for (size_t d = 0; d < map->rank; ++d) {
    name_operand(&t, map->bounds[d].lower, "lower", d);
    name_operand(&t, map->bounds[d].upper, "upper", d);
    name_operand(&t, map->bounds[d].stride, "stride", d);
  }
  return t;
}
