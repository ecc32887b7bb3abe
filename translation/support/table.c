/* Open addressing with linear probing, kept at most half full. */
#include "translation/support/table.h"

#include <stdint.h>

struct TableCell {
  const void *key, *value;
};

static TableCell *find(const Table *table, const void *key) {
  size_t index = (size_t)(((uintptr_t)key * 0x9e3779b97f4a7c15U) >> 32);
  for (;; ++index) {
    TableCell *cell = &table->cells[index & (table->capacity - 1)];
    if (cell->key == key || !cell->key)
      return cell;
  }
}

static void grow(Arena *arena, Table *table) {
  Table old = *table;
  table->capacity = old.capacity ? 2 * old.capacity : 16;
  table->cells = FERRY_NEW(arena, TableCell, table->capacity);
  for (size_t i = 0; i < old.capacity; ++i)
    if (old.cells[i].key)
      *find(table, old.cells[i].key) = old.cells[i];
}

void *ferry_table_get(const Table *table, const void *key) {
  return table->count ? (void *)find(table, key)->value : NULL;
}

void ferry_table_set(Arena *arena, Table *table, const void *key,
                     const void *value) {
  if (2 * table->count >= table->capacity)
    grow(arena, table);
  TableCell *cell = find(table, key);
  table->count += !cell->key;
  *cell = (TableCell){key, value};
}
