/* How flang types, marks and names its variables. */
#include "translation/flang/flang.h"

#include "mlir-c/Dialect/LLVM.h"
#include "llvm-c/Core.h"

#include <ctype.h>
#include <string.h>

int ferry_descriptor_rank(const Shape *shape) {
  static const unsigned widths[] = {0, 64, 32, 8, 8, 8, 8};
  enum { HEADER = DESCRIPTOR_DIMENSIONS_FIELD };
  LLVMTypeRef type = shape->type;
  if (!shape->pointers || LLVMGetTypeKind(type) != LLVMStructTypeKind ||
      LLVMCountStructElementTypes(type) < HEADER ||
      LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 0)) != LLVMPointerTypeKind)
    return -1;
  for (unsigned i = 1; i < HEADER; ++i)
    if (LLVMStructGetTypeAtIndex(type, i) !=
        LLVMIntTypeInContext(LLVMGetTypeContext(type), widths[i]))
      return -1;
  if (LLVMCountStructElementTypes(type) == HEADER)
    return 0;
  LLVMTypeRef dimensions = LLVMStructGetTypeAtIndex(type, HEADER);
  if (LLVMGetTypeKind(dimensions) != LLVMArrayTypeKind)
    return 0;
  uint64_t rank = LLVMGetArrayLength2(dimensions);
  return rank <= DESCRIPTOR_HIGHEST_RANK ? (int)rank : -1;
}

bool ferry_is_c_ptr(MlirType type) {
  if (!mlirTypeIsALLVMStructType(type) || mlirLLVMStructTypeIsLiteral(type))
    return false;
  MlirStringRef name = mlirLLVMStructTypeGetIdentifier(type);
  return memmem(name.data, name.length, "__builtin_c_", 12) != NULL;
}

const char *ferry_variable_name(MlirValue root) {
  MlirOperation op = ferry_defining_op(root);
  if (ferry_op_is(op, "llvm.mlir.addressof"))
    return mlirFlatSymbolRefAttrGetValue(ferry_attribute(op, "global_name"))
        .data;
  MlirAttribute name = op.ptr
                           ? ferry_attribute(op, "bindc_name")
                           : ferry_parameter_attribute(root, "fir.bindc_name");
  return name.ptr && mlirAttributeIsAString(name) &&
                 mlirStringAttrGetValue(name).length
             ? mlirStringAttrGetValue(name).data
             : NULL;
}

const char *ferry_source_name(const char *symbol) {
  if (strncmp(symbol, "_Q", 2) != 0)
    return symbol;
  const char *name = symbol + strlen(symbol);
  while (!isupper((unsigned char)name[-1]))
    --name;
  return *name ? name : symbol;
}

bool ferry_is_temporary(MlirValue root) {
  MlirOperation op = ferry_defining_op(root);
  return ferry_op_is(op, "llvm.alloca") &&
         !ferry_has_attribute(op, "bindc_name");
}

bool ferry_is_target(MlirValue parameter) {
  return ferry_parameter_attribute(parameter, "fir.target").ptr ||
         ferry_is_host_record(parameter);
}

bool ferry_is_host_record(MlirValue value) {
  return ferry_parameter_attribute(value, "fir.host_assoc").ptr != NULL;
}

bool ferry_is_main_program(const char *symbol) {
  return strcmp(symbol, "_QQmain") == 0;
}
