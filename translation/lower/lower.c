/* See lower.h. */
#include "translation/lower/lower.h"

#include "translation/derive/derive.h"
#include "translation/lower/steps.h"

/* Each pass comes before those that lower what it makes. Vector transfers are
 * unrolled, because their buffers would be made outside a target's region.
 * What LLVM has no instruction or intrinsic for goes to libm. */
const char *ferry_lowering_pipeline(void) {
  return "ferry-legalize,"
         "convert-linalg-to-loops,"
         "func.func(lower-vector-mask,lower-vector-multi-reduction),"
         "convert-vector-to-scf{full-unroll=true},"
         "expand-realloc,memref-expand,expand-strided-metadata,"
         "affine-expand-index-ops,lower-affine,"
         "convert-math-to-funcs{min-width-of-fpowi-exponent=33},"
         "convert-complex-to-standard,math-expand-ops{ops=clampf},"
         "convert-scf-to-cf,arith-expand{include-f4e2m1=true "
         "include-f8e8m0=true},"
         "convert-vector-to-llvm,"
         "convert-math-to-llvm,convert-math-to-libm,"
         "convert-to-llvm,reconcile-unrealized-casts,"
         "ferry-legalize";
}

static MlirWalkResult legalize_op(MlirOperation op, void *unused) {
  (void)unused;
  if (ferry_op_is(op, "memref.alloca_scope"))
    ferry_inline_scope(op);
  else
    ferry_rewrite(op);
  return MlirWalkResultAdvance;
}

bool ferry_legalize(MlirOperation module) {
  if (!ferry_expand_memref_maps(module))
    return false;
  mlirOperationWalk(module, legalize_op, NULL, MlirWalkPostOrder);
  ferry_define_conversions(module);
  ferry_mend_lowering(module);
  return true;
}
