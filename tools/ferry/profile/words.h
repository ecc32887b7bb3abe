/* Numbers and names as a report for people shows them. Each is returned by
 * value, so that a call can stand among printf's arguments. */
#ifndef FERRY_TOOLS_PROFILE_WORDS_H
#define FERRY_TOOLS_PROFILE_WORDS_H

#include <stdint.h>

typedef struct {
  char text[64];
} Word;

/* "12,000", and "12,000 copies" or "1 copy". */
Word ferry_spell_count(uint64_t count);
Word ferry_spell_noun(uint64_t count, const char *one, const char *many);
/* Three digits and a unit: "4.10 MB", "318 us". A kB is 1,000 bytes. */
Word ferry_spell_bytes(uint64_t bytes);
Word ferry_spell_time(uint64_t nanoseconds);
/* A new string, with '?' for each character that would steer a terminal. */
char *ferry_printable(const char *name);

#endif
