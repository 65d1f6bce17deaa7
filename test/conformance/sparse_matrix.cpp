// LAUNCHES: 1
// MAX-FROM: 164096
#include "case.hpp"

void multiply(int rows, const int *start, const int *column,
              const double *value, const double *x, double *y) {
  forall<gpu_parallel_exec>(0, rows, [=](int row) {
    double sum = 0;
    for (int k = start[row]; k < start[row + 1]; ++k)
      sum += value[k] * x[column[k]];
    y[row] = sum;
  });
}

int main() {
  std::vector<int> start{0}, column;
  for (int row = 0; row < N; ++row) {
    for (int k = 0; k < row % 6; ++k)
      column.push_back((row * 17 + k * 4001) % N);
    start.push_back(static_cast<int>(column.size()));
  }
  auto value = filled(column.size(), 1), x = filled(N, 2), y = filled(N, 3);
  multiply(N, start.data(), column.data(), value.data(), x.data(), y.data());
  print("y", y);
}
