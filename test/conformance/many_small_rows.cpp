// Small sections share one copy each way, and a launch waits once and allocates nothing.
// The limits leave room for loading the image.
// LAUNCHES: 20
// MAX-COPIES: 42
// MAX-ALLOCATIONS: 3
// MAX-WAITS: 22
#include "case.hpp"

int main() {
  std::vector<std::vector<double>> rows, weights;
  for (int r = 0; r < 200; ++r) {
    rows.push_back(filled(30 + r % 7, r));
    weights.push_back(filled(300, r));
  }
  for (int step = 0; step < 20; ++step)
    forall<gpu_parallel_exec>(0, 200, [&](int r) {
      for (std::size_t k = 0; k < rows[r].size(); ++k)
        rows[r][k] += weights[r][8 * k];
    });
  for (const auto &row : rows)
    print("row", row);
}
