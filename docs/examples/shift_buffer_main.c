/* Calls shift_buffer.mlir on three images with different corners and padding,
 * and prints the output's memory. Its padding stays 99. */
#include <stdint.h>
#include <stdio.h>

typedef struct {
  uint64_t dev;
  int32_t *host;
  int32_t extent[4], stride[4], min[4];
  int32_t elem_size;
  uint8_t host_dirty, dev_dirty, padding[6];
} buffer_t;

void shift_right(buffer_t *a, buffer_t *b, buffer_t *out);

static buffer_t image(int32_t *pixels, int x, int y, int width, int height,
                      int pitch) {
  return (buffer_t){.host = pixels,
                    .extent = {width, height},
                    .stride = {1, pitch},
                    .min = {x, y},
                    .elem_size = sizeof *pixels};
}

int main(void) {
  int32_t values[3][5] = {
      {0, 0, 0, 0, 99}, {0, 64, -64, 100, 99}, {0, -1, 1024, -100, 99}};
  int32_t counts[2][4] = {{1, 2, 3, 99}, {4, 5, 3, 99}};
  int32_t results[2][5] = {{99, 99, 99, 99, 99}, {99, 99, 99, 99, 99}};
  buffer_t a = image(values[0], 9, -5, 4, 3, 5);
  buffer_t b = image(counts[0], 10, -4, 3, 2, 4);
  buffer_t out = image(results[0], 10, -4, 3, 2, 5);
  shift_right(&a, &b, &out);
  for (int y = 0; y < 2; y++)
    for (int x = 0; x < 5; x++)
      printf("%4d%s", results[y][x], x == 4 ? "\n" : "");
}
