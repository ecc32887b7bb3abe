/* A memref that a kernel may write is copied back, whether it did or not. So a
 * constant that may be such a memref must not lie in read-only memory. */
#include "translation/offload/offloader.h"

/* The constant itself stays, for the kernels that hold it. */
static MlirOperation twin_of(Offloader *o, MlirOperation constant) {
  MlirOperation twin = {ferry_table_get(&o->twins, constant.ptr)};
  if (twin.ptr)
    return twin;
  twin = ferry_insert_clone(constant, constant);
  ferry_remove_attribute(twin, "constant");
  ferry_set_attribute(twin, "sym_visibility",
                      ferry_new_string(twin, "private"));
  ferry_set_attribute(
      twin, "sym_name",
      ferry_new_string(
          twin,
          ferry_format(&o->arena, "%s.writable",
                       ferry_string_attribute(constant, "sym_name").data)));
  mlirSymbolTableInsert(o->symbols, twin);
  ferry_table_set(&o->arena, &o->twins, constant.ptr, twin.ptr);
  return twin;
}

void ferry_unprotect_constants(Offloader *o, const Survey *survey) {
  for (size_t i = 0; i < survey->memrefs.count; ++i) {
    Memref *memref = survey->memrefs.items[i];
    MlirOperation op = ferry_defining_op(memref->value);
    if (!(ferry_family(memref)->effects & WRITES) ||
        !ferry_gets_constant(o, op))
      continue;
    MlirOperation twin = twin_of(o, ferry_global_behind(o, op));
    ferry_set_attribute(
        op, "name",
        mlirFlatSymbolRefAttrGet(mlirOperationGetContext(op),
                                 ferry_string_attribute(twin, "sym_name")));
  }
}

/* A function of the device cannot use a twin, which only the host has. */
const char *ferry_constant_obstacle(Offloader *o, const Survey *survey) {
  for (size_t i = 0; i < survey->memrefs.count; ++i) {
    Memref *memref = survey->memrefs.items[i];
    if ((ferry_family(memref)->effects & ESCAPES) &&
        ferry_gets_constant(o, ferry_defining_op(memref->value)))
      return ferry_format(&o->arena,
                          "calls a function that gives away the constant '%s'; "
                          "get that in the loop itself",
                          ferry_value_name(&o->arena, memref->value));
  }
  return NULL;
}
