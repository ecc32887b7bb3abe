/* The words for map types. */
#include "translation/plan/flags.h"
#include "test/unit/check.h"

#include <string.h>

static bool spells(uint64_t type, const char *words) {
  char text[256];
  return ferry_spell_map_type(type, text, sizeof text) == strlen(words) &&
         strcmp(text, words) == 0;
}

int main(void) {
  CHECK(spells(0, "none"));
  CHECK(spells(3, "to, from"));
  CHECK(spells(288, "target_param, literal"));
  CHECK(spells(16544, "target_param, private, attach"));
  CHECK(spells(281474976710661, "to, always, member_of(1)"));
  CHECK(spells(0x100000000001, "to, non_contig"));
  CHECK(spells(0x801, "to, unknown(0x800)"));
  CHECK(spells(UINT64_MAX,
               "to, from, always, delete, ptr_and_obj, target_param, "
               "return_param, private, literal, implicit, close, present, "
               "ompx_hold, attach, non_contig, unknown(0xefffffff8800), "
               "member_of(65535)"));

  char small[5];
  CHECK(ferry_spell_map_type(3, small, sizeof small) == 8);
  CHECK(strcmp(small, "to, ") == 0);
  CHECK(ferry_spell_map_type(3, NULL, 0) == 8);

  CHECK(strcmp(ferry_map_bit_name(0x1000), "present") == 0);
  CHECK(!ferry_map_bit_name(0x800));
  CHECK(!ferry_map_bit_name(3));
  return verdict();
}
