// Finds the best tile and loop order for transposing a matrix on this machine.
//
//   g++ -O2 -std=c++17 transpose.cpp -lapollo && APOLLO_REPORT=1 ./a.out
#include <apollo/function_set.hpp>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

namespace {

using Matrix = std::vector<double>;

struct Tiled {
  void operator()(const Matrix &from, Matrix &to, std::size_t n) const {
    for (std::size_t top = 0; top < n; top += rows)
      for (std::size_t left = 0; left < n; left += columns)
        for (std::size_t i = top; i < std::min(top + rows, n); ++i)
          for (std::size_t j = left; j < std::min(left + columns, n); ++j)
            if (reads_in_order)
              to[(j * n) + i] = from[(i * n) + j];
            else
              to[(i * n) + j] = from[(j * n) + i];
  }

  std::size_t rows;
  std::size_t columns;
  bool reads_in_order;
};

} // namespace

int main() {
  apollo::FunctionSet<void(const Matrix &, Matrix &, std::size_t)> transpose(
      "transpose", apollo::TuningMethod::factorial);
  for (std::size_t rows = 1; rows <= 512; rows *= 2)
    for (std::size_t columns = 1; columns <= 512; columns *= 2)
      for (const std::string order : {"read", "write"})
        transpose.add(order + "-" + std::to_string(rows) + "x" +
                          std::to_string(columns),
                      Tiled{rows, columns, order == "read"},
                      {{"rows", rows}, {"columns", columns}, {"order", order}});

  const std::size_t n = 512;
  Matrix matrix(n * n);
  Matrix other(n * n);
  std::iota(matrix.begin(), matrix.end(), 0);
  for (int step = 0; step < 125; ++step) {
    transpose.call(n * n, matrix, other, n);
    transpose.call(n * n, other, matrix, n);
  }

  std::printf("winner: %s\n", transpose.winner(n * n).c_str());
  for (const auto &[factor, share] : transpose.shares(n * n))
    std::printf("%5.1f%% %s\n", 100 * share, factor.c_str());
  return std::is_sorted(matrix.begin(), matrix.end()) && other[1] == n ? 0 : 1;
}
