// The variants of a RAJA loop. Each thread runs a copy of the body, whose
// reducers hold that thread's totals and merge them when they end.
#pragma once

#include <apollo/detail/device_launch.hpp>
#include <apollo/detail/reducing_loops.hpp>

#include <cstddef>
#include <cstdint>

namespace apollo::detail {

/// A reducer's total, `Offset` bytes into the body.
template <std::size_t Offset, class Op> struct HeldAt;

/// Totals outside of a body, which start as identities.
template <class... Places> struct HeldTotals;

template <> struct alignas(alignment_of_totals) HeldTotals<> {
  void merge(HeldTotals /*other*/) {}
  void load(const void * /*body*/) {}
  void store(void * /*body*/) const {}
};

template <std::size_t Offset, class Op, class... Others>
struct HeldTotals<HeldAt<Offset, Op>, Others...> : HeldTotals<Others...> {
  using Rest = HeldTotals<Others...>;

  void merge(HeldTotals other) {
    Op::combine(value, other.value);
    Rest::merge(other);
  }

  void load(const void *body) {
    value = load_at<typename Op::Value>(body, Offset);
    Rest::load(body);
  }

  void store(void *body) const {
    __builtin_memcpy(static_cast<char *>(body) + Offset, &value, sizeof(value));
    Rest::store(body);
  }

  typename Op::Value value = Op::identity();
};

template <class Held> void merge_into(void *body, Held more) {
  Held all;
  all.load(body);
  all.merge(more);
  all.store(body);
}

/// The body is rebuilt for each iteration, so a thread's totals move in and
/// out.
template <class Body, class Index, class Held>
void iterate_on_device(void *body, Index i, std::uintptr_t failure_flag,
                       Held &held) {
  held.store(body);
  detail::iterate_on_device<Body>(body, i, failure_flag);
  held.load(body);
}

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
/// `Located` are the totals with a location. RAJA would give a tie to the
/// thread that ends first, so they are merged here.
template <class Row, class Objects = NoObjects, class Located = HeldTotals<>>
struct Privately {
  template <class Space, class Body>
  [[gnu::always_inline]] static void loop(Space space, Body &shared) {
    Body body(static_cast<const Body &>(shared));
    Objects::note(detail::address_of(body));
    Row::run(space, body);
    if constexpr (!std::is_same_v<Located, HeldTotals<>>) {
      Located own;
      own.load(__builtin_addressof(body));
      Located().store(__builtin_addressof(body));
#ifdef _OPENMP
#pragma omp critical(apollo_totals)
#endif
      detail::merge_into(__builtin_addressof(shared), own);
    }
  }

  template <class Space, class Body>
  [[gnu::noinline]] static void run(Space space, Body &body) {
    loop(space, body);
  }
};
#ifdef __clang__
#pragma clang diagnostic pop
#endif

} // namespace apollo::detail
