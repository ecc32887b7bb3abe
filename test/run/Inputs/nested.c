/* Runs each kernel of nested.mlir on a zeroed array, and checks the result. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef ON_GPU
#define ON_GPU 0
#endif

enum { LENGTH = 64 };

typedef struct {
  int32_t first;
  int64_t second;
} Pair;

void uncollapsed(int32_t *out), tiled(int32_t *out), broadcast(int32_t *out);
void reductions(int32_t *out), stated_spmd(int32_t *out), bare(int32_t *out);
void packed(int32_t *out, const int32_t *three, const Pair *pair);

static int32_t out[LENGTH];

/* The first `count` elements have the value, and the rest are zero. */
static void expect(const char *kernel, int count, int32_t value) {
  for (int i = 0; i < LENGTH; ++i)
    if (out[i] != (i < count ? value : 0)) {
      printf("%s: element %d is %d\n", kernel, i, out[i]);
      exit(EXIT_FAILURE);
    }
  memset(out, 0, sizeof out);
}

int main(void) {
  uncollapsed(out);
  expect("uncollapsed", LENGTH, 1234);
  tiled(out);
  expect("tiled", LENGTH, 1234);
  broadcast(out);
  expect("broadcast", 5, 12);
  reductions(out);
  out[0] /= 32;
  expect("reductions", 2, 63);
  /* The runtime pads by the host's alignment, so this must have just 8. */
  static const struct {
    _Alignas(16) int64_t filler;
    Pair pair;
  } odd = {0, {0, 2}};
  packed(out, (const int32_t[]){1, 0, 0}, &odd.pair);
  expect("packed", 1, 120);
  stated_spmd(out);
  expect("stated_spmd", 1, 1);
  bare(out);
  expect("bare", 2, ON_GPU ? 40 : 1);
  puts("PASS");
  return 0;
}
