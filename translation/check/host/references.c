/* Follows an address back to a variable, or to a pointer in one, so that two
 * addresses can be proved the same or different. */
#include "translation/check/host/host.h"

#include "mlir-c/Dialect/LLVM.h"
#include "llvm-c/Core.h"

enum { MAX_DEPTH = 64 };

Reference ferry_offset_by(Reference at, Range bytes) {
  at.offset = ferry_add_ranges(at.offset, bytes);
  return at;
}

static Range element_offset(Host *host, MlirOperation gep) {
  LLVMTargetDataRef layout = host->reader->layout;
  MlirAttribute indices = ferry_attribute(gep, "rawConstantIndices");
  LLVMTypeRef type =
      ferry_shape(host->reader, ferry_type_attribute(gep, "elem_type"))->type;
  Range offset = type ? ferry_exactly(0) : ANY_RANGE;
  intptr_t operand = 1;
  for (intptr_t i = 0; type && i < mlirDenseArrayGetNumElements(indices); ++i) {
    int32_t raw = mlirDenseI32ArrayGetElement(indices, i);
    Range step = ferry_exactly(raw);
    if (raw == INT32_MIN)
      step = ferry_range(host, mlirOperationGetOperand(gep, operand++));
    if (i && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      step = ferry_exactly(
          (int64_t)LLVMOffsetOfElement(layout, type, (unsigned)raw));
      type = LLVMStructGetTypeAtIndex(type, (unsigned)raw);
    } else {
      uint64_t whole = i ? LLVMABISizeOfType(layout, type) : 0;
      type = i ? LLVMGetElementType(type) : type;
      int64_t size = (int64_t)LLVMABISizeOfType(layout, type);
      step = ferry_multiply_ranges(step, ferry_exactly(size));
      /* An unknown subscript stays within its array. */
      if (whole && step.low == INT64_MIN && step.high == INT64_MAX)
        step = (Range){0, (int64_t)whole - size};
    }
    offset = ferry_add_ranges(offset, step);
  }
  return offset;
}

/* A pointer that is two loads deep is known only by where it was found. */
static Reference pointee(Host *host, Content content, MlirValue fallback) {
  if (content.value.ptr &&
      mlirTypeIsALLVMPointerType(mlirValueGetType(content.value)))
    return ferry_reference(host, content.value);
  Reference at = content.at;
  if (!at.object || at.is_indirect || !ferry_is_exact(at.offset))
    return (Reference){.object = fallback.ptr ? fallback.ptr
                                              : ferry_allocate(host->arena, 1),
                       .root = fallback};
  return (Reference){.object = at.object,
                     .root = at.root,
                     .is_indirect = true,
                     .slot = at.offset.low};
}

Reference ferry_dereference(Host *host, Reference slot) {
  return pointee(host, ferry_content(host, slot, host->reader->pointer_size),
                 (MlirValue){0});
}

static Reference trace(Host *host, MlirValue address) {
  MlirOperation op = ferry_defining_op(address);
  Handle mapped =
      op.ptr ? NULL : ferry_table_get(&host->arguments, address.ptr);
  if (mapped)
    return ferry_reference(host, ferry_as_value(mapped));
  if (ferry_op_is(op, "llvm.getelementptr")) {
    Reference base = ferry_reference(host, mlirOperationGetOperand(op, 0));
    return ferry_offset_by(base, element_offset(host, op));
  }
  if (ferry_op_is(op, "llvm.addrspacecast") || ferry_op_is(op, "llvm.bitcast"))
    return ferry_reference(host, mlirOperationGetOperand(op, 0));
  if (ferry_op_is(op, "llvm.load"))
    return pointee(host, ferry_loaded_content(host, op), address);
  return (Reference){.object = ferry_op_is(op, "llvm.mlir.addressof")
                                   ? ferry_attribute(op, "global_name").ptr
                                   : address.ptr,
                     .root = address};
}

Reference ferry_reference(Host *host, MlirValue address) {
  if (host->depth >= MAX_DEPTH)
    return (Reference){.object = address.ptr, .root = address};
  ++host->depth;
  Reference at = trace(host, address);
  --host->depth;
  return at;
}

/* The function that the root is a parameter of, or a null op. */
static MlirOperation parameter_of(Host *host, const Reference *at) {
  if (!at->root.ptr || !mlirValueIsABlockArgument(at->root))
    return (MlirOperation){0};
  MlirBlock block = mlirBlockArgumentGetOwner(at->root);
  MlirOperation op = mlirBlockGetParentOperation(block);
  return ferry_function(host, op) && ferry_entry_block(op, 0).ptr == block.ptr
             ? op
             : (MlirOperation){0};
}

Data ferry_in_caller(Host *host, Data data, const Event *call) {
  if (parameter_of(host, &data.at).ptr != call->callee->op.ptr)
    return data;
  intptr_t index = mlirBlockArgumentGetArgNumber(data.at.root);
  Reference at =
      ferry_reference(host, mlirOperationGetOperand(call->op, index));
  if (data.at.is_indirect)
    at = ferry_dereference(host,
                           ferry_offset_by(at, ferry_exactly(data.at.slot)));
  Range bytes =
      ferry_add_ranges((Range){data.bytes.begin, data.bytes.end}, at.offset);
  return (Data){data.pool, ferry_offset_by(at, data.at.offset),
                (Extent){bytes.low, bytes.high}};
}

bool ferry_same_object(const Reference *a, const Reference *b) {
  return a->object == b->object && a->is_indirect == b->is_indirect &&
         a->slot == b->slot;
}

static bool parameter_has(Host *host, const Reference *at, const char *name) {
  MlirOperation function = parameter_of(host, at);
  MlirAttribute all = function.ptr ? ferry_attribute(function, "arg_attrs")
                                   : (MlirAttribute){0};
  if (!all.ptr)
    return false;
  MlirAttribute own =
      mlirArrayAttrGetElement(all, mlirBlockArgumentGetArgNumber(at->root));
  return mlirDictionaryAttrGetElementByName(
             own, mlirStringRefCreateFromCString(name))
             .ptr != NULL;
}

static bool is_whole_object(const Reference *at) {
  return !at->is_indirect && at->root.ptr &&
         (ferry_is_variable(at->root) ||
          ferry_is_allocation(ferry_defining_op(at->root)));
}

/* Whether no other parameter of the function leads to the same data. Fortran
 * promises that of an assumed-shape array, but flang cannot mark it. */
static bool is_unaliased(Host *host, const Reference *at) {
  if (!at->is_indirect)
    return parameter_has(host, at, "llvm.noalias");
  return host->reader->from_flang &&
         parameter_has(host, at, "llvm.nocapture") &&
         !parameter_has(host, at, "fir.target");
}

static bool are_distinct(Host *host, const Reference *a, const Reference *b) {
  if (a->object == b->object)
    return a->is_indirect != b->is_indirect;
  if (is_whole_object(a) && is_whole_object(b))
    return true;
  MlirOperation function = parameter_of(host, a);
  return function.ptr && function.ptr == parameter_of(host, b).ptr &&
         (is_unaliased(host, a) || is_unaliased(host, b));
}

bool ferry_may_overlap(Host *host, const Data *a, const Data *b) {
  if (ferry_same_object(&a->at, &b->at))
    return ferry_overlaps(a->bytes, b->bytes);
  return a->pool == b->pool && !are_distinct(host, &a->at, &b->at);
}

int64_t ferry_object_size(Host *host, const Reference *at) {
  if (!is_whole_object(at))
    return 0;
  MlirOperation op = ferry_defining_op(at->root);
  MlirType type = ferry_type_attribute(op, "elem_type");
  if (ferry_op_is(op, "llvm.mlir.addressof")) {
    MlirOperation global =
        ferry_find_symbol(host->reader, ferry_attribute(op, "global_name"));
    type = global.ptr ? ferry_type_attribute(global, "global_type") : type;
  } else if (mlirOperationGetNumOperands(op) != 1) {
    return 0;
  }
  Range size = ferry_exactly(
      type.ptr ? (int64_t)ferry_shape(host->reader, type)->size : 1);
  if (mlirOperationGetNumOperands(op))
    size = ferry_multiply_ranges(
        size, ferry_range(host, mlirOperationGetOperand(op, 0)));
  return ferry_is_exact(size) ? size.low : 0;
}
