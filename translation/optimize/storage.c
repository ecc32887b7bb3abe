/* Traces mapped data back to its variable. Flang hands a descriptor from one
 * temporary to the next, so the trace goes through what was stored in each,
 * until it meets an allocatable, an argument or something that it cannot see.
 */
#include "translation/optimize/parts.h"

enum { MAX_TEMPORARIES = 8, MAX_FIELDS = 1024 };

/* The fields of a descriptor, and flang's values for the attribute. */
enum { FIELD_DATA = 0, FIELD_ATTRIBUTE = 5 };
enum { ATTRIBUTE_ALLOCATABLE = 2, ATTRIBUTE_UNKNOWN = -1 };

static bool is_noalias_parameter(MlirValue value) {
  if (!mlirValueIsABlockArgument(value))
    return false;
  MlirBlock block = mlirBlockArgumentGetOwner(value);
  MlirOperation function = mlirBlockGetParentOperation(block);
  if (!ferry_op_is(function, "llvm.func") ||
      ferry_entry_block(function, 0).ptr != block.ptr)
    return false;
  MlirAttribute all = ferry_attribute(function, "arg_attrs");
  return all.ptr &&
         mlirDictionaryAttrGetElementByName(
             mlirArrayAttrGetElement(all, mlirBlockArgumentGetArgNumber(value)),
             mlirStringRefCreateFromCString("llvm.noalias"))
             .ptr;
}

static MlirOperation global_of(Optimizer *o, const Origin *origin) {
  return ferry_find_symbol(&o->reader,
                           (MlirAttribute){origin->variable.object});
}

Origin ferry_origin_of_address(Optimizer *o, MlirValue address) {
  Origin origin = {.variable = ferry_trace_address(&o->reader, address)};
  MlirOperation op = ferry_defining_op(origin.variable.root);
  if (ferry_op_is(op, "llvm.alloca"))
    origin.kind = ORIGIN_LOCAL;
  else if (ferry_op_is(op, "llvm.mlir.addressof") &&
           ferry_op_is(global_of(o, &origin), "llvm.mlir.global"))
    origin.kind = ORIGIN_GLOBAL;
  else if (is_noalias_parameter(origin.variable.root))
    origin.kind = ORIGIN_ARGUMENT;
  return origin;
}

Addresses ferry_addresses_of(Optimizer *o, const Origin *origin) {
  if (origin->kind == ORIGIN_GLOBAL)
    return *(Addresses *)ferry_table_get(&o->survey.addresses,
                                         origin->variable.object);
  Addresses list = {0};
  *FERRY_PUSH(&o->reader.arena, list) = origin->variable.root;
  return list;
}

bool ferry_is_exported(Optimizer *o, const Origin *origin) {
  return origin->kind == ORIGIN_GLOBAL && !ferry_is_whole_program(&o->survey) &&
         !ferry_has_local_linkage(&o->reader, global_of(o, origin));
}

/* The value last inserted as a field of a descriptor, or a null one. */
static MlirValue field_of(Optimizer *o, MlirValue descriptor, int64_t field) {
  if (ferry_shape(&o->reader, mlirValueGetType(descriptor))->descriptor_rank <
      0)
    return (MlirValue){0};
  MlirOperation op = ferry_defining_op(descriptor);
  for (int i = 0; i < MAX_FIELDS && ferry_op_is(op, "llvm.insertvalue"); ++i) {
    if (mlirDenseI64ArrayGetElement(ferry_attribute(op, "position"), 0) ==
        field)
      return mlirOperationGetOperand(op, 1);
    op = ferry_defining_op(mlirOperationGetOperand(op, 0));
  }
  return (MlirValue){0};
}

static int64_t attribute_of(Optimizer *o, MlirValue descriptor) {
  MlirValue value = field_of(o, descriptor, FIELD_ATTRIBUTE);
  if (value.ptr && ferry_op_is(ferry_defining_op(value), "llvm.trunc"))
    value = mlirOperationGetOperand(ferry_defining_op(value), 0);
  int64_t attribute = 0;
  return value.ptr && ferry_constant_integer(value, &attribute)
             ? attribute
             : ATTRIBUTE_UNKNOWN;
}

/* What a local descriptor is set from: a value, or the address of another. */
typedef struct {
  MlirValue value, address;
  size_t count; /* of the ops that set it; the rest describes one of them */
} Setting;

static Setting find_setting(MlirValue descriptor) {
  Setting setting = {0};
  for (MlirOpOperand use = mlirValueGetFirstUse(descriptor);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation op = mlirOpOperandGetOwner(use);
    unsigned operand = mlirOpOperandGetOperandNumber(use);
    if (ferry_op_is(op, "llvm.store") && operand == 1)
      setting = (Setting){.value = mlirOperationGetOperand(op, 0),
                          .count = setting.count + 1};
    else if (ferry_op_is(op, "llvm.intr.memcpy") && operand == 0)
      setting = (Setting){.address = mlirOperationGetOperand(op, 1),
                          .count = setting.count + 1};
  }
  return setting;
}

/* What is known of the descriptor in a variable. */
typedef struct {
  int64_t attribute;
  Origin data;
} Described;

static Described describe(Optimizer *o, MlirValue address, int depth);

static Origin origin_of_pointer(Optimizer *o, MlirValue pointer, int depth) {
  Origin origin = ferry_origin_of_address(o, pointer);
  MlirOperation op = ferry_defining_op(origin.variable.root);
  if (!ferry_op_is(op, "llvm.load"))
    return origin;
  MlirOperation field = ferry_defining_op(mlirOperationGetOperand(op, 0));
  bool in_descriptor =
      ferry_op_is(field, "llvm.getelementptr") &&
      ferry_shape(&o->reader, ferry_type_attribute(field, "elem_type"))
              ->descriptor_rank >= 0;
  if (!in_descriptor ||
      ferry_trace_address(&o->reader, mlirOperationGetResult(field, 0)).offset)
    return origin;
  return describe(o, mlirOperationGetOperand(field, 0), depth + 1).data;
}

/* A variable's attribute never changes, so any one setting tells it. Only a
 * temporary that is set once has the data of what it was set from. */
static Described describe_local(Optimizer *o, Origin variable, int depth) {
  MlirValue address = variable.variable.root;
  Setting setting = find_setting(address);
  Described from = {.attribute = ATTRIBUTE_UNKNOWN};
  if (setting.address.ptr) {
    from = describe(o, setting.address, depth + 1);
  } else if (setting.value.ptr) {
    MlirValue data = field_of(o, setting.value, FIELD_DATA);
    from.attribute = attribute_of(o, setting.value);
    if (data.ptr)
      from.data = origin_of_pointer(o, data, depth);
  }
  bool is_named = ferry_has_attribute(ferry_defining_op(address), "bindc_name");
  if (is_named && from.attribute == ATTRIBUTE_ALLOCATABLE)
    from.data = variable;
  else if (is_named || setting.count != 1)
    from.data = (Origin){0};
  return from;
}

static Described describe_global(Optimizer *o, Origin variable) {
  Described described = {.attribute = ATTRIBUTE_UNKNOWN};
  MlirBlock initializer = ferry_entry_block(global_of(o, &variable), 0);
  if (initializer.ptr)
    described.attribute = attribute_of(
        o, mlirOperationGetOperand(mlirBlockGetTerminator(initializer), 0));
  if (described.attribute == ATTRIBUTE_ALLOCATABLE)
    described.data = variable;
  return described;
}

static Described describe(Optimizer *o, MlirValue address, int depth) {
  Described described = {.attribute = ATTRIBUTE_UNKNOWN};
  Origin variable = ferry_origin_of_address(o, address);
  const Trace *trace = &variable.variable;
  /* A component has an address of its own, even if it comes first. */
  if (!o->reader.from_flang || depth > MAX_TEMPORARIES ||
      trace->root.ptr != address.ptr)
    return described;
  Described *known = ferry_table_get(&o->origins, trace->object);
  if (known)
    return *known;
  variable.is_allocated = true;
  if (variable.kind == ORIGIN_LOCAL)
    described = describe_local(o, variable, depth);
  else if (variable.kind == ORIGIN_GLOBAL)
    described = describe_global(o, variable);
  else if (variable.kind == ORIGIN_ARGUMENT) /* no pointer is noalias */
    described.data = variable;
  known = FERRY_NEW(&o->reader.arena, Described, 1);
  *known = described;
  ferry_table_set(&o->reader.arena, &o->origins, trace->object, known);
  return described;
}

Origin ferry_origin_of_data(Optimizer *o, const Map *map) {
  MlirValue address = ferry_as_value(map->address.handle);
  if (map->mapper || map->is_remote)
    return (Origin){0};
  if (!map->slot.handle)
    return origin_of_pointer(o, address, 0);
  /* A record may begin with a descriptor, and be an argument itself. */
  bool is_alone =
      !map->parent || map->parent->type.handle == map->holder.type.handle;
  return map->holder.is_fortran && is_alone ? describe(o, address, 0).data
                                            : (Origin){0};
}
