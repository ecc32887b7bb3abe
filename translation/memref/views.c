/* A memref as upstream lowers it: a descriptor with an address, and an offset,
 * sizes and strides that count elements. What its type fixes is a constant
 * here, and is never read from the descriptor. */
#include "dialect-registration/shim/shim.h"
#include "translation/memref/memref.h"
#include "translation/read/read.h"

#include <string.h>

enum { ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES };
enum { HIGHEST_RANK = 64 };

const char *ferry_view_obstacle(MlirType type) {
  if (!mlirTypeIsAMemRef(type))
    return "its rank is not known";
  int64_t strides[HIGHEST_RANK], offset = 0;
  if (mlirShapedTypeGetRank(type) > HIGHEST_RANK)
    return "it has more than 64 dimensions";
  if (mlirLogicalResultIsFailure(
          mlirMemRefTypeGetStridesAndOffset(type, strides, &offset)))
    return "its layout has no strides";
  if (mlirMemRefTypeGetMemorySpace(type).ptr)
    return "it is not in the default memory space";
  MlirType element = mlirShapedTypeGetElementType(type);
  if (mlirTypeIsAMemRef(element) || mlirTypeIsAUnrankedMemRef(element))
    return "its elements are memrefs";
  element = ferry_shim_lowered_type(element);
  return element.ptr && ferry_shim_is_sized(element)
             ? NULL
             : "its elements have no fixed size";
}

bool ferry_is_dense(MlirType type) {
  int64_t strides[HIGHEST_RANK], offset = 0, expected = 1;
  if (mlirAffineMapIsIdentity(mlirMemRefTypeGetAffineMap(type)))
    return true;
  if (ferry_view_obstacle(type))
    return false;
  mlirMemRefTypeGetStridesAndOffset(type, strides, &offset);
  for (intptr_t d = mlirShapedTypeGetRank(type); d-- > 0;) {
    int64_t size = mlirShapedTypeGetDimSize(type, d);
    if (size != 1 && strides[d] != expected)
      return false;
    if (d && (mlirShapedTypeIsDynamicSize(size) ||
              __builtin_mul_overflow(expected, size, &expected)))
      return false;
  }
  return true;
}

bool ferry_makes_buffer(MlirOperation op) {
  return ferry_op_is_among(op, FERRY_NAMES("memref.alloc", "memref.alloca"));
}

bool ferry_makes_view(MlirOperation op) {
  return ferry_op_is_among(
      op, FERRY_NAMES("memref.subview", "memref.cast", "memref.view",
                      "memref.expand_shape", "memref.collapse_shape",
                      "memref.reshape", "memref.transpose",
                      "memref.assume_alignment", "memref.reinterpret_cast",
                      "memref.extract_strided_metadata", "vector.type_cast"));
}

const char *ferry_value_name(Arena *arena, MlirValue value) {
  MlirLocation loc = mlirValueGetLocation(value);
  MlirOperation op = ferry_defining_op(value);
  if (mlirLocationIsAName(loc))
    return mlirIdentifierStr(mlirLocationNameGetName(loc)).data;
  if (ferry_op_is(op, "memref.get_global"))
    return mlirFlatSymbolRefAttrGetValue(ferry_attribute(op, "name")).data;
  if (ferry_parameter_owner(value).ptr)
    return ferry_format(arena, "arg%zd", mlirBlockArgumentGetArgNumber(value));
  const char *name = ferry_op_name(ferry_owner_of(value)).data;
  const char *dot = strchr(name, '.');
  return ferry_format(arena, "%s:%u", dot ? dot + 1 : name,
                      ferry_read_source(loc).line);
}

/* `dimension` counts only in the fields that have one for each. */
static void set_position(MlirValue access, int64_t field, size_t dimension) {
  ferry_set_position(access, field < SIZES ? 1 : 2,
                     (int64_t[]){field, (int64_t)dimension});
}

static MlirValue read_field(MlirValue descriptor, int64_t field,
                            size_t dimension, MlirOperation place) {
  MlirType type = mlirLLVMStructTypeGetElementType(
      mlirValueGetType(descriptor), field < SIZES ? field : OFFSET);
  MlirValue value =
      ferry_insert_plain("llvm.extractvalue", type, 1, &descriptor, place);
  set_position(value, field, dimension);
  return value;
}

static MlirValue read_number(MlirValue descriptor, int64_t stated,
                             int64_t field, size_t dimension,
                             MlirOperation place) {
  return mlirShapedTypeIsDynamicSize(stated)
             ? read_field(descriptor, field, dimension, place)
             : ferry_insert_i64(stated, place);
}

View ferry_open_view(Arena *arena, MlirValue memref, MlirOperation place) {
  MlirType type = mlirValueGetType(memref);
  size_t rank = (size_t)mlirShapedTypeGetRank(type);
  View view = {.type = type,
               .element =
                   ferry_shim_lowered_type(mlirShapedTypeGetElementType(type)),
               .rank = rank,
               .sizes = FERRY_NEW(arena, MlirValue, rank),
               .strides = FERRY_NEW(arena, MlirValue, rank)};
  int64_t strides[HIGHEST_RANK], offset = 0;
  mlirMemRefTypeGetStridesAndOffset(type, strides, &offset);
  MlirValue descriptor =
      ferry_cast(memref, ferry_shim_lowered_type(type), place);
  view.address = read_field(descriptor, ALIGNED, 0, place);
  view.offset = read_number(descriptor, offset, OFFSET, 0, place);
  for (size_t d = 0; d < rank; ++d) {
    view.sizes[d] =
        read_number(descriptor, mlirShapedTypeGetDimSize(type, (intptr_t)d),
                    SIZES, d, place);
    view.strides[d] = read_number(descriptor, strides[d], STRIDES, d, place);
  }
  return view;
}

static void write_field(MlirValue *descriptor, MlirValue value, int64_t field,
                        size_t dimension, MlirOperation place) {
  *descriptor =
      ferry_insert_plain("llvm.insertvalue", mlirValueGetType(*descriptor),
                         FERRY_VALUES(*descriptor, value), place);
  set_position(*descriptor, field, dimension);
}

MlirValue ferry_close_view(const View *view, MlirOperation place) {
  MlirValue descriptor = ferry_insert_plain(
      "llvm.mlir.poison", ferry_shim_lowered_type(view->type), 0, NULL, place);
  write_field(&descriptor, view->address, ALLOCATED, 0, place);
  write_field(&descriptor, view->address, ALIGNED, 0, place);
  write_field(&descriptor, view->offset, OFFSET, 0, place);
  for (size_t d = 0; d < view->rank; ++d) {
    write_field(&descriptor, view->sizes[d], SIZES, d, place);
    write_field(&descriptor, view->strides[d], STRIDES, d, place);
  }
  return ferry_cast(descriptor, view->type, place);
}

MlirValue ferry_element_address(const View *view, MlirValue index,
                                MlirOperation place) {
  MlirValue address =
      ferry_insert_plain("llvm.getelementptr", mlirValueGetType(view->address),
                         FERRY_VALUES(view->address, index), place);
  MlirOperation op = ferry_defining_op(address);
  const int32_t from_operand = INT32_MIN;
  ferry_set_attribute(op, "elem_type", mlirTypeAttrGet(view->element));
  ferry_set_attribute(
      op, "rawConstantIndices",
      mlirDenseI32ArrayGet(mlirOperationGetContext(op), 1, &from_operand));
  return address;
}

static Span dense_span(const View *view, MlirOperation place) {
  MlirValue count = view->rank ? view->sizes[0] : ferry_insert_i64(1, place);
  for (size_t d = 1; d < view->rank; ++d)
    count = ferry_compute("arith.muli", count, view->sizes[d], place);
  return (Span){view->offset, count};
}

/* A stride may be negative, and a dimension may be empty. */
Span ferry_span_of(const View *view, MlirOperation place) {
  if (ferry_is_dense(view->type))
    return dense_span(view, place);
  MlirValue zero = ferry_insert_i64(0, place), one = ferry_insert_i64(1, place);
  MlirValue first = view->offset,
            end = ferry_compute("arith.addi", first, one, place);
  MlirValue is_filled = one;
  for (size_t d = 0; d < view->rank; ++d) {
    MlirValue steps = ferry_compute("arith.subi", view->sizes[d], one, place);
    MlirValue reach =
        ferry_compute("arith.muli", steps, view->strides[d], place);
    MlirValue below = ferry_compute("arith.minsi", reach, zero, place);
    MlirValue above = ferry_compute("arith.maxsi", reach, zero, place);
    first = ferry_compute("arith.addi", first, below, place);
    end = ferry_compute("arith.addi", end, above, place);
    is_filled = ferry_compute("arith.minsi", is_filled, view->sizes[d], place);
  }
  MlirValue count = ferry_compute("arith.subi", end, first, place);
  return (Span){first, ferry_compute("arith.muli", count, is_filled, place)};
}

Bytes ferry_bytes_of(const View *view, Span span, MlirOperation place) {
  MlirType i64 = mlirValueGetType(span.first);
  MlirValue first = ferry_element_address(view, span.first, place);
  MlirValue begin = ferry_insert_plain("llvm.ptrtoint", i64, 1, &first, place);
  MlirValue past = ferry_element_address(
      view, ferry_compute("arith.addi", span.first, span.count, place), place);
  return (Bytes){begin,
                 ferry_insert_plain("llvm.ptrtoint", i64, 1, &past, place)};
}

bool ferry_may_outlast_block(Arena *arena, MlirValue buffer) {
  Values views = {0};
  *FERRY_PUSH(arena, views) = buffer;
  while (views.count)
    for (MlirOpOperand use = mlirValueGetFirstUse(views.items[--views.count]);
         use.ptr; use = mlirOpOperandGetNextUse(use)) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      if (ferry_makes_view(user)) {
        *FERRY_PUSH(arena, views) = mlirOperationGetResult(user, 0);
        continue;
      }
      bool passes_on =
          !mlirOperationGetNextInBlock(user).ptr ||
          ferry_op_is(user, "memref.extract_aligned_pointer_as_index") ||
          (ferry_op_is(user, "memref.store") &&
           !mlirOpOperandGetOperandNumber(use));
      for (intptr_t i = 0; i < mlirOperationGetNumResults(user); ++i)
        passes_on |= ferry_is_memref(mlirOperationGetResult(user, i));
      if (passes_on)
        return true;
    }
  return false;
}
