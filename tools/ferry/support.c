/* The launcher's errors, strings, argument vectors and children. */

#include "tools/ferry/launcher.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

void ferry_print_word(const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyz0123456789"
                              "ABCDEFGHIJKLMNOPQRSTUVWXYZ%+,-./:=@_";
  if (*word && !word[strspn(word, plain)]) {
    fputs(word, stderr);
    return;
  }
  fputc('\'', stderr);
  for (; *word; word++) {
    if (*word == '\'')
      fputs("'\\'", stderr);
    fputc(*word, stderr);
  }
  fputc('\'', stderr);
}

void ferry_print_command(const char *const *words) {
  do {
    ferry_print_word(*words++);
    fputc(*words ? ' ' : '\n', stderr);
  } while (*words);
}

int ferry_await(pid_t child, const char *name) {
  enum { KILLED_BY_SIGNAL = 128 };
  int status = 0;
  if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    ferry_fail("cannot run '%s': %s", name, strerror(errno));
  return WIFSIGNALED(status) ? KILLED_BY_SIGNAL + WTERMSIG(status)
                             : WEXITSTATUS(status);
}

#ifdef __has_feature
#if __has_feature(address_sanitizer)
/* The launcher frees nothing, on purpose. */
__attribute__((visibility("default"))) int
ferry_leak_check_is_off(void) __asm__("__lsan_is_turned_off");
int ferry_leak_check_is_off(void) { return 1; }
#endif
#endif
