/* Measures types, and follows addresses back through constant offsets. */
#include "translation/read/parts.h"

#include "dialect-registration/shim/shim.h"
#include "translation/flang/descriptor.h"

#include "mlir-c/Dialect/LLVM.h"
#include "llvm-c/Core.h"

/* Far enough for any front end, and keeps reading linear. */
enum { MAX_TRACE_STEPS = 64 };

static bool is_integer(LLVMTypeRef type, unsigned width) {
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(type) == width;
}

static int descriptor_rank(LLVMTypeRef type) {
  static const unsigned widths[] = {0, 64, 32, 8, 8, 8, 8};
  enum { HEADER = DESCRIPTOR_DIMENSIONS_FIELD };
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind ||
      LLVMCountStructElementTypes(type) < HEADER ||
      LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 0)) != LLVMPointerTypeKind)
    return -1;
  for (unsigned i = 1; i < HEADER; ++i)
    if (!is_integer(LLVMStructGetTypeAtIndex(type, i), widths[i]))
      return -1;
  if (LLVMCountStructElementTypes(type) == HEADER)
    return 0;
  LLVMTypeRef dimensions = LLVMStructGetTypeAtIndex(type, HEADER);
  if (LLVMGetTypeKind(dimensions) != LLVMArrayTypeKind)
    return 0;
  uint64_t rank = LLVMGetArrayLength2(dimensions);
  return rank <= MAX_RANK ? (int)rank : -1;
}

static unsigned count_pointers(Reader *reader, MlirType type,
                               LLVMTypeRef translated) {
  uint64_t count = 0;
  switch (LLVMGetTypeKind(translated)) {
  case LLVMPointerTypeKind:
    return 1;
  case LLVMArrayTypeKind:
    count =
        ferry_shape(reader, mlirLLVMArrayTypeGetElementType(type))->pointers;
    count *= LLVMGetArrayLength2(translated) > 1 ? 2 : 1;
    break;
  case LLVMStructTypeKind:
    for (intptr_t i = 0; i < mlirLLVMStructTypeGetNumElementTypes(type); ++i)
      count += ferry_shape(reader, mlirLLVMStructTypeGetElementType(type, i))
                   ->pointers;
    break;
  default:
    break;
  }
  return count > 2 ? 2 : (unsigned)count;
}

/* LLVM counts sizes in bits, and lets them wrap. */
static bool is_too_large(Reader *reader, MlirType type,
                         LLVMTypeRef translated) {
  const uint64_t most = UINT64_C(1) << 59;
  if (LLVMGetTypeKind(translated) == LLVMArrayTypeKind) {
    const Shape *element =
        ferry_shape(reader, mlirLLVMArrayTypeGetElementType(type));
    return !element->type || (element->size && LLVMGetArrayLength2(translated) >
                                                   most / element->size);
  }
  uint64_t total = 0;
  bool is_record = LLVMGetTypeKind(translated) == LLVMStructTypeKind;
  for (intptr_t i = 0;
       is_record && i < mlirLLVMStructTypeGetNumElementTypes(type); ++i) {
    const Shape *field =
        ferry_shape(reader, mlirLLVMStructTypeGetElementType(type, i));
    total += field->size;
    if (!field->type || total > most)
      return true;
  }
  return false;
}

/* AMD's GPUs align a 128-bit integer to 8 bytes, and the host to 16. */
static bool differs_on_host(Reader *reader, MlirType type,
                            LLVMTypeRef translated) {
  if (LLVMGetTypeKind(translated) == LLVMArrayTypeKind)
    return ferry_shape(reader, mlirLLVMArrayTypeGetElementType(type))
        ->differs_on_host;
  if (LLVMGetTypeKind(translated) != LLVMStructTypeKind)
    return false;
  for (unsigned i = 0; i < LLVMCountStructElementTypes(translated); ++i)
    if (ferry_shape(reader, mlirLLVMStructTypeGetElementType(type, i))
            ->differs_on_host ||
        LLVMOffsetOfElement(reader->layout, translated, i) !=
            LLVMOffsetOfElement(reader->host_layout, translated, i))
      return true;
  return LLVMABISizeOfType(reader->layout, translated) !=
         LLVMABISizeOfType(reader->host_layout, translated);
}

const Shape *ferry_shape(Reader *reader, MlirType type) {
  Shape *shape = ferry_table_get(&reader->shapes, type.ptr);
  if (shape)
    return shape;
  shape = FERRY_NEW(&reader->arena, Shape, 1);
  shape->descriptor_rank = -1;
  ferry_table_set(&reader->arena, &reader->shapes, type.ptr, shape);
  if (!ferry_shim_is_sized(type))
    return shape;
  if (!reader->context) {
    reader->context = LLVMContextCreate();
    reader->translator = mlirTypeToLLVMIRTranslatorCreate(reader->context);
  }
  shape->type =
      mlirTypeToLLVMIRTranslatorTranslateType(reader->translator, type);
  if (is_too_large(reader, type, shape->type)) {
    shape->type = NULL;
    return shape;
  }
  shape->size = LLVMABISizeOfType(reader->layout, shape->type);
  shape->alignment = LLVMABIAlignmentOfType(reader->layout, shape->type);
  shape->pointers = count_pointers(reader, type, shape->type);
  shape->differs_on_host =
      reader->host_layout && differs_on_host(reader, type, shape->type);
  shape->descriptor_rank = descriptor_rank(shape->type);
  return shape;
}

bool ferry_read_type(Reader *reader, MlirOperation op, MlirType type,
                     const char *what, Type *result) {
  const Shape *shape = ferry_shape(reader, type);
  *result = (Type){type.ptr, shape->size, shape->alignment};
  if (shape->differs_on_host)
    return ferry_error(mlirOperationGetLocation(op),
                       "cannot offload '%s': this GPU lays out its record "
                       "otherwise than the host; "
                       "pad the record so that each 128-bit integer in it, and "
                       "its end, lie at a multiple of 16 bytes",
                       what);
  if (shape->type)
    return true;
  return ferry_error(mlirOperationGetLocation(op),
                     "cannot offload '%s': its type %s has no fixed size in "
                     "LLVM IR",
                     what, ferry_type_text(&reader->arena, type));
}

/* The bytes that a getelementptr adds, if all its indices are constants. */
static bool constant_offset(Reader *reader, MlirOperation gep,
                            uint64_t *offset) {
  MlirAttribute indices = ferry_attribute(gep, "rawConstantIndices");
  LLVMTypeRef type =
      ferry_shape(reader, ferry_type_attribute(gep, "elem_type"))->type;
  intptr_t operand = 1;
  *offset = 0;
  for (intptr_t i = 0; type && i < mlirDenseArrayGetNumElements(indices); ++i) {
    int64_t index = mlirDenseI32ArrayGetElement(indices, i);
    if (index == INT32_MIN &&
        !ferry_constant_integer(mlirOperationGetOperand(gep, operand++),
                                &index))
      return false;
    if (i && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      *offset += LLVMOffsetOfElement(reader->layout, type, (unsigned)index);
      type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
    } else {
      type = i ? LLVMGetElementType(type) : type;
      *offset += (uint64_t)index * LLVMABISizeOfType(reader->layout, type);
    }
  }
  return type != NULL;
}

Trace ferry_trace_address(Reader *reader, MlirValue address) {
  Trace trace = {.root = address};
  uint64_t total = 0;
  MlirOperation op = ferry_defining_op(address);
  for (int step = 0; step < MAX_TRACE_STEPS; ++step) {
    bool is_offset = ferry_op_is(op, "llvm.getelementptr");
    if (!is_offset && !ferry_op_is(op, "llvm.addrspacecast") &&
        !ferry_op_is(op, "llvm.bitcast"))
      break;
    uint64_t offset = 0;
    if (is_offset && !trace.base && !constant_offset(reader, op, &offset))
      trace.base = trace.root.ptr;
    total += trace.base ? 0 : offset;
    trace.root = mlirOperationGetOperand(op, 0);
    op = ferry_defining_op(trace.root);
  }
  trace.object = ferry_op_is(op, "llvm.mlir.addressof")
                     ? ferry_attribute(op, "global_name").ptr
                     : trace.root.ptr;
  trace.base = trace.base ? trace.base : trace.object;
  trace.offset = (int64_t)total;
  return trace;
}

int64_t ferry_offset_between(const Trace *base, const Trace *address) {
  if (base->base != address->base)
    return UNKNOWN_OFFSET;
  return (int64_t)((uint64_t)address->offset - (uint64_t)base->offset);
}
