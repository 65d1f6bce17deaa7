// RAJA runs its scans and sorts itself. These fetch their ranges beforehand.
#pragma once

#include <apollo/detail/raja/launch.hpp>

#include <cstddef>
#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

namespace apollo::detail::raja {

template <class Function, template <class...> class... Known>
inline constexpr bool is_instance_of_any = false;
template <template <class...> class One, class... Types,
          template <class...> class First, template <class...> class... Others>
inline constexpr bool is_instance_of_any<One<Types...>, First, Others...> =
    is_instance_of_any<One<Types...>, Others...>;
template <template <class...> class One, class... Types,
          template <class...> class... Others>
inline constexpr bool is_instance_of_any<One<Types...>, One, Others...> = true;

/// A function of the user's could read any array.
template <class Function>
inline constexpr bool reads_only_arguments =
    is_instance_of_any<Function, RAJA::operators::plus,
                       RAJA::operators::multiplies, RAJA::operators::minimum,
                       RAJA::operators::maximum, RAJA::operators::less,
                       RAJA::operators::greater, std::less, std::greater>;

template <class Iterator,
          class Value = typename std::iterator_traits<Iterator>::value_type>
inline constexpr bool is_in_array =
    std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool> &&
    (std::is_pointer_v<Iterator> ||
     std::is_same_v<Iterator, typename std::vector<Value>::iterator> ||
     std::is_same_v<Iterator, typename std::vector<Value>::const_iterator>);

/// Fetches `[first, last)` and as much from `other`. Returns whether the
/// algorithm may touch more.
template <bool ChangesFirst, class Function, class First, class Other>
bool fetch_ranges([[maybe_unused]] First first, [[maybe_unused]] First last,
                  [[maybe_unused]] Other other) {
  if constexpr (!reads_only_arguments<Function> || !is_in_array<First> ||
                !is_in_array<Other>) {
    return true;
  } else {
    if (is_analysed() || HostData::is_on_device || !has_residents_to_fetch())
      return false;
    const auto count = static_cast<std::size_t>(last - first);
    bring_to_host(&*first, count * sizeof(*first));
    bring_to_host(&*other, count * sizeof(*other));
    if (ChangesFirst)
      note_host_change(&*first, count * sizeof(*first));
    note_host_change(&*other, count * sizeof(*other));
    return false;
  }
}

// `Rest` is an exclusive scan's first value, or nothing.
#define APOLLO_IN_PLACE(family, name)                                          \
  template <class Resource, class Policy, class First, class Function,         \
            class... Rest>                                                     \
  auto name(Resource resource, Policy &&policy, First first, First last,       \
            Function function, Rest... rest) {                                 \
    const HostData kept(                                                       \
        raja::fetch_ranges<false, Function>(first, last, first));              \
    return RAJA::impl::family::name(resource, policy, first, last, function,   \
                                    rest...);                                  \
  }
#define APOLLO_ON_TWO_RANGES(family, name, changes_first)                      \
  template <class Resource, class Policy, class First, class Other,            \
            class Function, class... Rest>                                     \
  auto name(Resource resource, Policy &&policy, First first, First last,       \
            Other other, Function function, Rest... rest) {                    \
    const HostData kept(                                                       \
        raja::fetch_ranges<changes_first, Function>(first, last, other));      \
    return RAJA::impl::family::name(resource, policy, first, last, other,      \
                                    function, rest...);                        \
  }

// The plugin has RAJA's entry points call these in place of RAJA's own.
namespace redirected::scan {
APOLLO_IN_PLACE(scan, inclusive_inplace)
APOLLO_IN_PLACE(scan, exclusive_inplace)
APOLLO_ON_TWO_RANGES(scan, inclusive, false)
APOLLO_ON_TWO_RANGES(scan, exclusive, false)
} // namespace redirected::scan

namespace redirected::sort {
APOLLO_IN_PLACE(sort, unstable)
APOLLO_IN_PLACE(sort, stable)
APOLLO_ON_TWO_RANGES(sort, unstable_pairs, true)
APOLLO_ON_TWO_RANGES(sort, stable_pairs, true)
} // namespace redirected::sort

#undef APOLLO_IN_PLACE
#undef APOLLO_ON_TWO_RANGES

} // namespace apollo::detail::raja
