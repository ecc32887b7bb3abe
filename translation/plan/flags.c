/* The one table of the words for map type bits. */
#include "translation/plan/flags.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
  uint64_t bit;
  const char *name;
} words[] = {
    {MAP_TO, "to"},
    {MAP_FROM, "from"},
    {MAP_ALWAYS, "always"},
    {MAP_DELETE, "delete"},
    {MAP_PTR_AND_OBJ, "ptr_and_obj"},
    {MAP_TARGET_PARAM, "target_param"},
    {MAP_RETURN_PARAM, "return_param"},
    {MAP_PRIVATE, "private"},
    {MAP_LITERAL, "literal"},
    {MAP_IMPLICIT, "implicit"},
    {MAP_CLOSE, "close"},
    {MAP_PRESENT, "present"},
    {MAP_HOLD, "ompx_hold"},
    {MAP_ATTACH, "attach"},
    {MAP_NON_CONTIG, "non_contig"},
};

const char *ferry_map_bit_name(uint64_t bit) {
  for (size_t i = 0; i < sizeof words / sizeof *words; ++i)
    if (words[i].bit == bit)
      return words[i].name;
  return NULL;
}

size_t ferry_spell_map_type(uint64_t type, char *out, size_t capacity) {
  char text[256]; /* holds every word at once */
  char *end = text;
  uint64_t unknown = type & ~MAP_MEMBER_MASK;
  for (size_t i = 0; i < sizeof words / sizeof *words; ++i) {
    if (type & words[i].bit)
      end += sprintf(end, ", %s", words[i].name);
    unknown &= ~words[i].bit;
  }
  if (unknown)
    end += sprintf(end, ", unknown(0x%" PRIx64 ")", unknown);
  if (type & MAP_MEMBER_MASK)
    end += sprintf(end, ", member_of(%" PRIu64 ")", type >> MAP_MEMBER_SHIFT);
  return (size_t)snprintf(out, capacity, "%s", end > text ? text + 2 : "none");
}
