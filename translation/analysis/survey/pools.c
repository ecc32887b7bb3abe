/* Pools of storage, merged as in Steensgaard's analysis: whenever two addresses
 * meet, their pools become one, and so do the pools that those point to. A
 * record value counts as the addresses in it. */
#include "translation/analysis/survey/survey.h"

#include "mlir-c/BuiltinTypes.h"

/* Stands in the table for a value that has no pool. */
static const Pool no_pool;

static Pool *find(Pool *pool) {
  while (pool && pool->merged) {
    if (pool->merged->merged)
      pool->merged = pool->merged->merged;
    pool = pool->merged;
  }
  return pool;
}

Pool *ferry_merge(Pool *a, Pool *b) {
  Pool *either = a ? a : b;
  while ((a = find(a)) && (b = find(b)) && a != b) {
    Pool *pointees = b->pointees;
    b->merged = a;
    a->is_outside |= b->is_outside;
    a->has_storage |= b->has_storage;
    a->is_pointee |= b->is_pointee;
    if (!a->pointees)
      a->pointees = pointees;
    a = a->pointees;
    b = pointees;
  }
  return find(either);
}

Pool *ferry_pointees(Program *p, Pool *pool) {
  pool = find(pool);
  if (pool && !pool->pointees) {
    pool->pointees = FERRY_NEW(p->arena, Pool, 1);
    pool->pointees->is_pointee = true;
  }
  return pool ? find(pool->pointees) : NULL;
}

bool ferry_holds_addresses(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  if (mlirTypeIsAVector(type))
    type = mlirShapedTypeGetElementType(type);
  return !mlirTypeIsAInteger(type) && !mlirTypeIsAFloat(type) &&
         !mlirTypeIsAIndex(type);
}

static Pool *pool_at(Program *p, const void *key) {
  Pool *pool = ferry_table_get(&p->pools, key);
  if (!pool) {
    pool = FERRY_NEW(p->arena, Pool, 1);
    ferry_table_set(p->arena, &p->pools, key, pool);
  }
  return pool == &no_pool ? NULL : find(pool);
}

Pool *ferry_pool(Program *p, MlirValue value) {
  return ferry_holds_addresses(value) ? pool_at(p, value.ptr) : NULL;
}

Pool *ferry_new_storage(Program *p) {
  Pool *pool = FERRY_NEW(p->arena, Pool, 1);
  pool->has_storage = true;
  return pool;
}

void ferry_merge_contents(Program *p, MlirValue a, MlirValue b) {
  Pool *held = ferry_pointees(p, ferry_pool(p, a));
  ferry_merge(held, ferry_pointees(p, ferry_pool(p, b)));
}

/* The text may use a value before it defines it. */
void ferry_define_pool(Program *p, MlirValue value, Pool *pool) {
  if (!ferry_holds_addresses(value))
    return;
  if (ferry_table_get(&p->pools, value.ptr))
    ferry_merge(pool_at(p, value.ptr), pool);
  else
    ferry_table_set(p->arena, &p->pools, value.ptr, pool ? pool : &no_pool);
}

/* The device has a declare-target global from the start, and kernels use it
 * with no map. */
Pool *ferry_global_pool(Program *p, MlirOperation global) {
  if (ferry_has_attribute(global, "constant"))
    return NULL;
  Pool *pool = pool_at(p, global.ptr);
  pool->has_storage = true;
  bool is_defined = ferry_has_attribute(global, "value") ||
                    !mlirBlockIsNull(ferry_entry_block(global, 0));
  if (!is_defined || ferry_read_declare_target(&p->reader, global))
    return ferry_merge(p->outside, pool);
  return pool;
}

Function *ferry_function(Program *p, MlirOperation op, intptr_t region) {
  MlirBlock block = region < mlirOperationGetNumRegions(op)
                        ? ferry_entry_block(op, region)
                        : (MlirBlock){0};
  Function *function =
      block.ptr ? ferry_table_get(&p->functions, block.ptr) : NULL;
  if (function || !block.ptr)
    return function;
  function = FERRY_NEW(p->arena, Function, 1);
  *function = (Function){
      .op = op, .block = block, .results = FERRY_NEW(p->arena, Pool, 1)};
  ferry_table_set(p->arena, &p->functions, block.ptr, function);
  return function;
}

void ferry_expose(Program *p, const Function *function) {
  ferry_merge(p->outside, function->results);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(function->block); ++i)
    ferry_merge(p->outside,
                ferry_pool(p, mlirBlockGetArgument(function->block, i)));
}
