// What generated code tells APOLLO_CHECK=results about a kernel's data.
#pragma once

#include <apollo/detail/interface.hpp>
#include <apollo/detail/reduction.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {
namespace results {

struct Number {
  /// As in NumPy: 'i' is signed, 'u' unsigned and 'f' floating.
  char kind = 'u';
  std::uint8_t size = 0;
};

/// What an input points to.
struct Pointee {
  std::size_t input;
  std::size_t size; ///< Of an object, or of an array's element.
  /// Null for an object that only leads to other inputs.
  const char *name = nullptr;
  bool is_single = false;  ///< So it is named without a subscript.
  bool is_partial = false; ///< It has bytes that no member accounts for.
};

/// A number within the element of an input.
struct Member {
  std::size_t input;
  /// Such as `.corner[4:24].x`, where an array is `[count:stride]`.
  const char *path;
  std::size_t offset;
  Number number;
};

/// One number, a complex one, or a number and its location.
struct TotalType {
  std::size_t size;
  bool is_sum;
  Number value;
  Number second = {};
  std::size_t second_offset = 0;
};

/// Makes and reads the PartialResults of a reducer that the application never
/// sees.
struct PartialsOf {
  void *(*make)();
  void (*read)(void *partials, void *total);
  void (*release)(void *partials);
};

struct Reducer {
  const char *name;
  std::size_t holder; ///< An input.
  std::size_t offset;
  TotalType type;
  /// Null for a held reducer. That starts with a pointer to the reducer that it
  /// merges into, and has its total at `total_offset` in the holder.
  const PartialsOf *partials;
  std::size_t total_offset = 0;
};

template <class Row> struct Table {
  const Row *begin() const { return rows; }
  const Row *end() const { return rows + count; }

  const Row *rows = nullptr;
  std::size_t count = 0;
};

struct Arithmetic {
  bool rounds = false;
  bool is_fast_math = false;
  /// Its rounding changes from run to run, as with floating-point atomics.
  bool order_matters = false;
  /// With other rounding or inputs it might not end, or fail an assertion.
  bool needs_exact_data = false;
};

struct Info {
  /// Why no launch can be checked, or null.
  const char *obstacle;
  Table<Pointee> pointees = {};
  Table<Member> members = {};
  Table<Reducer> reducers = {};
  Arithmetic arithmetic = {};
};

template <class T> constexpr Number number_of() {
  if (std::is_same_v<T, float> || std::is_same_v<T, double> ||
      std::is_same_v<T, long double>)
    return {'f', sizeof(T)};
  return {std::is_signed_v<T> ? 'i' : 'u', sizeof(T)};
}

template <class T> constexpr TotalType type_of_sum() {
  if constexpr (std::is_class_v<T>) {
    constexpr Number part = number_of<typename T::value_type>();
    return {sizeof(T), true, part, part, part.size};
  } else {
    return {sizeof(T), true, number_of<T>()};
  }
}

template <class Op>
inline constexpr TotalType total_type{sizeof(typename Op::Value), false,
                                      number_of<typename Op::Value>()};
template <class T>
inline constexpr TotalType total_type<Sum<T>> = type_of_sum<T>();
template <class T, class Index, bool IsMin>
inline constexpr TotalType total_type<ExtremeAt<T, Index, IsMin>>{
    sizeof(Located<T, Index>), false, number_of<T>(), number_of<Index>(),
    sizeof(T) > alignof(Index) ? sizeof(T) : alignof(Index)};

template <class Op> struct PartialsFunctions {
  static void *make() { return PartialResults<Op>::make(Op::identity()); }
  static void read(void *partials, void *total) {
    const auto value = static_cast<PartialResults<Op> *>(partials)->total();
    __builtin_memcpy(total, &value, sizeof(value));
  }
  static void release(void *partials) {
    static_cast<PartialResults<Op> *>(partials)->release();
  }
};

template <class Op>
inline constexpr PartialsOf partials_of{PartialsFunctions<Op>::make,
                                        PartialsFunctions<Op>::read,
                                        PartialsFunctions<Op>::release};

} // namespace results
} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
