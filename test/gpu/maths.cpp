// Every maths function that a kernel may call links, and libdevice's result is the
// host's to within a few roundings.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: for level in -O0 -O2; do %{for-emulator} $level %s -o program && %{retarget} program && \
// RUN:   %{emulated} ./program 2>&1 | FileCheck %s --implicit-check-not=differs || exit 1; done
// CHECK: emulated-gpu: launches=2 to=
#include "case.hpp"

#include <cmath>
#include <limits>

#ifndef TO_LONG
#define TO_LONG(function) std::function
#endif

constexpr int functions = 52;

template <class T> void evaluate(T x, T *out) {
  const T small = x / (std::fabs(x) + 1), large = std::fabs(x) + 1,
          tame = small * 9;
  int exponent = 0, quotient = 0;
  T whole = 0;
  const T results[functions] = {std::acos(small),
                                std::acosh(large),
                                std::asin(small),
                                std::asinh(x),
                                std::atan(x),
                                std::atan2(x, tame),
                                std::atanh(small / 2),
                                std::cbrt(x),
                                std::ceil(x),
                                std::copysign(large, x),
                                std::cos(x),
                                std::cosh(tame),
                                std::erf(x),
                                std::erfc(small),
                                std::exp(tame),
                                std::exp2(tame),
                                std::expm1(tame),
                                std::fdim(x, tame),
                                std::floor(x),
                                std::fma(x, x, large),
                                std::fmax(x, tame),
                                std::fmin(x, tame),
                                std::fmod(x, T(7)),
                                std::hypot(x, tame),
                                T(std::ilogb(large)),
                                std::ldexp(x, 3),
                                std::lgamma(large + 3),
                                T(TO_LONG(llrint)(tame)),
                                T(TO_LONG(llround)(tame)),
                                std::log(large),
                                std::log10(large),
                                std::log1p(large),
                                std::log2(large),
                                std::logb(large),
                                T(TO_LONG(lrint)(tame)),
                                T(TO_LONG(lround)(tame)),
                                std::nearbyint(x),
                                std::nextafter(x, tame),
                                std::pow(large, small),
                                std::remainder(x, T(7)),
                                std::rint(x),
                                std::round(x),
                                std::scalbn(x, -2),
                                std::sin(x),
                                std::sinh(tame),
                                std::sqrt(large),
                                std::tan(x),
                                std::tanh(x),
                                std::tgamma(small + 2),
                                std::frexp(x, &exponent),
                                std::modf(x, &whole),
                                std::remquo(x, T(7), &quotient)};
  for (int k = 0; k < functions; ++k)
    out[k] = results[k];
}

template <class T> void compare() {
  // The last need the slow reduction of an angle.
  const std::vector<T> x{0.25, -0.75,  1.5,    -2.5,  3.3,
                         17.1, -123.4, 4000.5, 2.5e6, -7.7e12};
  std::vector<T> got(x.size() * functions), wanted(functions);
  forall<gpu_parallel_exec>(
      0, x.size(), [&](std::size_t i) { evaluate(x[i], &got[i * functions]); });
  for (std::size_t i = 0; i < x.size(); ++i) {
    evaluate(x[i], wanted.data());
    for (int k = 0; k < functions; ++k)
      if (!(std::fabs(got[i * functions + k] - wanted[k]) <=
            16 * std::numeric_limits<T>::epsilon() * std::fabs(wanted[k])))
        std::printf("function %d of %g differs: %.17g, not %.17g\n", k, x[i],
                    got[i * functions + k], wanted[k]);
  }
}

int main() {
  compare<float>();
  compare<double>();
}
