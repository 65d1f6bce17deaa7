// LAUNCHES: 1
#include "case.hpp"
#include <algorithm>
#include <cmath>

static double length(const double *point) {
  return std::sqrt(point[0] * point[0]) + std::fabs(point[1]);
}
static void clamp_into(double &target, double value) {
  target = std::min(value, 120.0);
}

int main() {
  auto pv = filled(2 * N, 1), lv = filled(N, 2);
  double *points = pv.data(), *lengths = lv.data();
  forall<gpu_parallel_exec>(
      0, N, [=](int i) { clamp_into(lengths[i], length(points + 2 * i)); });
  print("lengths", lv);
}
