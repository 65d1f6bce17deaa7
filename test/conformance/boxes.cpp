// Loops over boxes of two and three dimensions.
// EVERY-VARIANT
// LAUNCHES: 12
#include "case.hpp"

#include <memory>

constexpr int width = 150, height = 130, depth = 9;

struct Numbering {
  void operator()(int x, int y) { order[(y * width) + x] = next++; }
  int *order;
  int next = 0;
};

template <class Policy> void sweep() {
  auto field = filled(width * height, 1), smooth = filled(width * height, 2);
  auto cube = filled<int>(width * height * depth, 3);
  // Indexed from -2, as with ghost cells.
  const double *u = field.data() + (2 * width) + 2;
  double *v = smooth.data() + (2 * width) + 2;
  forall<Policy>(-1, width - 3, -1, height - 3, [=](int x, int y) {
    const int at = (y * width) + x;
    v[at] += u[at - 1] + u[at + 1] + u[at - width] + u[at + width];
  });

  const auto add_place = [&](long x, long y, long z) {
    cube[(((z * height) + y) * width) + x] += static_cast<int>(x + (3 * y) - z);
  };
  forall<Policy>(3, width, 1L, height - 7, 2, depth, add_place);
  forall<Policy>(5, 6, 7L, 8, 0, depth, add_place);
  forall<Policy>(0, width, 9L, 9, 0, depth, add_place);
  forall<Policy>(9, 0, 9L, 0, 0, depth, add_place);

  ReduceSum<double> total(0);
  ReduceMaxLoc<double> peak(0);
  forall<Policy>(0U, 101U, 3U, 120U, [=](unsigned x, unsigned y) {
    total += v[(y * width) + x];
    peak.maxloc(v[(y * width) + x], (y * width) + x);
  });
  ReduceSum<int> cells(0);
  forall<Policy>(0, 7, -3, 11, [&](int, int) { cells += 1; });
  forall<Policy>(0, 4, 0, height - 2, [=](int x, int y) {
    forall<cpu_serial_exec>(0, 2, 0, 3, [&](int dx, int dy) {
      v[(y * width) + x] += u[(y * width) + x + dx] * dy;
    });
  });

  print("smooth", smooth);
  print("cube", cube);
  std::printf("%g %g %ld %d\n", total.get(), peak.get(),
              static_cast<long>(peak.get_loc()), cells.get());
}

int main() {
  sweep<auto_exec>();
  sweep<gpu_parallel_exec>();
  sweep<cpu_parallel_exec>();
  sweep<simd_exec>();

  // A serial loop keeps its order, and changes the caller's own body.
  auto order = filled<int>(width * height, 4);
  Numbering numbering{order.data()};
  forall<cpu_serial_exec>(2, 40, 5, 50, numbering);
  forall<cpu_serial_exec>(0, 2, 0, 2,
                          [&, step = std::make_unique<int>(7)](int x, int y) {
                            order[(y * width) + x] = numbering.next + *step;
                          });
  print("order", order);
}
