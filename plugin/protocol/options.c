/* Reading and spelling Ferry's options. A later word adds to an earlier one. */

#include "plugin/protocol/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool add_silenced(Options *options, const char *names) {
  size_t used = strlen(options->silenced);
  size_t room = sizeof options->silenced - used;
  if (!*names || strpbrk(names, " \t\r\n") || strlen(names) + 2 > room)
    return false;
  snprintf(options->silenced + used, room, "%s%s", used ? "," : "", names);
  return true;
}

bool ferry_add_option(Options *options, const char *word) {
  static const char no_warn[] = "--no-warn=";
  if (strcmp(word, "--check") == 0 || strcmp(word, "--check=error") == 0) {
    options->check = true;
    options->check_as_errors = strchr(word, '=') != NULL;
  } else if (strcmp(word, "--explain") == 0 ||
             strcmp(word, "--explain=json") == 0 ||
             strcmp(word, "--explain=short") == 0) {
    options->explain = true;
    options->explain_as_json = strcmp(word, "--explain=json") == 0;
    options->explain_briefly = strcmp(word, "--explain=short") == 0;
  } else if (strcmp(word, "--optimize") == 0) {
    options->optimize = true;
  } else if (strcmp(word, "--remarks") == 0) {
    options->remarks = true;
  } else if (strcmp(word, "--simulate") == 0) {
    options->simulate = true;
  } else if (strcmp(word, "--sanitize") == 0) {
    options->sanitize = true;
  } else if (strcmp(word, "--offload") == 0) {
    options->offload = true;
  } else if (strncmp(word, no_warn, strlen(no_warn)) == 0) {
    return add_silenced(options, word + strlen(no_warn));
  } else {
    return false;
  }
  return true;
}

bool ferry_add_inherited_options(Options *options) {
  const char *inherited = getenv(FERRY_OPTIONS_VARIABLE);
  char words[MOST_OPTIONS_BYTES];
  if (snprintf(words, sizeof words, "%s", inherited ? inherited : "") >=
      (int)sizeof words)
    return false;
  char *rest = words;
  for (const char *word; (word = strsep(&rest, " \t\r\n"));)
    if (*word && !ferry_add_option(options, word))
      return false;
  return true;
}

void ferry_spell_options(const Options *options, char out[MOST_OPTIONS_BYTES]) {
  const char *check = options->check_as_errors ? "--check=error " : "--check ";
  const char *explain = options->explain_as_json   ? "--explain=json "
                        : options->explain_briefly ? "--explain=short "
                                                   : "--explain ";
  int length = snprintf(
      out, MOST_OPTIONS_BYTES, "%s%s%s%s%s%s%s%s%s",
      options->check ? check : "", options->optimize ? "--optimize " : "",
      options->remarks ? "--remarks " : "", options->explain ? explain : "",
      options->simulate ? "--simulate " : "",
      options->sanitize ? "--sanitize " : "",
      options->offload ? "--offload " : "",
      *options->silenced ? "--no-warn=" : "", options->silenced);
  if (length > 0 && out[length - 1] == ' ')
    out[length - 1] = '\0';
}

Options ferry_without_reports(const Options *options) {
  return (Options){.optimize = options->optimize,
                   .sanitize = options->sanitize};
}
