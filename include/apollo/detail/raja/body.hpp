// A RAJA loop's body as a function of one integer. The compiler knows the names
// of these classes, and of their members.
#pragma once

#include <apollo/detail/raja/releases.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <tuple>
#include <utility>

namespace apollo::detail::raja {

/// The integer is the index, which may have a type of its own.
template <class Value> struct Numbered {
  template <class Index> Value operator[](Index i) const { return Value(i); }
};

/// The integer is a position in a container.
template <class Iterator> struct Elements {
  decltype(auto) operator[](std::int64_t position) {
    using Difference = typename std::iterator_traits<Iterator>::difference_type;
    return first[static_cast<Difference>(position)];
  }

  Iterator first;
};

/// Makes of a reduction parameter what RAJA's other reducers are: a copy starts
/// at the identity, and merges into the original when it ends.
template <class T, class Op> class Total {
public:
  Total() = default;
  Total(const Total &other)
      : parent(other.parent != nullptr ? other.parent : &other) {}
  Total &operator=(const Total &) = delete;
  ~Total() {
    if (parent == nullptr)
      return;
#pragma omp critical(apollo_totals)
    parent->my_data = Op()(parent->my_data, my_data);
  }

  void combine(const T &term) { my_data = Op()(my_data, term); }
  T get() const { return my_data; }

private:
  const Total *parent = nullptr;
  mutable T my_data = Op::identity();
};

template <class Reducer>
using TotalFor = Total<typename Reducer::value_type, typename Reducer::op>;

template <class Func, class Source, class... Reducers> struct Adapted {
  template <class Index> [[gnu::always_inline]] void operator()(Index i) {
    call(i, std::index_sequence_for<Reducers...>(),
         raja::fresh_argument<Reducers>()...);
  }

  template <class Index, std::size_t... Numbers>
  [[gnu::always_inline]] void call(Index i,
                                   std::index_sequence<Numbers...> /*all*/,
                                   ArgumentOf<Reducers>... terms) {
#ifdef __clang__
    [[clang::always_inline]]
#endif
    static_cast<void>(body(source[i], terms...));
    (std::get<Numbers>(totals).combine(raja::term_in<Reducers>(terms)), ...);
  }

  Func body;
  Source source;
  std::tuple<TotalFor<Reducers>...> totals{};
};

/// In a sequential loop, an iteration sees the totals of those before it.
template <class Func, class Source, class... Reducers> struct Accumulating {
  template <class Index> void operator()(Index i) {
    call(i, std::index_sequence_for<Reducers...>());
  }

  template <class Index, std::size_t... Numbers>
  void call(Index i, std::index_sequence<Numbers...> /*all*/) {
    static_cast<void>(body(source[i], std::get<Numbers>(totals)...));
  }

  Func body;
  Source source;
  std::tuple<ArgumentOf<Reducers>...> totals{
      raja::fresh_argument<Reducers>()...};
};

} // namespace apollo::detail::raja
