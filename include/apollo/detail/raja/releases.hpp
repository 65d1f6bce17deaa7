// All that differs between RAJA's releases. Each difference is found by what a
// release offers, and not by its number.
#pragma once

#include <RAJA/RAJA.hpp>

#include <tuple>
#include <type_traits>
#include <utility>

namespace apollo::detail::raja {

/// An `expt::Reduce` argument. Its template has two or three parameters.
template <class Param, class = void> inline constexpr bool is_reducer = false;
template <class Param>
inline constexpr bool is_reducer<
    Param, std::void_t<typename Param::op, typename Param::value_type,
                       typename Param::ARG_TUP_T>> = true;

/// `Name`, which 2024.07 calls `expt::KernelName`.
template <class Param, class = void> inline constexpr bool is_name = false;
template <class Param>
inline constexpr bool is_name<
    Param,
    std::enable_if_t<std::is_same_v<decltype(Param::name), const char *>>> =
    Param::num_lambda_args == 0;

/// What the body gets for a reducer: a `ValOp`, or in 2024.07 the number.
template <class Reducer> auto &argument_of(Reducer &reducer) {
  return *camp::get<0>(reducer.get_lambda_arg_tup());
}

template <class Reducer>
using ArgumentOf = std::remove_reference_t<decltype(raja::argument_of(
    std::declval<Reducer &>()))>;

template <class Reducer>
inline constexpr bool has_plain_argument =
    std::is_same_v<ArgumentOf<Reducer>, typename Reducer::value_type>;

template <class Reducer> ArgumentOf<Reducer> fresh_argument() {
  return ArgumentOf<Reducer>(Reducer::op::identity());
}

template <class Reducer>
typename Reducer::value_type term_in(const ArgumentOf<Reducer> &argument) {
  if constexpr (has_plain_argument<Reducer>)
    return argument;
  else
    return argument.val;
}

template <class Reducer>
void add_to_target(Reducer &reducer, typename Reducer::value_type total) {
  if constexpr (has_plain_argument<Reducer>)
    *reducer.target = typename Reducer::op()(*reducer.target, total);
  else
    reducer.combineTarget(total);
}

/// Pointers to where its result goes. Since 2025.03 a location has its own.
template <class Reducer>
auto targets_of(const Reducer &reducer)
    -> std::tuple<decltype(reducer.target)> {
  return {reducer.target};
}
template <class Reducer>
auto targets_of(const Reducer &reducer)
    -> std::tuple<decltype(reducer.target_value),
                  decltype(reducer.target_index)> {
  return {reducer.target_value, reducer.target_index};
}

/// A back end's `launch` ends with the body and the parameters. 2024.07 has a
/// name before those.
template <class... Arguments> auto launch_body_and_pack(Arguments &...all) {
  constexpr std::size_t count = sizeof...(Arguments);
  return std::tie(std::get<count - 2>(std::tie(all...)),
                  std::get<count - 1>(std::tie(all...)));
}

} // namespace apollo::detail::raja
