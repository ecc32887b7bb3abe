/* A directive can name only memrefs that exist where it stands. For a view that
 * is made later, it names those that the view is made from. */
#include "translation/offload/offloader.h"

/* A value that the start or what follows it can see, and that is not made
 * there, is made before. */
static bool exists_before(const Survey *survey, MlirValue value,
                          MlirOperation start) {
  size_t position = ferry_position(survey, ferry_owner_of(value)).own;
  return position < ferry_position(survey, start).own ||
         position > ferry_position(survey, mlirBlockGetTerminator(
                                               mlirOperationGetBlock(start)))
                        .last;
}

bool ferry_cover(const Survey *survey, Cover *cover, Memref *memref) {
  FERRY_LIST(Memref *) pending = {0};
  for (;; memref = pending.items[--pending.count]) {
    MlirValue value = memref->value;
    if (!ferry_table_get(&cover->seen, value.ptr)) {
      ferry_table_set(survey->arena, &cover->seen, value.ptr, memref);
      if (exists_before(survey, value, cover->start) &&
          !ferry_view_obstacle(mlirValueGetType(value)))
        *FERRY_PUSH(survey->arena, cover->buffers) = value;
      else if (!memref->sources.count || memref->leaves_source)
        return false;
      else
        for (size_t i = 0; i < memref->sources.count; ++i)
          *FERRY_PUSH(survey->arena, pending) = memref->sources.items[i];
    }
    if (!pending.count)
      return true;
  }
}

bool ferry_is_chosen_later(const Survey *survey, const Memref *memref,
                           MlirOperation start) {
  while (memref->sources.count == 1 &&
         !exists_before(survey, memref->value, start))
    memref = memref->sources.items[0];
  return memref->sources.count > 1 &&
         !exists_before(survey, memref->value, start);
}
