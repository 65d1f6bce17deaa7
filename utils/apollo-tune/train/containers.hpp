// Algorithms that the standard library of C++17 lacks.
#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace apollo::tune {

/// Calls `visit(first, last)` for each group of adjacent items that are
/// `alike`.
template <class Items, class Alike, class Visit>
void for_each_group(Items &items, Alike alike, Visit visit) {
  for (auto first = items.begin(); first != items.end();) {
    auto last = first + 1;
    while (last != items.end() && alike(*first, *last))
      ++last;
    visit(first, last);
    first = last;
  }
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
