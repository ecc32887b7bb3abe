/* Runs each variant of attach-variants.mlir, and says whose address it saw. */
#include <omp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  int32_t *data;
  int64_t extent, stride;
} Box;

typedef struct {
  const int32_t *address;
  int32_t value;
} Seen;

typedef void Variant(Box *box, Seen *seen);
Variant attach_always, attach_auto, attach_never, both_refs, both_refs_never,
    pointer_only, pointee_only, copied_back;

#pragma omp begin declare target
/* NOLINTNEXTLINE(misc-use-internal-linkage): the kernels call it. */
void observe(const Box *box, Seen *seen) {
  /* A GPU cannot follow the host's address. */
  bool is_hosts = box->data == seen->address;
  seen->address = box->data;
  seen->value = box->data && !is_hosts ? *box->data : 0;
}
#pragma omp end declare target

enum { MAPPED = 7, CHANGED_SINCE = 8 };
/* What is on the device before the launch. */
enum { DATA = 1, BOX = 2 };

static const char *outcome(Variant *variant, int resident) {
  int32_t data = MAPPED;
  Box box = {&data, 1, 1};
#pragma omp target enter data map(to : data) if (resident & DATA)
#pragma omp target enter data map(to : box) if (resident & BOX)
  if (resident & DATA)
    data = CHANGED_SINCE;
  const void *on_device = omp_get_mapped_ptr(&data, omp_get_default_device());
  Seen seen = {&data, 0};
  variant(&box, &seen);
#pragma omp target exit data map(from : box) if (resident & BOX)
#pragma omp target exit data map(release : data) if (resident & DATA)
  if (box.data != &data)
    return "host-pointer-lost";
  if (seen.address == &data)
    return "host";
  if (!seen.address || ((resident & DATA) && seen.address != on_device))
    return "stray";
  return seen.value == MAPPED ? "device" : "wrong-value";
}

static void show(const char *name, Variant *variant) {
  printf("%s", name);
  for (int resident = 0; resident <= (DATA | BOX); resident++)
    printf(" %s", outcome(variant, resident));
  Box empty = {0};
  Seen seen = {&seen.value, 1};
  variant(&empty, &seen);
  printf(" | %s\n", seen.address || empty.data ? "stray" : "null");
}
#define SHOW(variant) show(#variant, variant)

int main(void) {
  puts("resident: neither data box both | null");
  SHOW(attach_always);
  SHOW(attach_auto);
  SHOW(attach_never);
  SHOW(both_refs);
  SHOW(both_refs_never);
  SHOW(pointer_only);
  SHOW(pointee_only);
  SHOW(copied_back);
}
