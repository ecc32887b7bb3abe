/* Opens and closes a unit, which is the state of emitting one module. */
#include "translation/emit/module/unit.h"

void ferry_open_unit(Unit *unit, FerryShim *shim, MlirOperation module) {
  LLVMModuleRef output = ferry_shim_module(shim);
  LLVMContextRef context = LLVMGetModuleContext(output);
  *unit = (Unit){.shim = shim,
                 .module = output,
                 .context = context,
                 .builder = ferry_shim_builder(shim),
                 .alloca_builder = LLVMCreateBuilderInContext(context),
                 .i8 = LLVMInt8TypeInContext(context),
                 .i32 = LLVMInt32TypeInContext(context),
                 .i64 = LLVMInt64TypeInContext(context),
                 .ptr = LLVMPointerTypeInContext(context, 0)};
  ferry_open_reader(&unit->reader, module);
  unit->size =
      LLVMIntTypeInContext(context, 8 * (unsigned)unit->reader.pointer_size);
}

void ferry_close_unit(Unit *unit) {
  ferry_close_reader(&unit->reader);
  LLVMDisposeBuilder(unit->alloca_builder);
  ferry_free_arena(&unit->arena);
}
