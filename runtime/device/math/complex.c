/* Complex functions, from libclc's real ones. Branch cuts and signed zeros are
 * C's; the special cases of infinite arguments are not all.
 *
 * Compilers pass complex numbers in several ways, so the device link turns each
 * call into one of these, which take and give a pair of doubles. That serves
 * single precision too. */
#include "runtime/device/math/real.h"

#include <stdint.h>

typedef double Complex __attribute__((ext_vector_type(2)));

static Complex times_i(Complex z) { return (Complex){-z.y, z.x}; }
static Complex over_i(Complex z) { return (Complex){z.y, -z.x}; }
static double larger_part(Complex z) { return fmax(fabs(z.x), fabs(z.y)); }
static Complex scaled(Complex z, int n) {
  return (Complex){ldexp(z.x, n), ldexp(z.y, n)};
}

/* The power of two that brings z near 1, or 0 if it is zero or not finite. */
static int exponent_of(Complex z) {
  double size = larger_part(z);
  return size > 0 && __builtin_isfinite(size) ? ilogb(size) : 0;
}

double __ferry_cabs(Complex z) { return hypot(z.x, z.y); }
double __ferry_carg(Complex z) { return atan2(z.y, z.x); }

Complex __ferry_cmul(Complex a, Complex b) {
  return (Complex){(a.x * b.x) - (a.y * b.y), (a.x * b.y) + (a.y * b.x)};
}

/* The divisor is scaled, so that its square neither overflows nor vanishes. */
Complex __ferry_cdiv(Complex a, Complex b) {
  if (b.x == 0 && b.y == 0)
    return a / b.x;
  if (__builtin_isinf(larger_part(b)) && __builtin_isfinite(a.x + a.y))
    return (Complex){0, 0};
  int exponent = exponent_of(b);
  b = scaled(b, -exponent);
  Complex product = __ferry_cmul(a, (Complex){b.x, -b.y});
  return scaled(product / ((b.x * b.x) + (b.y * b.y)), -exponent);
}

Complex __ferry_csqrt(Complex z) {
  if (z.x == 0 && z.y == 0)
    return (Complex){0, z.y};
  if (__builtin_isinf(z.y))
    return (Complex){fabs(z.y), z.y};
  int half = exponent_of(z) / 2;
  Complex near = scaled(z, -2 * half);
  double large = ldexp(sqrt((fabs(near.x) + __ferry_cabs(near)) / 2), half);
  double small = fabs(z.y) / (2 * large);
  return z.x >= 0 ? (Complex){large, copysign(small, z.y)}
                  : (Complex){small, copysign(large, z.y)};
}

Complex __ferry_cexp(Complex z) {
  double size = exp(z.x);
  return (Complex){size * cos(z.y), z.y == 0 ? z.y : size * sin(z.y)};
}

/* Near the unit circle the logarithm of the modulus would lose its digits. */
Complex __ferry_clog(Complex z) {
  double large = larger_part(z), small = fmin(fabs(z.x), fabs(z.y));
  double size = __ferry_cabs(z);
  double real =
      size > 0.5 && size < 2
          ? log1p(__builtin_fma(large - 1, large + 1, small * small)) / 2
          : log(size);
  return (Complex){real, __ferry_carg(z)};
}

Complex __ferry_cpow(Complex z, Complex w) {
  if (w.x == 0 && w.y == 0)
    return (Complex){1, 0};
  if (z.x == 0 && z.y == 0 && w.x > 0)
    return (Complex){0, 0};
  return __ferry_cexp(__ferry_cmul(w, __ferry_clog(z)));
}

Complex __ferry_cpowi(Complex z, int64_t n) {
  Complex one = {1, 0}, power = one;
  for (uint64_t left = n < 0 ? -(uint64_t)n : (uint64_t)n; left; left /= 2) {
    if (left % 2)
      power = __ferry_cmul(power, z);
    z = __ferry_cmul(z, z);
  }
  return n < 0 ? __ferry_cdiv(one, power) : power;
}

Complex __ferry_csinh(Complex z) {
  return (Complex){sinh(z.x) * cos(z.y), z.y == 0 ? z.y : cosh(z.x) * sin(z.y)};
}

Complex __ferry_ccosh(Complex z) {
  return (Complex){cosh(z.x) * cos(z.y),
                   z.y == 0 ? z.y * copysign(1, z.x) : sinh(z.x) * sin(z.y)};
}

Complex __ferry_ctanh(Complex z) {
  enum { INDISTINGUISHABLE_FROM_ONE = 22 };
  if (fabs(z.x) > INDISTINGUISHABLE_FROM_ONE)
    return (Complex){copysign(1, z.x),
                     4 * sin(z.y) * cos(z.y) * exp(-2 * fabs(z.x))};
  double s = sinh(z.x), c = cos(z.y);
  return (Complex){s * cosh(z.x), sin(z.y) * c} / ((s * s) + (c * c));
}

Complex __ferry_csin(Complex z) { return over_i(__ferry_csinh(times_i(z))); }
Complex __ferry_ccos(Complex z) { return __ferry_ccosh(times_i(z)); }
Complex __ferry_ctan(Complex z) { return over_i(__ferry_ctanh(times_i(z))); }

/* Kahan's formulas for the inverse functions, in which nothing cancels. */
Complex __ferry_casin(Complex z) {
  Complex a = __ferry_csqrt((Complex){1 - z.x, -z.y});
  Complex b = __ferry_csqrt((Complex){1 + z.x, z.y});
  return (Complex){atan2(z.x, (a.x * b.x) - (a.y * b.y)),
                   asinh((a.x * b.y) - (a.y * b.x))};
}

Complex __ferry_cacos(Complex z) {
  Complex a = __ferry_csqrt((Complex){1 - z.x, -z.y});
  Complex b = __ferry_csqrt((Complex){1 + z.x, z.y});
  return (Complex){2 * atan2(a.x, b.x), asinh((b.x * a.y) - (b.y * a.x))};
}

Complex __ferry_cacosh(Complex z) {
  Complex a = __ferry_csqrt((Complex){z.x - 1, z.y});
  Complex b = __ferry_csqrt((Complex){z.x + 1, z.y});
  return (Complex){asinh((a.x * b.x) + (a.y * b.y)), 2 * atan2(a.y, b.x)};
}

Complex __ferry_catanh(Complex z) {
  double x = fabs(z.x), distance = hypot(1 - x, z.y);
  return (Complex){copysign(log1p(4 * x / distance / distance) / 4, z.x),
                   atan2(2 * z.y, ((1 - x) * (1 + x)) - (z.y * z.y)) / 2};
}

Complex __ferry_casinh(Complex z) { return times_i(__ferry_casin(over_i(z))); }
Complex __ferry_catan(Complex z) { return over_i(__ferry_catanh(times_i(z))); }
