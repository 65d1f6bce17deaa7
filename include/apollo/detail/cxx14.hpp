// Lets a front end's headers follow a user's C++14 file. Clang accepts the
// syntax of C++17 there, but the standard library lacks these names. Apollo's
// own `std::` finds them here first, so the real namespace stays as it is.
#pragma once

#if __cplusplus < 201703L
#include <cstddef>
#include <type_traits>
#include <utility>

namespace apollo::std {
using namespace ::std;

#define APOLLO_VARIABLE(trait)                                                 \
  template <class... Types>                                                    \
  inline constexpr auto trait##_v = trait<Types...>::value
APOLLO_VARIABLE(is_arithmetic);
APOLLO_VARIABLE(is_array);
APOLLO_VARIABLE(is_base_of);
APOLLO_VARIABLE(is_class);
APOLLO_VARIABLE(is_const);
APOLLO_VARIABLE(is_copy_constructible);
APOLLO_VARIABLE(is_default_constructible);
APOLLO_VARIABLE(is_enum);
APOLLO_VARIABLE(is_floating_point);
APOLLO_VARIABLE(is_function);
APOLLO_VARIABLE(is_integral);
APOLLO_VARIABLE(is_lvalue_reference);
APOLLO_VARIABLE(is_move_constructible);
APOLLO_VARIABLE(is_null_pointer);
APOLLO_VARIABLE(is_pointer);
APOLLO_VARIABLE(is_reference);
APOLLO_VARIABLE(is_same);
APOLLO_VARIABLE(is_signed);
APOLLO_VARIABLE(is_trivially_copy_constructible);
APOLLO_VARIABLE(is_trivially_copyable);
APOLLO_VARIABLE(is_trivially_default_constructible);
APOLLO_VARIABLE(is_trivially_destructible);
APOLLO_VARIABLE(is_unsigned);
APOLLO_VARIABLE(is_void);
APOLLO_VARIABLE(is_volatile);
APOLLO_VARIABLE(extent);
#undef APOLLO_VARIABLE

template <class...> using void_t = void;

template <class First, class Second>
inline constexpr bool conjunction_v =
    conditional_t<First::value, Second, First>::value;

template <class Func, class Argument, class = void>
struct is_invocable : false_type {};
template <class Func, class Argument>
struct is_invocable<Func, Argument,
                    void_t<decltype(declval<Func>()(declval<Argument>()))>>
    : true_type {};

template <class T> const T &as_const(T &value) { return value; }

} // namespace apollo::std
#endif
