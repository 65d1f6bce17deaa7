// What a RAJA loop takes besides its segments and bodies.
#pragma once

#include <apollo/detail/context.hpp>
#include <apollo/detail/raja/releases.hpp>
#include <apollo/detail/residency.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace apollo::detail::raja {

template <class Pack> inline constexpr bool are_known_params = false;
template <class... Params>
inline constexpr bool are_known_params<RAJA::expt::ForallParamPack<Params...>> =
    ((is_reducer<Params> || is_name<Params>) && ...);

template <class Param> auto tie_if_reducer([[maybe_unused]] Param &param) {
  if constexpr (is_reducer<Param>)
    return std::tie(param);
  else
    return std::tuple<>();
}

template <class Tuple, std::size_t... Numbers>
auto reducers_at([[maybe_unused]] Tuple &params,
                 std::index_sequence<Numbers...> /*all*/) {
  return std::tuple_cat(raja::tie_if_reducer(camp::get<Numbers>(params))...);
}

/// A tuple of references.
template <class... Params> auto reducers_in(camp::tuple<Params...> &params) {
  return raja::reducers_at(params, std::index_sequence_for<Params...>());
}

template <class Params>
using ReducersIn = decltype(raja::reducers_in(std::declval<Params &>()));

template <class Visit, std::size_t... Numbers>
[[gnu::always_inline]] inline void
visit_numbers([[maybe_unused]] Visit visit,
              std::index_sequence<Numbers...> /*all*/) {
  (visit(std::integral_constant<std::size_t, Numbers>()), ...);
}

/// Calls `visit` with the number of each element, as a constant.
template <class Tuple, class Visit>
[[gnu::always_inline]] inline void for_each_in(Visit visit) {
  raja::visit_numbers(
      visit, std::make_index_sequence<std::tuple_size<Tuple>::value>());
}

/// The host is about to change the reducers' targets, which may lie in Resident
/// arrays.
template <class Reducers> void claim_targets(const Reducers &reducers) {
  raja::for_each_in<Reducers>([&](auto number) {
    constexpr bool is_on_device = in_device_code();
    if (is_analysed() || is_on_device || !has_residents_to_fetch())
      return;
    const auto targets = raja::targets_of(std::get<number>(reducers));
    raja::for_each_in<decltype(targets)>([&](auto which) {
      const auto *target = std::get<which>(targets);
      bring_to_host(target, sizeof(*target));
      note_host_change(target, sizeof(*target));
    });
  });
}

template <class Totals, class Reducers>
void deliver(const Totals &totals, const Reducers &reducers) {
  raja::claim_targets(reducers);
  raja::for_each_in<Reducers>([&](auto number) {
    raja::add_to_target(std::get<number>(reducers),
                        std::get<number>(totals).get());
  });
}

} // namespace apollo::detail::raja
