/* Private and firstprivate variables of a target. Each gets storage in the
 * kernel, which its omp.private's regions initialise, fill and clean up. */
#include "translation/emit/construct/emitter.h"

struct PrivateCopy {
  LLVMValueRef storage, copy;
  LLVMValueRef allocator; /* if the storage is not on the stack */
};

/* The allocator of each variable in an allocate clause, by its handle. */
static Table find_allocators(Emitter *e, const Bindings *bindings) {
  const Construct *c = e->construct;
  Table allocators = {0}, privates = {0};
  for (size_t i = 0; i < c->private_count && c->allocation_count; ++i)
    ferry_table_set(&e->arena, &privates, c->privates[i].variable.handle, c);
  for (size_t i = 0; i < c->allocation_count; ++i) {
    const Allocation *allocation = &c->allocations[i];
    Value allocator = allocation->allocator;
    if (!ferry_table_get(&privates, allocation->variable.handle))
      ferry_warning(
          mlirOperationGetLocation(e->op),
          "variable %zu of allocate is not private on this target, so "
          "there is nothing to allocate; add it to private",
          i + 1);
    ferry_table_set(&e->arena, &allocators, allocation->variable.handle,
                    allocator.is_constant ? ferry_operand_value(e, allocator)
                                          : ferry_table_get(&bindings->operands,
                                                            allocator.handle));
  }
  return allocators;
}

PrivateCopy *ferry_begin_privates(Emitter *e, const Bindings *bindings) {
  const Construct *c = e->construct;
  PrivateCopy *copies = FERRY_NEW(&e->arena, PrivateCopy, c->private_count);
  Table allocators = find_allocators(e, bindings);
  for (size_t i = 0; i < c->private_count; ++i) {
    const Private *private = &c->privates[i];
    PrivateCopy *own = &copies[i];
    own->allocator = ferry_table_get(&allocators, private->variable.handle);
    own->storage =
        own->allocator
            ? FERRY_CALL(e->unit, RUNTIME_OMP_ALLOC,
                         ferry_i64(e->unit, (int64_t)private->type.size),
                         own->allocator)
            : ferry_alloca(e, ferry_type(e, private->type),
                           "omp.private.alloc");
    own->copy = ferry_make_private(
        e->unit, ferry_as_op(private->recipe),
        private->mold ? bindings->variables[private->mold->index] : NULL,
        own->storage);
    if (!own->copy)
      return NULL;
    MlirValue argument = ferry_as_value(private->argument);
    ferry_shim_bind(e->unit->shim, argument,
                    ferry_as_argument(e->unit, argument, own->copy));
  }
  return copies;
}

bool ferry_end_privates(Emitter *e, const PrivateCopy *copies) {
  for (size_t i = 0; i < e->construct->private_count; ++i) {
    if (!ferry_destroy_private(e->unit,
                               ferry_as_op(e->construct->privates[i].recipe),
                               copies[i].copy))
      return false;
    if (copies[i].allocator)
      FERRY_CALL(e->unit, RUNTIME_OMP_FREE, copies[i].storage,
                 copies[i].allocator);
  }
  return true;
}
