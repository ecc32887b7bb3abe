/* Declare-target variables. They come with a device's image, and no allocation
 * tells of them, so they get their records at the first construct there. */
#include "runtime/sanitizer/sanitizer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct Binary {
  const OffloadBinary *binary;
  uint64_t devices; /* on which its variables have records */
  struct Binary *next;
} Binary;

static pthread_mutex_t listing = PTHREAD_MUTEX_INITIALIZER;
static Binary *binaries;

bool ferry_has_unified_memory;

/* The others are kernels, or pointers that only the runtime sets. */
static bool is_variable(const OffloadEntry *entry) {
  return entry->size && !entry->flags && entry->address;
}

static char *name_of(const char *symbol) {
  const char *end = symbol + strcspn(symbol, ".");
  const char *name = ferry_plain_name(symbol, end);
  /* A common block has an underscore after its name. */
  if (name == symbol && end > name && end[-1] == '_')
    return ferry_text("/%.*s/", (int)(end - name - 1), name);
  return ferry_text("%.*s", (int)(end - name), name);
}

static void add_variable(const OffloadEntry *entry, int device,
                         const char *site) {
  char *copy = FERRY_NEXT(omp_get_mapped_ptr)(entry->address, device);
  if (!copy || copy == entry->address)
    return;
  ferry_lock_all();
  if (!ferry_record_on_device(copy)) {
    Record *record = ferry_add_record(
        (Record){.host = entry->address,
                 .block = copy,
                 .device = copy,
                 .base = copy,
                 .bytes = (char *)ferry_readable(copy, DEVICE),
                 .size = entry->size,
                 .device_number = device,
                 .name = name_of(entry->name),
                 .place = ferry_text("%s", ferry_place_of(site)),
                 .is_global = true});
    Span cells = ferry_all_cells(record);
    ferry_remember(record, cells, DEVICE);
    ferry_set_cells(record, cells, CELL_SAME, NULL);
    ferry_notice_writes(record, cells, HOST, NULL);
  }
  ferry_unlock_all();
}

void ferry_map_globals(int device, const char *site) {
  uint64_t bit = UINT64_C(1) << (unsigned)device % 64;
  pthread_mutex_lock(&listing);
  for (Binary *each = binaries; each; each = each->next) {
    if (each->devices & bit)
      continue;
    each->devices |= bit;
    for (const OffloadEntry *entry = each->binary->entries;
         entry != each->binary->entries_end; ++entry)
      if (is_variable(entry))
        add_variable(entry, device, site);
  }
  pthread_mutex_unlock(&listing);
}

static void forget_variables(const OffloadBinary *binary) {
  ferry_lock_all();
  for (const OffloadEntry *entry = binary->entries;
       entry != binary->entries_end; ++entry) {
    Cursor cursor = ferry_records_in(entry->address, entry->size);
    for (Record *record;
         is_variable(entry) && (record = ferry_next_record(&cursor));)
      ferry_remove_record(record);
  }
  ferry_unlock_all();
}

void ferry_on_binary(const OffloadBinary *binary, bool is_added) {
  pthread_mutex_lock(&listing);
  Binary **link = &binaries;
  while (*link && (*link)->binary != binary)
    link = &(*link)->next;
  Binary *found = *link;
  if (is_added && !found) {
    *link = ferry_resize(NULL, sizeof(Binary));
    **link = (Binary){.binary = binary};
    for (const OffloadEntry *entry = binary->entries;
         entry != binary->entries_end; ++entry)
      ferry_has_unified_memory |= ferry_requires_unified_memory(entry);
  } else if (!is_added && found) {
    *link = found->next;
    free(found);
    forget_variables(binary);
  }
  pthread_mutex_unlock(&listing);
}
