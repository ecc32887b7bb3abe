/* Finds what the user wrote for the bounds of a map. Each is followed back
 * through arithmetic, and through flang's temporary descriptors, to variables
 * with names and to the fields of descriptors. One that leads elsewhere is
 * named after its role, such as upper(1). */
#include "translation/explain/report.h"
#include "translation/flang/descriptor.h"

#include "mlir-c/BuiltinTypes.h"

#include <ctype.h>
#include <string.h>

/* For each operand. It bounds the work on arithmetic that reuses its values. */
enum { MOST_STEPS = 256, MOST_COPIES = 8 };

static const Formula *evaluate(Terms *t, MlirValue value);

static int64_t dimension_at(int64_t offset) {
  return (offset - DESCRIPTOR_DIMENSIONS) / DESCRIPTOR_DIMENSION_SIZE;
}

static int64_t field_at(int64_t offset) {
  return (offset - DESCRIPTOR_DIMENSIONS) % DESCRIPTOR_DIMENSION_SIZE /
         (int64_t)sizeof(int64_t);
}

const char *ferry_source_name(const char *symbol) {
  if (strncmp(symbol, "_Q", 2) != 0)
    return symbol;
  const char *name = symbol + strlen(symbol);
  while (!isupper((unsigned char)name[-1]))
    --name;
  return *name ? name : symbol;
}

static bool is_parameter(MlirValue value, MlirOperation *function) {
  if (!mlirValueIsABlockArgument(value))
    return false;
  MlirBlock block = mlirBlockArgumentGetOwner(value);
  *function = mlirBlockGetParentOperation(block);
  return (ferry_op_is(*function, "llvm.func") ||
          ferry_op_is(*function, "func.func")) &&
         block.ptr == ferry_entry_block(*function, 0).ptr;
}

/* The name of a dummy argument, a local or a global; else null. */
static const char *variable_name(MlirValue value) {
  MlirOperation op = ferry_defining_op(value), function;
  if (ferry_op_is(op, "llvm.mlir.addressof"))
    return ferry_source_name(
        mlirFlatSymbolRefAttrGetValue(ferry_attribute(op, "global_name")).data);
  if (op.ptr)
    return ferry_string_attribute(op, "bindc_name").data;
  if (!is_parameter(value, &function))
    return NULL;
  MlirAttribute all = ferry_attribute(function, "arg_attrs");
  if (!all.ptr)
    return NULL;
  MlirAttribute name = mlirDictionaryAttrGetElementByName(
      mlirArrayAttrGetElement(all, mlirBlockArgumentGetArgNumber(value)),
      mlirStringRefCreateFromCString("fir.bindc_name"));
  return name.ptr && mlirAttributeIsAString(name)
             ? mlirStringAttrGetValue(name).data
             : NULL;
}

static bool is_only_loaded(MlirValue address) {
  for (MlirOpOperand use = mlirValueGetFirstUse(address);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use))
    if (!ferry_op_is(mlirOpOperandGetOwner(use), "llvm.load"))
      return false;
  return true;
}

static MlirOperation find_writer(MlirValue temporary) {
  MlirOperation writer = {0};
  for (MlirOpOperand use = mlirValueGetFirstUse(temporary);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    unsigned position = mlirOpOperandGetOperandNumber(use);
    bool is_copy = ferry_op_is(user, "llvm.intr.memcpy");
    if ((is_copy && position == 1) || ferry_op_is(user, "llvm.ptrtoint") ||
        (ferry_op_is(user, "llvm.getelementptr") &&
         is_only_loaded(mlirOperationGetResult(user, 0))))
      continue;
    if (writer.ptr ||
        !(is_copy || (ferry_op_is(user, "llvm.store") && position)))
      return (MlirOperation){0};
    writer = user;
  }
  return writer;
}

/* The one store or copy that fills a temporary; else a null op. */
static MlirOperation only_writer(Terms *t, MlirValue address) {
  Explainer *e = t->explainer;
  MlirOperation alloca = ferry_defining_op(address);
  if (!ferry_op_is(alloca, "llvm.alloca"))
    return (MlirOperation){0};
  MlirOperation writer = {ferry_table_get(&e->writers, address.ptr)};
  if (!writer.ptr) {
    writer = find_writer(address);
    writer = writer.ptr ? writer : alloca;
    ferry_table_set(&e->reader.arena, &e->writers, address.ptr, writer.ptr);
  }
  return writer.ptr == alloca.ptr ? (MlirOperation){0} : writer;
}

static const Formula *element_length(const Terms *t) {
  /* Flang describes a character of unknown length as one byte. */
  if (t->map->element_size <= 1 && t->explainer->reader.from_flang)
    return ferry_name(t->arena, "elem_len");
  return ferry_assuming(t->arena,
                        ferry_number(t->arena, (int64_t)t->map->element_size),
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

/* A field of a descriptor that is built from its parts. */
static const Formula *inserted_field(Terms *t, MlirValue whole,
                                     int64_t offset) {
  int64_t path[] = {DESCRIPTOR_DIMENSIONS_FIELD, dimension_at(offset),
                    field_at(offset)};
  intptr_t length = 3;
  if (offset == DESCRIPTOR_ELEMENT_LENGTH)
    path[0] = length = 1;
  for (MlirOperation op = ferry_defining_op(whole);
       ferry_op_is(op, "llvm.insertvalue") && t->steps_left-- > 0;
       op = ferry_defining_op(mlirOperationGetOperand(op, 0))) {
    MlirAttribute position = ferry_attribute(op, "position");
    intptr_t count = mlirDenseArrayGetNumElements(position), same = 0;
    while (same < count && same < length &&
           mlirDenseI64ArrayGetElement(position, same) == path[same])
      ++same;
    if (same == count)
      return same == length ? evaluate(t, mlirOperationGetOperand(op, 1))
                            : NULL;
  }
  return NULL;
}

static const Formula *descriptor_field(Terms *t, MlirValue descriptor,
                                       int64_t offset) {
  MlirOperation writer = only_writer(t, descriptor);
  for (int i = 0; i < MOST_COPIES && ferry_op_is(writer, "llvm.intr.memcpy");
       ++i) {
    descriptor = mlirOperationGetOperand(writer, 1);
    writer = only_writer(t, descriptor);
  }
  if (ferry_op_is(writer, "llvm.store")) {
    const Formula *part =
        inserted_field(t, mlirOperationGetOperand(writer, 0), offset);
    if (part)
      return part;
  }
  Trace trace = ferry_trace_address(&t->explainer->reader, descriptor);
  if (!t->descriptor.object && offset == t->own_extent)
    t->descriptor = trace;
  if (trace.base == t->descriptor.base && trace.offset == t->descriptor.offset)
    return ferry_own_field(t, offset);
  const char *name = variable_name(descriptor);
  int64_t field = field_at(offset);
  if (!name || offset < DESCRIPTOR_DIMENSIONS || field == DIMENSION_STRIDE)
    return NULL;
  return ferry_name(t->arena,
                    ferry_format(t->arena, "%s(%s,%d)",
                                 field == DIMENSION_EXTENT ? "size" : "lbound",
                                 name, (int)dimension_at(offset) + 1));
}

static const Formula *evaluate_load(Terms *t, MlirValue address) {
  Reader *reader = &t->explainer->reader;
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
  if (shape->descriptor_rank < 0 || start.base != field.base ||
      offset >= shape->size ||
      (offset < DESCRIPTOR_DIMENSIONS && offset != DESCRIPTOR_ELEMENT_LENGTH))
    return NULL;
  return descriptor_field(t, descriptor, (int64_t)offset);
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
  MlirOperation function;
  if (!is_parameter(value, &function))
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

Terms ferry_name_bounds(Explainer *explainer, Arena *arena, const Map *map) {
  Terms t = {.explainer = explainer, .arena = arena, .map = map};
  /* Extents come first: the other bounds are often computed from them, and the
   * descriptor that they are read from is the map's own. */
  for (size_t d = 0; d < map->rank; ++d) {
    t.own_extent = ferry_dimension_offset((int64_t)d, DIMENSION_EXTENT);
    name_operand(&t, map->bounds[d].extent, "extent", d);
  }
  if (!t.descriptor.object)
    t.descriptor = ferry_trace_address(&explainer->reader,
                                       ferry_as_value(map->address.handle));
  for (size_t d = 0; d < map->rank; ++d) {
    name_operand(&t, map->bounds[d].lower, "lower", d);
    name_operand(&t, map->bounds[d].upper, "upper", d);
    name_operand(&t, map->bounds[d].stride, "stride", d);
  }
  return t;
}
