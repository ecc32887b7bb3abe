/* Shows the simulator two of a program's calls on their way to libomptarget. */
#include "runtime/simulator/program.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

#pragma GCC visibility push(default)
// NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage)

void __tgt_register_lib(const OffloadBinary *binary) {
  ferry_sim_note_binary(binary);
  NEXT(__tgt_register_lib)(binary);
}

int __tgt_target_kernel(void *location, int64_t device, int32_t teams,
                        int32_t threads, void *kernel,
                        const LaunchArguments *arguments) {
  ferry_sim_note_launch(arguments);
  int status = NEXT(__tgt_target_kernel)(location, device, teams, threads,
                                         kernel, arguments);
  ferry_sim_note_launch(NULL);
  return status;
}

// NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage)
#pragma GCC visibility pop
