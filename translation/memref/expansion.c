/* A map may name a memref. It becomes a map of the elements from the view's
 * lowest to its highest, or for an update, of exactly its elements. The
 * descriptor is not mapped: a kernel gets the fields that the type leaves open
 * by value, and puts its own together. */
#include "translation/memref/memref.h"
#include "translation/read/read.h"

#include <string.h>

typedef struct {
  Arena arena;
  FERRY_LIST(MlirOperation) maps, constructs;
  bool ok;
} Expansion;

static bool is_memref_map(MlirOperation op) {
  return ferry_op_is(op, "omp.map.info") &&
         ferry_is_memref(mlirOperationGetOperand(op, 0));
}

static int group_of_maps(MlirOperation construct) {
  return ferry_op_is(construct, "omp.target")        ? TARGET_MAPS
         : ferry_op_is(construct, "omp.target_data") ? DATA_MAPS
                                                     : MOTION_MAPS;
}

static Operands maps_of(MlirOperation construct) {
  return ferry_group(construct, group_of_maps(construct));
}

static bool is_construct(MlirOperation op) {
  ConstructKind kind = CONSTRUCT_MAPPER;
  return ferry_construct_kind(op, &kind) && kind != CONSTRUCT_MAPPER;
}

static const char *find_obstacle(Arena *arena, MlirOperation map) {
  MlirValue memref = mlirOperationGetOperand(map, 0),
            result = mlirOperationGetResult(map, 0);
  if (mlirOperationGetNumOperands(map) > 1 ||
      ferry_has_attribute(map, "mapper_id"))
    return "it takes no bounds, members or mapper; map a memref.subview "
           "instead";
  if (!strstr(
          ferry_attribute_text(arena, ferry_attribute(map, "map_capture_type")),
          "ByRef"))
    return "it must be captured ByRef";
  if (!mlirTypeEqual(mlirValueGetType(result), mlirValueGetType(memref)))
    return "the map's result must have the memref's type";
  for (MlirOpOperand use = mlirValueGetFirstUse(result); use.ptr;
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    Operands maps = is_construct(user) ? maps_of(user) : (Operands){0};
    if ((size_t)(mlirOpOperandGetOperandNumber(use) - maps.first) >= maps.count)
      return "only the map_entries of a construct can take it";
  }
  return ferry_view_obstacle(mlirValueGetType(memref));
}

static MlirWalkResult find_maps(MlirOperation op, void *data) {
  Expansion *x = data;
  if (is_memref_map(op)) {
    const char *obstacle = find_obstacle(&x->arena, op);
    if (obstacle)
      x->ok = ferry_error(mlirOperationGetLocation(op),
                          "cannot map this memref: %s", obstacle);
    *FERRY_PUSH(&x->arena, x->maps) = op;
  } else if (is_construct(op)) {
    *FERRY_PUSH(&x->arena, x->constructs) = op;
  }
  return MlirWalkResultAdvance;
}

/* The gaps of a view come back with it, so they must go to the device too. */
static MappedView read_view(Arena *arena, MlirOperation map,
                            MlirOperation construct) {
  MappedView v = {.map = map,
                  .memref = mlirOperationGetOperand(map, 0),
                  .flags = ferry_read_map_type(map)};
  MlirStringRef name = ferry_string_attribute(map, "name");
  v.name = name.length ? name.data : ferry_value_name(arena, v.memref);
  v.is_resident =
      (v.flags & MAP_PRESENT) || ferry_has_attribute(map, RESIDENT_ATTRIBUTE);
  v.view = ferry_open_view(arena, v.memref, construct);
  if (ferry_op_is(construct, "omp.target_update"))
    return v;
  v.span = ferry_span_of(&v.view, construct);
  if (!v.is_resident && !ferry_is_dense(v.view.type) &&
      !ferry_op_is(construct, "omp.target_exit_data"))
    v.flags |= MAP_TO;
  return v;
}

/* Bounds list the fastest dimension first. */
static Values exact_bounds(Arena *arena, const View *view,
                           MlirOperation place) {
  Values bounds = {0};
  for (size_t d = view->rank; d-- > 0;) {
    Bytes step =
        ferry_bytes_of(view, (Span){view->offset, view->strides[d]}, place);
    MlirValue stride = ferry_compute("arith.subi", step.end, step.begin, place);
    *FERRY_PUSH(arena, bounds) = ferry_insert_bounds(
        arena, (MlirValue){0}, view->sizes[d], stride, place);
  }
  return bounds;
}

/* The map keeps its own location and modifiers. */
static MlirValue map_elements(Arena *arena, const MappedView *v,
                              MlirOperation place) {
  MlirValue address = v->view.address;
  Values bounds = {0};
  if (v->span.first.ptr) {
    *FERRY_PUSH(arena, bounds) = ferry_insert_bounds(
        arena, v->span.first, v->span.count, (MlirValue){0}, place);
  } else {
    address = ferry_element_address(&v->view, v->view.offset, place);
    bounds = exact_bounds(arena, &v->view, place);
  }
  /* Bounds would count the parts of an element that is an array itself. */
  MlirType element = v->view.element;
  if (ferry_type_text(arena, element)[0] == '!')
    element = mlirLLVMStructTypeLiteralGet(mlirTypeGetContext(element), 1,
                                           &element, false);
  MlirOperation map = ferry_insert_clone(v->map, place);
  mlirOperationSetOperand(map, 0, address);
  mlirValueSetType(mlirOperationGetResult(map, 0), mlirValueGetType(address));
  ferry_set_bounds(arena, map, bounds);
  ferry_set_attribute(map, "var_type", mlirTypeAttrGet(element));
  ferry_set_attribute(map, "name", ferry_new_string(map, v->name));
  ferry_remove_attribute(map, RESIDENT_ATTRIBUTE);
  ferry_set_parsed(map, MAY_OVERLAP_ATTRIBUTE, "unit");
  if (v->flags != ferry_read_map_type(map))
    ferry_set_map_type(
        map, ferry_format(arena, "%s|to", ferry_map_words(arena, map)));
  return mlirOperationGetResult(map, 0);
}

static MlirValue pass_field(Target *target, MlirValue field, const char *name) {
  MlirOperation op = ferry_defining_op(field);
  return ferry_op_is(op, "arith.constant")
             ? mlirOperationGetResult(ferry_insert_clone(op, target->start), 0)
             : ferry_pass_by_value(target, field, name);
}

static void rebuild(Target *target, const MappedView *v, size_t position) {
  Arena *arena = target->arena;
  MlirBlock body = ferry_entry_block(target->op, 0);
  intptr_t number = (intptr_t)(target->first_argument + position);
  MlirValue old = mlirBlockGetArgument(body, number);
  View inner = v->view;
  if (ferry_is_used(old)) {
    inner.offset = pass_field(target, inner.offset,
                              ferry_format(arena, "%s.offset", v->name));
    for (size_t d = 0; d < inner.rank; ++d) {
      inner.sizes[d] =
          pass_field(target, inner.sizes[d],
                     ferry_format(arena, "%s.size%zu", v->name, d));
      inner.strides[d] =
          pass_field(target, inner.strides[d],
                     ferry_format(arena, "%s.stride%zu", v->name, d));
    }
    MlirValue stand_in = ferry_insert_plain("llvm.mlir.poison",
                                            mlirValueGetType(v->view.address),
                                            0, NULL, target->start);
    inner.address = stand_in;
    mlirValueReplaceAllUsesOfWith(old, ferry_close_view(&inner, target->start));
    mlirValueReplaceAllUsesOfWith(stand_in, old);
    mlirOperationDestroy(ferry_defining_op(stand_in));
  }
  mlirValueSetType(old, mlirValueGetType(v->view.address));
}

/* A private variable names its map by its position. */
static void make_room(Arena *arena, MlirOperation op, size_t first_argument,
                      Values hulls) {
  for (size_t i = 0; i < hulls.count; ++i)
    mlirBlockInsertArgument(ferry_entry_block(op, 0), (intptr_t)first_argument,
                            mlirValueGetType(hulls.items[i]),
                            mlirOperationGetLocation(op));
  MlirAttribute old = ferry_attribute(op, "private_maps");
  if (!old.ptr)
    return;
  intptr_t count = mlirDenseArrayGetNumElements(old);
  int64_t *positions = FERRY_NEW(arena, int64_t, (size_t)count);
  for (intptr_t i = 0; i < count; ++i) {
    positions[i] = mlirDenseI64ArrayGetElement(old, i);
    positions[i] += positions[i] < 0 ? 0 : (int64_t)hulls.count;
  }
  ferry_set_attribute(
      op, "private_maps",
      mlirDenseI64ArrayGet(mlirOperationGetContext(op), count, positions));
}

static void expand(Arena *arena, MlirSymbolTable symbols, MlirOperation op) {
  bool is_target = ferry_op_is(op, "omp.target");
  Target target =
      is_target ? ferry_open_target(arena, op)
                : (Target){.maps = ferry_group_values(arena, maps_of(op))};
  FERRY_LIST(MappedView) views = {0};
  for (size_t i = 0, count = target.maps.count; i < count; ++i) {
    MlirOperation map = ferry_defining_op(target.maps.items[i]);
    if (!is_memref_map(map))
      continue;
    MappedView *view = FERRY_PUSH(arena, views);
    *view = read_view(arena, map, op);
    target.maps.items[i] = map_elements(arena, view, op);
    if (is_target)
      rebuild(&target, view, i);
  }
  if (!views.count)
    return;
  Values maps =
      ferry_op_is(op, "omp.target_update")
          ? (Values){0}
          : ferry_map_overlaps(arena, symbols, views.items, views.count, op);
  if (is_target)
    make_room(arena, op, target.first_argument, maps);
  for (size_t i = 0; i < target.maps.count; ++i)
    *FERRY_PUSH(arena, maps) = target.maps.items[i];
  ferry_replace_group(arena, op, group_of_maps(op), maps);
}

bool ferry_expand_memref_maps(MlirOperation module) {
  Expansion x = {.ok = true};
  mlirOperationWalk(module, find_maps, &x, MlirWalkPreOrder);
  if (x.ok && x.maps.count) {
    MlirSymbolTable symbols = mlirSymbolTableCreate(module);
    for (size_t i = 0; i < x.constructs.count; ++i) {
      Arena scratch = {0};
      expand(&scratch, symbols, x.constructs.items[i]);
      ferry_free_arena(&scratch);
    }
    for (size_t i = 0; i < x.maps.count; ++i)
      mlirOperationDestroy(x.maps.items[i]);
    mlirSymbolTableDestroy(symbols);
  }
  ferry_free_arena(&x.arena);
  return x.ok;
}
