#include "kernel/atomic_merge.hpp"

#include "footprint/byte_ranges.hpp"

#include <apollo/atomics.hpp>

#include <array>
#include <cstring>

namespace apollo::runtime {
namespace {

template <class T> T *number_at(std::uint64_t address) {
  return reinterpret_cast<T *>(to_pointer(address));
}

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T> T with_bits(std::uint64_t bits) {
  return __builtin_bit_cast(T, static_cast<BitsOf<T>>(bits));
}

/// Calls `use` with a number of that type. Integers are unsigned, to wrap.
template <class Use> void with_type(detail::Summand type, Use use) {
  switch (type) {
  case detail::Summand::int32:
    return use(std::uint32_t{});
  case detail::Summand::int64:
    return use(std::uint64_t{});
  case detail::Summand::float32:
    return use(float{});
  case detail::Summand::float64:
    return use(double{});
  }
}

/// Sixteen bytes, which x86-64 can exchange at once.
template <class T> using Chunk = std::array<BitsOf<T>, 16 / sizeof(T)>;

template <class T>
void add_chunk(std::uint64_t address, const Chunk<T> &terms) {
#ifdef __GCC_HAVE_SYNC_COMPARE_AND_SWAP_16
  auto *whole = number_at<__uint128_t>(address);
  // A torn value only makes the first exchange fail.
  for (__uint128_t seen = *static_cast<volatile __uint128_t *>(whole);;) {
    auto sums = __builtin_bit_cast(Chunk<T>, seen);
    // A neighbour with no term keeps its bits: it may be no number at all.
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const BitsOf<T> mask = terms[i] != 0 ? ~BitsOf<T>{0} : 0;
      const T sum = with_bits<T>(sums[i] & mask) + with_bits<T>(terms[i]);
      sums[i] = (sums[i] & ~mask) | __builtin_bit_cast(BitsOf<T>, sum);
    }
    const __uint128_t found = __sync_val_compare_and_swap(
        whole, seen, __builtin_bit_cast(__uint128_t, sums));
    if (found == seen)
      return;
    seen = found;
  }
#else
  for (std::size_t i = 0; i < terms.size(); ++i)
    if (terms[i] != 0)
      atomic_add(number_at<T>(address) + i, with_bits<T>(terms[i]));
#endif
}

template <class T> void merge_line(std::uint64_t address, std::uint64_t shift) {
  std::array<std::uint64_t, merged_line / 8> words{};
  std::memcpy(&words, to_pointer(address + shift), merged_line);
  std::uint64_t any = 0;
  for (const std::uint64_t word : words)
    any |= word;
  if (any == 0)
    return;
  std::memset(to_pointer(address + shift), 0, merged_line);
  for (std::size_t i = 0; i < words.size(); i += 2)
    if ((words[i] | words[i + 1]) != 0)
      add_chunk<T>(
          address + (8 * i),
          __builtin_bit_cast(Chunk<T>, (std::array{words[i], words[i + 1]})));
}

} // namespace

void add_plainly(detail::Summand type, std::uint64_t address,
                 std::uint64_t term) {
  with_type(type, [=](auto zero) {
    *number_at<decltype(zero)>(address) += with_bits<decltype(zero)>(term);
  });
}

void add_atomically(detail::Summand type, std::uint64_t address,
                    std::uint64_t term) {
  with_type(type, [=](auto zero) {
    atomic_add(number_at<decltype(zero)>(address),
               with_bits<decltype(zero)>(term));
  });
}

void merge_atomically(detail::Summand type, std::uint64_t first,
                      std::uint64_t end, std::uint64_t shift) {
  with_type(type, [=](auto zero) {
    for (std::uint64_t line = first; line < end; line += merged_line)
      merge_line<decltype(zero)>(line, shift);
  });
}

} // namespace apollo::runtime
