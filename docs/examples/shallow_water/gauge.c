/* A tide gauge. It stands for any C library that is given a device's pointers:
 * it may hand them to the device, but must not follow them on the host. */
#include <math.h>
#include <omp.h>
#include <stddef.h>

/* Returns one cell of a field that is on the device, or NaN if that fails. */
// NOLINTNEXTLINE(misc-use-internal-linkage): Fortran declares and calls it.
double gauge_read(const double *field, size_t cell, int device) {
  double height;
  if (omp_target_memcpy(&height, field, sizeof height, 0, cell * sizeof height,
                        omp_get_initial_device(), device))
    return NAN;
  return height;
}
