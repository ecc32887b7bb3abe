/* Reads a whole construct, and plans it. */
#include "translation/read/parts.h"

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

static bool read_motion(Reading *r, MlirOperation op) {
  enum { DEPEND, DEVICE, IF, MAPS, GROUPS };
  Operands groups[GROUPS];
  ferry_operand_groups(op, groups, GROUPS);
  r->construct->device = ferry_read_value(ferry_operand(groups[DEVICE], 0));
  r->construct->condition = ferry_read_value(ferry_operand(groups[IF], 0));
  ferry_read_dependences(r, groups[DEPEND]);
  return ferry_read_clause(r, groups[MAPS], -1, &r->construct->mapped);
}

/* These maps only name a variable whose address is wanted. */
static bool read_use_device(Reading *r, Operands operands, intptr_t first,
                            Clause *clause) {
  if (!ferry_read_clause(r, operands, first, clause))
    return false;
  for (size_t i = 0; i < clause->count; ++i) {
    Map *map = clause->items[i];
    map->by_copy = false;
    map->global_kind = GLOBAL_NONE;
    if ((map->flags & MAP_ATTACH) || !map->type.handle)
      return ferry_error(ferry_location(map->op),
                         "cannot use the device address of '%s': its map is an "
                         "attach map, or a section by copy",
                         map->name);
  }
  return true;
}

static bool read_data(Reading *r, MlirOperation op) {
  enum { DEVICE, IF, MAPS, USE_ADDR, USE_PTR, GROUPS };
  Construct *c = r->construct;
  Operands groups[GROUPS];
  ferry_operand_groups(op, groups, GROUPS);
  c->device = ferry_read_value(ferry_operand(groups[DEVICE], 0));
  c->condition = ferry_read_value(ferry_operand(groups[IF], 0));
  if (mlirBlockIsNull(ferry_entry_block(op, 0)))
    return ferry_error(mlirOperationGetLocation(op),
                       "the region of omp.target_data is empty; end it with "
                       "omp.terminator");
  return ferry_read_clause(r, groups[MAPS], -1, &c->mapped) &&
         read_use_device(r, groups[USE_ADDR], 0, &c->use_device_addr) &&
         read_use_device(r, groups[USE_PTR], (intptr_t)groups[USE_ADDR].count,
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
  if (!ferry_read_type(r->reader, op, ferry_type_attribute(op, "type"),
                       c->function, &c->mapped_type) ||
      !ferry_read_clause(r, maps, -1, &c->mapped))
    return false;
  /* There is no kernel to take a copy. */
  for (size_t i = 0; i < c->mapped.count; ++i)
    c->mapped.items[i]->by_copy &= !c->mapped.items[i]->type.handle;
  return true;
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

/* A pointer map's spelling gives its generation, and a record follows its
 * pointer members. Other maps follow the construct. */
static void settle_generations(const Construct *c) {
  Generation usual = c->generation;
  for (size_t i = 0; i < c->map_count; ++i)
    if (c->maps[i]->generation == GENERATION_23)
      usual = GENERATION_23;
  for (size_t i = 0; i < c->map_count; ++i) {
    Map *map = c->maps[i];
    if (map->parent)
      continue;
    Generation generation = usual;
    for (size_t m = 0; m < map->member_count; ++m)
      if (map->members[m]->slot.handle)
        generation = map->members[m]->generation;
    if (!map->slot.handle)
      map->generation = generation;
    for (size_t m = 0; m < map->member_count; ++m)
      if (!map->members[m]->slot.handle)
        map->members[m]->generation = map->generation;
  }
}

/* A return would skip the end of a data region, and has no meaning in a kernel.
 */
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
    return check_exits(op) && ferry_read_target(r, op) &&
           ferry_read_decisions(r, op);
  case CONSTRUCT_DATA:
    return check_exits(op) && read_data(r, op) && ferry_read_decisions(r, op);
  case CONSTRUCT_MAPPER:
    return read_mapper(r, op);
  default:
    return read_motion(r, op) && ferry_read_decisions(r, op);
  }
}

bool ferry_read_plan(Reader *reader, Arena *arena, MlirOperation op,
                     Plan *plan) {
  Construct *c = FERRY_NEW(arena, Construct, 1);
  Reading r = {.reader = reader, .arena = arena, .construct = c};
  ferry_construct_kind(op, &c->kind);
  c->op = op.ptr;
  c->source = ferry_read_source(mlirOperationGetLocation(op));
  c->pointer_size = reader->pointer_size;
  c->unified_memory = reader->requirements & REQUIRES_UNIFIED_MEMORY;
  bool ok = find_function(&r, op) && read_body(&r, op);
  ferry_free_arena(&r.scratch);
  if (!ok)
    return false;
  c->maps = r.maps.items;
  c->map_count = r.maps.count;
  settle_generations(c);
  return ferry_plan(plan, arena, c) ||
         ferry_error(mlirOperationGetLocation(op),
                     "the record '%s' comes after entry %d of this construct, "
                     "which is the limit: the runtime names a member's record "
                     "in 16 bits; map records first, or split the construct",
                     plan->out_of_reach->name, (int)MAP_LAST_PARENT);
}
