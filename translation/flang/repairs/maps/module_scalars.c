/* Flang's module files do not record `declare target`. So a region in another
 * file takes such a scalar for firstprivate: it gets the host's value, and what
 * it assigns is lost. The declaration leaves no trace there, but an update from
 * the device shows that the program has a copy on the device, and changes
 * it. */
#include "translation/flang/repairs/maps/maps.h"
#include "translation/support/table.h"

#include <string.h>

typedef struct {
  const Site *site;
  Table fetched; /* the globals that an update brings back */
  MapOps targets;
} Search;

/* The variable of a map, if another file defines it in a module. */
static MlirOperation foreign_global(const Site *site, MlirOperation map) {
  MlirOperation global = ferry_mapped_global(site, map);
  bool is_foreign =
      global.ptr &&
      ferry_text_begins(ferry_string_attribute(global, "sym_name"), "_QM") &&
      !ferry_entry_block(global, 0).ptr &&
      !ferry_has_attribute(global, "initVal") &&
      !ferry_has_attribute(global, "omp.declare_target");
  return is_foreign ? global : (MlirOperation){0};
}

static MlirWalkResult note(MlirOperation op, void *data) {
  Search *search = data;
  Arena *arena = search->site->arena;
  if (ferry_op_is(op, "omp.target"))
    *FERRY_PUSH(arena, search->targets) = op;
  if (!ferry_op_is(op, "omp.target_update"))
    return MlirWalkResultAdvance;
  MapOps maps = ferry_maps_of(arena, op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation global = foreign_global(search->site, maps.items[i]);
    if (global.ptr && ferry_map_says(arena, maps.items[i], "from"))
      ferry_table_set(arena, &search->fetched, global.ptr, op.ptr);
  }
  return MlirWalkResultAdvance;
}

static bool is_captured(Arena *arena, MlirOperation map) {
  MlirAttribute capture = ferry_attribute(map, "map_capture_type");
  return ferry_map_says(arena, map, "implicit") &&
         strstr(ferry_attribute_text(arena, capture), "ByCopy");
}

void ferry_warn_of_module_scalars(const Site *site) {
  Search search = {.site = site};
  if (site->warns)
    mlirOperationWalk(site->module, note, &search, MlirWalkPreOrder);
  for (size_t t = 0; search.fetched.count && t < search.targets.count; ++t) {
    MlirOperation target = search.targets.items[t];
    MapOps maps = ferry_maps_of(site->arena, target);
    for (size_t i = 0; i < maps.count; ++i) {
      MlirOperation map = maps.items[i], global = foreign_global(site, map);
      if (global.ptr && ferry_table_get(&search.fetched, global.ptr) &&
          is_captured(site->arena, map))
        ferry_warning(mlirOperationGetLocation(target),
                      "this region gets a private copy of the host's '%s', "
                      "even if its module declares it target, though the file "
                      "updates it from the device; name it in a map clause",
                      ferry_map_label(map));
    }
  }
}
