/* Three facts about the program that the CUDA plugin never tells a driver:
 * which vendor its kernels are for, whether it requires unified shared memory,
 * and how many parameters it passes. They are read from the records that
 * interpose/libomptarget.c hands over. */
#include "runtime/simulator/program.h"

#include "runtime/abi.h"
#include "runtime/simulator/settings.h"

#include <elf.h>
#include <string.h>

enum {
  MAP_TARGET_PARAM = 0x20,
  FIRST_VERSION_WITH_LAUNCH_ENVIRONMENT = 3,
};

static _Thread_local uint64_t passed_size;

static void note_vendor(const DeviceImage *image) {
  const unsigned char *elf =
      memmem(image->begin, image->end - image->begin, ELFMAG, SELFMAG);
  if (elf && elf[SIM_IDENT_VERSION] == SIM_VERSION)
    ferry_settings.lanes = elf[SIM_IDENT_LANES];
}

uint64_t ferry_passed_parameter_size(void) { return passed_size; }

void ferry_sim_note_binary(const OffloadBinary *binary) {
  for (int32_t i = 0; i < binary->image_count; i++)
    note_vendor(&binary->images[i]);
  for (const OffloadEntry *e = binary->entries; e != binary->entries_end; e++)
    if (ferry_requires_unified_memory(e))
      ferry_settings.has_unified_memory = true;
}

void ferry_sim_note_launch(const LaunchArguments *arguments) {
  uint64_t count =
      arguments && arguments->version >= FIRST_VERSION_WITH_LAUNCH_ENVIRONMENT;
  for (uint32_t i = 0; arguments && i < arguments->count; i++)
    count += (arguments->types[i] & MAP_TARGET_PARAM) != 0;
  passed_size = count * sizeof(void *);
}
