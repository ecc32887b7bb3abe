/* Reads one omp.map.info, in either generation's spelling. */
#include "translation/read/reading.h"

#include "mlir-c/Dialect/LLVM.h"

/* Words that are no bit of the runtime's borrow the member field. */
#define WORD_REF_PTR MAP_MEMBER_OF(1)
#define WORD_REF_PTEE MAP_MEMBER_OF(2)
#define WORD_IS_DEVICE_PTR MAP_MEMBER_OF(4)
#define WORD_STORAGE MAP_MEMBER_OF(8)

static void read_flags(Reading *r, Map *map, MlirOperation op) {
  static const Word words[] = {{"to", MAP_TO},
                               {"from", MAP_FROM},
                               {"always", MAP_ALWAYS},
                               {"del", MAP_DELETE},
                               {"return_param", MAP_RETURN_PARAM},
                               {"priv", MAP_PRIVATE},
                               {"literal", MAP_LITERAL},
                               {"implicit", MAP_IMPLICIT},
                               {"close", MAP_CLOSE},
                               {"present", MAP_PRESENT},
                               {"ompx_hold", MAP_HOLD},
                               {"attach", MAP_ATTACH},
                               {"ref_ptr", WORD_REF_PTR},
                               {"ref_ptee", WORD_REF_PTEE},
                               {"ref_ptr_ptee", WORD_REF_PTR | WORD_REF_PTEE},
                               {"is_device_ptr", WORD_IS_DEVICE_PTR},
                               {"storage", WORD_STORAGE},
                               {0}};
  uint64_t bits =
      ferry_read_words(r->reader, ferry_attribute(op, "map_type"), words);
  map->flags =
      bits == WORD_IS_DEVICE_PTR ? MAP_LITERAL : bits & ~MAP_MEMBER_MASK;
  map->says.ref_ptr = bits & WORD_REF_PTR;
  map->says.ref_ptee = bits & WORD_REF_PTEE;
  map->says.is_device_ptr = bits & WORD_IS_DEVICE_PTR;
}

/* `This` is an object like any other. The size of a variable-length type is a
 * value, unless the map asks to move data. */
static void read_capture(Reading *r, Map *map, MlirOperation op) {
  enum { BY_COPY = 1, VLA_TYPE = 2 };
  static const Word words[] = {{"ByCopy", BY_COPY}, {"VLAType", VLA_TYPE}, {0}};
  uint64_t kind = ferry_read_words(
      r->reader, ferry_attribute(op, "map_capture_type"), words);
  if (!map->slot.handle &&
      (kind == BY_COPY || (kind == VLA_TYPE && !(map->flags & MAP_MOTION))))
    map->passing = PASS_COPY;
}

void ferry_set_holder(Reading *r, Map *map, MlirType type) {
  const Shape *shape = ferry_shape(r->reader, type);
  Holder *holder = &map->holder;
  if (!shape->type)
    return;
  holder->type = (Type){type.ptr, shape->size, shape->alignment};
  holder->is_fortran = ferry_descriptor_rank(shape) >= 0 &&
                       (holder->offset == 0 || !holder->has_slot);
  holder->has_siblings = shape->pointers > 1 && !holder->is_fortran;
}

/* LLVM 22's spelling does not give the type at var_ptr, but the slot's address
 * is usually computed with it. */
static void read_holder(Reading *r, Map *map, MlirType stated) {
  MlirValue slot = ferry_as_value(map->slot.handle);
  Trace from =
      ferry_trace_address(r->reader, ferry_as_value(map->address.handle));
  Trace to = ferry_trace_address(r->reader, slot);
  map->holder.offset = ferry_offset_between(&from, &to);
  map->holder.has_slot = from.object == to.object;
  MlirOperation gep = ferry_defining_op(slot);
  if (stated.ptr)
    ferry_set_holder(r, map, stated);
  else if (ferry_op_is(gep, "llvm.getelementptr") &&
           mlirOperationGetOperand(gep, 0).ptr == map->address.handle)
    ferry_set_holder(r, map, ferry_type_attribute(gep, "elem_type"));
}

/* A pointer, or Fortran's c_ptr: a record of one address-sized integer. */
static void read_pointer_kind(Reading *r, Map *map) {
  if (map->slot.handle || map->rank || !map->type.handle ||
      map->type.size != r->reader->pointer_size)
    return;
  MlirType type = ferry_as_type(map->type.handle);
  if (ferry_is_c_ptr(type))
    map->holds = HOLDS_C_PTR;
  else if (ferry_shape(r->reader, type)->pointers ||
           (mlirTypeIsALLVMStructType(type) &&
            mlirLLVMStructTypeIsLiteral(type) &&
            mlirLLVMStructTypeGetNumElementTypes(type) == 1))
    map->holds = HOLDS_POINTER;
}

/* Names the map, if it has no name, after the variable behind its address. */
static void identify_variable(Reading *r, Map *map) {
  Trace trace =
      ferry_trace_address(r->reader, ferry_as_value(map->address.handle));
  bool in_mapper = r->construct->kind == CONSTRUCT_MAPPER;
  map->says.name = map->name != NULL;
  map->name = map->name ? map->name : ferry_variable_name(trace.root);
  if (!map->name)
    map->name = in_mapper                                ? "element"
                : r->reader->habits->names_its_variables ? "temporary"
                                                         : "unknown";
  map->variable.global = ferry_global_of(r->reader, trace.root).ptr;
  if (map->variable.global)
    map->variable.kind =
        ferry_read_global_kind(r->reader, ferry_as_op(map->variable.global));
  map->variable.is_whole = trace.base == trace.object && trace.offset == 0;
  map->variable.is_element =
      in_mapper && ferry_argument_owner(trace.root).ptr == r->function.ptr;
}

static bool read_mapper(Reading *r, Map *map, MlirOperation op) {
  MlirAttribute symbol = ferry_attribute(op, "mapper_id");
  if (!symbol.ptr)
    return true;
  MlirOperation mapper = ferry_find_symbol(r->reader, symbol);
  map->mapper = mapper.ptr;
  return ferry_op_is(mapper, "omp.declare_mapper") ||
         ferry_error(mlirOperationGetLocation(op),
                     "the mapper of '%s', %s, is not an omp.declare_mapper of "
                     "this module",
                     map->name, ferry_attribute_text(r->arena, symbol));
}

static bool check_pointer(const Map *map, Value value, const char *operand) {
  if (!value.handle || mlirTypeIsALLVMPointerType(
                           mlirValueGetType(ferry_as_value(value.handle))))
    return true;
  return ferry_error(ferry_location(map->op),
                     "the %s of '%s' is not an !llvm.ptr; lower the module to "
                     "the llvm dialect first",
                     operand, map->name);
}

static bool read_attach(Reading *r, Map *map, MlirOperation op) {
  const uint64_t both = MAP_PRIVATE | MAP_ATTACH;
  if ((map->flags & MAP_ATTACH) && !map->slot.handle)
    return ferry_error(mlirOperationGetLocation(op),
                       "cannot attach '%s': the map names no pointer; add "
                       "var_ptr_ptr or remove 'attach'",
                       map->name);
  if ((map->flags & both) != both || r->construct->kind != CONSTRUCT_TARGET)
    return true;
  if (map->holder.type.size < r->reader->pointer_size ||
      (map->holder.has_slot && map->holder.offset != 0))
    return ferry_error(mlirOperationGetLocation(op),
                       "cannot pass '%s' as a private descriptor: var_ptr_ptr "
                       "must be typed, and be the descriptor's first field",
                       map->name);
  map->passing = PASS_DESCRIPTOR;
  map->flags &= ~both;
  return true;
}

Map *ferry_read_map(Reading *r, MlirValue value, Operands *members) {
  MlirOperation op = ferry_defining_op(value);
  if (!ferry_op_is(op, "omp.map.info")) {
    ferry_error(ferry_location(r->construct->op),
                "every map and member must come straight from an omp.map.info");
    return NULL;
  }
  Operands groups[PARTS];
  ferry_operand_groups(op, groups, PARTS);
  *members = groups[PART_MEMBERS];
  Map *map = FERRY_NEW(r->arena, Map, 1);
  map->op = op.ptr;
  map->index = SIZE_MAX;
  map->source = ferry_read_source(mlirOperationGetLocation(op));
  map->address.handle = ferry_operand(groups[PART_ADDRESS], 0).ptr;
  map->slot.handle = ferry_operand(groups[PART_SLOT], 0).ptr;
  map->says.partial = members->count && ferry_flag_attribute(op, "partial_map");
  MlirStringRef name = ferry_string_attribute(op, "name");
  map->name = name.length ? name.data : NULL;
  read_flags(r, map, op);
  read_capture(r, map, op);
  identify_variable(r, map);

  MlirType var_type = ferry_type_attribute(op, "var_type");
  MlirType type = map->slot.handle
                      ? ferry_type_attribute(op, "ferry.pointee_type")
                      : (MlirType){0};
  map->generation = type.ptr ? GENERATION_23 : GENERATION_22;
  if (!check_pointer(map, map->address, "var_ptr") ||
      !check_pointer(map, map->slot, "var_ptr_ptr") ||
      !ferry_read_type(r->reader, op, type.ptr ? type : var_type, map->name,
                       &map->type) ||
      !ferry_read_bounds(r, map, groups[PART_BOUNDS]) ||
      !read_mapper(r, map, op))
    return NULL;
  if (map->slot.handle)
    read_holder(r, map, type.ptr ? var_type : (MlirType){0});
  read_pointer_kind(r, map);
  return read_attach(r, map, op) ? map : NULL;
}

void ferry_list_map(Reading *r, Map *map) {
  if (map->index != SIZE_MAX)
    return;
  map->index = r->maps.count;
  *FERRY_PUSH(r->arena, r->maps) = map;
}

Map *ferry_imply_map(Reading *r, MlirValue address, Type type, uint64_t flags) {
  Map *map = FERRY_NEW(r->arena, Map, 1);
  *map = (Map){.op = r->construct->op,
               .index = SIZE_MAX,
               .source = r->construct->source,
               .flags = flags | MAP_IMPLICIT,
               .address = {.handle = address.ptr},
               .type = type,
               .array = {.element_size = type.size}};
  identify_variable(r, map);
  ferry_list_map(r, map);
  return check_pointer(map, map->address, "address") ? map : NULL;
}
