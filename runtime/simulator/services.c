/* The functions that NVIDIA's driver gives a kernel: malloc, free and
 * vprintf. */
#include "runtime/simulator/machine.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t ferry_sim_malloc(uint32_t site, uint64_t size) {
  (void)site;
  Device *device = ferry_running->team->launch->module->device;
  if (size > device->heap_limit)
    return 0;
  uint64_t address = 0;
  if (atomic_fetch_add(&device->heap_used, size) + size <= device->heap_limit)
    address = ferry_allocate(&device->arena, size, BLOCK_OF_KERNEL, NULL);
  if (!address)
    device->heap_used -= size;
  return address;
}

void ferry_sim_free(uint32_t site, uint64_t address) {
  if (!address)
    return;
  Device *device = ferry_running->team->launch->module->device;
  const Block *block = ferry_block_holding(&device->arena, address, 0);
  uint64_t size = block ? block->size : 0;
  if (!ferry_release(&device->arena, address, BLOCK_OF_KERNEL))
    ferry_stop_thread(site,
                      "free of %#" PRIx64 ", which is %s: a kernel can free "
                      "only what a kernel has allocated, and only once",
                      address, ferry_describe(address).text);
  device->heap_used -= size;
  ferry_running->worker->has_progressed = true;
}

typedef struct {
  uint32_t site;
  /* The arguments are packed in device memory, each aligned to its size. */
  uint64_t next;
  unsigned count;
} Arguments;

static uint64_t take(Arguments *arguments, uint64_t size) {
  uint64_t address = (arguments->next + size - 1) & -size;
  uint64_t value = 0;
  memcpy(&value, ferry_resolve(address, size, 0, arguments->site), size);
  arguments->next = address + size;
  arguments->count++;
  return value;
}

/* Checks each character that will be read, which is at most `most`. */
static const char *string_at(uint64_t address, uint64_t most, uint32_t site) {
  if (!most)
    return "";
  const char *text = ferry_resolve(address, 1, 0, site);
  for (uint64_t i = 1; i < most && text[i - 1]; i++)
    ferry_resolve(address + i, 1, 0, site);
  return text;
}

static int take_number(const char **format, Arguments *arguments) {
  if (**format == '*') {
    ++*format;
    return (int)take(arguments, sizeof(int));
  }
  size_t digits = strspn(*format, "0123456789");
  int number = digits ? (int)strtol(*format, NULL, 10) : 0;
  *format += digits;
  return number;
}

/* Prints the conversion that follows a percent sign, and returns its end. */
static const char *convert(FILE *out, const char *format,
                           Arguments *arguments) {
  const char *flags = format;
  int flag_count = (int)strspn(format, "-+ #0");
  format += flag_count;
  int width = take_number(&format, arguments);
  int precision = -1;
  if (*format == '.') {
    format++;
    precision = take_number(&format, arguments);
  }
  const char *length = format;
  int length_count = (int)strspn(format, "hl");
  format += length_count;
  char kind = *format;

  char single[32];
  if (!kind || !strchr("%csdiouxXpaAeEfFgG", kind) || flag_count > 8 ||
      length_count > 2 || (length_count && strchr("cs", kind)))
    ferry_stop_thread(arguments->site,
                      "printf on a GPU has no conversion '%%%.*s'",
                      (int)(format - flags) + 1, flags);
  snprintf(single, sizeof single, "%%%.*s*.*%.*s%c", flag_count, flags,
           length_count, length, kind);
  if (kind == '%') {
    fputc('%', out);
  } else if (kind == 's') {
    uint64_t address = take(arguments, sizeof address);
    fprintf(out, single, width, precision,
            address ? string_at(address, precision, arguments->site)
                    : "(null)");
  } else if (strchr("aAeEfFgG", kind)) {
    union {
      uint64_t bits;
      double real;
    } value = {take(arguments, sizeof value)};
    fprintf(out, single, width, precision, value.real);
  } else if (kind == 'p' || *length == 'l') {
    fprintf(out, single, width, precision, take(arguments, sizeof(long)));
  } else {
    fprintf(out, single, width, precision, (int)take(arguments, sizeof(int)));
  }
  return format + 1;
}

uint64_t ferry_sim_vprintf(uint32_t site, uint64_t format, uint64_t arguments) {
  Arguments rest = {.site = site, .next = arguments};
  /* The text is written in one piece, so that cores do not mix theirs. */
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  if (!out)
    ferry_stop_thread(site, "the host has no memory left for printf");
  for (const char *next = string_at(format, UINT64_MAX, site); *next;) {
    if (*next == '%')
      next = convert(out, next + 1, &rest);
    else
      fputc(*next++, out);
  }
  fclose(out);
  fwrite(text, 1, size, stdout);
  fflush(stdout);
  free(text);
  return rest.count;
}
