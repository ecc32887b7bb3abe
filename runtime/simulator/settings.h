/* What the environment and the program ask of the simulator. */
#ifndef FERRY_SIMULATOR_SETTINGS_H
#define FERRY_SIMULATOR_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_DEVICES = 8, MOST_CORES = 256 };

typedef struct {
  uint64_t seed;
  unsigned devices, cores;
  /* The byte that fills fresh memory. */
  unsigned char garbage;
  /* The threads in a warp, which tell an AMD GPU from an NVIDIA one. */
  unsigned lanes;
  bool has_unified_memory;
} Settings;

extern Settings ferry_settings;

void ferry_read_environment(void);

/* The bytes of parameters that libomptarget has for the launch which this host
 * thread is making, or 0 if that is not known. */
uint64_t ferry_passed_parameter_size(void);

#endif
