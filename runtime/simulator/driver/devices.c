/* Devices, their contexts and their limits. */
#include "runtime/simulator/driver/driver.h"

#include <stdio.h>
#include <string.h>

enum { LIMIT_STACK_SIZE = 0, LIMIT_HEAP_SIZE = 2 };

Device ferry_devices[MOST_DEVICES];
_Thread_local Device *ferry_current_device;

static bool is_amd(void) { return ferry_settings.lanes == SIM_AMD_LANES; }

static bool exists(int device) {
  return device >= 0 && (unsigned)device < ferry_settings.devices;
}

static void start(void) {
  ferry_read_environment();
  ferry_create_address_space();
  for (unsigned i = 0; i < ferry_settings.devices; i++) {
    Device *device = &ferry_devices[i];
    device->index = i;
    device->stack_limit = 1 << 10;
    device->heap_limit = 8 << 20;
    ferry_create_arena(&device->arena);
  }
  ferry_catch_signals();
}

DRIVER cuInit(unsigned flags) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
  return SUCCESS;
}

DRIVER cuDriverGetVersion(int *version) {
  *version = 12040;
  return SUCCESS;
}

DRIVER cuGetErrorString(Result result, const char **text) {
  static const struct {
    Result result;
    const char *text;
  } texts[] = {
      {SUCCESS, "no error"},
      {INVALID_VALUE, "invalid argument"},
      {OUT_OF_MEMORY, "out of memory"},
      {INVALID_DEVICE, "no such device"},
      {INVALID_CONTEXT, "no current device"},
      {NOT_FOUND, "named symbol not found"},
      {NOT_SUPPORTED, "not supported by the simulated GPU"},
  };
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    if (texts[i].result == result) {
      *text = texts[i].text;
      return SUCCESS;
    }
  return INVALID_VALUE;
}

DRIVER cuDeviceGetCount(int *count) {
  *count = (int)ferry_settings.devices;
  return SUCCESS;
}

DRIVER cuDeviceGet(int *device, int ordinal) {
  *device = ordinal;
  return exists(ordinal) ? SUCCESS : INVALID_DEVICE;
}

DRIVER cuDeviceGetName(char *name, int size, int device) {
  snprintf(name, size, "Ferry's simulated %s GPU", is_amd() ? "AMD" : "NVIDIA");
  return SUCCESS;
}

DRIVER cuDeviceGetUuid(char uuid[16], int device) {
  memset(uuid, 0, 16);
  snprintf(uuid, 16, "simulated %d", device % MOST_DEVICES);
  return SUCCESS;
}

DRIVER cuDeviceTotalMem_v2(size_t *size, int device) {
  *size = ARENA_CAPACITY;
  return SUCCESS;
}

/* An H100's figures, but with few multiprocessors: the plugin launches some
 * teams for each when the program leaves their number open. */
DRIVER cuDeviceGetAttribute(int *value, int attribute, int device) {
  const struct {
    int attribute, value;
  } values[] = {
      {1, SIM_MOST_THREADS},           /* threads in a block */
      {2, SIM_MOST_THREADS},           /* block, x */
      {3, SIM_MOST_THREADS},           /* block, y */
      {4, 64},                         /* block, z */
      {5, INT32_MAX},                  /* grid, x */
      {6, UINT16_MAX},                 /* grid, y */
      {7, UINT16_MAX},                 /* grid, z */
      {8, 48 << 10},                   /* shared memory of a block */
      {9, 64 << 10},                   /* constant memory */
      {10, (int)ferry_settings.lanes}, /* threads in a warp */
      {12, 64 << 10},                  /* registers of a block */
      {13, 1000000},                   /* clock, in kHz */
      {16, 4},                         /* multiprocessors */
      {39, 2048},                      /* threads of a multiprocessor */
      {41, 1},                         /* unified addressing */
      {75, 9},                         /* compute capability, major */
      {76, 0},                         /* compute capability, minor */
      {83, 1},                         /* managed memory */
  };
  for (size_t i = 0; i < sizeof values / sizeof *values; i++)
    if (values[i].attribute == attribute) {
      *value = values[i].value;
      return SUCCESS;
    }
  return NOT_SUPPORTED;
}

/* A kernel may not touch another device's memory. Copies between them work. */
DRIVER cuDeviceCanAccessPeer(int *can, int device, int peer) {
  *can = 0;
  return SUCCESS;
}

DRIVER cuCtxEnablePeerAccess(Device *peer, unsigned flags) {
  return NOT_SUPPORTED;
}

DRIVER cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active) {
  *flags = 0;
  *is_active = 0;
  return SUCCESS;
}

DRIVER cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags) {
  return SUCCESS;
}

DRIVER cuDevicePrimaryCtxRetain(Device **context, int device) {
  if (!exists(device))
    return INVALID_DEVICE;
  *context = &ferry_devices[device];
  return SUCCESS;
}

DRIVER cuDevicePrimaryCtxRelease_v2(int device) { return SUCCESS; }

DRIVER cuCtxSetCurrent(Device *context) {
  ferry_current_device = context;
  return SUCCESS;
}

DRIVER cuCtxGetDevice(int *device) {
  if (!ferry_current_device)
    return INVALID_CONTEXT;
  *device = (int)ferry_current_device->index;
  return SUCCESS;
}

DRIVER cuCtxGetLimit(size_t *value, int limit) {
  const Device *device = ferry_current_device;
  if (!device)
    return INVALID_CONTEXT;
  if (limit != LIMIT_STACK_SIZE && limit != LIMIT_HEAP_SIZE)
    return NOT_SUPPORTED;
  *value = limit == LIMIT_STACK_SIZE ? device->stack_limit : device->heap_limit;
  return SUCCESS;
}

DRIVER cuCtxSetLimit(int limit, size_t value) {
  Device *device = ferry_current_device;
  if (!device)
    return INVALID_CONTEXT;
  if (limit == LIMIT_STACK_SIZE && value <= MOST_STACK)
    device->stack_limit = value;
  else if (limit == LIMIT_HEAP_SIZE && value <= ARENA_CAPACITY)
    device->heap_limit = value;
  else
    return INVALID_VALUE;
  return SUCCESS;
}
