/* Calls shift_memref.mlir on windows into three arrays, and prints the output's
 * whole array. What lies outside its window stays 99. */
#include <stdint.h>
#include <stdio.h>

typedef struct {
  int32_t *allocated, *aligned;
  int64_t offset, sizes[2], strides[2];
} Memref;

/* The C interface that llvm.emit_c_interface asks MLIR for. */
void shift_right(Memref *a, Memref *b,
                 Memref *out) __asm__("_mlir_ciface_shift_right");

/* Two rows of three. */
static Memref window(int32_t *array, int64_t offset, int64_t pitch) {
  return (Memref){array, array, offset, {2, 3}, {pitch, 1}};
}

int main(void) {
  int32_t values[3][5] = {
      {0, 0, 0, 0, 0}, {0, 64, -64, 100, 0}, {0, -1, 1024, -100, 0}};
  int32_t counts[2][4] = {{1, 2, 3, 0}, {4, 5, 3, 0}};
  int32_t results[2][5] = {{99, 99, 99, 99, 99}, {99, 99, 99, 99, 99}};
  Memref a = window(values[0], 6, 5);
  Memref b = window(counts[0], 0, 4);
  Memref out = window(results[0], 1, 5);
  shift_right(&a, &b, &out);
  for (int y = 0; y < 2; y++)
    for (int x = 0; x < 5; x++)
      printf("%4d%s", results[y][x], x == 4 ? "\n" : "");
}
