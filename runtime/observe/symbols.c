/* Finding the functions that this library's own ones hide.
 *
 * They usually come next in the loader's order. But a program such as Python
 * opens its plugins locally, and a preloaded library does not see what those
 * depend on. Then the plugin that registers its images shows the way. */
#include "runtime/observe/observe.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* The library that a plugin would have called: libomptarget, or one that also
 * takes its calls, as the simulated GPU does. */
static void *_Atomic local_runtime;
static _Atomic int host_device = -1;

static void *open_holder(const void *address) {
  Dl_info info;
  return dladdr(address, &info)
             ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
             : NULL;
}

/* The program itself cannot be opened by name, and sees the global scope. */
void *ferry_find_from(const void *address, const char *name) {
  void *library = open_holder(address);
  void *symbol = dlsym(library ? library : RTLD_DEFAULT, name);
  if (library)
    dlclose(library);
  return symbol;
}

void ferry_meet_binary(const OffloadBinary *binary) {
  if (!local_runtime && !dlsym(RTLD_NEXT, "__tgt_register_lib"))
    local_runtime = open_holder(ferry_find_from(binary, "__tgt_register_lib"));
}

/* The libraries stay open, since the addresses are kept. */
void *ferry_find_next(const char *name, void *_Atomic *cache) {
  void *function = dlsym(RTLD_NEXT, name);
  if (!function && local_runtime)
    function = dlsym(local_runtime, name);
  if (!function) {
    void *library = dlopen(FERRY_OFFLOAD_SONAME, RTLD_LAZY | RTLD_NOLOAD);
    function = library ? dlsym(library, name) : NULL;
  }
  if (!function) {
    fprintf(stderr,
            "ferry: error: cannot find %s in " FERRY_OFFLOAD_SONAME "\n", name);
    _Exit(EXIT_FAILURE);
  }
  *cache = function;
  return function;
}

void ferry_forget_host_device(void) { host_device = -1; }

/* libomp looks up a symbol each time that it is asked. */
int ferry_host_device(void) {
  int number = host_device;
  if (number < 0)
    host_device = number = FERRY_NEXT(omp_get_initial_device)();
  return number;
}
