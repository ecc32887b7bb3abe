/* The part of NVIDIA's driver interface that libomptarget's CUDA plugin loads.
 * The numbers are NVIDIA's. A context is a Device, and every call finishes its
 * work before it returns, so streams and events have nothing to hold. */
#ifndef FERRY_SIMULATOR_DRIVER_H
#define FERRY_SIMULATOR_DRIVER_H

#include "runtime/simulator/machine.h"

#define DRIVER __attribute__((visibility("default"))) Result

typedef enum {
  SUCCESS = 0,
  INVALID_VALUE = 1,
  OUT_OF_MEMORY = 2,
  INVALID_DEVICE = 101,
  INVALID_CONTEXT = 201,
  NOT_FOUND = 500,
  NOT_SUPPORTED = 801,
} Result;

typedef struct Stream *Stream;
typedef struct Event *Event;

/* The calling host thread's context. */
extern _Thread_local Device *ferry_current_device;

#endif
