/* A hash table in an arena, from addresses to addresses. MLIR and LLVM keep one
 * copy of each attribute, type and constant, so an address also stands for a
 * string or a type. It cannot be iterated, so output never depends on it. */
#ifndef FERRY_SUPPORT_TABLE_H
#define FERRY_SUPPORT_TABLE_H

#include "translation/support/arena.h"

typedef struct TableCell TableCell;

/* An all-zero Table is empty and ready for use. */
typedef struct {
  TableCell *cells;
  size_t count, capacity;
} Table;

/* The value stored under a key, or null. */
void *ferry_table_get(const Table *table, const void *key);
/* Keys are not null. */
void ferry_table_set(Arena *arena, Table *table, const void *key,
                     const void *value);

#endif
