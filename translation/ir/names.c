/* Finds what the names in a module stand for: symbols, and attributes'
 * words. */
#include "translation/ir/reader.h"

#include <ctype.h>

MlirOperation ferry_find_symbol(Reader *reader, MlirAttribute reference) {
  if (!reference.ptr || !mlirAttributeIsASymbolRef(reference))
    return (MlirOperation){0};
  if (mlirSymbolTableIsNull(reader->symbols))
    reader->symbols = mlirSymbolTableCreate(reader->module);
  return mlirSymbolTableLookup(reader->symbols,
                               mlirSymbolRefAttrGetRootReference(reference));
}

uint64_t ferry_match_words(const char *text, const Word *vocabulary) {
  uint64_t bits = 0;
  while (*text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
      ++length;
    for (const Word *word = vocabulary; word->word; ++word)
      if (ferry_text_is(mlirStringRefCreate(text, length), word->word))
        bits |= word->bits;
    text += length ? length : 1;
  }
  return bits;
}

uint64_t ferry_read_words(Reader *reader, MlirAttribute attribute,
                          const Word *vocabulary) {
  typedef struct {
    const Word *vocabulary;
    uint64_t bits;
  } Known;
  if (!attribute.ptr)
    return 0;
  Known *known = ferry_table_get(&reader->words, attribute.ptr);
  if (!known || known->vocabulary != vocabulary) {
    const char *text = ferry_attribute_text(&reader->arena, attribute);
    known = FERRY_NEW(&reader->arena, Known, 1);
    *known = (Known){vocabulary, ferry_match_words(text, vocabulary)};
    ferry_table_set(&reader->arena, &reader->words, attribute.ptr, known);
  }
  return known->bits;
}
