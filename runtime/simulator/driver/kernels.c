/* Modules, their kernels, and the launch with the limits that hardware sets. */
#include "runtime/simulator/driver/driver.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  ATTRIBUTE_MOST_THREADS = 0,
  ATTRIBUTE_SHARED_SIZE = 1,
  ATTRIBUTE_MOST_DYNAMIC_SHARED = 8,
  OPTION_END = 0,
  OPTION_PARAMETERS = 1,
  OPTION_PARAMETER_SIZE = 2,
  AMD_MOST_SHARED = 64 << 10,
};

DRIVER cuModuleLoadDataEx(Module **module, const void *image, unsigned count,
                          void *options, void **values) {
  if (!ferry_current_device)
    return INVALID_CONTEXT;
  *module = ferry_load_module(ferry_current_device, image);
  return SUCCESS;
}

DRIVER cuModuleUnload(Module *module) {
  ferry_unload_module(module);
  return SUCCESS;
}

/* The image sorts both tables by name, which is a record's first member. */
static int compare_name(const void *name, const void *record) {
  return strcmp(name, *(const char *const *)record);
}

DRIVER cuModuleGetFunction(const Function **function, const Module *module,
                           const char *name) {
  const SimImage *image = module->image;
  const SimKernel *kernel = bsearch(name, image->kernels, image->kernel_count,
                                    sizeof *kernel, compare_name);
  if (!kernel)
    return NOT_FOUND;
  *function = &module->functions[kernel - image->kernels];
  return SUCCESS;
}

DRIVER cuModuleGetGlobal_v2(uint64_t *address, size_t *size,
                            const Module *module, const char *name) {
  const SimImage *image = module->image;
  const SimGlobal *global = bsearch(name, image->globals, image->global_count,
                                    sizeof *global, compare_name);
  if (!global || !global->is_exported)
    return NOT_FOUND;
  *address = image->addresses[global - image->globals];
  *size = global->size;
  return SUCCESS;
}

DRIVER cuFuncGetAttribute(int *value, int attribute, const Function *function) {
  if (attribute == ATTRIBUTE_MOST_THREADS)
    *value = (int)function->kernel->most_threads;
  else if (attribute == ATTRIBUTE_SHARED_SIZE)
    *value = (int)function->kernel->shared_size;
  else
    return NOT_SUPPORTED;
  return SUCCESS;
}

/* The launch checks the size that this announces. */
DRIVER cuFuncSetAttribute(const Function *function, int attribute, int value) {
  return attribute == ATTRIBUTE_MOST_DYNAMIC_SHARED ? SUCCESS : NOT_SUPPORTED;
}

DRIVER cuFuncGetParamInfo(const Function *function, size_t index,
                          size_t *offset, size_t *size) {
  if (index >= function->kernel->parameter_count)
    return INVALID_VALUE;
  *offset = function->kernel->parameters[index].offset;
  *size = function->kernel->parameters[index].size;
  return SUCCESS;
}

DRIVER cuOccupancyMaxPotentialBlockSize(int *teams, int *threads,
                                        const Function *function,
                                        void *shared_size_of,
                                        size_t shared_size, int limit) {
  int most = (int)function->kernel->most_threads;
  *teams = 1;
  *threads = limit && limit < most ? limit : most;
  return SUCCESS;
}

static void check_launch(const Launch *launch) {
  const SimKernel *kernel = launch->kernel;
  const uint32_t *teams = launch->teams, *threads = launch->threads;
  __uint128_t thread_count = (__uint128_t)threads[0] * threads[1] * threads[2];
  if (!thread_count || thread_count > kernel->most_threads)
    ferry_stop_host("kernel %s is launched with %u x %u x %u threads in a "
                    "team, but can have from 1 to %" PRIu64,
                    kernel->name, threads[0], threads[1], threads[2],
                    kernel->most_threads);
  if (!teams[0] || !teams[1] || !teams[2] || teams[0] > INT32_MAX ||
      teams[1] > UINT16_MAX || teams[2] > UINT16_MAX)
    ferry_stop_host("kernel %s is launched with %u x %u x %u teams, which no "
                    "GPU can have",
                    kernel->name, teams[0], teams[1], teams[2]);

  uint64_t shared = kernel->shared_size + launch->dynamic_shared_size;
  unsigned most_shared =
      ferry_settings.lanes == SIM_AMD_LANES ? AMD_MOST_SHARED : MOST_SHARED;
  if (shared > most_shared)
    ferry_stop_host("kernel %s is launched with %" PRIu64 " bytes of shared "
                    "memory, but a team can have %u",
                    kernel->name, shared, most_shared);

  const SimParameter *end = kernel->parameters + kernel->parameter_count;
  uint64_t size = kernel->parameter_count ? end[-1].offset + end[-1].size : 0;
  if (launch->parameter_size != size)
    ferry_stop_host("kernel %s is launched with %" PRIu64 " bytes of "
                    "parameters, but takes %" PRIu64,
                    kernel->name, launch->parameter_size, size);
}

DRIVER cuLaunchKernel(const Function *function, unsigned teams_x,
                      unsigned teams_y, unsigned teams_z, unsigned threads_x,
                      unsigned threads_y, unsigned threads_z,
                      unsigned shared_size, Stream stream, void **parameters,
                      void **options) {
  if (parameters)
    return NOT_SUPPORTED;
  Launch launch = {.module = function->module,
                   .kernel = function->kernel,
                   .teams = {teams_x, teams_y, teams_z},
                   .threads = {threads_x, threads_y, threads_z},
                   .dynamic_shared_size = shared_size};
  for (; options && (uintptr_t)options[0] != OPTION_END; options += 2) {
    if ((uintptr_t)options[0] == OPTION_PARAMETERS)
      launch.parameters = options[1];
    else if ((uintptr_t)options[0] == OPTION_PARAMETER_SIZE)
      launch.parameter_size = *(const size_t *)options[1];
    else
      return INVALID_VALUE;
  }
  check_launch(&launch);
  ferry_run(&launch);
  return SUCCESS;
}
