/* What libomptarget tells an image about its device. */
#ifndef FERRY_RUNTIME_OPENMP_ENVIRONMENT_H
#define FERRY_RUNTIME_OPENMP_ENVIRONMENT_H

#include <gpuintrin.h>
#include <stdint.h>

/* One for each offload entry that is marked as indirect. */
typedef struct {
  const void *host, *device;
} AddressPair;

typedef struct {
  uint32_t debug_kind, device_count, device_number, dynamic_memory;
  uint64_t clock_frequency;
  const AddressPair *addresses;
  uint64_t address_count, parallelism;
} DeviceEnvironment;

/* libomptarget finds it by name, and fills it in when it loads the image. Each
 * library that reads it defines it, since any may be linked without the
 * rest. */
/* NOLINTNEXTLINE(misc-definitions-in-headers) */
__attribute__((weak, visibility("protected"))) __gpu_constant DeviceEnvironment
    __omp_rtl_device_environment;

#endif
