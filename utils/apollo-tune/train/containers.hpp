// Algorithms that the standard library of C++17 lacks.
#pragma once

#include "support/index_of.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace apollo::tune {

using runtime::index_of;
using runtime::joined;

/// Adjacent items of a vector.
template <class Item> struct Group {
  Item *first;
  Item *last;

  Item *begin() const { return first; }
  Item *end() const { return last; }
  std::size_t size() const { return last - first; }
  Item &operator[](std::size_t index) const { return first[index]; }
};

/// Each is as long as its items are `alike`.
template <class Items, class Alike> auto groups_of(Items &items, Alike alike) {
  std::vector<Group<std::remove_reference_t<decltype(items[0])>>> groups;
  for (auto &item : items) {
    if (groups.empty() || !alike(groups.back()[0], item))
      groups.push_back({&item, &item});
    ++groups.back().last;
  }
  return groups;
}

/// The result of `function` for each item.
template <class Items, class Function>
auto mapped(const Items &items, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *items.begin()))>>
      results;
  results.reserve(items.size());
  for (const auto &item : items)
    results.push_back(std::invoke(function, item));
  return results;
}

template <class Items, class Predicate>
Items filtered(const Items &items, Predicate holds) {
  Items kept;
  std::copy_if(items.begin(), items.end(), std::back_inserter(kept), holds);
  return kept;
}

/// The first of those with the least `key`.
template <class Items, class Key> auto &min_by(const Items &items, Key key) {
  return *std::min_element(items.begin(), items.end(), [&](auto &a, auto &b) {
    return std::invoke(key, a) < std::invoke(key, b);
  });
}

/// Unlike lower_median(), this treats the two values in the middle alike.
inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] / 2) +
         (values[values.size() / 2] / 2);
}

using NamedNumber = std::pair<std::string, double>;

/// Equal values stay in the order of their names.
inline auto largest_first(const std::map<std::string, double> &values) {
  std::vector<NamedNumber> sorted(values.begin(), values.end());
  std::sort(sorted.begin(), sorted.end(), [](const auto &a, const auto &b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  return sorted;
}

/// Scatters the bits, as SplitMix64 does.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31U);
}

} // namespace apollo::tune
