/* Runs attach-field.mlir with the data on the device, at a known address. */
#include <omp.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  int64_t handle;
  int32_t *data;
  int32_t width, height;
} Record;

typedef void Variant(Record *record, Record *seen);
Variant with_attach_map, with_untyped_slot;

#pragma omp begin declare target
/* NOLINTNEXTLINE(misc-use-internal-linkage): the kernels call it. */
void visit(Record *record, Record *seen) {
  *seen = *record;
  record->handle++;
  record->height++;
}
#pragma omp end declare target

static const char *whose(const void *address, const void *host) {
  if (address == host)
    return "host";
  return address == omp_get_mapped_ptr(host, omp_get_default_device())
             ? "device"
             : "stray";
}

static void show(Variant *variant) {
  int32_t data[3] = {0};
  Record record = {11, data, 22, 33}, seen = {0};
#pragma omp target enter data map(to : data)
  variant(&record, &seen);
  printf("kernel saw %d %s %d %d; host has %d %s %d %d\n", (int)seen.handle,
         whose(seen.data, data), seen.width, seen.height, (int)record.handle,
         whose(record.data, data), record.width, record.height);
#pragma omp target exit data map(release : data)
}

int main(void) {
  show(with_attach_map);
  show(with_untyped_slot);
}
