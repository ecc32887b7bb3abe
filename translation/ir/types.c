/* Measures types. */
#include "translation/ir/reader.h"

#include "dialect-registration/shim/shim.h"

#include "mlir-c/Dialect/LLVM.h"
#include "llvm-c/Core.h"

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
  return shape;
}
