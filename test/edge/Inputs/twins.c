/* Calls the kernels of two files that differ only in a number. */
#include <stdio.h>

void fill11(int *x);
void fill22(int *x);

int main(void) {
  int first = 0, second = 0;
  fill11(&first);
  fill22(&second);
  printf("twins %d %d\n", first, second);
  return 0;
}
