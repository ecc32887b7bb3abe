/* See offload_ops.h. */
#include "translation/ir/offload_ops.h"

#include <string.h>

Operands ferry_group(MlirOperation op, int group) {
  Operands groups[TARGET_GROUPS];
  ferry_operand_groups(op, groups, (size_t)group + 1);
  return groups[group];
}

size_t ferry_first_map_argument(MlirOperation target) {
  Operands groups[TARGET_GROUPS];
  ferry_operand_groups(target, groups, TARGET_GROUPS);
  return groups[TARGET_HAS_DEVICE_ADDR].count + groups[TARGET_HOST_EVAL].count +
         groups[TARGET_IN_REDUCTION].count;
}

MlirAttribute ferry_new_map_type(MlirOperation near, const char *words) {
  Arena arena = {0};
  MlirAttribute type =
      mlirAttributeParseGet(mlirOperationGetContext(near),
                            mlirStringRefCreateFromCString(ferry_format(
                                &arena, "#omp<clause_map_flags %s>", words)));
  ferry_free_arena(&arena);
  return type;
}

const char *ferry_map_words(Arena *arena, MlirOperation map) {
  const char *words = strchr(
      ferry_attribute_text(arena, ferry_attribute(map, "map_type")), ' ');
  return ferry_copy_text(arena, words + 1, strcspn(words + 1, ">"));
}

void ferry_set_map_type(MlirOperation map, const char *words) {
  ferry_set_attribute(map, "map_type", ferry_new_map_type(map, words));
  ferry_set_parsed(map, "map_capture_type",
                   "#omp<variable_capture_kind(ByRef)>");
}

void ferry_capture_by_copy(MlirOperation map) {
  ferry_set_parsed(map, "map_capture_type",
                   "#omp<variable_capture_kind(ByCopy)>");
}
