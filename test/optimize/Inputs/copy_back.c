/* Runs the functions of copy-back.mlir, each of which should leave 7. */
#include <stdio.h>

int always(void), empty_first(void), halves(void);

int main(void) {
  printf("always: %d\n", always());
  printf("empty_first: %d\n", empty_first());
  printf("halves: %d\n", halves());
  return 0;
}
