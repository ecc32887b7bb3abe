/* Writes data directives, and the ranges of bytes that they move. */
#include "translation/offload/offloader.h"

MlirOperation ferry_insert_directive(Arena *arena, const char *name,
                                     Values maps, MlirOperation cause,
                                     MlirOperation place) {
  MlirOperation op = ferry_insert_statement(name, 0, NULL, 0, place);
  ferry_clear_groups(op, MOTION_GROUPS);
  ferry_replace_group(arena, op, MOTION_MAPS, maps);
  mlirOperationSetLocation(op, mlirOperationGetLocation(cause));
  for (size_t i = 0; i < maps.count; ++i)
    mlirOperationSetLocation(ferry_defining_op(maps.items[i]),
                             mlirOperationGetLocation(cause));
  return op;
}

Bytes ferry_view_bytes(Arena *arena, MlirValue memref, MlirOperation place) {
  View view = ferry_open_view(arena, memref, place);
  return ferry_bytes_of(&view, ferry_span_of(&view, place), place);
}

void ferry_insert_updates(Arena *arena, uint64_t direction, Values buffers,
                          Bytes range, MlirOperation cause,
                          MlirOperation place) {
  static const char unsigned_less[] = "6 : i64";
  for (size_t i = 0; i < buffers.count; ++i) {
    Bytes part = ferry_view_bytes(arena, buffers.items[i], place);
    part.begin = ferry_compute("arith.maxui", part.begin, range.begin, place);
    part.end = ferry_compute("arith.minui", part.end, range.end, place);
    MlirValue meets = ferry_insert_plain(
        "arith.cmpi", mlirIntegerTypeGet(mlirOperationGetContext(place), 1),
        FERRY_VALUES(part.begin, part.end), place);
    ferry_set_parsed(ferry_defining_op(meets), "predicate", unsigned_less);
    MlirValue map = mlirOperationGetResult(
        ferry_map_bytes(arena, part, direction,
                        ferry_value_name(arena, buffers.items[i]), place),
        0);
    ferry_replace_group(arena,
                        ferry_insert_directive(arena, "omp.target_update",
                                               ferry_only(&map), cause, place),
                        MOTION_IF, ferry_only(&meets));
  }
}

static MlirValue index_of(Arena *arena, MlirOperation op, bool is_store,
                          intptr_t dimension) {
  intptr_t first = 1 + is_store;
  if (ferry_op_begins(op, "memref."))
    return mlirOperationGetOperand(op, first + dimension);
  Values operands = ferry_operands_from(arena, op, first);
  MlirValue index = ferry_insert_plain(
      "affine.apply", mlirIndexTypeGet(mlirOperationGetContext(op)),
      operands.count, operands.items, op);
  MlirAffineMap all = mlirAffineMapAttrGetValue(ferry_attribute(op, "map"));
  ferry_set_attribute(
      ferry_defining_op(index), "map",
      mlirAffineMapAttrGet(mlirAffineMapGetSubMap(all, 1, &dimension)));
  return index;
}

Bytes ferry_element_bytes(Arena *arena, MlirOperation op) {
  bool is_store = !mlirOperationGetNumResults(op);
  View view = ferry_open_view(arena, mlirOperationGetOperand(op, is_store), op);
  Span span = {view.offset, ferry_insert_i64(1, op)};
  for (size_t d = 0; d < view.rank; ++d) {
    MlirValue index = index_of(arena, op, is_store, (intptr_t)d);
    index = ferry_cast(index, mlirValueGetType(view.offset), op);
    span.first = ferry_compute(
        "arith.addi", span.first,
        ferry_compute("arith.muli", index, view.strides[d], op), op);
  }
  return ferry_bytes_of(&view, span, op);
}
