/* A memref.copy becomes a kernel if other kernels use both its sides. On the
 * host, it would fetch the one and send the other. */
#include "translation/offload/offloader.h"

static bool is_on_device(const Survey *survey, MlirValue memref) {
  return (ferry_effects_on(survey, memref) & ON_DEVICE) &&
         !ferry_view_obstacle(mlirValueGetType(memref));
}

bool ferry_offload_copies(Offloader *o, const Survey *survey) {
  Operations copies = {0};
  for (size_t i = 0; i < survey->touches.count; ++i) {
    const Touch *touch = &survey->touches.items[i];
    if ((touch->effects & WRITES) && ferry_op_is(touch->op, "memref.copy") &&
        ferry_table_get(&o->wanted_copies, touch->op.ptr) &&
        is_on_device(survey, mlirOperationGetOperand(touch->op, 0)) &&
        is_on_device(survey, touch->memref->value))
      *FERRY_PUSH(survey->arena, copies) = touch->op;
  }
  for (size_t i = 0; i < copies.count; ++i) {
    MlirOperation loop = ferry_expand_copy(copies.items[i]);
    if (loop.ptr)
      ferry_table_set(&o->arena, &o->copy_kernels,
                      ferry_make_kernel(o, loop, true).ptr, o);
  }
  return copies.count;
}
