// Inputs and checksums, with no header of Apollo's. Values are small integers,
// so that the order of a sum does not matter.
#pragma once

#include <cstddef>
#include <cstdio>
#include <vector>

constexpr int n = 5000;

template <class T = double> std::vector<T> filled(std::size_t size, int seed) {
  std::vector<T> values(size);
  for (std::size_t i = 0; i < size; ++i)
    values[i] = static_cast<T>((((i * 7) + seed) % 101) + 1);
  return values;
}

template <class Values> void print(const char *name, const Values &values) {
  double total = 0;
  int place = 0;
  for (const auto value : values)
    total += static_cast<double>(value) * ((place++ % 89) + 1);
  std::printf("%s %.17g\n", name, total);
}
