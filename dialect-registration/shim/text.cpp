// See text.h.

#include "dialect-registration/shim/text.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

void ferry_shim_write_json(FILE *out, const char *text) {
  // LLVM's writer asserts that it is given UTF-8.
  std::string valid =
      llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
  std::string quoted;
  llvm::raw_string_ostream(quoted) << llvm::json::Value(valid);
  fputs(quoted.c_str(), out);
}

int ferry_shim_columns(const char *text) {
  return llvm::sys::unicode::columnWidthUTF8(text);
}

size_t ferry_shim_edit_distance(const char *text, size_t length,
                                const char *word) {
  return llvm::StringRef(text, length).edit_distance_insensitive(word);
}
