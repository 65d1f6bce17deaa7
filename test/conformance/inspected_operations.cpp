// An inspector repeats whatever a subscript is computed with.
// LAUNCHES: 3
#include "case.hpp"
#include <bit>

struct Point {
  float x, y;
};

static Point halved(Point p) { return {p.y / 2, p.x / 2}; }

int main() {
  auto table = filled(3000, 1), out = filled(N, 2);
  const auto mask = filled<unsigned>(N, 3);
  std::vector<Point> points(N);
  for (int i = 0; i < N; ++i)
    points[i] = {static_cast<float>(i % 6000), static_cast<float>(i % 10)};

  forall<gpu_parallel_exec>(0, N, [&](int i) {
    switch (mask[i] & 56) {
    case 0:
    case 32:
      out[i] += table[mask[i]];
      break;
    case 8:
      out[i] += table[2999 - mask[i]];
      break;
    case 16:
      out[i] = 0;
      break;
    default:
      out[i] = 1;
    }
  });
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    const unsigned bits = mask[i];
    out[i] += table[std::popcount(bits) * 400 + std::countl_zero(bits) +
                    std::countr_zero(bits) + (bits >> 2) / 3 % 7];
  });
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    const Point p = halved(points[i]);
    out[i] += table[static_cast<int>(p.y)] +
              table[std::bit_cast<unsigned>(p.x) >> 23];
  });
  print("out", out);
}
