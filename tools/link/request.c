/* The command line that clang writes for clang-nvlink-wrapper or for ld.lld.
 * The two agree on nearly everything, so one reader serves both. */

#include "plugin/config.h"
#include "tools/link/link.h"

#include <string.h>

/* The value of the flag at *at, which is joined to it or is the next word. */
static const char *take(const char *const **at, const char *flag) {
  /* A long one may have a second dash. */
  const char *value = ferry_after(**at + (flag[2] && (**at)[1] == '-'), flag);
  if (!value || (*value && flag[2] && *value != '='))
    return NULL;
  if (*value)
    return flag[2] ? value + 1 : value;
  if (!*++*at)
    ferry_fail("'%s' needs a value", flag);
  return **at;
}

static int level_of(const char *name) {
  if (IS_ONE_OF(name, "0"))
    return 0;
  if (IS_ONE_OF(name, "", "1", "g"))
    return 1;
  return IS_ONE_OF(name, "2", "s", "z") ? 2 : 3;
}

/* The options of link-time optimisation, which is this program's work. */
static void read_lto_option(Request *request, const char *option) {
  /* clang's choice when it finds no toolkit is too old for any GPU. */
  if (strcmp(option, "-mattr=+ptx42") == 0)
    return;
  if (ferry_starts_with(option, "-mattr="))
    request->features = ferry_after(option, "-mattr=");
  else if (ferry_starts_with(option, "mcpu="))
    request->arch = ferry_after(option, "mcpu=");
  else if (*option == 'O')
    request->level = level_of(option + 1);
  else if (*option == '-')
    ferry_add_word(&request->llvm_flags, option);
}

/* Returns whether the flag at *at is one of those that have a value. */
static bool read_valued_flag(Request *request, const char *const **at) {
  const char *lto_option = NULL, *symbol = NULL, *keyword = NULL,
             *plugin = NULL;
  const struct {
    const char *name, **value;
    Command *list;
  } flags[] = {
      {"-plugin-opt", &lto_option, NULL},
      {"-plugin", &plugin, NULL},
      {"-cuda-path", &request->cuda_path, NULL},
      {"-ptxas-path", &request->ptxas_path, NULL},
      {"-arch", &request->arch, NULL},
      {"-mllvm", NULL, &request->llvm_flags},
      {"-Xptxas", NULL, &request->ptxas_flags},
      {"-o", &request->output, NULL},
      {"-l", NULL, &request->libraries},
      {"-L", NULL, &request->folders},
      {"-u", &symbol, NULL},
      {"-z", &keyword, NULL},
  };
  const char *value = NULL;
  for (size_t i = 0; i < sizeof flags / sizeof *flags && !value; i++) {
    value = take(at, flags[i].name);
    if (value && flags[i].list)
      ferry_add_word(flags[i].list, value);
    else if (value)
      *flags[i].value = value;
  }
  if (lto_option)
    read_lto_option(request, lto_option);
  if (symbol || keyword)
    ferry_add_words(&request->linker_flags, WORDS(symbol ? "-u" : "-z", value));
  return value != NULL;
}

/* Reads the flag at *at, and leaves *at at its last word. */
static void read_flag(Request *request, const char *const **at) {
  const char *word = **at;
  if (IS_ONE_OF(word, "--save-temps", "-save-temps"))
    request->save_temps = true;
  else if (IS_ONE_OF(word, FERRY_SHARED_LIBRARY_FLAG))
    request->is_for_shared_library = true;
  else if (IS_ONE_OF(word, "--lto-emit-llvm"))
    request->emits_bitcode = true;
  else if (IS_ONE_OF(word, "-v", "--verbose"))
    request->launcher.verbose = true;
  else if (!IS_ONE_OF(word, "-g") && !read_valued_flag(request, at))
    ferry_add_word(&request->linker_flags, word);
}

Request ferry_read_request(bool is_nvidia, char **words) {
  /* With no level it is 2, as in LLVM's own link-time optimisation: the link
   * line of a make file often has none. */
  Request request = {.launcher = ferry_locate_installation(),
                     .is_nvidia = is_nvidia,
                     .triple =
                         is_nvidia ? FERRY_NVIDIA_TRIPLE : FERRY_AMD_TRIPLE,
                     .features = "",
                     .level = 2};
  if (!ferry_add_inherited_options(&request.launcher.options))
    ferry_fail("cannot read " FERRY_OPTIONS_VARIABLE);
  Command all = ferry_expand_response_files((const char *const *)words);
  for (const char *const *at = all.words; at && *at; at++)
    if (**at == '-')
      read_flag(&request, &at);
    else
      ferry_add_word(&request.files, *at);
  if (!request.output || !request.arch)
    ferry_fail("the device link was given no %s",
               request.output ? "GPU; add --offload-arch" : "output file");
  return request;
}
