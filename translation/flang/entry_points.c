#include "translation/flang/entry_points.h"

#include <string.h>

/* The first row that has a name's beginning counts. */
static const struct {
  EntryKind kind;
  const char *words;
} rows[] = {
    {ENTRY_OTHER, "Allocatable "},
    {ENTRY_INQUIRES, "Size PointerIsAssociated IsContiguous "},
    {ENTRY_WRITES_TEXT, "ioOutputAscii "},
    {ENTRY_READS_TEXT, "ioInputAscii "},
    {ENTRY_COMPARES_TEXT, "CharacterCompareScalar "},
    {ENTRY_OUTPUTS, "ioOutputDescriptor "},
    {ENTRY_INPUTS, "ioInputDescriptor "},
    {ENTRY_ASSIGNS, "Assign "},
    {ENTRY_REDUCES, "Sum Product CppSum CppProduct Maxval Minval Maxloc Minloc "
                    "IAll IAny IParity Pack "},
    {ENTRY_COMBINES, "All Any Count Parity Norm2 Matmul DotProduct "
                     "CppDotProduct "},
    {ENTRY_SEARCHES, "Findloc "},
    {ENTRY_REARRANGES, "Transpose Reshape Cshift Eoshift Spread Transfer Trim "
                       "Unpack Adjust Repeat PushArrayConstructorValue "},
    {ENTRY_FILLS, "RandomNumber "},
    {ENTRY_COPIES_IN, "CopyInAssign "},
    {ENTRY_COPIES_OUT, "CopyOutAssign "},
};

bool ferry_begins_with_any(const char *name, const char *words) {
  for (; *words; words += strcspn(words, " ") + 1)
    if (strncmp(name, words, strcspn(words, " ")) == 0)
      return true;
  return false;
}

EntryKind ferry_entry_kind(const char *name) {
  for (size_t i = 0; i < sizeof rows / sizeof *rows; ++i)
    if (ferry_begins_with_any(name, rows[i].words))
      return rows[i].kind;
  return ENTRY_OTHER;
}
