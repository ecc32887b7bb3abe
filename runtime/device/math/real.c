/* C's names for libclc's functions, whose own are OpenCL's overloaded ones, and
 * for the GPUs' instructions. */
#include "runtime/device/math/real.h"

#include <stdint.h>

#define UNARY(result, type, name, symbol)                                      \
  result clc_##name(type) __asm__(symbol);                                     \
  result name(type x) { return clc_##name(x); }
#define BINARY(type, second, name, symbol)                                     \
  type clc_##name(type, second) __asm__(symbol);                               \
  type name(type x, second y) { return clc_##name(x, y); }

#define FROM_LIBCLC_UNARY(length, name)                                        \
  UNARY(double, double, name, "_Z" #length #name "d")                          \
  UNARY(float, float, name##f, "_Z" #length #name "f")
#define FROM_LIBCLC_BINARY(length, name)                                       \
  BINARY(double, double, name, "_Z" #length #name "dd")                        \
  BINARY(float, float, name##f, "_Z" #length #name "ff")
LIBCLC_UNARY(FROM_LIBCLC_UNARY)
LIBCLC_BINARY(FROM_LIBCLC_BINARY)
BINARY(double, int, ldexp, "_Z5ldexpdi")
BINARY(float, int, ldexpf, "_Z5ldexpfi")
UNARY(int, double, ilogb, "_Z5ilogbd")
UNARY(int, float, ilogbf, "_Z5ilogbf")

#define FROM_BUILTIN_UNARY(name)                                               \
  double name(double x) { return __builtin_##name(x); }                        \
  float name##f(float x) { return __builtin_##name##f(x); }
#define FROM_BUILTIN_BINARY(name)                                              \
  double name(double x, double y) { return __builtin_##name(x, y); }           \
  float name##f(float x, float y) { return __builtin_##name##f(x, y); }
NATIVE_UNARY(FROM_BUILTIN_UNARY)
NATIVE_BINARY(FROM_BUILTIN_BINARY)

double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }

#define TO_INTEGER(name, rounding)                                             \
  int64_t name(double x) { return (int64_t)rounding(x); }                      \
  int64_t name##f(float x) { return (int64_t)rounding##f(x); }
TO_INTEGER(lround, round)
TO_INTEGER(llround, round)
TO_INTEGER(lrint, rint)
TO_INTEGER(llrint, rint)

/* By squaring, as the host does, so that the results are the same. */
#define INTEGER_POWER(type, name)                                              \
  type name(type x, int64_t n) {                                               \
    type power = 1;                                                            \
    for (uint64_t left = n < 0 ? -(uint64_t)n : (uint64_t)n; left;             \
         left /= 2) {                                                          \
      if (left % 2)                                                            \
        power *= x;                                                            \
      x *= x;                                                                  \
    }                                                                          \
    return n < 0 ? 1 / power : power;                                          \
  }
INTEGER_POWER(double, __ferry_powi)
INTEGER_POWER(float, __ferry_powif)
