#pragma once

#include <cfenv>

namespace apollo::runtime {

/// Suspends the floating-point traps that simulations often turn on, since
/// here NaN means missing and a damaged file may hold any number.
class QuietArithmetic {
public:
  QuietArithmetic() {
    std::feholdexcept(&saved);
    std::fesetround(FE_TONEAREST);
  }
  QuietArithmetic(const QuietArithmetic &) = delete;
  QuietArithmetic &operator=(const QuietArithmetic &) = delete;
  ~QuietArithmetic() { std::fesetenv(&saved); }

private:
  std::fenv_t saved{};
};

} // namespace apollo::runtime
