/* The simulator's environment variables. */
#include "runtime/simulator/settings.h"

#include "runtime/abi.h"
#include "runtime/simulator/report.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>

Settings ferry_settings = {.lanes = SIM_NVIDIA_LANES};

/* libomptarget keeps small blocks that the program has freed, and hands them
 * out again rounded up, which would hide both their end and their death. This
 * runs before the program has threads that could be reading the environment. */
__attribute__((constructor)) static void turn_off_pooling(void) {
  setenv("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0", /*replace=*/0);
}

static uint64_t number(const char *name, uint64_t usual, uint64_t least,
                       uint64_t most) {
  const char *text = getenv(name);
  if (!text || !*text)
    return usual;
  char *end;
  errno = 0;
  uint64_t value = strtoull(text, &end, 10);
  if (!isdigit((unsigned char)*text) || *end || errno || value < least ||
      value > most)
    ferry_stop_host("%s is '%s', but must be a number from %" PRIu64
                    " to %" PRIu64,
                    name, text, least, most);
  return value;
}

static unsigned available_cores(void) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores))
    return 1;
  return CPU_COUNT(&cores) < MOST_CORES ? CPU_COUNT(&cores) : MOST_CORES;
}

void ferry_read_environment(void) {
  Settings *s = &ferry_settings;
  s->seed = number("FERRY_SIMULATOR_SEED", 0, 0, UINT64_MAX);
  s->devices = number("FERRY_SIMULATOR_DEVICES", 2, 1, MOST_DEVICES);
  s->cores = number("FERRY_SIMULATOR_CORES", available_cores(), 1, MOST_CORES);
  s->garbage = SIM_GARBAGE - s->seed % 8;
}
