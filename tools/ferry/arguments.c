/* Reading the command lines of LLVM's tools. */

#include "tools/ferry/launcher.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool ferry_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *ferry_after(const char *text, const char *prefix) {
  return ferry_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

bool ferry_is_one_of(const char *word, const char *const *list) {
  while (*list && strcmp(word, *list) != 0)
    list++;
  return *list != NULL;
}

/* Unquotes the next word in place. Returns NULL at the end of the text. */
static const char *take_word(char **text) {
  char *from = *text;
  while (isspace((unsigned char)*from))
    from++;
  if (!*from)
    return NULL;
  char *word = from, *to = from, quote = '\0';
  for (; *from && (quote || !isspace((unsigned char)*from)); from++) {
    if (*from == '\\' && from[1])
      *to++ = *++from;
    else if (*from == quote)
      quote = '\0';
    else if (!quote && (*from == '"' || *from == '\''))
      quote = *from;
    else
      *to++ = *from;
  }
  *text = from + (*from != '\0');
  *to = '\0';
  return word;
}

/* A file that cannot be read, or names itself, is the tool's to report. A pipe
 * is left for the tool too, because it can be read only once. */
static void expand(Command *command, Command *files, const char *word,
                   int depth) {
  enum { DEEPEST = 8 };
  struct stat status;
  bool is_file = *word == '@' && depth < DEEPEST &&
                 stat(word + 1, &status) == 0 && S_ISREG(status.st_mode);
  FILE *file = is_file ? fopen(word + 1, "re") : NULL;
  if (!file) {
    ferry_add_word(command, word);
    return;
  }
  ferry_add_word(files, word + 1);
  char *text = NULL;
  size_t capacity = 0;
  bool has_text = getdelim(&text, &capacity, '\0', file) > 0;
  fclose(file);
  for (char *rest = text; has_text && (word = take_word(&rest));)
    expand(command, files, ferry_text("%s", word), depth + 1);
  free(text);
}

void ferry_expand_word(Command *command, Command *files, const char *word) {
  expand(command, files, word, 0);
}

Command ferry_expand_response_files(const char *const *words) {
  Command command = {0}, files = {0};
  for (; *words; words++)
    ferry_expand_word(&command, &files, *words);
  return command;
}
