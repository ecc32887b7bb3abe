/* Runs intrinsics.mlir, in the fallback if there is an argument. */
#include <stdint.h>
#include <stdio.h>

enum { ROWS = 13, COLUMNS = 8 };

void intrinsics(const int32_t *input, int32_t (*output)[COLUMNS], int offload);

int main(int argc, char **argv) {
  (void)argv;
  const int32_t input[COLUMNS] = {1, 2, 3, 4, 5, 6, 7, 8};
  int32_t output[ROWS][COLUMNS] = {{-1}};
  intrinsics(input, output, argc == 1);
  printf("ran on the %s\n", output[0][0] ? "host" : "device");
  for (int row = 1; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++)
      printf("%d%c", output[row][column], column == COLUMNS - 1 ? '\n' : ' ');
}
