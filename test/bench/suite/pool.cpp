#include "pool.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace suite {
namespace {

/// Element `i` of a stream of random bits, by SplitMix64.
std::uint64_t random_bits(ArraySet stream, int i) {
  std::uint64_t z = ((std::uint64_t{stream} << 32) + i) * 0x9E3779B97F4A7C15U;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
  z = (z ^ z >> 27) * 0x94D049BB133111EBU;
  return z ^ z >> 31;
}

int random_below(int bound, ArraySet stream, int i) {
  return static_cast<int>((random_bits(stream, i) >> 32) * bound >> 32);
}

double random_fraction(ArraySet stream, int i) {
  return 0x1p-52 * static_cast<std::int64_t>(random_bits(stream, i) >> 12);
}

/// A triangle wave with some noise. As in a simulation, neighbours mostly take
/// the same branch, yet no two are equal.
double field_value(ArraySet stream, unsigned period, int i) {
  const std::uint32_t phase = (UINT32_MAX / period) * (i + stream * 29);
  const double wave = std::fabs(0x1p-31 * phase - 1);
  return 0.5 + (31 * wave + random_fraction(stream, i)) / 32;
}

void resize(Problem &p, int n) {
  p.n = n;
  for (p.width = 1; p.width * p.width < n;)
    ++p.width;
  p.height = n / p.width;
  for (p.side = 2; p.side * p.side * p.side < n;)
    ++p.side;
  p.length = n + 2 * p.side * p.side + 4 * p.width + reach;
  p.nonzeros = p.row_start != nullptr ? p.row_start[n] : 0;
}

/// Page faults would otherwise take most of the time to start.
void prefer_huge_pages(void *block, std::size_t bytes) {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  if (std::align(page, page, block, bytes) != nullptr)
    madvise(block, bytes / page * page, MADV_HUGEPAGE);
}

} // namespace

template <class T> T *Pool::allocate(int count) {
  const std::size_t bytes = count * sizeof(T), cache_line = 64;
  void *block = nullptr;
  if (posix_memalign(&block, cache_line, bytes) != 0)
    throw std::runtime_error("no memory for problems of size " +
                             std::to_string(whole.n));
  blocks.emplace_back(block);
  prefer_huge_pages(block, bytes);
  return static_cast<T *>(block);
}

template <class T, class Rule> T *Pool::make(int count, Rule rule) {
  T *data = allocate<T>(count);
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    data[i] = rule(i);
  return data;
}

void Pool::make_matrix(int rows) {
  constexpr int longest_row = 5, band = reach / longest_row;
  int *row_start = make<int>(rows + 1, [](int i) {
    return i == 0 ? 0 : 1 + random_below(longest_row, uses::matrix, i);
  });
  for (int i = 0; i < rows; ++i)
    row_start[i + 1] += row_start[i];

  // First each entry's offset within its band, so that rows ascend.
  int *column = make<int>(row_start[rows], [](int k) {
    return random_below(band, uses::matrix + 1, k);
  });
#pragma omp parallel for
  for (int i = 0; i < rows; ++i)
    for (int k = row_start[i]; k < row_start[i + 1]; ++k)
      column[k] += i + (k - row_start[i]) * band;

  whole.row_start = row_start;
  whole.column = column;
  whole.entry = make<double>(row_start[rows], [](int k) {
    return random_fraction(uses::matrix + 2, k);
  });
}

Pool::Pool(int capacity, ArraySet arrays) {
  resize(whole, capacity);
  const auto field = [&](ArraySet which, unsigned period) -> const double * {
    if ((arrays & which) == 0)
      return nullptr;
    return make<double>(whole.length,
                        [=](int i) { return field_value(which, period, i); });
  };
  whole.a = field(uses::a, 211);
  whole.b = field(uses::b, 337);
  whole.c = field(uses::c, 503);
  whole.d = field(uses::d, 149);
  if (arrays & uses::nearby)
    whole.nearby = make<int>(capacity, [](int i) {
      return i + random_below(reach, uses::nearby, i);
    });
  if (arrays & uses::anywhere)
    whole.anywhere = make<int>(
        capacity, [](int i) { return random_below(i + 1, uses::anywhere, i); });
  if (arrays & uses::matrix)
    make_matrix(capacity);
  for_each_output(whole, arrays, [&](auto *&data, int count) {
    data = make<std::decay_t<decltype(*data)>>(count, [](int) { return 0; });
  });
}

Problem Pool::problem(int n) const {
  Problem part = whole;
  resize(part, n);
  return part;
}

} // namespace suite
