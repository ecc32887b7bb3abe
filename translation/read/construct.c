/* Reads a whole construct. */
#include "translation/read/reading.h"

#include "mlir-c/Dialect/LLVM.h"

bool ferry_construct_kind(MlirOperation op, ConstructKind *kind) {
  static const char *const names[] = {
      [CONSTRUCT_TARGET] = "omp.target",
      [CONSTRUCT_DATA] = "omp.target_data",
      [CONSTRUCT_ENTER] = "omp.target_enter_data",
      [CONSTRUCT_EXIT] = "omp.target_exit_data",
      [CONSTRUCT_UPDATE] = "omp.target_update",
      [CONSTRUCT_MAPPER] = "omp.declare_mapper"};
  MlirStringRef name = ferry_op_name(op);
  if (!name.length || name.data[0] != 'o')
    return false;
  for (size_t i = 0; i < sizeof names / sizeof *names; ++i) {
    if (ferry_text_is(name, names[i])) {
      *kind = (ConstructKind)i;
      return true;
    }
  }
  return false;
}

static bool read_motion(Reading *r, MlirOperation op) {
  Operands groups[MOTION_GROUPS];
  ferry_operand_groups(op, groups, MOTION_GROUPS);
  r->construct->device =
      ferry_read_value(ferry_operand(groups[MOTION_DEVICE], 0));
  r->construct->condition =
      ferry_read_value(ferry_operand(groups[MOTION_IF], 0));
  ferry_read_dependences(r, groups[MOTION_DEPEND]);
  return ferry_read_clause(r, groups[MOTION_MAPS], -1, PURPOSE_MAP,
                           &r->construct->mapped);
}

/* These maps only name a variable whose address is wanted. */
static bool read_use_device(Reading *r, Operands operands, intptr_t first,
                            Clause *clause) {
  if (!ferry_read_clause(r, operands, first, PURPOSE_USE_DEVICE, clause))
    return false;
  for (size_t i = 0; i < clause->count; ++i) {
    const Map *map = clause->items[i];
    if ((map->flags & MAP_ATTACH) || ferry_copies_section(map))
      return ferry_error(ferry_location(map->op),
                         "cannot use the device address of '%s': its map is an "
                         "attach map, or a section by copy",
                         map->name);
  }
  return true;
}

static bool read_data(Reading *r, MlirOperation op) {
  Construct *c = r->construct;
  Operands groups[DATA_GROUPS];
  ferry_operand_groups(op, groups, DATA_GROUPS);
  c->device = ferry_read_value(ferry_operand(groups[DATA_DEVICE], 0));
  c->condition = ferry_read_value(ferry_operand(groups[DATA_IF], 0));
  if (mlirBlockIsNull(ferry_entry_block(op, 0)))
    return ferry_error(mlirOperationGetLocation(op),
                       "the region of omp.target_data is empty; end it with "
                       "omp.terminator");
  return ferry_read_clause(r, groups[DATA_MAPS], -1, PURPOSE_MAP, &c->mapped) &&
         read_use_device(r, groups[DATA_USE_ADDR], 0, &c->use_device_addr) &&
         read_use_device(r, groups[DATA_USE_PTR],
                         (intptr_t)groups[DATA_USE_ADDR].count,
                         &c->use_device_ptr);
}

static bool read_mapper(Reading *r, MlirOperation op) {
  Construct *c = r->construct;
  MlirBlock body = ferry_entry_block(op, 0);
  if (mlirBlockIsNull(body) || mlirBlockGetNumArguments(body) != 1 ||
      !mlirTypeIsALLVMPointerType(
          mlirValueGetType(mlirBlockGetArgument(body, 0))))
    return ferry_error(mlirOperationGetLocation(op),
                       "mapper '%s' needs exactly one block argument, an "
                       "!llvm.ptr to the object that it maps",
                       c->function);
  MlirOperation info = mlirBlockGetTerminator(body);
  if (!ferry_op_is(info, "omp.declare_mapper.info"))
    return ferry_error(mlirOperationGetLocation(op),
                       "mapper '%s' must end with omp.declare_mapper.info",
                       c->function);
  Operands maps = {info, 0, (size_t)mlirOperationGetNumOperands(info)};
  return ferry_read_type(r->reader, op, ferry_type_attribute(op, "type"),
                         c->function, &c->mapped_type) &&
         ferry_read_clause(r, maps, -1, PURPOSE_MAP, &c->mapped);
}

/* The symbol around a construct; a mapper is its own. */
static bool find_function(Reading *r, MlirOperation op) {
  MlirLocation loc = mlirOperationGetLocation(op);
  for (int depth = 0; op.ptr && op.ptr != r->reader->module.ptr; ++depth) {
    if (depth > MAX_NESTING)
      return ferry_error(loc,
                         "this construct is nested in more than %d regions, "
                         "which is the limit",
                         MAX_NESTING);
    r->function = op;
    op = mlirOperationGetParentOperation(op);
  }
  MlirStringRef name = ferry_string_attribute(r->function, "sym_name");
  r->construct->function = name.length ? name.data : "";
  bool is_mapper = r->construct->kind == CONSTRUCT_MAPPER;
  if (is_mapper ? r->function.ptr == r->construct->op
                : ferry_op_is(r->function, "llvm.func") ||
                      ferry_op_is(r->function, "func.func"))
    return true;
  return ferry_error(loc, is_mapper
                              ? "a mapper must be at the top of its module"
                              : "an offload construct must be inside a "
                                "function");
}

/* A return would skip the end of a data region, and has no meaning in a
 * kernel. */
static bool check_exits(MlirOperation op) {
  for (MlirBlock block = ferry_entry_block(op, 0); block.ptr;
       block = mlirBlockGetNextInRegion(block)) {
    MlirOperation last = mlirBlockGetTerminator(block);
    if (ferry_op_is(last, "llvm.return"))
      return ferry_error(mlirOperationGetLocation(last),
                         "cannot return from within an offload region; end it "
                         "with omp.terminator");
  }
  return true;
}

static bool read_body(Reading *r, MlirOperation op) {
  switch (r->construct->kind) {
  case CONSTRUCT_TARGET:
    return check_exits(op) && ferry_read_target(r, op);
  case CONSTRUCT_DATA:
    return check_exits(op) && read_data(r, op);
  case CONSTRUCT_MAPPER:
    return read_mapper(r, op);
  default:
    return read_motion(r, op);
  }
}

Construct *ferry_read_construct(Reader *reader, Arena *arena,
                                MlirOperation op) {
  Construct *c = FERRY_NEW(arena, Construct, 1);
  Reading r = {.reader = reader, .arena = arena, .construct = c};
  ferry_construct_kind(op, &c->kind);
  c->op = op.ptr;
  c->generation = GENERATION_22;
  c->source = ferry_read_source(mlirOperationGetLocation(op));
  c->pointer_size = reader->pointer_size;
  c->unified_memory = reader->requirements & REQUIRES_UNIFIED_MEMORY;
  bool ok = find_function(&r, op) && read_body(&r, op);
  ferry_free_arena(&r.scratch);
  c->maps = r.maps.items;
  c->map_count = r.maps.count;
  return ok ? c : NULL;
}
