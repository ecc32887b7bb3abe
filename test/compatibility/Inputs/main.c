/* Runs the stored library on data that caller.mlir has left on the device. */
#include <stdint.h>
#include <stdio.h>

extern int factor;
void make_resident(int *data), fetch_factor(void), swap_fields(int *record);
int scaled_sum(int *data, int64_t n, int offset), first_element(int *data);

int main(void) {
  int resident[4] = {1, 2, 3, 4}, fresh[3] = {5, 6, 7};
  make_resident(resident);
  printf("sum of resident: %d\n", scaled_sum(resident, 4, 3));
  printf("sum of fresh: %d\n", scaled_sum(fresh, 3, 4));
  printf("first: %d on the device, %d on the host\n", first_element(resident),
         resident[0]);
  int record[4] = {1, 2, 3, 4};
  swap_fields(record);
  printf("record: %d %d %d %d\n", record[0], record[1], record[2], record[3]);
  int before = factor;
  fetch_factor();
  printf("factor: %d, then %d\n", before, factor);
  return 0;
}
