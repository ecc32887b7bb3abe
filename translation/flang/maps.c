/* What flang's maps leave unsaid, or say in a way of their own. */
#include "translation/flang/flang.h"

#include "translation/plan/flags.h"

#include "llvm-c/Core.h"

/* Wider characters show only in that flang gives their last offset as their
 * extent too. */
bool ferry_is_string(const Reader *reader, const Map *map) {
  if (!reader->habits->bounds_strings || map->array.is_typed)
    return false;
  const Bounds *last = map->rank ? &map->bounds[map->rank - 1] : NULL;
  return map->array.element_size <= 1 ||
         (last && last->lower.is_constant && !last->lower.constant &&
          last->upper.handle && last->upper.handle == last->extent.handle);
}

/* Whether a function has an optional parameter, or is an internal procedure,
 * whose host may have one. */
static bool sees_optionals(Reader *reader, MlirOperation function) {
  bool *answer = ferry_table_get(&reader->optionals, function.ptr);
  if (answer)
    return *answer;
  answer = FERRY_NEW(&reader->arena, bool, 1);
  ferry_table_set(&reader->arena, &reader->optionals, function.ptr, answer);
  MlirBlock entry = ferry_entry_block(function, 0);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(entry); ++i) {
    MlirValue parameter = mlirBlockGetArgument(entry, i);
    *answer |= ferry_parameter_attribute(parameter, "fir.optional").ptr ||
               ferry_parameter_attribute(parameter, "fir.host_assoc").ptr;
  }
  return *answer;
}

/* Flang marks only the parameter, and reaches it through records, branches and
 * region arguments. Any address of such an origin may be null, unless a repair
 * has seen the variable's declaration. */
static bool may_be_absent(Reader *reader, const Construct *c, const Map *map,
                          MlirValue root) {
  MlirOperation op = ferry_defining_op(root);
  if (ferry_has_attribute(ferry_as_op(map->op), "ferry.never_absent") ||
      ferry_op_is(op, "llvm.alloca") || ferry_op_is(op, "llvm.mlir.addressof"))
    return false;
  if (ferry_parameter_owner(root).ptr)
    return ferry_parameter_attribute(root, "fir.optional").ptr != NULL;
  MlirOperation function = ferry_ancestor(ferry_as_op(c->op), "llvm.func");
  return function.ptr && sees_optionals(reader, function);
}

static void interpret_variable(Reader *reader, const Construct *c, Map *map) {
  Variable *variable = &map->variable;
  MlirValue root =
      ferry_trace_address(reader, ferry_as_value(map->address.handle)).root;
  MlirOperation global = ferry_as_op(variable->global);
  if (may_be_absent(reader, c, map, root))
    variable->guard.handle = root.ptr;
  variable->has_descriptors =
      !map->slot.handle &&
      ferry_has_attribute(ferry_as_op(map->op), "ferry.among_descriptors");
  variable->is_temporary = reader->habits->names_its_variables &&
                           variable->is_whole && ferry_is_temporary(root) &&
                           ferry_variable_shape(reader, root)->pointers;
  variable->may_be_link = reader->habits->forgets_link && global.ptr &&
                          variable->is_whole && !c->unified_memory &&
                          !ferry_has_attribute(global, "omp.declare_target") &&
                          !ferry_has_attribute(global, "value") &&
                          mlirBlockIsNull(ferry_entry_block(global, 0));
}

/* To update a dummy array, flang maps its data alone. The descriptor is then
 * found by where the first stride was loaded from. Data without bounds are all
 * that their descriptor describes. */
static bool find_layout(Reader *reader, Map *map) {
  const Shape *shape = NULL;
  MlirValue descriptor = ferry_as_value(map->address.handle);
  if (map->holder.is_fortran && map->holder.offset == 0) {
    shape = ferry_shape(reader, ferry_as_type(map->holder.type.handle));
  } else if (!map->slot.handle && map->rank && map->bounds->stride.handle &&
             map->bounds->stride_in_bytes && map->passing != PASS_COPY) {
    MlirOperation op =
        ferry_defining_op(ferry_as_value(map->bounds->stride.handle));
    if (!ferry_op_is(op, "llvm.load"))
      return true;
    op = ferry_defining_op(mlirOperationGetOperand(op, 0));
    if (!ferry_op_is(op, "llvm.getelementptr"))
      return true;
    shape = ferry_shape(reader, ferry_type_attribute(op, "elem_type"));
    descriptor = mlirOperationGetOperand(op, 0);
  }
  int rank = shape ? ferry_descriptor_rank(shape) : -1;
  bool is_whole = !map->rank && rank > 0;
  if (!shape || (!is_whole && rank != (int)map->rank))
    return true;
  map->array.layout.handle = descriptor.ptr;
  /* A plan reads the fields at fixed offsets. */
  return LLVMOffsetOfElement(reader->layout, shape->type, 1) ==
             DESCRIPTOR_ELEMENT_LENGTH ||
         ferry_error(ferry_location(map->op),
                     "cannot read the Fortran descriptor of '%s': on this "
                     "target its base address does not take 8 bytes",
                     map->name);
}

/* Flang asks for a character(*) by copy, though it maps longer ones `to`. It
 * gives the length as one more dimension, after the array's own, which shows
 * where those have strides in bytes and this one has none. */
static void interpret_string(Map *map) {
  if (map->passing == PASS_COPY && !map->bounds->upper.is_constant) {
    map->passing = PASS_REFERENCE;
    map->flags |= MAP_TO;
  }
  map->array.length_is_last = map->rank > 1 && !map->array.is_typed &&
                              map->bounds[map->rank - 2].stride_in_bytes &&
                              !map->bounds[map->rank - 1].stride_in_bytes;
}

/* A scalar that is too wide for a pointer is just as firstprivate. */
static bool is_wide_scalar(Reader *reader, const Map *map) {
  if (map->flags != (MAP_IMPLICIT | MAP_TO) || map->slot.handle || map->rank ||
      map->member_count || map->parent || map->mapper ||
      map->variable.kind != GLOBAL_NONE || map->purpose != PURPOSE_MAP ||
      map->type.size <= reader->pointer_size)
    return false;
  LLVMTypeRef type = ferry_shape(reader, ferry_as_type(map->type.handle))->type;
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
    return LLVMGetTypeKind(type) != LLVMArrayTypeKind;
  return LLVMIsLiteralStruct(type) && LLVMCountStructElementTypes(type) == 2 &&
         LLVMStructGetTypeAtIndex(type, 0) == LLVMStructGetTypeAtIndex(type, 1);
}

/* The descriptor of an assumed-rank array is a temporary, which must not stay
 * on the device. Flang leaves it out only for an assumed-shape array. The newer
 * rules map a pointee without its pointer. */
static void leave_out_descriptor(Reader *reader, Map *map) {
  if (map->parent || map->member_count != 1 || !map->base_address ||
      map->base_address->rank ||
      ferry_descriptor_rank(ferry_shape(
          reader, ferry_as_type(map->type.handle))) != DESCRIPTOR_HIGHEST_RANK)
    return;
  map->says.partial = true;
  map->members[0]->generation = GENERATION_23;
}

static bool has_exit_data(MlirValue value) {
  for (MlirOpOperand use = mlirValueGetFirstUse(value);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation op = mlirOpOperandGetOwner(use);
    if (ferry_op_is(op, "omp.target_exit_data") ||
        (ferry_op_is(op, "omp.map.info") &&
         !ferry_op_is(ferry_defining_op(value), "omp.map.info") &&
         has_exit_data(mlirOperationGetResult(op, 0))))
      return true;
  }
  return false;
}

/* A descriptor on the stack that `enter data` maps would stay on the device
 * when its routine has returned, and be taken for whatever lies there next. A
 * kernel sends the descriptors that it needs, so this one is left out, unless
 * the routine releases it. */
static bool is_fleeting(const Construct *c, const Map *map) {
  MlirValue address = ferry_as_value(map->address.handle);
  return c->kind == CONSTRUCT_ENTER && !map->parent && map->base_address &&
         ferry_op_is(ferry_defining_op(address), "llvm.alloca") &&
         (map->variable.is_temporary || !has_exit_data(address));
}

bool ferry_interpret_map(Reader *reader, const Construct *c, Map *map) {
  const Habits *habits = reader->habits;
  interpret_variable(reader, c, map);
  if (habits->describes_arrays && map->type.handle)
    map->record = ferry_record_within(reader, ferry_as_type(map->type.handle));
  if (habits->bounds_strings && map->rank)
    interpret_string(map);
  if (habits->describes_arrays && !map->array.is_typed &&
      !find_layout(reader, map))
    return false;
  /* A repair asks for data without their pointer, as the newer rules map
   * them. */
  if (map->slot.handle &&
      ferry_has_attribute(ferry_as_op(map->op), "ferry.data_alone"))
    map->generation = GENERATION_23;
  if (habits->describes_arrays && c->kind >= CONSTRUCT_ENTER &&
      c->kind <= CONSTRUCT_UPDATE)
    leave_out_descriptor(reader, map);
  map->variable.is_fleeting = habits->describes_arrays && is_fleeting(c, map);
  /* A kernel may not change a variable's association or shape, and the host
   * may have done so since the descriptor was sent. */
  map->holder.is_the_hosts = habits->describes_arrays && map->holder.is_fortran;
  if (habits->describes_arrays && map->base_address)
    map->flags &= ~MAP_FROM;
  if (habits->maps_wide_scalars && c->kind == CONSTRUCT_TARGET &&
      map->op != c->op && is_wide_scalar(reader, map))
    map->passing = PASS_COPY;
  return true;
}
