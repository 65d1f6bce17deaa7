// What a RAJA loop takes between its container and its body.
#pragma once

#include <RAJA/RAJA.hpp>

#include <apollo/detail/kernel.hpp>
#include <apollo/detail/residency.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace apollo::detail::raja {

template <class Param>
inline constexpr bool is_reducer =
    RAJA::expt::is_instance_of_reducer<Param>::value;

template <class Param>
inline constexpr bool is_known_param =
    is_reducer<Param> || std::is_same_v<Param, RAJA::detail::Name>;

template <class Param> auto tie_if_reducer([[maybe_unused]] Param &param) {
  if constexpr (is_reducer<Param>)
    return std::tie(param);
  else
    return std::tuple<>();
}

template <class... Params, std::size_t... Numbers>
auto reducers_in([[maybe_unused]] RAJA::expt::ForallParamPack<Params...> &pack,
                 std::index_sequence<Numbers...> /*all*/) {
  return std::tuple_cat(
      raja::tie_if_reducer(camp::get<Numbers>(pack.param_tup))...);
}

template <class T> inline constexpr bool is_located = false;
template <class T, class Index>
inline constexpr bool is_located<RAJA::expt::ValLoc<T, Index>> = true;

/// A reducer's target may lie in a Resident array.
template <class Reducer>
void notify_of_target(const Reducer &reducer,
                      void (*entry)(const void *, std::size_t)) {
  if ((watching.peek() & watch_residents) == 0)
    return;
  if constexpr (is_located<typename Reducer::value_type>) {
    entry(reducer.target_value, sizeof(*reducer.target_value));
    entry(reducer.target_index, sizeof(*reducer.target_index));
  } else {
    entry(reducer.target, sizeof(*reducer.target));
  }
}

template <class Totals, class Reducers, std::size_t... Numbers>
void deliver([[maybe_unused]] const Totals &totals,
             [[maybe_unused]] Reducers reducers,
             std::index_sequence<Numbers...> /*all*/) {
  (raja::notify_of_target(std::get<Numbers>(reducers), &bring_to_host), ...);
  (std::get<Numbers>(reducers).combineTarget(std::get<Numbers>(totals).get()),
   ...);
  (raja::notify_of_target(std::get<Numbers>(reducers), &note_host_change), ...);
}

} // namespace apollo::detail::raja
