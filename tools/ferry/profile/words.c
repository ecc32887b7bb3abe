/* Spelling numbers and names, the same in every locale. */
#include "tools/ferry/profile/words.h"
#include "tools/ferry/launcher.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

Word ferry_spell_count(uint64_t count) {
  Word word;
  if (count < 1000)
    snprintf(word.text, sizeof word.text, "%" PRIu64, count);
  else
    snprintf(word.text, sizeof word.text, "%.24s,%03" PRIu64,
             ferry_spell_count(count / 1000).text, count % 1000);
  return word;
}

Word ferry_spell_noun(uint64_t count, const char *one, const char *many) {
  Word word;
  snprintf(word.text, sizeof word.text, "%.28s %s",
           ferry_spell_count(count).text, count == 1 ? one : many);
  return word;
}

static Word spell_measure(uint64_t amount, const char *const *units) {
  double value = (double)amount;
  for (; value >= 999.5 && units[1]; ++units)
    value /= 1000;
  int decimals = amount < 1000 ? 0 : (value < 99.95) + (value < 9.995);
  Word word;
  snprintf(word.text, sizeof word.text, "%.*f %s", decimals, value, *units);
  return word;
}

Word ferry_spell_bytes(uint64_t bytes) {
  return spell_measure(bytes, WORDS("B", "kB", "MB", "GB", "TB", "PB"));
}

Word ferry_spell_time(uint64_t nanoseconds) {
  return spell_measure(nanoseconds, WORDS("ns", "us", "ms", "s"));
}

char *ferry_printable(const char *name) {
  char *copy = ferry_text("%s", name);
  for (char *c = copy; *c; ++c)
    if (iscntrl((unsigned char)*c))
      *c = '?';
  return copy;
}
