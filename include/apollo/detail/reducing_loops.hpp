// The host variants of a kernel whose reducers the analysis has found. Each
// thread runs a copy of the body that accumulates in local variables.
//
// The plan supplies `reduce(body, loop)`, which hands that copy to `loop`. With
// tiles it also hands over their running totals, and supplies `deliver`.
#pragma once

#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/tiles.hpp>
#include <apollo/detail/totals.hpp>

#include <cstdint>
#include <type_traits>

namespace apollo::detail {

template <class ThePlan>
void finish_tiles(Subtotals from, std::uint64_t count, void *body) {
  ThePlan::deliver(body, ThePlan::Tiled::total(from, count));
}

template <class ThePlan>
inline constexpr TiledTotals tiled_totals{
    sizeof(typename ThePlan::Tiled::Totals), finish_tiles<ThePlan>};

template <class ThePlan, class Row, class Objects> struct Reducing {
  template <class Space, class Body>
  [[gnu::always_inline]] static void loop(Space space, Body &shared,
                                          [[maybe_unused]] Subtotals to) {
    using Tiled = typename ThePlan::Tiled;
    Objects::note(detail::address_of(shared));
    if constexpr (std::is_void_v<Tiled>) {
      ThePlan::reduce(shared, [space](Body &body) APOLLO_INLINE {
        detail::walk<Row>(space, body);
      });
    } else {
      Tiled tiles(to);
      ThePlan::reduce(shared, [&](Body &body, auto *...running) APOLLO_INLINE {
        tiles.template run<Row>(space, body, running...);
      });
      if (to.next == nullptr)
        ThePlan::deliver(detail::address_of(shared), tiles.total());
    }
  }

  template <class Space, class Body>
  [[gnu::noinline]] static void run(Space space, Body &body, Subtotals to) {
    loop(space, body, to);
  }
};

} // namespace apollo::detail
