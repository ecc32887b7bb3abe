/* The host's allocations, copies and fills. A range that is not inside one live
 * block stops the program, where a real driver might return an error or not. */
#include "runtime/simulator/driver/driver.h"

#include <inttypes.h>
#include <string.h>

static Result allocate(Arena *arena, uint64_t *address, size_t size) {
  if (!size)
    return INVALID_VALUE;
  *address = ferry_allocate(arena, size, BLOCK_OF_HOST, NULL);
  return *address ? SUCCESS : OUT_OF_MEMORY;
}

DRIVER cuMemAlloc_v2(uint64_t *address, size_t size) {
  return ferry_current_device
             ? allocate(&ferry_current_device->arena, address, size)
             : INVALID_CONTEXT;
}

DRIVER cuMemAllocAsync(uint64_t *address, size_t size, Stream stream) {
  return cuMemAlloc_v2(address, size);
}

DRIVER cuMemAllocHost_v2(uint64_t *address, size_t size) {
  return allocate(&ferry_address_space.pinned, address, size);
}

DRIVER cuMemAllocManaged(uint64_t *address, size_t size, unsigned flags) {
  return cuMemAllocHost_v2(address, size);
}

DRIVER cuMemFree_v2(uint64_t address) {
  Arena *arena = ferry_arena_of(address);
  if (address && !(arena && ferry_release(arena, address, BLOCK_OF_HOST)))
    ferry_stop_host("the host frees %#" PRIx64
                    " as device memory, but it is %s",
                    address, ferry_describe(address).text);
  return SUCCESS;
}

DRIVER cuMemFreeAsync(uint64_t address, Stream stream) {
  return cuMemFree_v2(address);
}

DRIVER cuMemFreeHost(uint64_t address) { return cuMemFree_v2(address); }

static char *device_bytes(uint64_t address, size_t size, const char *verb) {
  const Arena *arena = ferry_arena_of(address);
  const Block *block = arena ? ferry_block_holding(arena, address, size) : NULL;
  if (block && block->kind != BLOCK_OF_KERNEL)
    return ferry_bytes_at(arena, address);
  if (!arena && ferry_settings.has_unified_memory)
    return (char *)address; // NOLINT(performance-no-int-to-ptr)
  ferry_stop_host(
      "the host %s %zu bytes of device memory at %#" PRIx64 ", which is %s%s",
      verb, size, address, ferry_describe(address).text,
      block ? ": only kernels can reach what a kernel allocated" : "");
}

DRIVER cuMemcpyHtoD_v2(uint64_t to, const void *from, size_t size) {
  if (size)
    memmove(device_bytes(to, size, "writes"), from, size);
  ferry_note_progress();
  return SUCCESS;
}

DRIVER cuMemcpyDtoH_v2(void *to, uint64_t from, size_t size) {
  if (size)
    memmove(to, device_bytes(from, size, "reads"), size);
  return SUCCESS;
}

DRIVER cuMemcpyHtoDAsync_v2(uint64_t to, const void *from, size_t size,
                            Stream stream) {
  return cuMemcpyHtoD_v2(to, from, size);
}

DRIVER cuMemcpyDtoHAsync_v2(void *to, uint64_t from, size_t size,
                            Stream stream) {
  return cuMemcpyDtoH_v2(to, from, size);
}

DRIVER cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t size,
                            Stream stream) {
  return size ? cuMemcpyHtoD_v2(to, device_bytes(from, size, "reads"), size)
              : SUCCESS;
}

DRIVER cuMemcpyPeerAsync(uint64_t to, Device *to_device, uint64_t from,
                         Device *from_device, size_t size, Stream stream) {
  return cuMemcpyDtoDAsync_v2(to, from, size, stream);
}

static Result fill(uint64_t to, size_t pitch, uint32_t value, size_t value_size,
                   size_t width, size_t height) {
  for (size_t row = 0; width && row < height; row++) {
    char *bytes = device_bytes(to + row * pitch, width * value_size, "fills");
    for (size_t i = 0; i < width; i++)
      memcpy(bytes + i * value_size, &value, value_size);
  }
  ferry_note_progress();
  return SUCCESS;
}

#define DEFINE_FILLS(BITS)                                                     \
  DRIVER cuMemsetD##BITS##Async(uint64_t to, uint##BITS##_t value,             \
                                size_t count, Stream stream) {                 \
    return fill(to, 0, value, sizeof value, count, 1);                         \
  }                                                                            \
  DRIVER cuMemsetD2D##BITS##Async(uint64_t to, size_t pitch,                   \
                                  uint##BITS##_t value, size_t width,          \
                                  size_t height, Stream stream) {              \
    return fill(to, pitch, value, sizeof value, width, height);                \
  }

DEFINE_FILLS(8)
DEFINE_FILLS(16)
DEFINE_FILLS(32)
