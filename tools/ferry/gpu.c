/* Getting the stock drivers to build GPU programs Ferry's way.
 *
 * GPU code stays bitcode in object files, so compiling needs nothing of a
 * vendor's: flang gets -nogpulib for AMD, and a stand-in for NVIDIA's ptxas.
 * Every offload link, by flang or by clang, goes through clang-linker-wrapper.
 * Its stand-in leads each GPU's link to tools/link, and under --simulate adds
 * the simulator to the host's.
 *
 *   flang -> libexec/ferry/compile/ptxas
 *         -> libexec/ferry/link/clang-linker-wrapper -> the real one -> clang
 *              -> libexec/ferry/device/{clang-nvlink-wrapper,ld.lld}
 */

#include "plugin/config.h"
#include "tools/ferry/launcher.h"

#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

FlangRequest ferry_read_flang_request(const char *const *words) {
  FlangRequest request = {0};
  bool stops_early = false, has_input = false;
  Command all = ferry_expand_response_files(words);
  if (all.count && strcmp(all.words[0], "-fc1") == 0)
    return (FlangRequest){.is_frontend = true,
                          .has_openmp = ferry_is_one_of("-fopenmp", all.words)};
  for (size_t i = 0; i < all.count; i++) {
    const char *word = all.words[i];
    has_input |= *word != '-';
    request.has_openmp |= ferry_starts_with(word, "-fopenmp");
    request.steers_device_link |=
        ferry_starts_with(word, "-Xoffload-linker") ||
        ferry_starts_with(word, "-Wl,--cuda-path") ||
        IS_ONE_OF(word, "-###", "--offload-arch=native");
    request.names_rocm |= ferry_starts_with(word, "--rocm-");
    request.is_device_only |= IS_ONE_OF(word, "--offload-device-only");
    stops_early |= IS_ONE_OF(word, "-c", "-S", "-E", "-fsyntax-only");
    if (!ferry_starts_with(word, "-fopenmp-targets=") &&
        !ferry_starts_with(word, "--offload-"))
      continue;
    request.offloads = true;
    bool is_native = strstr(word, "native") != NULL;
    request.for_nvidia |=
        is_native || strstr(word, "sm_") || strstr(word, "nvptx");
    request.for_amd |=
        is_native || strstr(word, "gfx") || strstr(word, "amdgcn");
  }
  request.links = has_input && !stops_early && !request.is_device_only;
  return request;
}

void ferry_refuse_simulation(void) {
  ferry_fail("--simulate runs a GPU's code, but this link is for no GPU; "
             "compile and link with --offload-arch=sm_90");
}

void ferry_require_gpu_tool(const Launcher *launcher, bool is_nvidia) {
  if (launcher->options.simulate)
    return;
  if (launcher->options.sanitize)
    ferry_fail("--sanitize cannot check a real GPU; add --simulate, or build "
               "for the CPU device");
  if (!is_nvidia) {
    ferry_llvm_tool(launcher, "ld.lld");
    return;
  }
  /* Where clang looks for a toolkit. */
  glob_t found = {0};
  glob("/usr/{local,lib}/cuda*/bin", GLOB_BRACE, NULL, &found);
  Command folders = {0};
  for (size_t i = 0; i < found.gl_pathc; i++)
    ferry_add_word(&folders, found.gl_pathv[i]);
  ferry_cuda_tool(folders, "ptxas");
}

static _Noreturn void become(const char *const *words) {
  execvp(words[0], (char *const *)words);
  ferry_fail("cannot run '%s': %s", words[0], strerror(errno));
}

/* The driver's command ends: --output-file OBJECT INPUT [-c]. */
void ferry_be_ptxas(char **words) {
  for (; words[0] && words[1] && words[2]; words++)
    if (strcmp(words[0], "--output-file") == 0)
      become(WORDS("cp", "--", words[2], words[1]));
  ferry_fail("this ptxas is a stand-in that only flang's driver can use");
}

/* Under `ferry make` a compiler of another release may come here too. It has
 * its own wrapper beside it, and is left alone. */
static const char *foreign_wrapper(const char *ours) {
  char *driver = realpath(ferry_text("/proc/%d/exe", getppid()), NULL);
  const char *theirs =
      driver ? realpath(ferry_text("%s/clang-linker-wrapper", dirname(driver)),
                        NULL)
             : NULL;
  ours = realpath(ours, NULL);
  return theirs && ours && strcmp(theirs, ours) != 0 ? theirs : NULL;
}

/* Also passes on three things that clang does not tell a device's linker. */
static void add_device_link(const Launcher *launcher, Command *command,
                            const Command *given, const char *triple) {
  const char *compiler = ferry_text("--device-compiler=%s=", triple);
  const char *linker = ferry_text("--device-linker=%s=", triple);
  ferry_add_word(
      command,
      ferry_text("%s-B%s", compiler,
                 ferry_installed_file(launcher, FERRY_STAND_IN_DIR "/device")));
  for (size_t i = 0; i < given->count; i++) {
    const char *flag = ferry_after(given->words[i], compiler);
    if (flag && ferry_starts_with(flag, "-O"))
      ferry_add_word(command,
                     ferry_text("%s--plugin-opt=%s", linker, flag + 1));
    if (IS_ONE_OF(given->words[i], "-shared"))
      ferry_add_word(command,
                     ferry_text("%s" FERRY_SHARED_LIBRARY_FLAG, linker));
    if (IS_ONE_OF(given->words[i], "--save-temps", "-save-temps"))
      ferry_add_word(command, ferry_text("%s--save-temps", linker));
  }
}

static bool links_for_gpu(const Command *given) {
  for (size_t i = 0; i < given->count; i++)
    if (ferry_starts_with(given->words[i], "--should-extract=sm_") ||
        ferry_starts_with(given->words[i], "--should-extract=gfx"))
      return true;
  return false;
}

/* They go first: what they need of the C library may be in its archive. */
static void add_host_libraries(const Launcher *launcher, Command *command) {
  ferry_add_words(command,
                  WORDS("--push-state", "--whole-archive", "--no-as-needed",
                        ferry_installed_file(launcher, FERRY_DEVICE_LIBDIR
                                             "/libferryhost.a")));
  if (launcher->options.simulate)
    ferry_add_word(command,
                   ferry_installed_file(launcher, FERRY_SIMULATOR_LOADER));
  ferry_add_word(command, "--pop-state");
}

void ferry_be_linker_wrapper(const Launcher *launcher, char **words) {
  const char *ours = ferry_llvm_tool(launcher, "clang-linker-wrapper");
  const char *theirs = foreign_wrapper(ours);
  Command command = {0};
  ferry_add_word(&command, theirs ? theirs : ours);
  if (!theirs) {
    if (launcher->options.simulate || launcher->options.sanitize)
      ferry_witness_tool();
    Command given = ferry_expand_response_files((const char *const *)words);
    add_device_link(launcher, &command, &given, FERRY_NVIDIA_TRIPLE);
    add_device_link(launcher, &command, &given, FERRY_AMD_TRIPLE);
    /* A relocatable link leaves the libraries to the final one. */
    bool is_final = !ferry_is_one_of("-r", given.words);
    if (launcher->options.sanitize && is_final)
      ferry_add_words(
          &command, WORDS("--push-state", "--no-as-needed",
                          ferry_installed_file(launcher, FERRY_SANITIZER_FILE),
                          "--pop-state"));
    if (links_for_gpu(&given) && is_final)
      add_host_libraries(launcher, &command);
    else if (launcher->options.simulate && !links_for_gpu(&given))
      ferry_refuse_simulation();
  }
  ferry_add_words(&command, (const char *const *)words);
  become(command.words);
}
