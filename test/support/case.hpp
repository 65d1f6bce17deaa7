// Inputs and checksums for the conformance cases. Values are small integers,
// so every variant gives the same bits whatever order it adds them in.
#pragma once

// In C++14 there are only RAJA's and OpenMP's loops.
#if __cplusplus >= 201703L
#include <apollo/apollo.hpp>
using namespace apollo;
#endif

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int N = 20000;

template <class T = double> std::vector<T> filled(std::size_t size, int seed) {
  std::vector<T> values(size);
  for (std::size_t i = 0; i < size; ++i)
    values[i] = static_cast<T>((i * 7 + seed * 13) % 101 + 1);
  return values;
}

template <class T>
void print(const char *name, const T *data, std::size_t size) {
  const auto *bytes = reinterpret_cast<const unsigned char *>(data);
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < size * sizeof(T); ++i)
    hash = hash * 1099511628211u + bytes[i];
  std::printf("%s %016llx\n", name, static_cast<unsigned long long>(hash));
}

template <class T> void print(const char *name, const std::vector<T> &values) {
  print(name, values.data(), values.size());
}
