// Sums on numbers that are given by their addresses and their type.
#pragma once

#include <apollo/detail/private_copies.hpp>

#include <cstdint>

namespace apollo::runtime {

inline constexpr std::uint64_t merged_line = 64;

// `term` holds the number's bits.
void add_plainly(detail::Summand type, std::uint64_t address,
                 std::uint64_t term);
void add_atomically(detail::Summand type, std::uint64_t address,
                    std::uint64_t term);

/// Adds the copy `shift` bytes further to each number from `first` to `end`,
/// and zeroes it. All three are whole lines. Where sixteen bytes of the copy
/// are zero, the original is not touched, and need not exist.
void merge_atomically(detail::Summand type, std::uint64_t first,
                      std::uint64_t end, std::uint64_t shift);

} // namespace apollo::runtime
