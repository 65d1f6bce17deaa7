// Arrays that are born, moved and ended on the device cost no transfers, even
// where stores leave gaps. Only the first values go, and the last come back.
// LAUNCHES: 20
// MAX-TO: 165000
// MAX-FROM: 165000
#include "case.hpp"

int main() {
  std::vector<ResidentArray<double>> levels;
  levels.emplace_back(N, 3);
  for (int step = 0; step < 10; ++step) {
    const double *old = levels[0].data();
    ResidentArray<double> wide(2 * std::size_t{N}, for_overwrite);
    ResidentArray<double> next(N, for_overwrite);
    forall<gpu_parallel_exec>(0, 2 * N, [&](int i) {
      if (i % 2 == 0)
        wide[i] = old[i / 2] + i % 7;
    });
    forall<gpu_parallel_exec>(0, N, [&](long i) { next[i] = wide[2 * i] + 1; });
    levels.push_back(std::move(next));
    // This assigns to an array that is current only on the device.
    levels.erase(levels.begin());
  }
  levels[0].to_host();
  print("last", levels[0].data(), levels[0].size());

  const ResidentArray<int> zeros(5), none;
  print("zeros", zeros.data(), zeros.size() + none.size());
}
