/* For a variable that is private or firstprivate on the target itself, one of
 * flang's passes adds a map of the original, which the recipe reads. It makes
 * that map `tofrom`, though the original never changes, and the contents of a
 * private array do not matter. */
#include "translation/flang/repairs/sharing/sharing.h"

#include <stdlib.h>
#include <string.h>

/* To a map of strings flang adds the length as a bound, in the host's job
 * alone, and as if the map had the array's bounds already. This one has none,
 * so it is described as an array of integers instead. */
static void hide_strings(Arena *arena, MlirOperation map) {
  const char *type = ferry_mapped_type(arena, map);
  const char *start = "!fir.array<", *string = "!fir.char<";
  size_t dimensions = 0;
  if (strncmp(type, start, strlen(start)) == 0) {
    type += strlen(start);
    dimensions = strspn(type, "0123456789x");
  }
  if (ferry_group(map, PART_BOUNDS).count ||
      strncmp(type + dimensions, string, strlen(string)) != 0)
    return;
  char *rest = NULL;
  long kind = strtol(type + dimensions + strlen(string), &rest, 10);
  long length = *rest == ',' ? strtol(rest + 1, NULL, 10) : 0;
  if (length > 0)
    ferry_set_parsed(map, "var_type",
                     ferry_format(arena, "%s%ldx%.*si%ld>", start, length,
                                  (int)dimensions, type, kind * 8));
}

static void trim(Arena *arena, MlirOperation map, bool is_read) {
  hide_strings(arena, map);
  if (ferry_map_says(arena, map, "from"))
    ferry_set_map_type(map, is_read ? "to" : "storage");
}

void ferry_trim_private_maps(const Site *site) {
  Arena *arena = site->arena;
  Operands maps = ferry_target_maps(site->op);
  Operands privates = ferry_target_privates(site->op);
  for (size_t i = 0; i < privates.count; ++i) {
    int64_t position = ferry_private_map(site->op, i);
    if (position < 0)
      continue;
    MlirOperation map =
        ferry_defining_op(ferry_operand(maps, (size_t)position));
    MlirStringRef type = ferry_type_of(arena, ferry_operand(privates, i));
    bool is_first =
        ferry_is_firstprivate(arena, ferry_private_recipe(site, site->op, i));
    /* What is written through a firstprivate pointer must come back. */
    if (is_first && ferry_is_pointer(type))
      continue;
    bool is_read = is_first || strstr(type.data, "!fir.type<");
    trim(arena, map, is_read);
    for (intptr_t j = 1; j < mlirOperationGetNumOperands(map); ++j) {
      MlirOperation member = ferry_defining_op(mlirOperationGetOperand(map, j));
      if (ferry_op_is(member, "omp.map.info"))
        trim(arena, member, is_read);
    }
  }
}
