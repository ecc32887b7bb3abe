/* ferry decode: map types in words. LLVM IR prints one as a signed decimal, and
 * the runtime's traces in hexadecimal. */

#include "tools/ferry/launcher.h"
#include "translation/plan/flags.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* A leading zero does not mean octal: traces pad with zeros. */
static uint64_t read_map_type(const char *text) {
  bool negative = *text == '-';
  const char *digits = text + negative;
  int base = strncasecmp(digits, "0x", 2) == 0 ? 16 : 10;
  char *end = NULL;
  errno = 0;
  uint64_t type = negative ? (uint64_t)strtoimax(text, &end, base)
                           : strtoumax(text, &end, base);
  if (!isdigit((unsigned char)*digits) || *end)
    ferry_fail("'%s' is not a map type; give a decimal number, or 0x and a "
               "hexadecimal one",
               text);
  if (errno == ERANGE)
    ferry_fail("'%s' is not a map type: it does not fit in 64 bits", text);
  return type;
}

int ferry_decode(char **numbers) {
  if (!*numbers)
    ferry_fail("decode needs a map type, as in: ferry decode 281474976710661");
  for (; *numbers; numbers++) {
    uint64_t type = read_map_type(*numbers);
    char words[BUFSIZ];
    ferry_spell_map_type(type, words, sizeof words);
    printf("0x%" PRIx64 ": %s\n", type, words);
  }
  return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
