/* The records, in search trees by their addresses. No two of one tree overlap,
 * so the host's addresses have a tree for each device, and one for ghosts. */
#include "runtime/sanitizer/sanitizer.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { GHOSTS = 0, MOST_DEVICES = 64 };

static void *on_device, *on_host[1 + MOST_DEVICES];
static unsigned host_trees = 1;

_Atomic size_t ferry_host_records, ferry_stack_records;

static int compare(const char *a, const char *a_end, const char *b,
                   const char *b_end) {
  return a_end <= b ? -1 : b_end <= a;
}

static int by_host(const void *first, const void *second) {
  const Record *a = first, *b = second;
  return compare(a->host, a->host + a->size, b->host, b->host + b->size);
}

static int by_device(const void *first, const void *second) {
  const Record *a = first, *b = second;
  return compare(a->block, a->device + a->size, b->block, b->device + b->size);
}

static void **tree_of(const Record *record) {
  return &on_host[record->device ? 1 + record->device_number : GHOSTS];
}

static Record *find_on_host(void *const *tree, const char *begin,
                            const char *end) {
  Record key;
  key.host = (char *)begin;
  key.size = (size_t)(end - begin);
  Record **found = begin < end ? (Record **)tfind(&key, tree, by_host) : NULL;
  return found ? *found : NULL;
}

Record *ferry_record_on_device(const char *address) {
  Record key;
  key.block = key.device = (char *)address;
  key.size = 1;
  Record **found = (Record **)tfind(&key, &on_device, by_device);
  return found ? *found : NULL;
}

Cursor ferry_records_in(const char *begin, size_t size) {
  return (Cursor){.begin = begin, .end = begin + size, .next = begin};
}

Record *ferry_next_record(Cursor *cursor) {
  for (; cursor->tree < host_trees; ++cursor->tree) {
    Record *lowest = NULL, *lower;
    while ((lower = find_on_host(&on_host[cursor->tree], cursor->next,
                                 lowest ? lowest->host : cursor->end)))
      lowest = lower;
    if (lowest) {
      const char *end = lowest->host + lowest->size;
      cursor->bytes = (Span){
          cursor->next > lowest->host ? (size_t)(cursor->next - lowest->host)
                                      : 0,
          (size_t)((end < cursor->end ? end : cursor->end) - lowest->host)};
      cursor->next = end;
      return lowest;
    }
    cursor->next = cursor->begin;
  }
  return NULL;
}

Record *ferry_record_on_host(const char *address) {
  Cursor cursor = ferry_records_in(address, 1);
  return ferry_next_record(&cursor);
}

static void insert(Record *record, void **tree,
                   int (*order)(const void *, const void *)) {
  if (!tsearch(record, tree, order))
    ferry_give_up("out of memory");
}

void ferry_drop_host(Record *record) {
  if (!record->host)
    return;
  ferry_forget_pending(record);
  tdelete(record, tree_of(record), by_host);
  if (!record->is_shared)
    ferry_clear_shadow(record->host, record->size);
  record->host = NULL;
  --ferry_host_records;
  ferry_stack_records -= record->is_on_stack;
}

static void leave_device(Record *record) {
  if (!record->device)
    return;
  tdelete(record, &on_device, by_device);
  ferry_clear_shadow(record->device, ferry_cell_count(record->size) * GRANULE);
  record->block = record->device = record->bytes = NULL;
}

/* The runtime frees a block after it has forgotten the mapping, and another
 * thread may map the same data in between. */
static void enter_host(Record *record) {
  for (Record *old; (old = find_on_host(tree_of(record), record->host,
                                        record->host + record->size));)
    if (old->device)
      ferry_drop_host(old);
    else
      ferry_remove_record(old);
  Cursor cursor = ferry_records_in(record->host, record->size);
  for (Record *other; (other = ferry_next_record(&cursor));) {
    record->is_shared = other->is_shared = true;
    ferry_refresh(other, ferry_all_cells(other));
  }
  insert(record, tree_of(record), by_host);
}

Record *ferry_add_record(Record model) {
  if (model.device_number >= MOST_DEVICES)
    ferry_give_up("the sanitizer follows at most %d devices", MOST_DEVICES);
  if (model.device && (unsigned)model.device_number + 2 > host_trees)
    host_trees = (unsigned)model.device_number + 2;
  Record *record = ferry_resize(NULL, sizeof *record);
  *record = model;
  size_t count = ferry_cell_count(record->size);
  record->cells = memset(ferry_resize(NULL, count), CELL_HOST, count);
  record->past = ferry_resize(NULL, record->size);
  record->exposed_from = record->size;
  if (record->device)
    insert(record, &on_device, by_device);
  if (record->host) {
    const char *begin, *end;
    ferry_stack_bounds(&begin, &end);
    /* The main thread's stack lies above every other thread's. */
    record->is_on_stack = record->host >= begin;
    ferry_stack_records += record->is_on_stack;
    ++ferry_host_records;
    enter_host(record);
  }
  return record;
}

void ferry_drop_device(Record *record) {
  tdelete(record, tree_of(record), by_host);
  leave_device(record);
  enter_host(record);
}

void ferry_remove_record(Record *record) {
  ferry_forget_pending(record);
  ferry_drop_host(record);
  leave_device(record);
  for (unsigned i = 0; i < record->writer_count; ++i)
    free(record->writers[i].place);
  free(record->writers);
  free(record->cells);
  free(record->past);
  free(record->name);
  free(record->place);
  free(record);
}

typedef struct {
  Visitor *visit;
  void *data;
  Record *found;
} Search;

static void visit_node(const void *node, VISIT order, void *data) {
  Search *search = data;
  Record *record = *(Record *const *)node;
  if ((order == postorder || order == leaf) && !search->found &&
      search->visit(record, search->data))
    search->found = record;
}

Record *ferry_find_record(Visitor *visit, void *data) {
  Search search = {visit, data, NULL};
  twalk_r(on_device, visit_node, &search);
  return search.found;
}
