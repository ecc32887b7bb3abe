/* What LLVM's support library knows about text, and its C API does not
 * offer. */
#ifndef FERRY_TEXT_H
#define FERRY_TEXT_H

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes a JSON string. What is not UTF-8 becomes U+FFFD. */
void ferry_shim_write_json(FILE *out, const char *text);

/* The columns that text takes on a terminal. Negative if it is not UTF-8, or
 * not printable. */
int ferry_shim_columns(const char *text);

/* How many characters must be inserted, removed or replaced to turn the text
 * into the word, ignoring case. */
size_t ferry_shim_edit_distance(const char *text, size_t length,
                                const char *word);

#ifdef __cplusplus
}
#endif

#endif
