/* Flang copies a section with gaps before it passes it to a routine that wants
 * contiguous data. That is no mistake yet, since the routine may only write. So
 * the copy becomes a ghost, in which the stale elements are still stale. */
#include "runtime/sanitizer/sanitizer.h"

#include <string.h>

typedef struct {
  char *begin;
  size_t size, done;
  const char *site;
  Record *ghost;
} Temporary;

static void mark_stale(Temporary *copy, const Record *source, size_t cell,
                       size_t offset) {
  if (!copy->ghost) {
    copy->ghost = ferry_add_record(
        (Record){.host = copy->begin,
                 .size = copy->size,
                 .name = ferry_text("%s", source->name),
                 .place = ferry_text("%s", ferry_place_of(copy->site)),
                 .is_temporary = true});
    memcpy(copy->ghost->past, copy->begin, copy->size);
  }
  ferry_inherit_cells(copy->ghost, ferry_cells_of((Span){offset, offset + 1}),
                      source, cell);
}

static void follow_part(const char *address, size_t size, void *data) {
  Temporary *copy = data;
  Cursor cursor = ferry_records_in(address, size);
  for (Record *source; (source = ferry_next_record(&cursor));)
    for (size_t byte = cursor.bytes.begin; byte < cursor.bytes.end;
         byte += GRANULE) {
      Span bytes = ferry_meet(cursor.bytes, (Span){byte, byte + GRANULE});
      CellState state = ferry_state(source, byte / GRANULE);
      if ((state == CELL_NEITHER ||
           (state == CELL_DEVICE &&
            ferry_first_difference(source, bytes, DEVICE) < bytes.end)) &&
          !ferry_has_changed(source, bytes, HOST))
        mark_stale(copy, source, byte / GRANULE,
                   copy->done + (size_t)(source->host + byte - address));
    }
  copy->done += size;
}

void ferry_follow_copy_in(const char *temporary, const char *section,
                          const char *site) {
  Temporary copy = {.site = site};
  copy.begin = (char *)ferry_described_range(temporary, &copy.size);
  ferry_lock_all();
  ferry_visit_described(section, follow_part, &copy);
  ferry_unlock_all();
}
