// A loop in a region captures by reference what its thread has for itself. If
// one thread runs the region, the loop's threads need their own again. Any
// other loop that captures a reducer so would race, and gets the same.
#pragma once

#include <apollo/detail/raja/body.hpp>
#include <apollo/detail/raja/parts.hpp>
#include <apollo/detail/space.hpp>

#include <type_traits>

namespace apollo::detail::raja {

template <class ThePart, class Closure>
typename ThePart::Type &referent_in(const Closure &closure) {
  return *load_at<typename ThePart::Type *>(detail::address_of(closure),
                                            ThePart::offset);
}

/// A reducer, or a lambda that holds some. The compiler knows this name.
template <class ThePart, class T = std::remove_const_t<typename ThePart::Type>,
          class = void>
struct Own : Patch {
  template <class Closure>
  explicit Own(const Closure &closure)
      : reducer(raja::referent_in<ThePart>(closure)) {}

  template <class Copy>
  void begin(Copy &copy, Local & /*none*/, std::int64_t /*position*/) {
    copy.with(ThePart::offset, &reducer);
  }

  T reducer;
};

/// The argument of a reduction parameter.
template <class ThePart, class T>
struct Own<ThePart, T, std::void_t<typename T::op_type>> : Patch {
  using Local = T;

  template <class Closure> explicit Own(const Closure & /*closure*/) {}

  template <class Copy>
  void begin(Copy &copy, Local &term, std::int64_t /*position*/) const {
    copy.with(ThePart::offset, &term);
  }
  template <class Closure, class Copy>
  void end(Closure & /*closure*/, Copy & /*copy*/, Local &term) {
    const typename T::value_type value = term.val;
    reducer.combine(value);
  }
  template <class Closure> void finish(Closure &original) const {
    auto &total = raja::referent_in<ThePart>(original).val;
    total = typename T::op_type()(total, reducer.get());
  }

  Total<typename T::value_type, typename T::op_type> reducer;
};

template <class Source, class References> struct WithOwn;
template <class Source, class... References>
struct WithOwn<Source, camp::list<References...>> {
  using Inner = typename Source::Body;
  using Indices = typename Source::Indices;
  using Body = Patched<Inner, typename SpaceTraits<Indices>::Index,
                       PartsOf<PartKind::total, Inner>, Own<References>...>;

  template <class /*Reference*/> using Closure = Inner;

  template <class Use> bool with_body(Use use) const {
    return source.with_body([&](const Segment &segment, Inner &inner) {
      Body body(inner, static_cast<const Closure<References> &>(inner)...);
      if (!use(segment, body))
        return false;
      (static_cast<Own<References> &>(body).finish(inner), ...);
      return true;
    });
  }

  const Source &source;
};

/// The source itself, if its body has no reference of that kind.
template <class Source, PartKind Kind>
using WithThreadVariables =
    std::conditional_t<has_parts<Kind, typename Source::Body>,
                       WithOwn<Source, PartsOf<Kind, typename Source::Body>>,
                       const Source &>;

} // namespace apollo::detail::raja
