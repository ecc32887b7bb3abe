/* The vocabulary of the omp dialect after LLVM 22: which words Ferry accepts,
 * and why it refuses the others. The parser hooks only look words up here. */
#ifndef FERRY_DIALECT_REGISTRATION_SYNTAX_WORDS_H
#define FERRY_DIALECT_REGISTRATION_SYNTAX_WORDS_H

#include "mlir-c/Support.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether `word` may stand in the parentheses of `clause`. True for any word
 * if the clause has no fixed vocabulary. */
bool ferry_word_fits(MlirStringRef clause, MlirStringRef word);

/* The word of the clause's vocabulary that was most likely meant. */
const char *ferry_nearest_word(MlirStringRef clause, MlirStringRef word);

/* Why the clause or operation that `text` starts with cannot be expressed in
 * LLVM 22, or NULL. `text` ends with a NUL, as MLIR's source buffers do. */
const char *ferry_refusal(const char *text);

/* Likewise for the form in which `clause` continues at `text`. */
const char *ferry_form_refusal(MlirStringRef clause, const char *text);

/* Whether `text` starts an in_reduction clause that binds no block argument. */
bool ferry_is_unbound_in_reduction(const char *text);

#ifdef __cplusplus
}
#endif

#endif
