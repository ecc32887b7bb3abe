/* The command line that clang writes for clang-nvlink-wrapper or for ld.lld.
 * The two agree on nearly everything, so one reader serves both. */

#include "plugin/config.h"
#include "tools/link/link.h"

#include <string.h>

/* The value of the flag at *at, which is joined to it or is the next word. */
static const char *take(const char *const **at, const char *flag) {
  const char *value = ferry_after(**at, flag);
  if (!value || (*value && flag[2] && *value != '='))
    return NULL;
  if (*value)
    return flag[2] ? value + 1 : value;
  if (!*++*at)
    ferry_fail("'%s' needs a value", flag);
  return **at;
}

/* The options of link-time optimisation, which is this program's work. */
static void read_lto_option(Request *request, const char *option) {
  const char *value = NULL;
  if ((value = ferry_after(option, "mcpu=")))
    request->arch = value;
  else if ((value = ferry_after(option, "-mattr=")))
    /* clang's choice when it finds no toolkit is too old for any GPU. */
    request->features = strcmp(value, "+ptx42") == 0 ? "" : value;
  else if (*option == 'O')
    request->level = !option[1] || option[1] == 'g'         ? 1
                     : option[1] >= '0' && option[1] <= '2' ? option[1] - '0'
                     : option[1] == 's' || option[1] == 'z' ? 2
                                                            : 3;
  else if (*option == '-')
    ferry_add_word(&request->llvm_flags, option);
}

/* Reads the flag at *at, and leaves *at at its last word. */
static void read_flag(Request *request, const char *const **at) {
  /* With two dashes a flag means the same. */
  const char *word = **at, *value = NULL;
  const char *flag = word + (word[1] == '-');
  if ((value = ferry_after(flag, "-plugin-opt=")))
    read_lto_option(request, value);
  else if ((value = ferry_after(flag, "-cuda-path=")))
    request->cuda_path = value;
  else if ((value = ferry_after(flag, "-ptxas-path=")))
    request->ptxas_path = value;
  else if (IS_ONE_OF(flag, "-save-temps"))
    request->save_temps = true;
  else if (IS_ONE_OF(flag, "-lto-emit-llvm"))
    request->emits_bitcode = true;
  else if (IS_ONE_OF(flag, "-v", "-verbose"))
    request->launcher.verbose = true;
  else if ((value = take(at, "-arch")) || (value = take(at, "--arch")))
    request->arch = value;
  else if ((value = take(at, "-mllvm")))
    ferry_add_word(&request->llvm_flags, value);
  else if ((value = take(at, "-Xptxas")))
    ferry_add_word(&request->ptxas_flags, value);
  else if ((value = take(at, "-o")))
    request->output = value;
  else if ((value = take(at, "-l")))
    ferry_add_word(&request->libraries, value);
  else if ((value = take(at, "-L")))
    ferry_add_word(&request->folders, value);
  else if ((value = take(at, "-z")) || (value = take(at, "-u")))
    ferry_add_word(&request->linker_flags, ferry_text("%.2s%s", word, value));
  else if (!take(at, "-plugin") && !IS_ONE_OF(flag, "-g"))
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
