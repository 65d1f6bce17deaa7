#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace camp {

using std::get;
using std::tuple;
using std::tuple_element_t;
using std::tuple_size;

using idx_t = std::ptrdiff_t;
template <idx_t Value> using num = std::integral_constant<idx_t, Value>;
template <idx_t... Values> struct idx_seq {};

template <class... Types> struct list {};

template <class One, class Other> struct extend;
template <class... One, class... Other>
struct extend<list<One...>, list<Other...>> {
  using type = list<One..., Other...>;
};

template <class First, class... Others> First first_of(list<First, Others...>);
template <class List> using first = decltype(camp::first_of(List()));

template <class Func, class Tuple, std::size_t... Numbers>
auto apply(Func func, Tuple &&all, std::index_sequence<Numbers...> /*each*/) {
  return func(std::get<Numbers>(all)...);
}
template <class Func, class Tuple> auto apply(Func func, Tuple &&all) {
  using Size = tuple_size<std::decay_t<Tuple>>;
  return camp::apply(func, all, std::make_index_sequence<Size::value>());
}

} // namespace camp
