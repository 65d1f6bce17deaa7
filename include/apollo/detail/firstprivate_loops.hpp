// The variants of a loop in which each thread runs a copy of the body, whose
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
  void set(TotalsOf<> /*totals*/) {}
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

  template <class Totals> void set(const Totals &totals) {
    value = totals.value;
    Rest::set(static_cast<const typename Totals::Rest &>(totals));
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
#ifdef _OPENMP
#pragma omp critical(apollo_totals)
#endif
  {
    Held all;
    all.load(body);
    all.merge(more);
    all.store(body);
  }
}

/// What a plan needs for the held totals that go through tiles.
template <class Held> struct HeldInTiles;
template <std::size_t... Offsets, class... Ops>
struct HeldInTiles<HeldTotals<HeldAt<Offsets, Ops>...>> {
  using Tiled = Tiles<Ops...>;

  static void deliver(void *body, TotalsOf<Ops...> totals) {
    HeldTotals<HeldAt<Offsets, Ops>...> held;
    held.set(totals);
    detail::merge_into(body, held);
  }
};

template <class Row, class Space, class Body, std::size_t... Offsets,
          class... Ops>
[[gnu::always_inline]] inline void
run_copy(Space space, Body &body, [[maybe_unused]] Body &shared,
         [[maybe_unused]] Subtotals to,
         [[maybe_unused]] HeldTotals<HeldAt<Offsets, Ops>...> at_start) {
  if constexpr (sizeof...(Ops) == 0) {
    detail::walk<Row>(space, body);
  } else {
    auto *bytes = static_cast<char *>(detail::address_of(body));
    // A reducer may have been given an identity of its own.
    at_start.load(bytes);
    Tiles<Ops...> tiles(to);
    tiles.template run<Row>(
        space, body,
        reinterpret_cast<typename Ops::Value *>(bytes + Offsets)...);
    at_start.store(bytes);
    if (to.next == nullptr)
      HeldInTiles<decltype(at_start)>::deliver(detail::address_of(shared),
                                               tiles.total());
  }
}

/// The body is rebuilt for each iteration, so a thread's totals move in and
/// out.
template <class Body, class Index, class Globals, class Held>
void iterate_on_device(void *body, Index i, std::uintptr_t failure_flag,
                       Globals globals, Held &held) {
  held.store(body);
  detail::iterate_on_device<Body>(body, i, failure_flag, globals);
  held.load(body);
}

/// The reducers would merge in the order in which threads end. So the totals
/// that could show it, the plan's `Ordered`, go through tiles.
template <class ThePlan, class Row, class Objects> struct Firstprivate {
  template <class Space, class Body>
  [[gnu::always_inline]] static void loop(Space space, Body &shared,
                                          Subtotals to) {
    Body body(static_cast<const Body &>(shared));
    Objects::note(detail::address_of(body));
    detail::run_copy<Row>(space, body, shared, to, typename ThePlan::Ordered());
  }

  template <class Space, class Body>
  [[gnu::noinline]] static void run(Space space, Body &body, Subtotals to) {
    loop(space, body, to);
  }
};

} // namespace apollo::detail
