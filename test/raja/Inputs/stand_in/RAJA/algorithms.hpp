#pragma once

#include "RAJA/parameters.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace RAJA {

namespace impl::scan {
template <class Policy, class Iterator, class Function>
void inclusive_inplace(resources::Host /*host*/, Policy /*policy*/,
                       Iterator first, Iterator last, Function function) {
  std::partial_sum(first, last, first, function);
}
// These have only their names.
void exclusive_inplace();
void inclusive();
void exclusive();
} // namespace impl::scan

namespace impl::sort {
template <class Policy, class Iterator, class Function>
void unstable(resources::Host /*host*/, Policy /*policy*/, Iterator first,
              Iterator last, Function function) {
  std::sort(first, last, function);
}
// So have these.
void stable();
void unstable_pairs();
void stable_pairs();
} // namespace impl::sort

template <class Policy, class Container>
void inclusive_scan_inplace(Container &&values) {
  impl::scan::inclusive_inplace(
      resources::Host(), Policy(), values.begin(), values.end(),
      operators::plus<std::decay_t<decltype(*values.begin())>>());
}

template <class Policy, class Container, class Function = std::less<>>
void sort(Container &&values, Function function = {}) {
  impl::sort::unstable(resources::Host(), Policy(), values.begin(),
                       values.end(), function);
}

} // namespace RAJA
