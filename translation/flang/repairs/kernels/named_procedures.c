/* A procedure that device code calls is declare target without saying so. Flang
 * forgets one that is only passed on or pointed to, even if its own file marks
 * it, and gives the device an undefined address. So those are marked here. */
#include "translation/flang/repairs/kernels/kernels.h"

static MlirWalkResult mark(MlirOperation op, void *data) {
  const Site *site = data;
  MlirOperation function = ferry_addressed_function(site->symbols, op);
  if (function.ptr && !ferry_has_attribute(function, "omp.declare_target"))
    ferry_declare_target(function);
  return MlirWalkResultAdvance;
}

void ferry_mark_named_procedures(const Site *site) {
  if (ferry_is_device_module(site->module))
    ferry_walk_device_code(site, mark, (void *)site);
}
