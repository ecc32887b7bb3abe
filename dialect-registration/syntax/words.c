/* One table per vocabulary, and the few characters of lookahead that tell a
 * newer form from LLVM 22's. MLIR's parser cannot back up, so lookahead reads
 * the source buffer and consumes nothing. */
#include "dialect-registration/syntax/words.h"
#include "dialect-registration/shim/text.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char *const MAP_WORDS[] = {
    "to",           "from",         "tofrom",
    "storage",      "delete",       "always",
    "close",        "present",      "implicit",
    "ompx_hold",    "private",      "literal",
    "attach",       "attach_auto",  "attach_always",
    "attach_none",  "ref_ptr",      "ref_ptee",
    "ref_ptr_ptee", "return_param", "is_device_ptr",
    "target_param", "none",         NULL};

/* Spellings of other releases that mean "no flag", which is also what LLVM 22
 * makes of them. They are never suggested. */
static const char *const LEGACY_MAP_WORDS[] = {"exit_release_or_enter_alloc",
                                               "attach_never", NULL};

static const char *const CAPTURE_WORDS[] = {"ByRef", "ByCopy", "This",
                                            "VLAType", NULL};

static const char *const KERNEL_TYPES[] = {"generic", "spmd", "spmd_no_loop",
                                           "bare", NULL};

/* The stock parser fails on any other, and gives no message. */
static const char *const DEPEND_KINDS[] = {
    "taskdependin",       "taskdependout",
    "taskdependinout",    "taskdependmutexinoutset",
    "taskdependinoutset", NULL};

/* OpenMP's names for map types that the dialect spells quite differently. */
static const struct {
  const char *written, *meant;
} MAP_SYNONYMS[] = {{"alloc", "storage"},
                    {"release", "storage"},
                    {"del", "delete"},
                    {"priv", "private"},
                    {"hold", "ompx_hold"}};

#define NO_ITERATORS                                                           \
  "iterators have no counterpart in LLVM 22; list the items one by one"
#define NO_GROUP_MEMORY "group memory has no counterpart in LLVM 22"
#define OLD_TASKLOOP                                                           \
  "the two-part taskloop has no counterpart in LLVM 22; write one "            \
  "'omp.taskloop'"
#define OLD_LINEAR                                                             \
  "this form of 'linear' is newer than LLVM 22; write "                        \
  "'linear(%x = %step : type)' and the attribute 'linear_var_types'"

static const struct {
  const char *word, *reason;
} REFUSALS[] = {
    {"map_iterated", NO_ITERATORS},
    {"omp.iterator", NO_ITERATORS},
    {"dyn_groupprivate", NO_GROUP_MEMORY},
    {"omp.groupprivate", NO_GROUP_MEMORY},
    {"omp.alloc_shared_mem", NO_GROUP_MEMORY},
    {"omp.free_shared_mem", NO_GROUP_MEMORY},
    {"omp.taskloop.context", OLD_TASKLOOP},
    {"omp.taskloop.wrapper", OLD_TASKLOOP},
    {"linear_var_types", OLD_LINEAR},
};

static bool equals(MlirStringRef text, const char *word) {
  return strlen(word) == text.length && !memcmp(text.data, word, text.length);
}

static bool listed(MlirStringRef word, const char *const *list) {
  while (*list && !equals(word, *list))
    list++;
  return *list != NULL;
}

static const char *const *vocabulary(MlirStringRef clause) {
  if (equals(clause, "map_clauses"))
    return MAP_WORDS;
  if (equals(clause, "capture"))
    return CAPTURE_WORDS;
  if (equals(clause, "depend"))
    return DEPEND_KINDS;
  return equals(clause, "kernel_type") ? KERNEL_TYPES : NULL;
}

bool ferry_word_fits(MlirStringRef clause, MlirStringRef word) {
  const char *const *words = vocabulary(clause);
  return !words || listed(word, words) ||
         (words == MAP_WORDS && listed(word, LEGACY_MAP_WORDS));
}

/* Swapping two letters counts as two edits, which leaves 'tforom' as far from
 * 'tofrom' as from 'from'. So a tie goes to the word of the same length. */
static size_t unlikeness(MlirStringRef written, const char *known) {
  return 2 * ferry_shim_edit_distance(written.data, written.length, known) +
         (strlen(known) != written.length);
}

const char *ferry_nearest_word(MlirStringRef clause, MlirStringRef word) {
  const char *const *words = vocabulary(clause);
  for (size_t i = 0; words == MAP_WORDS && i < COUNT(MAP_SYNONYMS); i++)
    if (equals(word, MAP_SYNONYMS[i].written))
      return MAP_SYNONYMS[i].meant;
  const char *nearest = "";
  for (size_t best = SIZE_MAX; words && *words; words++) {
    size_t score = unlikeness(word, *words);
    if (score < best) {
      best = score;
      nearest = *words;
    }
  }
  return nearest;
}

static MlirStringRef word_at(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) ||
         (text[length] && strchr("_.$", text[length])))
    length++;
  return mlirStringRefCreate(text, length);
}

const char *ferry_refusal(const char *text) {
  MlirStringRef word = word_at(text);
  for (size_t i = 0; i < COUNT(REFUSALS); i++)
    if (equals(word, REFUSALS[i].word))
      return REFUSALS[i].reason;
  return NULL;
}

static const char *skip_blanks(const char *text) {
  for (;;) {
    text += strspn(text, " \t\r\n");
    if (strncmp(text, "//", 2) != 0)
      return text;
    text += strcspn(text, "\r\n");
  }
}

/* The first character after the value at `text`, such as %x or %pair#1. */
static char after_value(const char *text) {
  if (*text != '%')
    return '\0';
  return *skip_blanks(text + strcspn(text, " \t\r\n/,:=()>"));
}

const char *ferry_form_refusal(MlirStringRef clause, const char *text) {
  if (equals(clause, "linear"))
    return after_value(text) == ':' || isalpha((unsigned char)*text)
               ? OLD_LINEAR
               : NULL;
  bool is_count = equals(clause, "num_teams") ||
                  equals(clause, "num_threads") ||
                  equals(clause, "thread_limit");
  return is_count && after_value(text) == ','
             ? "multi-dimensional team and thread counts have no counterpart "
               "in LLVM 22; give one value"
             : NULL;
}

bool ferry_is_unbound_in_reduction(const char *text) {
  if (!equals(word_at(text), "in_reduction"))
    return false;
  /* Before the first value come only "(", "byref" and a symbol. */
  while (*text && !strchr("%)", *text)) {
    if (*text == '"')
      text += strcspn(text + 1, "\"") + 1;
    text = skip_blanks(*text ? text + 1 : text);
  }
  char next = after_value(text);
  return next == ',' || next == ':';
}
