/* Runs the functions of descriptors.mlir. Host addresses work on the CPU device
 * too, so it reports which address a kernel found. */
#include <stdint.h>
#include <stdio.h>

typedef int *Launch(int *data);
Launch attach_map, attach_member, not_found, never_attached, attached_before,
    checked;
int64_t written(int *data), escaped(int *data);

static void report(const char *name, Launch *launch) {
  int data = 0;
  printf("%s: %s\n", name, launch(&data) == &data ? "host" : "device");
}

int main(int argc, char **argv) {
  (void)argv;
  int data[2] = {0, 0};
  if (argc > 1)
    return checked(data) == NULL;
  report("attach_map", attach_map);
  report("attach_member", attach_member);
  report("not_found", not_found);
  report("never_attached", never_attached);
  report("attached_before", attached_before);
  printf("written: %d\n", (int)written(data));
  printf("escaped: %d\n", (int)escaped(data));
  return 0;
}
