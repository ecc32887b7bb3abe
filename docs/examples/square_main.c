#include <stdint.h>
#include <stdio.h>

void square(int32_t *data, int64_t n);

int main(void) {
  int32_t data[] = {1, 2, 3, 4, 5};
  square(data, 5);
  printf("%d %d %d %d %d\n", data[0], data[1], data[2], data[3], data[4]);
}
