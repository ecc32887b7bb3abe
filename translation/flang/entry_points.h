/* The entry points of flang's runtime, by what they do with arrays. This needs
 * neither MLIR nor LLVM, so the sanitizer's pass has it too. */
#ifndef FERRY_FLANG_ENTRY_POINTS_H
#define FERRY_FLANG_ENTRY_POINTS_H

#include <stdbool.h>

#define FERRY_ENTRY_PREFIX "_FortranA"

/* Of those that read descriptors' data, one that returns nothing puts its
 * result in the first. */
typedef enum {
  ENTRY_OTHER,
  ENTRY_INQUIRES,      /* reads descriptors, and none of their data */
  ENTRY_WRITES_TEXT,   /* output of (statement, text, length) */
  ENTRY_READS_TEXT,    /* input of the same */
  ENTRY_COMPARES_TEXT, /* (text, text, length, length) */
  ENTRY_OUTPUTS,       /* (statement, descriptor) */
  ENTRY_INPUTS,
  ENTRY_ASSIGNS,
  ENTRY_REDUCES,  /* reads its first array where its second, a mask, is true */
  ENTRY_SEARCHES, /* the same, with the mask as its third */
  ENTRY_COMBINES, /* reads all its arrays */
  ENTRY_REARRANGES, /* copies some of their elements */
  ENTRY_FILLS,
  ENTRY_COPIES_IN, /* (temporary, section), around a call */
  ENTRY_COPIES_OUT,
} EntryKind;

/* `name` is what follows the prefix. */
EntryKind ferry_entry_kind(const char *name);
/* Whether it begins with one of some words, each followed by a space. */
bool ferry_begins_with_any(const char *name, const char *words);

#endif
