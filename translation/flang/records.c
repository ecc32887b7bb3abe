/* Which of flang's records may hold descriptors: those of their pointer and
 * allocatable components. */
#include "translation/flang/flang.h"

#include "mlir-c/Dialect/LLVM.h"
#include "llvm-c/Core.h"

Type ferry_record_within(Reader *reader, MlirType type) {
  const Shape *shape = ferry_shape(reader, type);
  while (shape->pointers && LLVMGetTypeKind(shape->type) == LLVMArrayTypeKind) {
    type = mlirLLVMArrayTypeGetElementType(type);
    shape = ferry_shape(reader, type);
  }
  /* A derived type has a name, and a descriptor has none. */
  bool is_record = shape->pointers &&
                   LLVMGetTypeKind(shape->type) == LLVMStructTypeKind &&
                   !LLVMIsLiteralStruct(shape->type);
  return is_record ? (Type){type.ptr, shape->size, shape->alignment}
                   : (Type){0};
}
