/* Decides who translates each op. Offload ops are refused for now, so that
 * none is lowered by upstream unnoticed. */
#include "translation/translation.h"

#include "translation/support/ir.h"

Translation *ferry_translation_create(FerryShim *shim, MlirOperation module) {
  (void)module;
  return (Translation *)shim;
}

void ferry_translation_destroy(Translation *translation) { (void)translation; }

bool ferry_translation_convert(Translation *translation, MlirOperation op) {
  if (ferry_op_is(op, "omp.target") || ferry_op_is(op, "omp.map.info"))
    return ferry_error(mlirOperationGetLocation(op), "not lowered yet");
  return ferry_shim_forward((FerryShim *)translation, op);
}

bool ferry_translation_amend(Translation *translation, MlirOperation op,
                             MlirStringRef name, bool *forward) {
  (void)translation, (void)op, (void)name;
  *forward = true;
  return true;
}
