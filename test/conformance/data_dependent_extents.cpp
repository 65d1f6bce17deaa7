// Each array is just as long as its subscripts need.
// LAUNCHES: 8
#include "case.hpp"
#include <climits>
#include <cmath>

struct Particle {
  double position;
  int cell;
};

int main() {
  auto x = filled(N, 1), out = filled(N, 2), table = filled(2000, 3);
  std::vector<int> next(N), flag(N, 1), cell(N);
  for (int i = 0; i < N; ++i)
    next[i] = i % 5 == 0 ? INT_MAX : i - 1;
  flag[0] = 0;
  std::vector<double> knots(1500);
  for (int k = 0; k < 1500; ++k)
    knots[k] = 101.0 * k / 1499;
  std::vector<Particle> particles(N, {3, -999999});
  const double *optional = nullptr;

  forall<gpu_parallel_exec>(0, N, [&](int i) {
    for (int k = next[i]; k != INT_MAX; k = next[k])
      out[i] += x[k];
  });
  forall<gpu_parallel_exec>(0, 2000, [&](int i) {
    int k = 0;
    while (knots[k] < x[i])
      ++k;
    out[i] += table[k];
  });
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    out[i] += table[static_cast<int>(std::floor(std::sqrt(x[i]) * 198.9))];
  });
  // These subscripts are stored before they are loaded.
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    cell[i] = i % 2000;
    out[i] += table[cell[i]];
  });
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    particles[i].position += x[i];
    if (particles[i].position > 0)
      particles[i].cell = static_cast<int>(particles[i].position) * 19;
    out[i] += table[particles[i].cell];
  });
  forall<gpu_parallel_exec>(0U, unsigned{N}, [&](unsigned i) {
    if (flag[i] != 0)
      out[i] += x[i - 1];
  });
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    out[i] += (optional != nullptr ? optional[cell[i]] : 1) +
              x[(cell[i] * 97 + N - 1) % N];
  });

  // No inspector can know where an atomic counter leads, but the vector does.
  std::vector<int> chosen(N, 0), count(1, 0);
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    if (x[i] > 50)
      chosen[atomic_add(count.data(), 1)] = 7;
  });
  print("out", out), print("cell", cell), print("chosen", chosen);
}
