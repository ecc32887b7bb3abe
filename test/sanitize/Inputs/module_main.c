#include <stdint.h>
#include <stdio.h>
#include <string.h>

void fill(int *data, int64_t last);

int main(int argc, char **argv) {
  int is_fixed = argc > 2, data[4] = {0};
  puts("start");
  fill(data, !is_fixed && strcmp(argv[1], "short") == 0 ? 2 : 3);
  if (data[is_fixed ? 3 : 0] != 7) /// unwritten: uninitialized 'data'
    return 2;
  puts("PASS");
  return 0;
}
