// A pointer picks among the elements of a local or a constant. In device code, LLVM's
// OpenMPOpt takes it to point to the first.
// LAUNCHES: 5
#include "case.hpp"

#include <algorithm>
#include <array>
#include <cmath>

constexpr int levels[] = {40, 10, 70};

int main() {
  const auto x = filled(1002, 1);
  auto y = filled(1000, 2);
  forall<gpu_parallel_exec>(
      0, 1000, [&](int i) { y[i] = std::max({x[i], x[i + 1], x[i + 2]}); });
  print("max", y);
  forall<gpu_parallel_exec>(
      0, 1000, [&](int i) { y[i] = std::min({x[i], 40.0, x[i + 1]}); });
  print("min", y);
  forall<gpu_parallel_exec>(0, 1000, [&](int i) {
    const double near[] = {x[i + 1], x[i], x[i + 2]};
    const auto [least, most] = std::minmax_element(near, near + 3);
    y[i] = *most - *least;
  });
  print("range", y);
  forall<gpu_parallel_exec>(0, 1000, [&](int i) {
    y[i] = *std::min_element(levels, levels + 3, [&](int one, int other) {
      return std::abs(one - x[i]) < std::abs(other - x[i]);
    });
  });
  print("level", y);
  const std::array<double, 3> captured{30, 90, 5};
  forall<gpu_parallel_exec>(0, 1000, [&, captured](int i) {
    y[i] = *std::max_element(
        captured.begin(), captured.end(), [&](double one, double other) {
          return std::abs(one - x[i]) < std::abs(other - x[i]);
        });
  });
  print("captured", y);
}
