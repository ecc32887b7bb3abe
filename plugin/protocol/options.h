/* The options that ask the plugin for more than translation. The launcher takes
 * them before the tool, and they reach the plugin, through make and flang's
 * driver alike, as the same words in one environment variable. */

#ifndef FERRY_PLUGIN_OPTIONS_H
#define FERRY_PLUGIN_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

#define FERRY_OPTIONS_VARIABLE "FERRY_OPTIONS"

/* Set while flang's GPU code is to stay bitcode for Ferry's device link. */
#define FERRY_BITCODE_VARIABLE "FERRY_GPU_BITCODE"

enum { MOST_SILENCED_BYTES = 512, MOST_OPTIONS_BYTES = 640 };

typedef struct {
  bool check, check_as_errors;
  bool optimize, remarks;
  bool explain, explain_as_json, explain_briefly;
  bool simulate; /* For the link; it changes no translation. */
  bool sanitize;
  bool offload;                       /* For ferry build. */
  char silenced[MOST_SILENCED_BYTES]; /* Warning names, between commas. */
} Options;

/* Adds one word, such as --check=error. False if it is no such option. */
bool ferry_add_option(Options *options, const char *word);

/* Adds the words of the environment variable. False if one is no option. */
bool ferry_add_inherited_options(Options *options);

/* Writes the words that ferry_add_inherited_options reads back. */
void ferry_spell_options(const Options *options, char out[MOST_OPTIONS_BYTES]);

/* Keeps what changes the module, and drops what only reports on it. */
Options ferry_without_reports(const Options *options);

#endif
