// Algorithms that the standard library of C++17 lacks.
#pragma once

#include "support/index_of.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace apollo::tune {

using runtime::index_of;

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

/// Equal values stay in the order of their names.
inline std::vector<std::pair<std::string, double>>
largest_first(const std::map<std::string, double> &values) {
  std::vector<std::pair<std::string, double>> sorted(values.begin(),
                                                     values.end());
  std::sort(sorted.begin(), sorted.end(), [](const auto &a, const auto &b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  return sorted;
}

inline std::string joined(const std::vector<std::string> &texts,
                          const char *separator) {
  std::string list;
  for (const std::string &text : texts)
    list += (list.empty() ? "" : separator) + text;
  return list;
}

} // namespace apollo::tune
