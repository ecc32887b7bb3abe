/* Each kernel copies out the value that it is given, and then clears it. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { ROOM = 4200 };
static int checked;

void check_all(void);

void check(void (*kernel)(void *value, void *seen), int64_t size) {
  _Alignas(32) unsigned char value[ROOM], original[ROOM], seen[ROOM] = {0};
  for (int i = 0; i < ROOM; ++i)
    value[i] = original[i] = (unsigned char)(0x81 + i % 113);
  kernel(value, seen);
  if (memcmp(seen, original, (size_t)size) != 0)
    printf("wrong value of type %d\n", checked);
  if (memcmp(value, original, ROOM) != 0)
    printf("wrong original of type %d\n", checked);
  ++checked;
}

int main(void) {
  check_all();
  printf("%d types\n", checked);
  return 0;
}
