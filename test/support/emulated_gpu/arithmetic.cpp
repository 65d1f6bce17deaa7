// The PTX instructions that libdevice builds its maths functions from. Those
// that a GPU approximates are exact here.
#include "machine.hpp"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;
using Wide = unsigned __int128;

template <class To, class From> To bits_as(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

template <class T> T flush_to_zero(T value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(T{}, value)
                                                : value;
}

/// Sums and products are special cases of it.
template <class T> T fma_rounded(int mode, T a, T b, T c) {
  // The compiler would move arithmetic across a change of mode, but not a call.
  T (*volatile const operation)(T, T, T) = std::fma;
  std::fesetround(mode);
  const T result = operation(a, b, c);
  std::fesetround(FE_TONEAREST);
  return result;
}

/// A conversion saturates, and makes zero of a NaN.
template <class Integer> Integer convert(double whole) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(whole))
    return 0;
  if (whole >= static_cast<double>(Limits::max()))
    return Limits::max();
  return static_cast<Integer>(std::max<double>(whole, Limits::min()));
}

Wide wide(uint64_t low, uint64_t high) { return (Wide{high} << 64U) | low; }

} // namespace

// An instruction for double, for float, and for float without subnormals.
#define UNARY(name, result)                                                    \
  EXPORT double emulated_##name##_d(double a) { return result; }               \
  EXPORT float emulated_##name##_f(float a) { return result; }                 \
  EXPORT float emulated_##name##_ftz_f(float a) {                              \
    return flush_to_zero(emulated_##name##_f(flush_to_zero(a)));               \
  }
#define BINARY(name, result)                                                   \
  EXPORT double emulated_##name##_d(double a, double b) { return result; }     \
  EXPORT float emulated_##name##_f(float a, float b) { return result; }        \
  EXPORT float emulated_##name##_ftz_f(float a, float b) {                     \
    return flush_to_zero(                                                      \
        emulated_##name##_f(flush_to_zero(a), flush_to_zero(b)));              \
  }
#define ROUNDED(suffix, mode)                                                  \
  BINARY(add_##suffix, fma_rounded<decltype(a)>(mode, a, 1, b))                \
  BINARY(sub_##suffix, fma_rounded<decltype(a)>(mode, a, 1, -b))               \
  BINARY(mul_##suffix,                                                         \
         fma_rounded<decltype(a)>(mode, a, b, std::copysign(0, a * b)))        \
  EXPORT double emulated_fma_##suffix##_d(double a, double b, double c) {      \
    return fma_rounded(mode, a, b, c);                                         \
  }                                                                            \
  EXPORT float emulated_fma_##suffix##_f(float a, float b, float c) {          \
    return fma_rounded(mode, a, b, c);                                         \
  }                                                                            \
  EXPORT float emulated_fma_##suffix##_ftz_f(float a, float b, float c) {      \
    return flush_to_zero(fma_rounded(mode, flush_to_zero(a), flush_to_zero(b), \
                                     flush_to_zero(c)));                       \
  }
#define CONVERSION(name, Integer, round)                                       \
  EXPORT Integer emulated_d2##name(double a) {                                 \
    return convert<Integer>(round(a));                                         \
  }                                                                            \
  EXPORT Integer emulated_f2##name(float a) { return emulated_d2##name(a); }   \
  EXPORT Integer emulated_f2##name##_ftz(float a) {                            \
    return emulated_d2##name(a);                                               \
  }

ROUNDED(rn, FE_TONEAREST)
ROUNDED(rz, FE_TOWARDZERO)
ROUNDED(rm, FE_DOWNWARD)
ROUNDED(rp, FE_UPWARD)
BINARY(div_rn, a / b)
BINARY(div_approx, a / b)
BINARY(fmax, std::fmax(a, b))
BINARY(fmin, std::fmin(a, b))
UNARY(ceil, std::ceil(a))
UNARY(floor, std::floor(a))
UNARY(round, std::nearbyint(a))
UNARY(trunc, std::trunc(a))
UNARY(fabs, std::fabs(a))
UNARY(saturate, std::fmin(std::fmax(a, 0.0F), 1.0F))
UNARY(sqrt_rn, std::sqrt(a))
UNARY(sqrt_approx, std::sqrt(a))
UNARY(rsqrt_approx, 1 / std::sqrt(a))
UNARY(rcp_approx, 1 / a)
UNARY(sin_approx, std::sin(a))
UNARY(cos_approx, std::cos(a))
UNARY(ex2_approx, std::exp2(a))
UNARY(lg2_approx, std::log2(a))
CONVERSION(i_rn, int32_t, std::nearbyint)
CONVERSION(i_rz, int32_t, std::trunc)
CONVERSION(ui_rn, uint32_t, std::nearbyint)
CONVERSION(ll_rn, int64_t, std::nearbyint)

EXPORT float emulated_sqrt_f(float a) { return std::sqrt(a); }
EXPORT double emulated_rcp_approx_ftz_d(double a) {
  return flush_to_zero(1 / flush_to_zero(a));
}
EXPORT double emulated_rsqrt_approx_ftz_d(double a) {
  return 1 / std::sqrt(flush_to_zero(a));
}

EXPORT uint32_t emulated_d2i_lo(double a) { return bits_as<uint64_t>(a); }
EXPORT uint32_t emulated_d2i_hi(double a) {
  return bits_as<uint64_t>(a) >> 32U;
}
EXPORT double emulated_lohi_i2d(uint32_t low, uint32_t high) {
  return bits_as<double>((uint64_t{high} << 32U) | low);
}

// Inline PTX with a carry, for large arguments of sin and cos. Each result has
// its halves in the two registers in which LLVM returns a pair.

EXPORT Wide emulated_multiply_add_32(uint32_t a, uint32_t b, uint32_t c) {
  const uint64_t result = (uint64_t{a} * b) + c;
  return wide(result, result >> 32U);
}
EXPORT Wide emulated_multiply_add_64(uint64_t a, uint64_t b, uint64_t c) {
  return (Wide{a} * b) + c;
}
EXPORT Wide emulated_multiply_64(uint64_t a, uint64_t b) { return Wide{a} * b; }
EXPORT Wide emulated_add_128(uint64_t a, uint64_t a_high, uint64_t b,
                             uint64_t b_high) {
  return wide(a, a_high) + wide(b, b_high);
}
EXPORT Wide emulated_subtract_128(uint64_t a, uint64_t a_high, uint64_t b,
                                  uint64_t b_high) {
  return wide(a, a_high) - wide(b, b_high);
}
