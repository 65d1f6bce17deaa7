// The standard algorithms on whole containers, which C++17 lacks.
#pragma once

#include <algorithm>

namespace apollo::runtime {

template <class Items, class Test> bool any_of(const Items &items, Test test) {
  return std::any_of(items.begin(), items.end(), test);
}

template <class Items, class Test> bool all_of(const Items &items, Test test) {
  return std::all_of(items.begin(), items.end(), test);
}

template <class Items, class Item>
bool contains(const Items &items, const Item &wanted) {
  return std::find(items.begin(), items.end(), wanted) != items.end();
}

template <class Items> void append(Items &to, const Items &more) {
  to.insert(to.end(), more.begin(), more.end());
}

} // namespace apollo::runtime
