/* See address.h. */
#include "translation/ir/address.h"

#include "llvm-c/Core.h"

/* Far enough for any front end, and keeps reading linear. */
enum { MAX_TRACE_STEPS = 64 };

/* The offset of an element of an aggregate, whose type `type` becomes. An
 * unknown subscript stays within its array, unless that is a placeholder. */
static Range step_into(const Reader *reader, LLVMTypeRef *type, Range index) {
  LLVMTypeRef whole = *type;
  if (LLVMGetTypeKind(whole) == LLVMStructTypeKind) {
    *type = LLVMStructGetTypeAtIndex(whole, (unsigned)index.low);
    return ferry_exactly((int64_t)LLVMOffsetOfElement(reader->layout, whole,
                                                      (unsigned)index.low));
  }
  *type = LLVMGetElementType(whole);
  int64_t size = (int64_t)LLVMABISizeOfType(reader->layout, *type);
  int64_t last = (int64_t)LLVMABISizeOfType(reader->layout, whole) - size;
  if (index.low == INT64_MIN && index.high == INT64_MAX)
    return (Range){0, last > 0 ? last : INT64_MAX};
  return ferry_multiply_ranges(index, ferry_exactly(size));
}

static Range element_offset(Reader *reader, MlirOperation gep, Trace *trace,
                            Subscript *subscript, void *context) {
  MlirAttribute indices = ferry_attribute(gep, "rawConstantIndices");
  const Shape *shape =
      ferry_shape(reader, ferry_type_attribute(gep, "elem_type"));
  LLVMTypeRef type = shape->type;
  Range offset = type ? ferry_exactly(0) : ANY_RANGE;
  intptr_t operand = 1;
  for (intptr_t i = 0; type && i < mlirDenseArrayGetNumElements(indices); ++i) {
    int64_t number = mlirDenseI32ArrayGetElement(indices, i);
    MlirValue value = {0};
    if (number == INT32_MIN)
      value = mlirOperationGetOperand(gep, operand++);
    Range index = !value.ptr || ferry_constant_integer(value, &number)
                      ? ferry_exactly(number)
                  : subscript ? subscript(context, value)
                              : ANY_RANGE;
    trace->in_record |= LLVMGetTypeKind(type) == LLVMStructTypeKind &&
                        !LLVMIsLiteralStruct(type);
    Range size = ferry_exactly((int64_t)shape->size);
    offset = ferry_add_ranges(offset, i ? step_into(reader, &type, index)
                                        : ferry_multiply_ranges(index, size));
  }
  return offset;
}

Trace ferry_trace_with(Reader *reader, MlirValue address, Subscript *subscript,
                       void *context) {
  Trace trace = {.root = address};
  MlirOperation op = ferry_defining_op(address);
  for (int step = 0; step < MAX_TRACE_STEPS; ++step) {
    if (ferry_op_is(op, "llvm.getelementptr"))
      trace.reach = ferry_add_ranges(
          trace.reach, element_offset(reader, op, &trace, subscript, context));
    else if (!ferry_op_is(op, "llvm.addrspacecast") &&
             !ferry_op_is(op, "llvm.bitcast"))
      break;
    if (!trace.base && ferry_is_exact(trace.reach))
      trace.offset = trace.reach.low;
    else if (!trace.base)
      trace.base = trace.root.ptr;
    trace.root = mlirOperationGetOperand(op, 0);
    op = ferry_defining_op(trace.root);
  }
  trace.object = ferry_op_is(op, "llvm.mlir.addressof")
                     ? ferry_attribute(op, "global_name").ptr
                     : trace.root.ptr;
  trace.base = trace.base ? trace.base : trace.object;
  return trace;
}

Range ferry_field_offset(Reader *reader, MlirOperation op) {
  MlirAttribute path = ferry_attribute(op, "position");
  LLVMTypeRef type =
      ferry_value_shape(reader, mlirOperationGetOperand(op, 0))->type;
  Range offset = type ? ferry_exactly(0) : ANY_RANGE;
  for (intptr_t i = 0; type && i < mlirDenseArrayGetNumElements(path); ++i) {
    Range index = ferry_exactly(mlirDenseI64ArrayGetElement(path, i));
    offset = ferry_add_ranges(offset, step_into(reader, &type, index));
  }
  return offset;
}

bool ferry_is_variable(MlirValue root) {
  MlirOperation op = ferry_defining_op(root);
  return ferry_op_is(op, "llvm.alloca") ||
         ferry_op_is(op, "llvm.mlir.addressof");
}

bool ferry_is_allocation(MlirValue root) {
  MlirOperation op = ferry_defining_op(root);
  MlirAttribute callee = {
      ferry_op_is(op, "llvm.call") ? ferry_attribute(op, "callee").ptr : NULL};
  MlirStringRef name =
      callee.ptr ? mlirFlatSymbolRefAttrGetValue(callee) : (MlirStringRef){0};
  return ferry_text_is(name, "malloc") || ferry_text_is(name, "calloc") ||
         ferry_text_is(name, "aligned_alloc");
}

MlirOperation ferry_global_of(Reader *reader, MlirValue root) {
  MlirOperation op = ferry_defining_op(root);
  if (ferry_op_is(op, "llvm.mlir.addressof"))
    op = ferry_find_symbol(reader, ferry_attribute(op, "global_name"));
  return ferry_op_is(op, "llvm.mlir.global") ? op : (MlirOperation){0};
}

const Shape *ferry_variable_shape(Reader *reader, MlirValue root) {
  static const Shape unknown;
  MlirOperation op = ferry_defining_op(root);
  if (ferry_op_is(op, "llvm.alloca"))
    return ferry_shape(reader, ferry_type_attribute(op, "elem_type"));
  op = ferry_global_of(reader, root);
  return op.ptr ? ferry_shape(reader, ferry_type_attribute(op, "global_type"))
                : &unknown;
}
