/* Lends a module ten numbers, and prints them after each of its steps. */
#include <omp.h>
#include <stdio.h>

enum { COUNT = 10 };
static int numbers[COUNT];

void steps(int *numbers);

/* Then they count from 0 again. */
void print_host(void) {
  printf("host");
  for (int i = 0; i < COUNT; ++i) {
    printf(" %d", numbers[i]);
    numbers[i] = i;
  }
  printf("\n");
}

void print_device(void) {
  printf("device");
  for (int i = 0; i < COUNT; ++i) {
    int device = omp_get_default_device(), value = 0;
    const int *copy = omp_get_mapped_ptr(&numbers[i], device);
    if (copy && !omp_target_memcpy(&value, copy, sizeof value, 0, 0,
                                   omp_get_initial_device(), device))
      printf(" %d", value);
    else
      printf(" -");
  }
  printf("\n");
}

int main(void) {
  for (int i = 0; i < COUNT; ++i)
    numbers[i] = i;
  steps(numbers);
  return 0;
}
