// Runs an iteration on a byte copy of its closure, in which some parts lead
// elsewhere. C++ cannot look into a lambda, so the plugin says where they are.
#pragma once

#include <RAJA/RAJA.hpp>

#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/image.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace apollo::detail::raja {

enum class PartKind : std::uint8_t {
  /// What holds a reducer's total in `member`
  total,
  /// What points to a multi-reducer's bins in `member`
  bins,
  /// A reference to a reducer, or to a lambda that holds some
  reducer,
  /// That, or one to anything else that each thread of a region has for itself
  reference,
};

/// The plugin fills this in when it is instantiated. `Type` stays void after
/// the last part of that kind.
template <PartKind Kind, class Closure, std::size_t Number> struct Part {
  static_assert(sizeof(Closure) != 0, "the plugin reads its layout");
  using Type = void;
  // NOLINTNEXTLINE(performance-enum-size)
  enum : std::size_t { offset = 0, member = 0 };
};

/// The plugin fills this in as well.
template <class Func> struct Reflected {
  enum : bool { is_lambda = false };
};

template <PartKind Kind, class Closure, class... Found> auto find_parts() {
  using Next = Part<Kind, Closure, sizeof...(Found)>;
  if constexpr (std::is_void_v<typename Next::Type>)
    return camp::list<Found...>();
  else
    return raja::find_parts<Kind, Closure, Found..., Next>();
}

template <PartKind Kind, class Closure>
using PartsOf = decltype(raja::find_parts<Kind, Closure>());

template <PartKind Kind, class Closure>
inline constexpr bool has_parts =
    !std::is_void_v<typename Part<Kind, Closure, 0>::Type>;

template <class ThePart, class Closure>
typename ThePart::Type &part_in(Closure &closure) {
  return *reinterpret_cast<typename ThePart::Type *>(
      static_cast<char *>(detail::address_of(closure)) + ThePart::offset);
}

/// A reducer's class starts with these two parameters.
template <class Holder> struct Reduces;
template <template <class...> class Holder, class T, class Operator,
          class... Others>
struct Reduces<Holder<T, Operator, Others...>> {
  using Value = T;
  using Op = Operator;
};

struct Nothing {};

/// A patch's defaults. Each iteration has a `Local`.
struct Patch {
  using Local = Nothing;
  template <class... Any> void end(const Any &.../*any*/) const {}
  template <class Closure> void finish(Closure & /*original*/) const {}
};

/// What the copy's reducer gets is passed on to the closure's.
template <class ThePart> struct PassedOn : Patch {
  using Its = Reduces<typename ThePart::Type>;

  template <class Copy>
  void begin(Copy &copy, Local & /*none*/, std::int64_t /*position*/) const {
    const typename Its::Value identity = Its::Op::identity();
    __builtin_memcpy(copy.bytes + ThePart::member, &identity, sizeof(identity));
  }
  template <class Closure, class Copy>
  void end(Closure &closure, Copy &copy, Local & /*none*/) const {
    raja::part_in<ThePart>(closure).combine(
        load_at<typename Its::Value>(copy.bytes, ThePart::member));
  }
};

/// The compiler knows this name, and checks in `run` that an iteration leaves
/// nothing in the copy for the next.
template <class Func, class Index, class Totals, class... Patches>
struct Patched;

template <class Func, class Index, class... Totals, class... Patches>
struct Patched<Func, Index, camp::list<Totals...>, Patches...>
    : PassedOn<Totals>..., Patches... {
  template <class... Sources>
  explicit Patched(const Func &body, const Sources &...sources)
      : Patches(sources)..., body(body) {}

  [[gnu::always_inline]] void operator()(Index i) {
    in_block(static_cast<std::int64_t>(i), i);
  }
  [[gnu::always_inline]] void in_block(std::int64_t first, Index i) {
    with<PassedOn<Totals>..., Patches...>(first, i,
                                          typename PassedOn<Totals>::Local()...,
                                          typename Patches::Local()...);
  }

  template <class... All>
  [[gnu::always_inline]] void with(std::int64_t first, Index i,
                                   typename All::Local &&...locals) {
    Image<sizeof(Func), alignof(Func)> copy(detail::address_of(body));
    (All::begin(copy, locals, first), ...);
    run(i, *static_cast<Func *>(copy.address()));
    (All::end(body, copy, locals), ...);
  }

  [[gnu::always_inline]] static void run(Index i, Func &copy) {
    detail::iterate(copy, i);
  }

  Func body;
};

} // namespace apollo::detail::raja
