/* The real functions of C's library that a kernel has. */
#ifndef FERRY_RUNTIME_MATH_REAL_H
#define FERRY_RUNTIME_MATH_REAL_H

/* Those that libclc computes, each after the length of its name, which is part
 * of its symbol there. */
/* clang-format off */
#define LIBCLC_UNARY(X) \
  X(4, acos) X(5, acosh) X(4, asin) X(5, asinh) X(4, atan) X(5, atanh) \
  X(4, cbrt) X(3, cos) X(4, cosh) X(3, erf) X(4, erfc) X(3, exp) X(5, exp10) \
  X(4, exp2) X(5, expm1) X(6, lgamma) X(3, log) X(5, log10) X(5, log1p) \
  X(4, log2) X(4, logb) X(5, rsqrt) X(3, sin) X(4, sinh) X(3, tan) X(4, tanh) \
  X(6, tgamma)
#define LIBCLC_BINARY(X) \
  X(5, atan2) X(4, fdim) X(4, fmod) X(5, hypot) X(9, nextafter) X(3, pow) \
  X(9, remainder)

/* Those that GPUs have instructions for. */
#define NATIVE_UNARY(X) \
  X(ceil) X(fabs) X(floor) X(nearbyint) X(rint) X(round) X(roundeven) X(sqrt) \
  X(trunc)
#define NATIVE_BINARY(X) X(copysign) X(fmax) X(fmin)
/* clang-format on */

#define DECLARE_UNARY(name)                                                    \
  double name(double x);                                                       \
  float name##f(float x);
#define DECLARE_BINARY(name)                                                   \
  double name(double x, double y);                                             \
  float name##f(float x, float y);
#define DECLARE_LIBCLC_UNARY(length, name) DECLARE_UNARY(name)
#define DECLARE_LIBCLC_BINARY(length, name) DECLARE_BINARY(name)
LIBCLC_UNARY(DECLARE_LIBCLC_UNARY)
LIBCLC_BINARY(DECLARE_LIBCLC_BINARY)
NATIVE_UNARY(DECLARE_UNARY)
NATIVE_BINARY(DECLARE_BINARY)

double ldexp(double x, int y);
float ldexpf(float x, int y);
int ilogb(double x);
int ilogbf(float x);

#endif
