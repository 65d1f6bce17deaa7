// A container's pointers are compared and subtracted, so they move together.
// LAUNCHES: 7
#include "case.hpp"
#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

int main() {
  auto values = filled(N, 1), out = filled(N, 2);
  std::vector<double> knots(2000);
  std::iota(knots.begin(), knots.end(), -900.0);
  const std::array<double, 3> weights{1, 2, 3};
  const auto owned = std::make_unique<double[]>(N);

  forall<gpu_parallel_exec>(0, N + 5, [&](int i) {
    if (static_cast<std::size_t>(i) < values.size())
      out[i] += values[values.size() - 1 - i] + values.back();
  });
  forall<gpu_parallel_exec>(0, 50, [&](int i) {
    for (const double knot : knots)
      out[i] += knot;
    for (const double weight : weights)
      out[i] += weight;
  });
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    owned[i] =
        std::lower_bound(knots.begin(), knots.end(), values[i]) - knots.begin();
  });
  forall<gpu_parallel_exec>(0, N / 8, [&](int i) {
    std::array<double, 8> local{};
    std::copy(&values[8 * i], &values[8 * i] + 8, local.begin());
    std::reverse(local.begin(), local.end());
    std::swap(local[0], *std::max_element(local.begin(), local.end()));
    std::fill_n(&out[8 * i], 3,
                std::accumulate(local.begin(), local.end(), 0.0));
    out[8 * i + 4] = std::clamp(local[1], 10.0, 90.0);
  });

  std::vector<std::vector<int>> rows(300);
  for (int row = 0; row < 300; ++row)
    rows[row] = filled<int>(row % 50 == 0 ? 3000 : row % 7, row);
  forall<gpu_parallel_exec>(0, 300, [&](int row) {
    for (int &entry : rows[row])
      out[row] += values[entry++];
    out[row] += static_cast<double>(rows[row].size());
  });

  double *first = values.data(), *last = first + N;
  forall<gpu_parallel_exec>(0, N, [=](int i) {
    if (first + i + 1 != last)
      first[i] += last - first;
  });
  double *same = out.data();
  forall<gpu_parallel_exec>(0, N / 2, [same, to = out.data()](int i) {
    to[i] = same == to ? same[N - 1 - i] : 0;
  });
  print("out", out), print("owned", owned.get(), N), print("row", rows[250]);
  print("values", values);
}
