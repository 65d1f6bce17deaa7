// Sections too large to pack go straight to and from the application's memory,
// beside small ones. Each iteration takes a row, to keep the emulation short.
// LAUNCHES: 1
#include "case.hpp"

int main() {
  constexpr int rows = 64, width = 36000;
  const auto table = filled(rows, 4);
  auto in_place = filled(rows * width, 1), fresh = filled(rows * width, 2),
       sparse = filled(rows * width, 3), ends = filled(rows, 5);
  forall<gpu_parallel_exec>(0, rows, [&](int r) {
    for (int k = 0; k < width; ++k) {
      in_place[r * width + k] += table[r];
      fresh[r * width + k] = k;
    }
    sparse[r * width] = ends[r] = r;
  });
  print("in place", in_place);
  print("fresh", fresh);
  print("sparse", sparse);
  print("ends", ends);
}
