/* Reads the clauses of omp.target that bring variables into its region. */
#include "translation/read/reading.h"

#include "mlir-c/BuiltinTypes.h"
#include "mlir-c/Dialect/LLVM.h"

typedef struct {
  Reading *r;
  MlirOperation op;
  Operands groups[TARGET_GROUPS];
  intptr_t first_argument[TARGET_GROUPS];
  Table by_address;
  FERRY_LIST(Map *) implied;
} Target;

static MlirValue argument(const Target *t, int group, size_t index) {
  return mlirBlockGetArgument(ferry_entry_block(t->op, 0),
                              t->first_argument[group] + (intptr_t)index);
}

/* The declaration that one of a clause's symbols names. */
static MlirOperation find_recipe(const Target *t, const char *symbols,
                                 size_t index, const char *kind, Type *type) {
  MlirAttribute all = ferry_attribute(t->op, symbols);
  MlirOperation recipe = {0};
  if (all.ptr && (intptr_t)index < mlirArrayAttrGetNumElements(all))
    recipe = ferry_find_symbol(t->r->reader,
                               mlirArrayAttrGetElement(all, (intptr_t)index));
  if (!ferry_op_is(recipe, kind)) {
    ferry_error(mlirOperationGetLocation(t->op),
                "item %zu of %s does not name an %s of this module", index + 1,
                symbols, kind);
    return (MlirOperation){0};
  }
  MlirStringRef name = ferry_string_attribute(recipe, "sym_name");
  return ferry_read_type(t->r->reader, recipe,
                         ferry_type_attribute(recipe, "type"),
                         name.length ? name.data : "", type)
             ? recipe
             : (MlirOperation){0};
}

/* The variable's map, which is made if the op lacks it. */
static Map *map_of(Target *t, MlirValue address, Type type, uint64_t flags) {
  Reading *r = t->r;
  Clause mapped = r->construct->mapped;
  for (size_t i = t->by_address.count ? 0 : mapped.count; i-- > 0;)
    if (!mapped.items[i]->slot.handle)
      ferry_table_set(r->arena, &t->by_address, mapped.items[i]->address.handle,
                      mapped.items[i]);
  Map *map = ferry_table_get(&t->by_address, address.ptr);
  if (map)
    return map;
  map = ferry_imply_map(r, address, type, flags);
  if (map) {
    *FERRY_PUSH(r->arena, t->implied) = map;
    ferry_table_set(r->arena, &t->by_address, address.ptr, map);
  }
  return map;
}

static bool reads_original(MlirOperation recipe) {
  MlirBlock init = ferry_entry_block(recipe, RECIPE_INIT);
  return !mlirBlockIsNull(ferry_entry_block(recipe, RECIPE_COPY)) ||
         (!mlirBlockIsNull(init) &&
          ferry_is_used(mlirBlockGetArgument(init, 0)));
}

static bool read_private(Target *t, size_t index, Private *private) {
  static const Word words[] = {{"firstprivate", 1}, {0}};
  Construct *c = t->r->construct;
  MlirOperation recipe =
      find_recipe(t, "private_syms", index, "omp.private", &private->type);
  if (!recipe.ptr)
    return false;
  MlirValue variable = ferry_operand(t->groups[TARGET_PRIVATES], index);
  private->recipe = recipe.ptr;
  private->argument = argument(t, TARGET_PRIVATES, index).ptr;
  private->variable.handle = variable.ptr;
  private->is_first = ferry_read_words(
      t->r->reader, ferry_attribute(recipe, "data_sharing_type"), words);

  MlirType type = mlirValueGetType(ferry_as_value(private->argument));
  for (int region = RECIPE_INIT; region <= RECIPE_DEALLOC; ++region) {
    MlirBlock block = ferry_entry_block(recipe, region);
    if (!mlirBlockIsNull(block) &&
        mlirValueGetType(mlirBlockGetArgument(block, 0)).ptr != type.ptr)
      return ferry_error(mlirOperationGetLocation(t->op),
                         "private variable %zu has type %s, which its "
                         "omp.private does not take",
                         index + 1, ferry_type_text(t->r->arena, type));
  }

  MlirAttribute positions = ferry_attribute(t->op, "private_maps");
  int64_t position =
      positions.ptr && (intptr_t)index < mlirDenseArrayGetNumElements(positions)
          ? mlirDenseI64ArrayGetElement(positions, (intptr_t)index)
          : -1;
  if (position < -1 || position >= (int64_t)c->mapped.count)
    return ferry_error(
        mlirOperationGetLocation(t->op),
        "map_idx=%lld is out of range: the target has %zu map(s)",
        (long long)position, c->mapped.count);
  if (!reads_original(recipe))
    return true;
  private->mold = position >= 0 ? c->mapped.items[position]
                                : map_of(t, variable, private->type, MAP_TO);
  return private->mold != NULL;
}

static bool read_reduction(Target *t, size_t index, Reduction *reduction) {
  Type type;
  if (!find_recipe(t, "in_reduction_syms", index, "omp.declare_reduction",
                   &type)
           .ptr)
    return false;
  Map *map =
      map_of(t, ferry_operand(t->groups[TARGET_IN_REDUCTION], index), type, 0);
  if (!map)
    return false;
  MlirAttribute by_reference = ferry_attribute(t->op, "in_reduction_byref");
  if (map->parent || map->member_count || ferry_copies_section(map) ||
      (by_reference.ptr &&
       (intptr_t)index < mlirDenseArrayGetNumElements(by_reference) &&
       mlirDenseBoolArrayGetElement(by_reference, (intptr_t)index)))
    return ferry_error(
        mlirOperationGetLocation(t->op),
        "cannot use '%s' in in_reduction on a target: it must be "
        "a whole variable that is reduced by value",
        map->name);
  *reduction = (Reduction){map, argument(t, TARGET_IN_REDUCTION, index).ptr};
  return true;
}

/* Whether a value can travel in a kernel argument. */
static bool check_passable(const Target *t, Value value, const char *clause) {
  MlirType type = mlirValueGetType(ferry_as_value(value.handle));
  const Shape *shape = ferry_shape(t->r->reader, type);
  if (value.is_constant ||
      ((mlirTypeIsAInteger(type) || mlirTypeIsALLVMPointerType(type)) &&
       shape->type && shape->size <= t->r->reader->pointer_size))
    return true;
  return ferry_error(mlirOperationGetLocation(t->op),
                     "cannot pass a %s value of type %s to the kernel: it must "
                     "be an integer or a pointer, no wider than a pointer",
                     clause, ferry_type_text(t->r->arena, type));
}

static bool read_values(Target *t) {
  Construct *c = t->r->construct;
  c->passes_host_values = ferry_has_attribute(t->op, "ferry.pass_host_eval");
  c->host_value_count = t->groups[TARGET_HOST_EVAL].count;
  HostValue *values = FERRY_NEW(t->r->arena, HostValue, c->host_value_count);
  c->host_values = values;
  for (size_t i = 0; i < c->host_value_count; ++i) {
    values[i].value =
        ferry_read_value(ferry_operand(t->groups[TARGET_HOST_EVAL], i));
    values[i].argument = argument(t, TARGET_HOST_EVAL, i).ptr;
    if (c->passes_host_values &&
        !check_passable(t, values[i].value, "host_eval"))
      return false;
  }

  c->allocation_count = t->groups[TARGET_ALLOCATE].count;
  if (c->allocation_count != t->groups[TARGET_ALLOCATORS].count)
    return ferry_error(mlirOperationGetLocation(t->op),
                       "allocate needs one allocator for each variable");
  Allocation *list = FERRY_NEW(t->r->arena, Allocation, c->allocation_count);
  c->allocations = list;
  for (size_t i = 0; i < c->allocation_count; ++i) {
    list[i].variable.handle = ferry_operand(t->groups[TARGET_ALLOCATE], i).ptr;
    list[i].allocator =
        ferry_read_value(ferry_operand(t->groups[TARGET_ALLOCATORS], i));
    if (!check_passable(t, list[i].allocator, "allocator"))
      return false;
  }
  return true;
}

static bool read_variables(Target *t) {
  Reading *r = t->r;
  Construct *c = r->construct;
  if (!ferry_read_clause(r, t->groups[TARGET_MAPS],
                         t->first_argument[TARGET_MAPS], PURPOSE_MAP,
                         &c->mapped) ||
      !ferry_read_clause(r, t->groups[TARGET_HAS_DEVICE_ADDR],
                         t->first_argument[TARGET_HAS_DEVICE_ADDR],
                         PURPOSE_HAS_DEVICE, &c->has_device_addr))
    return false;

  c->reduction_count = t->groups[TARGET_IN_REDUCTION].count;
  Reduction *reductions = FERRY_NEW(r->arena, Reduction, c->reduction_count);
  c->reductions = reductions;
  for (size_t i = 0; i < c->reduction_count; ++i)
    if (!read_reduction(t, i, &reductions[i]))
      return false;

  c->private_count = t->groups[TARGET_PRIVATES].count;
  Private *privates = FERRY_NEW(r->arena, Private, c->private_count);
  c->privates = privates;
  for (size_t i = 0; i < c->private_count; ++i)
    if (!read_private(t, i, &privates[i]))
      return false;
  c->implied = (Clause){t->implied.items, t->implied.count};
  return true;
}

bool ferry_read_target(Reading *r, MlirOperation op) {
  static const int with_arguments[] = {TARGET_HAS_DEVICE_ADDR, TARGET_HOST_EVAL,
                                       TARGET_IN_REDUCTION, TARGET_MAPS,
                                       TARGET_PRIVATES};
  Construct *c = r->construct;
  Target t = {.r = r, .op = op};
  ferry_operand_groups(op, t.groups, TARGET_GROUPS);
  intptr_t arguments = 0;
  for (size_t i = 0; i < sizeof with_arguments / sizeof *with_arguments; ++i) {
    t.first_argument[with_arguments[i]] = arguments;
    arguments += (intptr_t)t.groups[with_arguments[i]].count;
  }
  MlirBlock body = ferry_entry_block(op, 0);
  if (mlirBlockIsNull(body) || mlirBlockGetNumArguments(body) != arguments)
    return ferry_error(mlirOperationGetLocation(op),
                       "the region of omp.target needs a block with one "
                       "argument for each variable of its clauses");
  c->first_map_argument = (size_t)t.first_argument[TARGET_MAPS];
  c->device = ferry_read_value(ferry_operand(t.groups[TARGET_DEVICE], 0));
  c->condition = ferry_read_value(ferry_operand(t.groups[TARGET_IF], 0));
  ferry_read_dependences(r, t.groups[TARGET_DEPEND]);
  return read_variables(&t) && read_values(&t) &&
         ferry_read_launch(r, op,
                           ferry_operand(t.groups[TARGET_THREAD_LIMIT], 0));
}
