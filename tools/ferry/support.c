/* The launcher's errors, strings and argument vectors. */

#include "tools/ferry/launcher.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void ferry_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("ferry: error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(EXIT_FAILURE);
}

char *ferry_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = NULL;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0)
    ferry_fail("out of memory");
  return text;
}

void ferry_add_word(Command *command, const char *word) {
  const char **words = (const char **)reallocarray(
      (void *)command->words, command->count + 2, sizeof *words);
  if (!words)
    ferry_fail("out of memory");
  words[command->count++] = word;
  words[command->count] = NULL;
  command->words = words;
}

void ferry_add_words(Command *command, const char *const *words) {
  for (; *words; words++)
    ferry_add_word(command, *words);
}

#ifdef __has_feature
#if __has_feature(address_sanitizer)
/* The launcher frees nothing, on purpose. */
__attribute__((visibility("default"))) int
ferry_leak_check_is_off(void) __asm__("__lsan_is_turned_off");
int ferry_leak_check_is_off(void) { return 1; }
#endif
#endif
