/* Pools of storage, merged as in Steensgaard's analysis: whenever two addresses
 * meet, their pools become one, and so do the pools that those point to. A
 * record value counts as the addresses in it. */
#include "translation/check/host/host.h"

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
    a->is_attached |= b->is_attached;
    a->is_set_on_device |= b->is_set_on_device;
    if (!a->pointees)
      a->pointees = pointees;
    a = a->pointees;
    b = pointees;
  }
  return find(either);
}

Pool *ferry_pointees(Host *host, Pool *pool) {
  pool = find(pool);
  if (pool && !pool->pointees)
    pool->pointees = FERRY_NEW(host->arena, Pool, 1);
  return pool ? find(pool->pointees) : NULL;
}

bool ferry_holds_addresses(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  if (mlirTypeIsAVector(type))
    type = mlirShapedTypeGetElementType(type);
  return !mlirTypeIsAInteger(type) && !mlirTypeIsAFloat(type) &&
         !mlirTypeIsAIndex(type);
}

static Pool *pool_at(Host *host, const void *key) {
  Pool *pool = ferry_table_get(&host->pools, key);
  if (!pool) {
    pool = FERRY_NEW(host->arena, Pool, 1);
    ferry_table_set(host->arena, &host->pools, key, pool);
  }
  return pool == &no_pool ? NULL : find(pool);
}

Pool *ferry_pool(Host *host, MlirValue value) {
  return ferry_holds_addresses(value) ? pool_at(host, value.ptr) : NULL;
}

/* The text may use a value before it defines it. */
void ferry_define_pool(Host *host, MlirValue value, Pool *pool) {
  if (!ferry_holds_addresses(value))
    return;
  if (ferry_table_get(&host->pools, value.ptr))
    ferry_merge(pool_at(host, value.ptr), pool);
  else
    ferry_table_set(host->arena, &host->pools, value.ptr,
                    pool ? pool : &no_pool);
}

/* The device has a declare-target global from the start, and kernels use it
 * with no map. */
Pool *ferry_global_pool(Host *host, MlirOperation global) {
  if (ferry_has_attribute(global, "constant"))
    return NULL;
  Pool *pool = pool_at(host, global.ptr);
  pool->has_storage = true;
  bool is_defined = ferry_has_attribute(global, "value") ||
                    !mlirBlockIsNull(ferry_entry_block(global, 0));
  if (!is_defined || ferry_read_declare_target(host->reader, global))
    return ferry_merge(host->outside, pool);
  return pool;
}
