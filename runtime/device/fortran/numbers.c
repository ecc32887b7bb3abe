/* The intrinsics of reals that flang leaves to its library. Single precision is
 * computed in double. */
#include "runtime/device/fortran/fortran.h"
#include "runtime/device/math/real.h"

static double mod(double a, double p, Statement where) {
  if (p == 0)
    __ferry_crash(where, "MOD or MODULO with P equal to zero");
  return fmod(a, p);
}

static double modulo(double a, double p, Statement where) {
  double rest = mod(a, p, where);
  return rest == 0               ? __builtin_copysign(0, p)
         : (rest < 0) != (p < 0) ? rest + p
                                 : rest;
}

static int exponent(double x) {
  return !__builtin_isfinite(x) ? INT32_MAX : x == 0 ? 0 : ilogb(x) + 1;
}

static double scale(double x, int64_t n) {
  enum { BEYOND_ANY_REAL = 4096 };
  return ldexp(x, n > BEYOND_ANY_REAL    ? BEYOND_ANY_REAL
                  : n < -BEYOND_ANY_REAL ? -BEYOND_ANY_REAL
                                         : (int)n);
}

static double fraction(double x) {
  return __builtin_isfinite(x) ? scale(x, -exponent(x)) : __builtin_nan("");
}

static double spacing(double x, int digits, double tiny) {
  if (!__builtin_isfinite(x))
    return __builtin_nan("");
  return x == 0 ? tiny : __builtin_fmax(scale(1, exponent(x) - digits), tiny);
}

/* Where erfc is about to underflow, its asymptotic series takes over. Below
 * that, the rounding error of the square is put back. */
static double erfc_scaled(double x) {
  const double large = 25, root_of_pi = 1.7724538509055160273;
  if (x < large) {
    double square = x * x, scaled = exp(square) * erfc(x);
    return __builtin_isinf(scaled)
               ? scaled
               : scaled * (1 + __builtin_fma(x, x, -square));
  }
  double sum = 1;
  for (int odd = 15; odd > 0; odd -= 2)
    sum = 1 - (sum * odd / (2 * x * x));
  return sum / (x * root_of_pi);
}

#define FOR_KIND(kind, Real, digits, tiny)                                     \
  Real _FortranAModReal##kind(Real a, Real p, const char *file, int line) {    \
    return (Real)mod(a, p, (Statement){file, line});                           \
  }                                                                            \
  Real _FortranAModuloReal##kind(Real a, Real p, const char *file, int line) { \
    return (Real)modulo(a, p, (Statement){file, line});                        \
  }                                                                            \
  int32_t _FortranAExponent##kind##_4(Real x) { return exponent(x); }          \
  int64_t _FortranAExponent##kind##_8(Real x) { return exponent(x); }          \
  Real _FortranAFraction##kind(Real x) { return (Real)fraction(x); }           \
  Real _FortranAScale##kind(Real x, int64_t n) { return (Real)scale(x, n); }   \
  Real _FortranASetExponent##kind(Real x, int64_t n) {                         \
    return (Real)scale(fraction(x), n);                                        \
  }                                                                            \
  Real _FortranASpacing##kind(Real x) {                                        \
    return (Real)spacing(x, digits, tiny);                                     \
  }                                                                            \
  Real _FortranARRSpacing##kind(Real x) {                                      \
    return (Real)scale(__builtin_fabs(fraction(x)), digits);                   \
  }                                                                            \
  Real _FortranAErfcScaled##kind(Real x) { return (Real)erfc_scaled(x); }

FOR_KIND(4, float, __FLT_MANT_DIG__, __FLT_MIN__)
FOR_KIND(8, double, __DBL_MANT_DIG__, __DBL_MIN__)

/* NEAREST raises IEEE flags. A GPU has none, and no kernel can test one. */
uint32_t _FortranAMapException(uint32_t flags) { return flags; }

void _FortranAferaiseexcept(uint32_t flags) {}
