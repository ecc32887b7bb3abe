/* Finds the variable behind a map's address: its name, whether it is declare
 * target, and whether it is an argument that the caller may have left out. */
#include "translation/read/parts.h"

/* The attributes of a function's parameter; null for any other value. */
static MlirAttribute parameter_attributes(const Reading *r, MlirValue value,
                                          bool *is_parameter) {
  *is_parameter = mlirValueIsABlockArgument(value) &&
                  mlirBlockArgumentGetOwner(value).ptr ==
                      ferry_entry_block(r->function, 0).ptr;
  MlirAttribute all = *is_parameter ? ferry_attribute(r->function, "arg_attrs")
                                    : (MlirAttribute){0};
  if (!all.ptr || !mlirAttributeIsAArray(all) ||
      mlirBlockArgumentGetArgNumber(value) >= mlirArrayAttrGetNumElements(all))
    return (MlirAttribute){0};
  return mlirArrayAttrGetElement(all, mlirBlockArgumentGetArgNumber(value));
}

static MlirAttribute entry(MlirAttribute dictionary, const char *name) {
  if (!dictionary.ptr || !mlirAttributeIsADictionary(dictionary))
    return (MlirAttribute){0};
  return mlirDictionaryAttrGetElementByName(
      dictionary, mlirStringRefCreateFromCString(name));
}

/* Whether the function has an optional parameter, or is an internal procedure,
 * whose host may have one. */
static bool sees_optionals(Reading *r) {
  MlirAttribute all = ferry_attribute(r->function, "arg_attrs");
  if (!all.ptr || !mlirAttributeIsAArray(all))
    return false;
  Table *known = &r->reader->optionals;
  const char *answer = ferry_table_get(known, all.ptr);
  if (answer)
    return *answer == 'y';
  answer = "no";
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(all); ++i) {
    MlirAttribute one = mlirArrayAttrGetElement(all, i);
    if (entry(one, "fir.optional").ptr || entry(one, "fir.host_assoc").ptr)
      answer = "yes";
  }
  ferry_table_set(&r->reader->arena, known, all.ptr, answer);
  return *answer == 'y';
}

static MlirStringRef name_of(MlirOperation op, MlirAttribute attributes) {
  MlirAttribute name = entry(attributes, "fir.bindc_name");
  if (name.ptr && mlirAttributeIsAString(name))
    return mlirStringAttrGetValue(name);
  if (ferry_op_is(op, "llvm.mlir.addressof"))
    return mlirFlatSymbolRefAttrGetValue(ferry_attribute(op, "global_name"));
  return op.ptr ? ferry_string_attribute(op, "bindc_name") : (MlirStringRef){0};
}

static void identify_global(Reading *r, Map *map, MlirOperation address,
                            bool is_at_start) {
  MlirOperation global =
      ferry_find_symbol(r->reader, ferry_attribute(address, "global_name"));
  if (!ferry_op_is(global, "llvm.mlir.global"))
    return;
  GlobalKind kind = ferry_read_global_kind(r->reader, global);
  /* A declare-target variable is not firstprivate by default. Flang misses that
   * for the members of a common block. */
  if (kind != GLOBAL_NONE && map->by_copy && (map->flags & MAP_IMPLICIT)) {
    map->by_copy = false;
    map->flags |= kind == GLOBAL_LINK ? MAP_MOTION : 0;
  }
  if (is_at_start && !map->by_copy) {
    map->global = global.ptr;
    map->global_kind = kind;
    /* Flang's module files do not record declare target. */
    map->may_be_link = r->reader->from_flang && !r->construct->unified_memory &&
                       !ferry_has_attribute(global, "omp.declare_target") &&
                       !ferry_has_attribute(global, "value") &&
                       mlirBlockIsNull(ferry_entry_block(global, 0));
  }
}

void ferry_identify_variable(Reading *r, Map *map) {
  Trace trace =
      ferry_trace_address(r->reader, ferry_as_value(map->address.handle));
  MlirOperation op = ferry_defining_op(trace.root);
  bool is_parameter = false;
  MlirAttribute attributes = parameter_attributes(r, trace.root, &is_parameter);

  map->is_named = map->name != NULL;
  if (!map->name) {
    MlirStringRef name = name_of(op, attributes);
    map->name = name.length                              ? name.data
                : r->construct->kind == CONSTRUCT_MAPPER ? "element"
                : r->reader->from_flang                  ? "temporary"
                                                         : "unknown";
  }

  bool is_global = ferry_op_is(op, "llvm.mlir.addressof");
  if (is_global)
    identify_global(r, map, op,
                    trace.base == trace.object && trace.offset == 0);

  /* Flang marks only the parameter, and reaches it through records, branches
   * and region arguments. Any address of such an origin may be null. */
  if (is_parameter
          ? entry(attributes, "fir.optional").ptr != NULL
          : !is_global && !ferry_op_is(op, "llvm.alloca") && sees_optionals(r))
    map->guard.handle = trace.root.ptr;

  map->is_temporary =
      r->reader->from_flang && ferry_op_is(op, "llvm.alloca") &&
      trace.base == trace.object && trace.offset == 0 &&
      !ferry_has_attribute(op, "bindc_name") &&
      ferry_shape(r->reader, ferry_type_attribute(op, "elem_type"))->pointers;
  map->in_mapped_object =
      r->construct->kind == CONSTRUCT_MAPPER && is_parameter;
}
