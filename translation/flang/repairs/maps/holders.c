/* A clause on `r%a` says nothing about the rest of `r`. But if `r` has a
 * descriptor, flang maps the whole record on the way to its component, and
 * gives it the clause's map type. `from` then overwrites the host's other
 * fields, and `delete` removes the record.
 *
 * Such a record is only sent when it is new on the device. After a kernel,
 * which may have written its fields, it also comes back.
 *
 * A record without a descriptor moves nothing itself. But flang gives its type
 * to the other allocatables that a kernel names, which should be `tofrom`. */
#include "translation/flang/repairs/maps/maps.h"

/* Null if flang's is right. */
static const char *type_on_the_way(const Site *site, MlirOperation map) {
  MlirStringRef type = ferry_type_of(site->arena, ferry_map_address(map));
  if (!ferry_is_box(type) && !ferry_is_box_address(type))
    return ferry_op_is(site->op, "omp.target") ? "to|from" : NULL;
  if (ferry_op_is(site->op, "omp.target_exit_data"))
    return "storage";
  bool comes_back = ferry_op_is(site->op, "omp.target") &&
                    ferry_map_says(site->arena, map, "from");
  return comes_back ? "to|from" : "to";
}

void ferry_spare_holders(const Site *site) {
  Arena *arena = site->arena;
  MapOps maps = ferry_maps_of(arena, site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation map = maps.items[i];
    if (!ferry_flag_attribute(map, "partial_map") ||
        ferry_map_says(arena, map, "return_param"))
      continue;
    const char *words = type_on_the_way(site, map);
    if (!words)
      continue;
    static const char *const kept[] = {"present", "ompx_hold", "close"};
    for (size_t k = 0; k < sizeof kept / sizeof *kept; ++k)
      if (ferry_map_says(arena, map, kept[k]))
        words = ferry_format(arena, "%s|%s", words, kept[k]);
    ferry_set_map_type(map, words);
  }
}
