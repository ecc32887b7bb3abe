/* Short forms for changing ops through the C API. */

#include "translation/derive/steps.h"

MlirAttribute ferry_new_string(MlirOperation near, const char *text) {
  return mlirStringAttrGet(mlirOperationGetContext(near),
                           mlirStringRefCreateFromCString(text));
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

MlirOperation ferry_first_in_module(MlirOperation module) {
  return mlirBlockGetFirstOperation(ferry_entry_block(module, 0));
}
