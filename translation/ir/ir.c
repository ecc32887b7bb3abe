/* See ir.h. Attributes that users can set freely are checked for their kind,
 * so a wrong kind reads as absent and never crashes. */
#include "translation/ir/ir.h"

#include "dialect-registration/shim/shim.h"

#include "mlir-c/BuiltinTypes.h"

static void report(MlirLocation loc, MlirDiagnosticSeverity severity,
                   const char *format, va_list arguments) {
  Arena arena = {0};
  ferry_shim_diagnose(loc, severity, ferry_vformat(&arena, format, arguments));
  ferry_free_arena(&arena);
}

bool ferry_error(MlirLocation loc, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(loc, MlirDiagnosticError, format, arguments);
  va_end(arguments);
  return false;
}

void ferry_warning(MlirLocation loc, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(loc, MlirDiagnosticWarning, format, arguments);
  va_end(arguments);
}

void ferry_remark(MlirLocation loc, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(loc, MlirDiagnosticRemark, format, arguments);
  va_end(arguments);
}

bool ferry_op_is_among(MlirOperation op, const char *const *names) {
  while (*names && !ferry_op_is(op, *names))
    ++names;
  return *names != NULL;
}

bool ferry_flag_attribute(MlirOperation op, const char *name) {
  MlirAttribute flag = ferry_attribute(op, name);
  return flag.ptr && mlirAttributeIsABool(flag) && mlirBoolAttrGetValue(flag);
}

MlirStringRef ferry_string_attribute(MlirOperation op, const char *name) {
  MlirAttribute text = ferry_attribute(op, name);
  return text.ptr && mlirAttributeIsAString(text) ? mlirStringAttrGetValue(text)
                                                  : (MlirStringRef){0};
}

MlirType ferry_type_attribute(MlirOperation op, const char *name) {
  MlirAttribute type = ferry_attribute(op, name);
  return type.ptr && mlirAttributeIsAType(type) ? mlirTypeAttrGetValue(type)
                                                : (MlirType){0};
}

MlirOperation ferry_defining_op(MlirValue value) {
  return mlirValueIsAOpResult(value) ? mlirOpResultGetOwner(value)
                                     : (MlirOperation){0};
}

MlirOperation ferry_argument_owner(MlirValue value) {
  return mlirValueIsABlockArgument(value)
             ? mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value))
             : (MlirOperation){0};
}

bool ferry_constant_integer(MlirValue value, int64_t *result) {
  MlirOperation op = ferry_defining_op(value);
  if (!ferry_op_is(op, "llvm.mlir.constant"))
    return false;
  MlirAttribute number = ferry_attribute(op, "value");
  MlirType type = mlirValueGetType(value);
  return mlirTypeIsAInteger(type) &&
         ferry_shim_integer(number, mlirIntegerTypeGetWidth(type), result);
}

MlirBlock ferry_entry_block(MlirOperation op, intptr_t region) {
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(op, region));
}

MlirOperation ferry_ancestor(MlirOperation op, const char *name) {
  do
    op = mlirOperationGetParentOperation(op);
  while (op.ptr && !ferry_op_is(op, name));
  return op;
}

bool ferry_is_within(MlirOperation op, MlirOperation outer) {
  while (outer.ptr && op.ptr && op.ptr != outer.ptr)
    op = mlirOperationGetParentOperation(op);
  return outer.ptr && op.ptr;
}

MlirOperation ferry_parameter_owner(MlirValue value) {
  MlirOperation op = ferry_argument_owner(value);
  return (ferry_op_is(op, "llvm.func") || ferry_op_is(op, "func.func")) &&
                 ferry_entry_block(op, 0).ptr ==
                     mlirBlockArgumentGetOwner(value).ptr
             ? op
             : (MlirOperation){0};
}

MlirAttribute ferry_parameter_attribute(MlirValue value, const char *name) {
  MlirOperation op = ferry_parameter_owner(value);
  MlirAttribute all = {op.ptr ? ferry_attribute(op, "arg_attrs").ptr : NULL};
  if (!all.ptr)
    return all;
  return mlirDictionaryAttrGetElementByName(
      mlirArrayAttrGetElement(all, mlirBlockArgumentGetArgNumber(value)),
      mlirStringRefCreateFromCString(name));
}

void ferry_operand_groups(MlirOperation op, Operands *groups, size_t count) {
  MlirAttribute sizes = ferry_attribute(op, "operandSegmentSizes");
  intptr_t first = 0;
  for (size_t i = 0; i < count; ++i) {
    int32_t size = mlirDenseI32ArrayGetElement(sizes, (intptr_t)i);
    groups[i] = (Operands){op, first, (size_t)size};
    first += size;
  }
}

MlirValue ferry_operand(Operands group, size_t index) {
  if (index >= group.count)
    return (MlirValue){0};
  return mlirOperationGetOperand(group.op, group.first + (intptr_t)index);
}

typedef struct {
  Arena *arena;
  FERRY_LIST(char) text;
} Printer;

static void append(MlirStringRef piece, void *data) {
  Printer *printer = data;
  for (size_t i = 0; i < piece.length; ++i)
    *FERRY_PUSH(printer->arena, printer->text) = piece.data[i];
}

char *ferry_attribute_text(Arena *arena, MlirAttribute attribute) {
  Printer printer = {.arena = arena};
  mlirAttributePrint(attribute, append, &printer);
  return ferry_copy_text(arena, printer.text.items, printer.text.count);
}

char *ferry_type_text(Arena *arena, MlirType type) {
  Printer printer = {.arena = arena};
  mlirTypePrint(type, append, &printer);
  return ferry_copy_text(arena, printer.text.items, printer.text.count);
}

void ferry_set_attribute(MlirOperation op, const char *name,
                         MlirAttribute value) {
  mlirOperationSetAttributeByName(op, mlirStringRefCreateFromCString(name),
                                  value);
}

void ferry_set_parsed(MlirOperation op, const char *name, const char *source) {
  MlirAttribute value = mlirAttributeParseGet(
      mlirOperationGetContext(op), mlirStringRefCreateFromCString(source));
  ferry_set_attribute(op, name, value);
}

void ferry_remove_attribute(MlirOperation op, const char *name) {
  MlirStringRef key = mlirStringRefCreateFromCString(name);
  /* An inherent attribute is a field of the op, which can only be emptied. */
  if (mlirOperationHasInherentAttributeByName(op, key))
    mlirOperationSetInherentAttributeByName(op, key, mlirAttributeGetNull());
  else
    mlirOperationRemoveDiscardableAttributeByName(op, key);
}
