/* The uses that compute addresses and move bytes. Flang works on a descriptor
 * by copying it to a local variable, or by building another around its pointer.
 * Both are followed as copies, whose pointers lead where the original's do. */
#include "translation/analysis/parts.h"

#include "mlir-c/Dialect/LLVM.h"
#include "llvm-c/Core.h"

static Reader *reader_of(Use use) { return use.flow->analysis->reader; }

static Moment now(Use use) { return ferry_moment(use.flow->analysis, use.op); }

static MlirValue operand(Use use, intptr_t index) {
  return mlirOperationGetOperand(use.op, index);
}

static bool is_pointer(MlirValue value) {
  return mlirTypeIsALLVMPointerType(mlirValueGetType(value));
}

static int64_t size_of(Use use, MlirValue value) {
  const Shape *shape = ferry_shape(reader_of(use), mlirValueGetType(value));
  return shape->type && shape->size < INT64_MAX ? (int64_t)shape->size
                                                : INT64_MAX;
}

/* The offset of one element of an aggregate, whose type `type` becomes. */
static int64_t step_into(Use use, LLVMTypeRef *type, int64_t index) {
  LLVMTargetDataRef layout = reader_of(use)->layout;
  LLVMTypeRef whole = *type;
  if (LLVMGetTypeKind(whole) == LLVMStructTypeKind) {
    *type = LLVMStructGetTypeAtIndex(whole, (unsigned)index);
    return (int64_t)LLVMOffsetOfElement(layout, whole, (unsigned)index);
  }
  *type = LLVMGetElementType(whole);
  return (int64_t)((uint64_t)index * LLVMABISizeOfType(layout, *type));
}

/* A subscript of an array within a record does not reach back before it. */
void ferry_use_in_offset(Use use) {
  MlirValue result = mlirOperationGetResult(use.op, 0);
  const Shape *shape =
      ferry_shape(reader_of(use), ferry_type_attribute(use.op, "elem_type"));
  if (!shape->type || !is_pointer(result)) {
    ferry_note_escape(use.reference);
    return;
  }
  MlirAttribute indices = ferry_attribute(use.op, "rawConstantIndices");
  LLVMTypeRef type = shape->type;
  Reference to = use.reference;
  intptr_t next = 1;
  for (intptr_t i = 0; i < mlirDenseArrayGetNumElements(indices); ++i) {
    int64_t index = mlirDenseI32ArrayGetElement(indices, i);
    if (index == INT32_MIN &&
        !ferry_constant_integer(operand(use, next++), &index)) {
      index = 0;
      to = ferry_shift(to, i ? 0 : INT64_MIN, INT64_MAX);
    }
    int64_t bytes = i ? step_into(use, &type, index)
                      : (int64_t)((uint64_t)index * shape->size);
    to = ferry_shift(to, bytes, bytes);
  }
  ferry_flow_into(use.flow, result, to);
}

/* The op's result is made of the bytes that `from` refers to. */
static void take(Use use, Reference from) {
  MlirValue result = mlirOperationGetResult(use.op, 0);
  from.is_copy = true;
  if (is_pointer(result))
    ferry_flow_into(use.flow, result, ferry_follow(use.flow, from));
  else if (ferry_shape(reader_of(use), mlirValueGetType(result))->pointers)
    ferry_flow_into(use.flow, result, from);
  else
    ferry_note_leak(from, ferry_span(from, size_of(use, result)));
}

void ferry_use_in_load(Use use) {
  int64_t size = size_of(use, mlirOperationGetResult(use.op, 0));
  ferry_note_read(use.reference, ferry_span(use.reference, size), now(use));
  take(use, use.reference);
}

/* The bytes of the operand's value, as a copy. */
static Reference as_bytes(Use use) {
  if (!is_pointer(operand(use, use.operand)))
    return use.reference;
  Usage *cell = ferry_new_usage(use.flow);
  cell->held = use.reference;
  return (Reference){.usage = cell, .is_copy = true, .is_sure = true};
}

/* The runtime assigns through a temporary descriptor, and leaves it alone. */
static bool assigns_through(MlirOperation op, MlirValue address) {
  MlirAttribute callee = ferry_op_is(op, "llvm.call")
                             ? ferry_attribute(op, "callee")
                             : (MlirAttribute){0};
  return callee.ptr &&
         ferry_text_is(mlirFlatSymbolRefAttrGetValue(callee),
                       "_FortranAAssign") &&
         !ferry_has_attribute(ferry_defining_op(address), "bindc_name");
}

/* The uses of an address that are not plainly reads, counted up to 2. */
static int count_writers(MlirValue address, bool through_offsets) {
  int count = 0;
  for (MlirOpOperand use = mlirValueGetFirstUse(address);
       !mlirOpOperandIsNull(use) && count < 2;
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation op = mlirOpOperandGetOwner(use);
    if (through_offsets && ferry_op_is(op, "llvm.getelementptr"))
      count += count_writers(mlirOperationGetResult(op, 0), false);
    else
      count += !ferry_op_is(op, "llvm.load") && !assigns_through(op, address) &&
               !ferry_op_is(op, "llvm.intr.dbg.declare") &&
               !(ferry_op_is(op, "llvm.intr.memcpy") &&
                 mlirOpOperandGetOperandNumber(use) == 1);
  }
  return count;
}

static bool is_set_once(Flow *flow, MlirValue variable) {
  const char *answer = ferry_table_get(&flow->writers, variable.ptr);
  if (!answer) {
    answer = count_writers(variable, true) == 1 ? "yes" : "no";
    ferry_table_set(&flow->scratch, &flow->writers, variable.ptr, answer);
  }
  return *answer == 'y';
}

/* Bytes stay in sight if they go to a local variable, all of whose uses are
 * then followed. */
static void put(Use use, Reference bytes, int64_t size, MlirValue destination) {
  Trace to = ferry_trace_address(reader_of(use), destination);
  if (!ferry_op_is(ferry_defining_op(to.root), "llvm.alloca")) {
    ferry_note_leak(bytes, ferry_span(bytes, size));
    return;
  }
  bool is_known = to.base == to.object && to.offset != INT64_MIN;
  bytes = is_known ? ferry_shift(bytes, -to.offset, -to.offset)
                   : ferry_shift(bytes, INT64_MIN, INT64_MAX);
  bytes.is_copy = true;
  bytes.is_sure &= is_known && is_set_once(use.flow, to.root);
  ferry_flow_into(use.flow, to.root, bytes);
}

void ferry_use_in_store(Use use) {
  int64_t size = size_of(use, operand(use, 0));
  if (use.operand == 0)
    put(use, as_bytes(use), size, operand(use, 1));
  else
    ferry_note_write(use.reference, ferry_span(use.reference, size), now(use));
}

/* The length of a memory intrinsic. One that may be 0 makes nothing certain. */
static int64_t length_of(Use use, Moment *moment) {
  int64_t length = 0;
  if (ferry_constant_integer(operand(use, 2), &length) && length >= 0)
    return length;
  moment->is_certain = false;
  return INT64_MAX;
}

void ferry_use_in_copy(Use use) {
  Moment moment = now(use);
  int64_t size = length_of(use, &moment);
  Extent bytes = ferry_span(use.reference, size);
  if (use.operand == 0) {
    ferry_note_write(use.reference, bytes, moment);
    return;
  }
  ferry_note_read(use.reference, bytes, moment);
  put(use, use.reference, size, operand(use, 0));
}

void ferry_use_in_fill(Use use) {
  Moment moment = now(use);
  int64_t size = ferry_op_is(use.op, "llvm.intr.memset")
                     ? length_of(use, &moment)
                     : size_of(use, operand(use, 1));
  if (use.operand == 0)
    ferry_note_write(use.reference, ferry_span(use.reference, size), moment);
  else
    ferry_note_escape(use.reference);
}

void ferry_use_in_update(Use use) {
  if (use.operand != 0) {
    ferry_note_escape(use.reference);
    return;
  }
  MlirValue value = mlirOperationGetNumRegions(use.op)
                        ? mlirBlockGetArgument(ferry_entry_block(use.op, 0), 0)
                        : operand(use, 1);
  Extent bytes = ferry_span(use.reference, size_of(use, value));
  Moment moment = now(use);
  ferry_note_read(use.reference, bytes, moment);
  ferry_note_leak(use.reference, bytes);
  ++moment.number;
  moment.is_certain &= !ferry_op_is(use.op, "llvm.cmpxchg");
  ferry_note_write(use.reference, bytes, moment);
}

void ferry_use_in_atomic_read(Use use) {
  const Shape *shape =
      ferry_shape(reader_of(use), ferry_type_attribute(use.op, "element_type"));
  Extent bytes =
      ferry_span(use.reference, shape->type ? (int64_t)shape->size : INT64_MAX);
  if (use.operand == 0) {
    ferry_note_read(use.reference, bytes, now(use));
    ferry_note_leak(use.reference, bytes);
  } else {
    ferry_note_write(use.reference, bytes, now(use));
  }
}

/* The offset of the field that an extractvalue or an insertvalue names. */
static bool find_field(Use use, int64_t *offset) {
  MlirAttribute path = ferry_attribute(use.op, "position");
  LLVMTypeRef type =
      ferry_shape(reader_of(use), mlirValueGetType(operand(use, 0)))->type;
  uint64_t sum = 0;
  for (intptr_t i = 0; type && i < mlirDenseArrayGetNumElements(path); ++i)
    sum +=
        (uint64_t)step_into(use, &type, mlirDenseI64ArrayGetElement(path, i));
  *offset = (int64_t)sum;
  return type && *offset >= 0;
}

void ferry_use_in_extract(Use use) {
  int64_t offset = 0;
  if (find_field(use, &offset))
    take(use, ferry_shift(use.reference, offset, offset));
  else
    ferry_note_escape(use.reference);
}

void ferry_use_in_insert(Use use) {
  MlirValue result = mlirOperationGetResult(use.op, 0);
  int64_t offset = 0;
  if (!find_field(use, &offset)) {
    ferry_note_escape(use.reference);
  } else if (use.operand == 1) {
    ferry_flow_into(use.flow, result,
                    ferry_shift(as_bytes(use), -offset, -offset));
  } else {
    MlirType inserted = mlirValueGetType(operand(use, 1));
    use.reference.is_sure &= !ferry_shape(reader_of(use), inserted)->pointers;
    ferry_flow_into(use.flow, result, use.reference);
  }
}
