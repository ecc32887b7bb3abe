// The peers of gpu_kernels.f90: plain CUDA with grid-stride loops, and the same
// command line. A launch is timed until the host has its result, as a target
// construct is, and counts with the fastest of several grids.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define FIRST (blockIdx.x * blockDim.x + threadIdx.x)
#define STRIDE (blockDim.x * gridDim.x)

constexpr int moment_count = 8;

extern "C" __global__ void triad(double *a, const double *b, const double *c,
                                 double s, int n) {
  for (int i = FIRST; i < n; i += STRIDE)
    a[i] = b[i] + s * c[i];
}

extern "C" __global__ void jacobi(double *next, const double *old, int n) {
  for (int k = FIRST; k < (n - 2) * (n - 2); k += STRIDE) {
    long at = (long)(k / (n - 2) + 1) * n + k % (n - 2) + 1;
    next[at] = 0.25 * (old[at - 1] + old[at + 1] + old[at - n] + old[at + n]);
  }
}

static __device__ void add_warp(double *total, double s) {
  for (int lanes = 16; lanes; lanes /= 2)
    s += __shfl_down_sync(~0u, s, lanes);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, s);
}

extern "C" __global__ void dot(const double *a, const double *b, double *total,
                               int n) {
  double s = 0;
  for (int i = FIRST; i < n; i += STRIDE)
    s += a[i] * b[i];
  add_warp(total, s);
}

extern "C" __global__ void stencil(double *smoothed, const double *field,
                                   int n) {
  const double weight[] = {-1 / 12., 16 / 12., -30 / 12., 16 / 12., -1 / 12.};
  int inner = n - 4;
  long row = n, plane = row * n;
  for (int t = FIRST; t < inner * inner * inner; t += STRIDE) {
    int i = t % inner + 2, j = t / inner % inner + 2, k = t / inner / inner + 2;
    long at = k * plane + j * row + i;
    double x[5], y[5], z[5], sum = 0;
    for (int m = 0; m < 5; ++m) {
      x[m] = field[at + (m - 2)];
      y[m] = field[at + (m - 2) * row];
      z[m] = field[at + (m - 2) * plane];
    }
    for (int m = 0; m < 5; ++m)
      sum += weight[m] * (x[m] + y[m] + z[m]);
    smoothed[at] = x[2] + 0.01 * sum;
  }
}

extern "C" __global__ void product(double *c, const double *a, const double *b,
                                   int n) {
  for (int t = FIRST; t < n * n; t += STRIDE) {
    long i = t % n, j = t / n;
    double s = 0;
    for (int k = 0; k < n; ++k)
      s += a[i + (long)k * n] * b[k + j * n];
    c[i + j * n] = s;
  }
}

extern "C" __global__ void moments(double *sums, const double *a, int n) {
  double own[moment_count] = {};
  for (int i = FIRST; i < n; i += STRIDE) {
    double power = 1;
    for (int m = 0; m < moment_count; ++m) {
      power *= a[i];
      own[m] += power;
    }
  }
  for (int m = 0; m < moment_count; ++m)
    add_warp(&sums[m], own[m]);
}

static void must(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  fprintf(stderr, "%s\n", cudaGetErrorString(error));
  exit(EXIT_FAILURE);
}

static double *resident(int count, double value) {
  std::vector<double> values(count, value);
  double *data = nullptr;
  must(cudaMalloc(&data, count * sizeof *data));
  must(cudaMemcpy(data, values.data(), count * sizeof *data, cudaMemcpyDefault));
  return data;
}

int main(int argc, char **argv) {
  if (argc != 5) {
    fprintf(stderr, "usage: %s KERNEL SIDE LAUNCHES BATCHES\n", argv[0]);
    return EXIT_FAILURE;
  }
  constexpr int threads = 256;
  std::string kernel = argv[1];
  int side = atoi(argv[2]), launches = atoi(argv[3]), batches = atoi(argv[4]);
  int n = side * side * side, square = (int)std::sqrt(n);
  int rows = std::min(square, 4 * side);
  double *a = resident(n, 0), *b = resident(n, 1), *c = resident(n, 2);
  double *sums = resident(moment_count, 0), result[moment_count];
  bool reduces = kernel == "dot" || kernel == "moments";
  int blocks = ((kernel == "product" ? rows * rows : n) - 1) / threads + 1;

  auto launch = [&](int grid) {
    if (reduces)
      must(cudaMemsetAsync(sums, 0, sizeof result));
    if (kernel == "triad")
      triad<<<grid, threads>>>(a, b, c, 3, n);
    else if (kernel == "jacobi")
      jacobi<<<grid, threads>>>(a, c, square);
    else if (kernel == "dot")
      dot<<<grid, threads>>>(b, c, sums, n);
    else if (kernel == "stencil")
      stencil<<<grid, threads>>>(a, b, side);
    else if (kernel == "product")
      product<<<grid, threads>>>(a, b, c, rows);
    else if (kernel == "moments")
      moments<<<grid, threads>>>(sums, c, n);
    else
      must(cudaErrorInvalidDeviceFunction);
    must(cudaGetLastError());
    must(reduces ? cudaMemcpy(result, sums, sizeof result, cudaMemcpyDefault)
                 : cudaDeviceSynchronize());
  };

  double best = INFINITY;
  for (int grid = blocks; grid >= std::min(blocks, 512); grid /= 2)
    for (int batch = 0; batch < batches; ++batch) {
      auto start = std::chrono::steady_clock::now();
      for (int k = 0; k < launches; ++k)
        launch(grid);
      std::chrono::duration<double> time =
          std::chrono::steady_clock::now() - start;
      best = std::min(best, time.count() / launches);
    }
  printf("%e\n", best);
}
