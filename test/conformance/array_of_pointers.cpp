// LAUNCHES: 1
#include "case.hpp"

int main() {
  std::vector<std::vector<double>> fields{filled(N, 1), filled(N, 2),
                                          filled(N, 3)};
  std::vector<double *> table{fields[0].data(), fields[1].data(),
                              fields[2].data()};
  auto totals = filled(N, 4);
  double **species = table.data(), *total = totals.data();
  int count = static_cast<int>(table.size());
  forall<gpu_parallel_exec>(0, N, [=](int i) {
    for (int s = 0; s < count; ++s)
      total[i] += species[s][i]--;
  });
  print("total", totals), print("last", fields[2]);
  std::printf("%d\n", table[1] == fields[1].data());
}
